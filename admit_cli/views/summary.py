"""A trained model: its coefficients, and how well it does."""

import math
import os
from pathlib import Path
from typing import Any

from admit_cli.jobs.arguments import example
from admit_cli.model.storage import DEFAULT_PATH
from admit_cli.model.trained import Coefficient, Model, Scores
from admit_cli.model.transform import INTERCEPT
from admit_cli.phrases import counted, number, percent
from admit_cli.views.console import notify, pasteable, show, show_json
from admit_cli.views.text import Grid, count, share, signed_terms, whole

SOLVERS = {"bfgs": "BFGS", "gd": "gradient descent", "newton": "Newton's method"}


def model_document(model: Model) -> dict[str, Any]:
    summary, coefficients = model.summary, model.coefficients()
    held_out = summary.held_out and {
        **summary.held_out._asdict(),
        "method": summary.held_out_method,
    }
    return {
        "file": model.origin.file,
        "rows": summary.rows,
        "applicants": whole(summary.applicants),
        "outcome": model.outcome.column,
        "positive": model.outcome.positive,
        "features": list(model.transform.columns),
        "method": summary.method,
        "solver": summary.solver,
        "degree": model.transform.degree,
        "l2": summary.l2,
        "converged": summary.failure is None,
        "iterations": summary.iterations,
        "cost": summary.cost,
        **summary.fitted._asdict(),
        "baseline": summary.baseline._asdict(),
        "held_out": held_out,
        "coefficients": {c.term: c.value for c in coefficients},
        "std_errors": {c.term: c.std_error for c in coefficients},
        "interval_method": None if summary.failure else summary.interval_method,
        "scaling": {
            name: {"centre": column.centre, "scale": column.scale}
            for name, column in model.transform.numbers.items()
            if model.transform.degree > 1
        },
        "trace": summary.trace,
    }


def headline(model: Model) -> str:
    summary = model.summary
    rate = percent(summary.admitted / summary.applicants)
    rows = f" ({counted(summary.rows, 'row')})" * (model.origin.weight is not None)
    outcome = f"{count(summary.admitted)} ({rate}) were admitted"
    return (
        f"Trained on {counted(summary.applicants, 'applicant')}{rows} from {model.origin.file}; "
        f"{f'their mean chance was {rate}' if model.outcome.is_chance else outcome}."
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
    if model.transform.categories:
        note += " A level is compared with its column's first."
    header = ["Term", "Coefficient", "Std. error", *["Odds ratio"] * is_straight, "95% interval"]
    return Grid("", header, rows, note * is_straight)


def scaling_sentence(model: Model) -> str | None:
    parts = [
        f"{name} stands for ({name} {'-' if column.centre > 0 else '+'} "
        f"{number(abs(column.centre), 7)}) / {number(column.scale, 7)}"
        for name, column in model.transform.numbers.items()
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
    summary, fractional = model.summary, model.outcome.is_chance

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
    method = {"mle": "", "firth": " (Firth's fit)", "l2": f" (L2 penalty {summary.l2:g})"}
    verdict = "converged" if summary.failure is None else "did not converge"
    return (
        f"Cost {summary.cost:.5f} after {counted(summary.iterations, 'iteration')} of "
        f"{SOLVERS[summary.solver]}{method[summary.method]}: {verdict}."
    )


def model_parts(model: Model) -> list[str | Grid | None]:
    return [
        headline(model),
        coefficient_grid(model),
        scaling_sentence(model),
        performance_grid(model),
        fit_sentence(model),
    ]


def model_notices(model: Model) -> list[str]:
    return [*model.summary.notices, *filter(None, [model.summary.failure])]


def next_step(model: Model, path: Path) -> str:
    is_default = path == Path(os.environ.get("ADMIT_MODEL") or DEFAULT_PATH)
    return example(model, *([] if is_default else ["--model", str(path)]))


def show_model(model: Model, path: Path, output_format: str) -> None:
    notify(model_notices(model))
    if output_format == "json":
        show_json(model_document(model), model_notices(model))
    else:
        show(*model_parts(model), pasteable("Try: ", next_step(model, path)))
