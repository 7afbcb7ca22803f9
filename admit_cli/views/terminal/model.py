"""A trained model: its coefficients, and how well it does."""

import math

from admit_cli.model.effects import Effect, course, effects, usual_range, whom
from admit_cli.model.summary import Scores
from admit_cli.model.trained import Coefficient, Model
from admit_cli.model.transform import INTERCEPT
from admit_cli.support.phrases import chance, counted, number, percent
from admit_cli.views.terminal.console import Part
from admit_cli.views.text import Grid, count, share, signed_terms

SOLVERS = {"bfgs": "BFGS", "gd": "gradient descent", "newton": "Newton's method"}
MOST_TERMS, MOST_EFFECTS = 16, 10  # On the first screen.


def headline(model: Model) -> str:
    summary = model.summary
    rate = percent(summary.admitted / summary.applicants)
    rows = f" ({counted(summary.rows, 'row')})" if summary.rows != summary.applicants else ""
    outcome = f"{count(summary.admitted)} ({rate}) were {model.words.yes}"
    return (
        f"Trained on {counted(summary.applicants, 'applicant')}{rows} from {summary.file}; "
        f"{outcome if model.schema.outcome.is_counted else f'their mean chance was {rate}'}."
    )


def scaling_sentence(model: Model) -> str | None:
    parts = [
        f"{name} stands for ({name} {'-' if column.centre > 0 else '+'} "
        f"{number(abs(column.centre), 7)}) / {number(column.scale, 7)}"
        for name, column in model.transform.linears.items()
        if model.transform.degree > 1 and (column.centre, column.scale) != (0, 1)
    ]
    return f"Here {'; '.join(parts)}." if parts else None


def performance_grid(model: Model) -> Grid:
    summary, fractional = model.summary, model.schema.outcome.is_chance

    def row(name: str, scores: Scores) -> list[str]:
        return [
            name,
            share(scores.accuracy if not fractional else scores.mean_absolute_error),
            f"{scores.log_loss:.4f}",
        ]

    rows, note = [row("The applicants trained on", summary.fitted)], "Lower log loss is better."
    if summary.held_out and summary.held_out_method == "last-year" and model.schema.year:
        rows.append(row(f"{model.schema.year.years[-1]}, from the years before", summary.held_out))
        note = f"Expect the last year's figures on next year's applicants. {note}"
    elif summary.held_out:
        rows.append(row("Each applicant held out", summary.held_out))
        how = "exact" if summary.held_out_method == "exact" else "by the one-step formula"
        note = f"Expect the held-out figures (leave-one-out, {how}) on new applicants. {note}"
    rows.append(
        row(
            f"Always guessing the {'mean' if fractional else 'majority'}",
            summary.held_out_baseline or summary.baseline,
        )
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


def _step(model: Model, term: str) -> float:
    """A round change of a number that is neither tiny nor beyond its usual range."""
    column = model.schema.numbers.get(term)
    low, high = (column and (usual_range(model, column) or (column.low, column.high))) or (0, 1)
    is_flag = (low, high) == (0, 1) and (not column or column.has_shared_ends)
    return 1 if is_flag else 10.0 ** math.floor(math.log10((high - low) / 2 or 1))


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


def effects_grid(model: Model, found: list[Effect]) -> Grid:
    rows = []
    for effect in found:
        is_number = effect.column in model.schema.numbers
        ends = f"{effect.labels[0]} → {effect.labels[-1]}"
        chances = " → ".join(chance(effect.chances[end]) for end in (0, -1))
        shape = course(effect) if is_number else f"{len(effect.labels):,} levels"
        rows.append([effect.column, ends, chances, shape])
    note = f"For {whom(found)}, from a number's 5th to its 95th percentile."
    return Grid("", ["Column", "From → to", "Chance", "Shape"], rows, note, {1, 3})


def equation(coefficients: list[Coefficient]) -> list[str]:
    """The log-odds, where a level counts as 1 for those who have it."""
    names = (
        "" if c.term == INTERCEPT else f"[{c.term}]" if "=" in c.term else c.term
        for c in coefficients
    )
    return signed_terms([(c.value, name) for c, name in zip(coefficients, names, strict=True)])


def parts(model: Model, everything: bool = False) -> list[Part]:
    """A small straight model shows its coefficients; any other, its strongest effects."""
    is_small = (
        model.summary.shape == "line" and len(model.transform.names(model.schema)) <= MOST_TERMS
    )
    shown: list[Part] = [headline(model)]
    if everything or not is_small:
        grid = effects_grid(model, effects(model)[: None if everything else MOST_EFFECTS])
        note = grid.note if everything else f"{grid.note} For the rest: admit show --all"
        shown.append(grid._replace(note=note))
    if everything or is_small:
        shown += [coefficient_grid(model, model.coefficients()), scaling_sentence(model)]
    return [*shown, performance_grid(model), fit_sentence(model), _rates_grid(model)]
