"""A trained model: its coefficients, and how well it does."""

import math

from admit_cli.model.summary import Scores
from admit_cli.model.trained import Coefficient, Model
from admit_cli.model.transform import INTERCEPT
from admit_cli.support.phrases import counted, number, percent
from admit_cli.views.terminal.console import Part
from admit_cli.views.text import Grid, count, share, signed_terms

SOLVERS = {"bfgs": "BFGS", "gd": "gradient descent", "newton": "Newton's method"}


def headline(model: Model) -> str:
    summary = model.summary
    rate = percent(summary.admitted / summary.applicants)
    rows = f" ({counted(summary.rows, 'row')})" if model.schema.weight else ""
    outcome = f"{count(summary.admitted)} ({rate}) were admitted"
    return (
        f"Trained on {counted(summary.applicants, 'applicant')}{rows} from {summary.file}; "
        f"{f'their mean chance was {rate}' if model.schema.outcome.is_chance else outcome}."
    )


def _odds(coefficient: Coefficient) -> list[str]:
    """The odds ratio and its interval, with digits enough to tell the bounds apart."""
    spread = coefficient.std_error or abs(coefficient.value) or 1
    digits = min(12, max(3, 1 - math.floor(math.log10(spread))))

    def ratio(log_odds: float) -> str:
        if abs(log_odds) > 14:
            return "over 1e6" if log_odds > 0 else "under 1e-6"
        return (
            f"{math.exp(log_odds):#.{digits}g}" if log_odds < 4.6 else number(math.exp(log_odds), 3)
        )

    return [ratio(coefficient.value), " to ".join(map(ratio, coefficient.interval or ()))]


def coefficient_grid(model: Model) -> Grid:
    """A curve's terms act together, so their odds ratios would mean nothing one by one."""
    is_straight, rows = model.transform.degree == 1, []
    for coefficient in model.coefficients():
        term, value, error = coefficient
        bounds = coefficient.interval or ()
        row = [term, number(value, 6), "" if error is None else number(error, 3)]
        if not is_straight:
            row.append(" to ".join(number(bound, 3) for bound in bounds))
        else:
            row += ["", ""] if term == INTERCEPT else _odds(coefficient)
        rows.append(row)
    note = "Odds ratio: one more unit multiplies the odds of admission by this."
    if model.schema.categories:
        note += " A level is compared with its column's first."
    if not is_straight:
        return Grid("", ["Term", "Coefficient", "Std. error", "95% interval"], rows)
    return Grid("", ["Term", "Coefficient", "Std. error", "Odds ratio", "95% interval"], rows, note)


def scaling_sentence(model: Model) -> str | None:
    parts = [
        f"{name} stands for ({name} {'-' if column.centre > 0 else '+'} "
        f"{number(abs(column.centre), 7)}) / {number(column.scale, 7)}"
        for name, column in model.transform.linears.items()
        if model.transform.degree > 1 and (column.centre, column.scale) != (0, 1)
    ]
    return f"Here {'; '.join(parts)}." if parts else None


def equation(model: Model) -> list[str]:
    """The log-odds, where a level counts as 1 for those who have it."""
    intercept, *others = model.coefficients()
    return signed_terms(
        [
            (intercept.value, ""),
            *((c.value, f"[{c.term}]" if "=" in c.term else c.term) for c in others),
        ]
    )


def performance_grid(model: Model) -> Grid:
    summary, fractional = model.summary, model.schema.outcome.is_chance

    def row(name: str, scores: Scores) -> list[str]:
        return [
            name,
            share(scores.accuracy if not fractional else scores.mean_absolute_error),
            f"{scores.log_loss:.4f}",
        ]

    rows, note = [row("The applicants trained on", summary.fitted)], "Lower log loss is better."
    if summary.held_out:
        rows.append(row("Each applicant held out", summary.held_out))
        how = "exact" if summary.held_out_method == "exact" else "by the one-step formula"
        note = f"Expect the held-out figures (leave-one-out, {how}) on new applicants. {note}"
    rows.append(
        row(f"Always guessing the {'mean' if fractional else 'majority'}", summary.baseline)
    )
    return Grid(
        "",
        ["How well it does", "Mean absolute error" if fractional else "Accuracy", "Log loss"],
        rows,
        note,
    )


def fit_sentence(model: Model) -> str:
    summary = model.summary
    method = {
        "mle": "",
        "learnt": " (learnt penalties)",
        "firth": " (Firth's fit)",
        "l2": f" (L2 penalty {summary.l2:g})",
    }
    verdict = "converged" if summary.failure is None else "did not converge"
    return (
        f"Cost {summary.cost:.5f} after {counted(summary.iterations, 'iteration')} of "
        f"{SOLVERS[summary.solver]}{method[summary.method]}: {verdict}."
    )


def _rates_grid(model: Model) -> Grid | None:
    rows = [
        [f"{d.rate:g}", f"{len(d.trace) - 1:,}", f"{d.cost:.5g}" if d.cost else "", d.verdict]
        for d in model.summary.descents
    ]
    header = ["Learning rate", "Iterations", "Final cost", "Verdict"]
    return Grid("", header, rows, "The run with the lowest cost is the fit.") if rows[1:] else None


def parts(model: Model) -> list[Part]:
    return [
        headline(model),
        coefficient_grid(model),
        scaling_sentence(model),
        performance_grid(model),
        fit_sentence(model),
        _rates_grid(model),
    ]
