"""How well a model did on a file."""

from admit_cli.scoring.tally import Tally
from admit_cli.support.phrases import chance, counted, exact_percent, percent
from admit_cli.tasks.evaluate import Evaluation
from admit_cli.views.terminal.layout import Part, styled
from admit_cli.views.text import Grid, count, share


def measures_grid(evaluation: Evaluation) -> Grid:
    overall, baseline = evaluation.overall, evaluation.baseline
    rate, (yes, no, *_) = overall.mean(overall.admitted), evaluation.model.words
    losses = [
        [
            "Log loss (lower is better)",
            f"{overall.mean(overall.log_loss):.4f}",
            f"{baseline.log_loss:.4f}",
        ],
        [
            "Brier score (lower is better)",
            f"{overall.mean(overall.squared_error):.4f}",
            f"{rate * (1 - rate):.4f}",
        ],
    ]
    if evaluation.fractional:
        errors = share(overall.mean(overall.absolute_error)), share(baseline.mean_absolute_error)
        losses[1][2] = ""
        rows = [["Mean absolute error", *errors], *losses]
    else:
        auc = f"{evaluation.ranking.auc:.4f}" if evaluation.ranking else "n/a"
        rows = [
            [
                "Accuracy: predictions that were right",
                share(overall.accuracy),
                share(baseline.accuracy),
            ],
            [f"Precision: predicted {yes}, and were", share(overall.precision), ""],
            [f"Recall: {yes}, and predicted so", share(overall.recall), ""],
            [f"AUC: {yes} outranks {no}", auc, "0.5000"],
            *losses,
        ]
    note = "The baseline gives every applicant this file's overall rate."
    return Grid("", ["Measure", "Model", "Baseline"], rows, note)


def confusion_grid(evaluation: Evaluation) -> Grid | None:
    cells = {key: count(value) for key, value in evaluation.overall.confusion.items()}
    yes, no, *_ = evaluation.model.words
    rows = [[yes, cells["tp"], cells["fn"]], [no, cells["fp"], cells["tn"]]]
    header = ["What happened", f"Predicted {yes}", f"Predicted {no}"]
    return None if evaluation.fractional else Grid("", header, rows)


def _rates(evaluation: Evaluation, tally: Tally, *more: float) -> list[str]:
    if evaluation.is_blurred:
        shares = tally.mean(tally.expected), tally.mean(tally.admitted), *more
        return [f"about {count(tally.applicants)}", *(f"{value:.0%}" for value in shares)]
    return [
        count(tally.applicants),
        chance(tally.mean(tally.expected)),
        *map(percent, (tally.mean(tally.admitted), *more)),
    ]


def calibration_grid(evaluation: Evaluation) -> Grid:
    rows = [
        [f"{100 * low:.0f} to {100 * high:.0f}%", *_rates(evaluation, tally)]
        for (low, high), tally in evaluation.calibration.items()
    ]
    note = "The chances can be taken at face value where the two rates agree."
    return Grid("", ["Chance given", "Applicants", "Predicted rate", "Actual rate"], rows, note)


def groups_grid(evaluation: Evaluation) -> Grid | None:
    if evaluation.group_column is None or not evaluation.groups:
        return None
    fractional = evaluation.fractional
    rows = [
        [
            name,
            *_rates(
                evaluation,
                tally,
                tally.mean(tally.absolute_error) if fractional else tally.accuracy,
            ),
        ]
        for name, tally in evaluation.groups.items()
    ]
    last = "Mean absolute error" if fractional else "Accuracy"
    header = [evaluation.group_column, "Applicants", "Predicted rate", "Actual rate", last]
    return Grid("", header, rows, "Rates in small groups vary a great deal by chance.")


def verdict(evaluation: Evaluation) -> str:
    overall = evaluation.overall
    ran = "Its chances ran true"
    if not evaluation.calibrated:
        way = "high" if overall.expected > overall.admitted else "low"
        ran = f"Its chances ran {way}, by more than luck explains"
    elif band := evaluation.worst_band:
        way = "high" if band.expected > band.admitted else "low"
        ran = f"That total ran true, but chances near {band.mean(band.expected):.0%} ran {way}"
    return (
        f"Of {counted(overall.applicants, 'applicant')} in {evaluation.file_names}, the "
        f"model expected {overall.expected:,.0f} {evaluation.model.words.tally}, and there were "
        f"{overall.admitted:,.0f}. {ran}."
    )


def parts(evaluation: Evaluation) -> list[Part]:
    overall = evaluation.overall
    wrong = (
        f"Misclassified at a threshold of {exact_percent(evaluation.threshold)}: "
        f"{count(overall.misclassified)}, on {evaluation.misclassified_where}."
    )
    return [
        styled(verdict(evaluation), "bold"),
        measures_grid(evaluation),
        confusion_grid(evaluation),
        calibration_grid(evaluation),
        groups_grid(evaluation),
        wrong if evaluation.misclassified_lines else None,
    ]
