"""A trained model: its coefficients, and how well it does."""

from admit_cli.model.effects import Effect, effects, shape_in_words, whom
from admit_cli.model.summary import Scores
from admit_cli.model.trained import Model
from admit_cli.model.years import span_of
from admit_cli.support.phrases import chance, counted, percent
from admit_cli.views.terminal.coefficients import coefficient_grid, scaling_sentence
from admit_cli.views.terminal.layout import Part
from admit_cli.views.text import Grid, count, share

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


def performance_grid(model: Model) -> Grid:
    summary, fractional = model.summary, model.schema.outcome.is_chance

    def row(name: str, scores: Scores) -> list[str]:
        return [
            name,
            share(scores.accuracy if not fractional else scores.mean_absolute_error),
            f"{scores.log_loss:.4f}",
        ]

    rows, note = [row("The applicants trained on", summary.fitted)], "Lower log loss is better."
    guess = "Always guessing the"
    if summary.held_out and (years := summary.held_out_years):
        span = span_of(years)
        rows.append(row(f"{span}, from the years before", summary.held_out))
        guess = "Guessing those years'"
        note = f"Expect the last year's figures on next year's applicants. {note}"
    elif summary.held_out:
        rows.append(row("Each applicant held out", summary.held_out))
        how = "exact" if summary.held_out_method == "exact" else "by the one-step formula"
        note = f"Expect the held-out figures (leave-one-out, {how}) on new applicants. {note}"
    rows.append(
        row(
            f"{guess} {'mean' if fractional else 'majority'}",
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


def effects_grid(model: Model, found: list[Effect]) -> Grid:
    rows = []
    for effect in found:
        ends = f"{effect.labels[0]} → {effect.labels[-1]}"
        chances = " → ".join(chance(effect.chances[end]) for end in (0, -1))
        category = model.schema.categories.get(effect.column)
        shape = f"{len(category.levels):,} levels" if category else shape_in_words(effect)
        rows.append([effect.column, ends, chances, shape])
    note = f"For {whom(found)}, from a number's 5th to its 95th percentile."
    return Grid("", ["Column", "From → to", "Chance", "Shape"], rows, note, {1, 3})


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
