"""How well a model did on a file."""

from typing import Any

from admit_cli.jobs.evaluate import Evaluation, Tally
from admit_cli.phrases import chance, counted, exact_percent, on_lines, percent
from admit_cli.views.console import notify, show, show_json
from admit_cli.views.text import Grid, count, share, whole


def _document(evaluation: Evaluation) -> dict[str, Any]:
    overall, fractional = evaluation.overall, evaluation.fractional

    def rates(tally: Tally) -> dict[str, float | None]:
        return {
            "rows": whole(tally.applicants),
            "actual_rate": tally.actual_rate,
            "predicted_rate": tally.predicted_rate,
            "accuracy": None if fractional else tally.accuracy,
            "mean_absolute_error": tally.mean_absolute_error if fractional else None,
        }

    two_class = {
        "baseline_accuracy": evaluation.baseline.accuracy,
        "misclassified": whole(overall.misclassified),
        "confusion": {key: whole(value) for key, value in overall.confusion.items()},
        "precision": overall.precision,
        "recall": overall.recall,
        "auc": evaluation.ranking and evaluation.ranking.auc,
        "misclassified_lines": evaluation.misclassified_lines,
    }
    return {
        **rates(overall),
        "rows": evaluation.rows,
        "applicants": whole(overall.applicants),
        "unscored": evaluation.unscored,
        "threshold": evaluation.threshold,
        "training_data": evaluation.is_training_data,
        "log_loss": overall.mean_log_loss,
        "brier": overall.brier,
        **(dict.fromkeys(two_class) if fractional else two_class),
        "calibration": [
            {"low": low, "high": high, **rates(tally)}
            for (low, high), tally in evaluation.calibration.items()
        ],
        "groups": {name: rates(tally) for name, tally in evaluation.groups.items()},
    }


def measures_grid(evaluation: Evaluation) -> Grid:
    overall, baseline = evaluation.overall, evaluation.baseline
    rate = overall.actual_rate
    losses = [
        ["Log loss (lower is better)", f"{overall.mean_log_loss:.4f}", f"{baseline.log_loss:.4f}"],
        ["Brier score (lower is better)", f"{overall.brier:.4f}", f"{rate * (1 - rate):.4f}"],
    ]
    if evaluation.fractional:
        errors = share(overall.mean_absolute_error), share(baseline.mean_absolute_error)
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
            ["Precision: predicted admits who got in", share(overall.precision), ""],
            ["Recall: admits who were predicted", share(overall.recall), ""],
            ["AUC: an admit outranks a rejection", auc, "0.5000"],
            *losses,
        ]
    note = "The baseline gives every applicant this file's overall rate."
    return Grid("", ["Measure", "Model", "Baseline"], rows, note)


def confusion_grid(evaluation: Evaluation) -> Grid | None:
    cells = {key: count(value) for key, value in evaluation.overall.confusion.items()}
    rows = [["Admitted", cells["tp"], cells["fn"]], ["Rejected", cells["fp"], cells["tn"]]]
    header = ["What happened", "Predicted admitted", "Predicted rejected"]
    return None if evaluation.fractional else Grid("", header, rows)


def _rates(tally: Tally) -> list[str]:
    return [count(tally.applicants), chance(tally.predicted_rate), percent(tally.actual_rate)]


def calibration_grid(evaluation: Evaluation) -> Grid:
    rows = [
        [f"{100 * low:.0f} to {100 * high:.0f}%", *_rates(tally)]
        for (low, high), tally in evaluation.calibration.items()
    ]
    note = "The chances can be taken at face value where the two rates agree."
    return Grid("", ["Chance given", "Applicants", "Predicted rate", "Actual rate"], rows, note)


def groups_grid(evaluation: Evaluation) -> Grid | None:
    if evaluation.group_column is None:
        return None
    fractional = evaluation.fractional
    rows = [
        [name, *_rates(tally), percent(tally.mean_absolute_error if fractional else tally.accuracy)]
        for name, tally in evaluation.groups.items()
    ]
    last = "Mean absolute error" if fractional else "Accuracy"
    header = [evaluation.group_column, "Applicants", "Predicted rate", "Actual rate", last]
    return Grid("", header, rows, "Rates in small groups vary a great deal by chance.")


def show_evaluation(evaluation: Evaluation, output_format: str) -> None:
    notify(evaluation.notices)
    if output_format == "json":
        show_json(_document(evaluation), evaluation.notices)
        return
    overall, lines = evaluation.overall, evaluation.misclassified_lines
    applicants = counted(overall.applicants, "applicant")
    opening = (
        f"{count(overall.misclassified)} of {applicants} in {evaluation.file} are misclassified "
        f"at a threshold of {exact_percent(evaluation.threshold)}."
    )
    where = on_lines(lines, evaluation.misclassified_rows, most=30)
    show(
        f"{applicants} in {evaluation.file}." if evaluation.fractional else opening,
        measures_grid(evaluation),
        confusion_grid(evaluation),
        calibration_grid(evaluation),
        groups_grid(evaluation),
        f"Misclassified: {where}." if lines else None,
    )
