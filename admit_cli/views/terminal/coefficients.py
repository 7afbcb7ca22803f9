"""A model's coefficients, as a table and as an equation."""

import math
from collections.abc import Collection

from admit_cli.model.effects import usual_range
from admit_cli.model.trained import Coefficient, Model
from admit_cli.model.transform import INTERCEPT
from admit_cli.support.phrases import number
from admit_cli.views.text import Grid, signed_terms


def scaling_sentence(model: Model, only: Collection[str] | None = None) -> str | None:
    parts = [
        f"{name} stands for ({name} {'-' if column.centre > 0 else '+'} "
        f"{number(abs(column.centre), 7)}) / {number(column.scale, 7)}"
        for name, column in model.transform.linears.items()
        if model.transform.degree > 1 and (column.centre, column.scale) != (0, 1)
        if only is None or name in only
    ]
    return f"Here {'; '.join(parts)}." if parts else None


def _step(model: Model, term: str) -> float:
    """A round change of a number that is neither tiny nor beyond its usual range."""
    column = model.schema.numbers.get(term)
    if column is None or column.is_flag:
        return 1
    low, high = usual_range(model, column) or (column.low, column.high)
    return 10.0 ** math.floor(math.log10((high - low) / 2 or 1))


def _odds(coefficient: Coefficient, step: float) -> list[str]:
    """The odds ratio and its interval, with digits enough to tell the bounds apart."""
    spread = step * (coefficient.std_error or abs(coefficient.value)) or 1
    digits = min(12, max(3, 1 - math.floor(math.log10(spread))))

    def ratio(slope: float) -> str:
        if abs(log_odds := slope * step) > 14:
            return "over 1e6" if log_odds > 0 else "under 1e-6"
        odds = math.exp(log_odds)
        return f"{odds:#.{digits}g}" if log_odds < 4.6 else number(odds, 3)

    return [ratio(coefficient.value), " to ".join(map(ratio, coefficient.interval or ()))]


def coefficient_grid(model: Model, coefficients: list[Coefficient]) -> Grid:
    """A curve's terms act together, so their odds ratios would mean nothing one by one."""
    is_smooth, rows = model.summary.shape == "smooth", []
    is_straight, schema = model.transform.degree == 1 and not is_smooth, model.schema
    for coefficient in coefficients:
        term, value, error = coefficient
        row = [term, number(value, 6), "" if error is None else number(error, 3)]
        if not is_straight:
            row.append(" to ".join(number(bound, 3) for bound in coefficient.interval or ()))
        elif term == INTERCEPT:
            row += ["", "", ""]
        else:
            step = _step(model, term)
            row += [number(step) if term in schema.numbers else "", *_odds(coefficient, step)]
        rows.append(row)
    notes = ["For a number, this is only the straight part of its curve."] if is_smooth else []
    if is_straight:
        notes.append(
            f"Odds ratio: one more step multiplies the odds of {model.words.event} by this."
        )
    if any(not column.is_pooled for column in schema.categories.values()):
        notes.append("A level is compared with its column's first.")
    if any(column.is_pooled for column in schema.categories.values()):
        notes.append("A pooled level is compared with the average one.")
    odds = ["Step", "Odds ratio"] if is_straight else []
    return Grid(
        "", ["Term", "Coefficient", "Std. error", *odds, "95% interval"], rows, " ".join(notes)
    )


def equation(coefficients: list[Coefficient]) -> list[str]:
    """The log-odds, where a level counts as 1 for those who have it."""
    names = (
        "" if c.term == INTERCEPT else f"[{c.term}]" if "=" in c.term else c.term
        for c in coefficients
    )
    return signed_terms([(c.value, name) for c, name in zip(coefficients, names, strict=True)])
