"""Keep the plain line wherever it is sound, and depart from it where the evidence says to."""

from collections.abc import Collection, Mapping
from contextlib import suppress

import numpy as np

from admit_cli.fitting.assessment import is_clearly_lower
from admit_cli.learning.advice import about_columns, about_years
from admit_cli.learning.learnt import carried_over, learnt, learnt_model
from admit_cli.learning.line import line_model, line_terms, solve_line
from admit_cli.learning.outliers import refuse_decisive_outliers
from admit_cli.learning.pooling import pooled_terms, unsound_columns, year_steps
from admit_cli.learning.pruning import (
    BARELY_VARY,
    about_dependent,
    dependent_on_earlier,
    require_rows_for,
    without_constants,
)
from admit_cli.learning.recipe import Recipe
from admit_cli.learning.scales import refuse_two_scales
from admit_cli.learning.signs import Signs, signs_of
from admit_cli.learning.smooth import led_by, retiered, smooth
from admit_cli.learning.solution import Solution, noted
from admit_cli.model.terms import pooled_group
from admit_cli.model.trained import Model
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.preparing.terms import LEAD_LEVELS, polynomial
from admit_cli.support.arrays import Floats
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing

SMOOTH_FROM = 500  # Applicants.
SMOOTH_GAIN = 0.005  # The share by which the held-out log loss must fall.
TRIAL_ROWS, TRIAL_ROWS_PER_LEVEL, MOST_TRIAL_ROWS = 20_000, 200, 200_000
CONFIRMING_ROWS = 60_000
ALWAYS_TRIED = 2_000  # Above this many rows, the residuals must first show some promise.


def learn_model(applicants: Applicants, recipe: Recipe) -> Model:
    applicants = without_constants(applicants)
    if recipe.is_line:
        applicants, transform = line_terms(applicants, recipe)
        _check_outliers(applicants, transform, recipe)
        return noted(
            line_model(solve_line(applicants, transform, recipe), recipe), about_columns(applicants)
        )

    applicants, plain, reasons = _straight_terms(applicants)
    is_plain = not (reasons or applicants.schema.year or recipe.shape == "smooth")
    if is_plain:
        require_rows_for(applicants, plain)
    straight = plain if is_plain else _pooled_line(applicants, plain, reasons)
    _check_outliers(applicants, straight, recipe)
    levels = max((len(c.levels) for c in applicants.schema.categories.values()), default=0)
    trial = applicants.thinned(min(max(TRIAL_ROWS, TRIAL_ROWS_PER_LEVEL * levels), MOST_TRIAL_ROWS))
    line = solve_line(applicants, plain, recipe) if is_plain else learnt(trial, straight)

    curved, said = _smooth_if_better(applicants, trial, line, plain, reasons, recipe)
    if is_plain and not curved:
        return noted(line_model(line, recipe), [*about_columns(applicants), *said])
    chosen = curved or line
    if trial.is_sample:
        # Weighing the years goes on from the trial's fit, so it needs no other.
        onward = carried_over if applicants.held_out_years else learnt
        chosen = onward(applicants, retiered(applicants, chosen.transform), chosen)
    groups = {term.group for term in chosen.transform.terms}
    pooled = [name for name in applicants.schema.columns if pooled_group(name) in groups]
    model = learnt_model(chosen, recipe, pooled, is_smooth=bool(curved))
    if reasons and recipe.shape == "auto":
        said.insert(0, _about_pooling(reasons, "." if curved else _against_the_line(trial, line)))
    return noted(model, [*about_columns(applicants, pooled), *about_years(model), *said])


def _check_outliers(applicants: Applicants, transform: Transform, recipe: Recipe) -> None:
    if not recipe.keep_outliers:
        refuse_decisive_outliers(applicants, transform)
        refuse_two_scales(applicants)


def _straight_terms(applicants: Applicants) -> tuple[Applicants, Transform, dict[str, str]]:
    """The independent terms of the columns that need no pooling; why the others need it."""
    schema, reasons = applicants.schema, unsound_columns(applicants)
    while True:
        # A pooled number stays in, since it too can follow from earlier ones.
        sound = applicants.keeping(schema.columns.keys() - (reasons.keys() & schema.categories))
        plain = polynomial(sound.schema, applicants.robust, 1, may_lead=True)
        dependent = dependent_on_earlier(sound, plain)
        owners = {plain.terms[plain.owners[index - 1]].columns[0] for index in dependent}
        if not (aliased := owners & schema.categories.keys()):
            break
        reasons |= dict.fromkeys(sorted(aliased), "some level follows from other columns")
    said = about_dependent(sound, plain, dependent)
    plain = plain.without(dependent)
    kept = plain.columns | (reasons.keys() & schema.categories)
    if not kept:
        raise Refusal(BARELY_VARY)
    return applicants.keeping(kept, said), plain, {n: r for n, r in reasons.items() if n in kept}


def _pooled_line(applicants: Applicants, plain: Transform, reasons: Collection[str]) -> Transform:
    """With years, the largest category is pooled too, so that each level has its own steps."""
    categories, lead = applicants.schema.categories, None
    if categories and year_steps(applicants.schema):
        lead = max(categories, key=lambda name: len(categories[name].levels))
    transform = pooled_terms(applicants, plain, [*reasons, *filter(None, [lead])])
    return led_by(applicants, transform, lead, [])


def _smooth_if_better(
    applicants: Applicants,
    trial: Applicants,
    line: Solution,
    plain: Transform,
    reasons: Collection[str],
    recipe: Recipe,
) -> tuple[Solution | None, list[str]]:
    """The smooth fit to the trial's rows if it is to be used, and any notice."""
    signs, count = signs_of(line, trial), applicants.seen.count()
    if recipe.shape == "auto" and not _shows_promise(applicants, trial, line, signs):
        return None, []
    many = [name for name, column in applicants.schema.categories.items() if len(column.levels) > 2]
    curved = smooth(trial, pooled_terms(applicants, plain, [*reasons, *many]), line, signs)
    if recipe.shape == "smooth":
        return curved, []
    if line.applicants is not trial:
        line = learnt(trial, pooled_terms(applicants, plain, []).led(LEAD_LEVELS))
    before, after = line.held_out_losses(), curved.held_out_losses(0.1)
    if not is_clearly_lower(after, before, trial.seen.weights, SMOOTH_GAIN):
        return None, []
    figures = _figures(trial, after, before)
    if count < SMOOTH_FROM:
        return None, [
            f"Curves predict held-out applicants clearly better ({figures}). Try "
            f"{option('shape', 'smooth')}."
        ]
    return curved, [
        "Took a smooth model, since it predicts held-out applicants better than a line "
        f"({figures}). {option('shape', 'line')} gives the textbook fit."
    ]


def _shows_promise(applicants: Applicants, trial: Applicants, line: Solution, signs: Signs) -> bool:
    if len(applicants.seen.lines) <= ALWAYS_TRIED:
        return True
    # Shrinking the terms can win back up to about half a unit of loss for each.
    needed = 0.4 * SMOOTH_GAIN - line.transform.width / applicants.seen.count()
    if signs.gain < needed:
        return False
    # Correlated columns share their luck, and a wide trial is slow. Real signs outlast more rows.
    is_in_doubt = line.applicants is not trial and len(trial.seen.lines) < CONFIRMING_ROWS
    return not is_in_doubt or signs_of(line, applicants.thinned(CONFIRMING_ROWS)).gain >= needed


def _figures(trial: Applicants, after: Floats, before: Floats) -> str:
    ours, theirs = (np.average(losses, weights=trial.seen.weights) for losses in (after, before))
    return f"leave-one-out log loss {ours:.4f} against {theirs:.4f}"


def _against_the_line(trial: Applicants, pooled: Solution) -> str:
    figures = ""
    with suppress(Refusal):  # The textbook fit may not be possible at all.
        recipe = Recipe(shape="line")
        line = solve_line(*line_terms(trial, recipe), recipe)
        figures = f" ({_figures(trial, pooled.held_out_losses(), line.held_out_losses(0.01))})"
    return f"{figures}. {option('shape', 'line')} gives the textbook fit."


def _about_pooling(reasons: Mapping[str, str], ending: str) -> str:
    why = listing(list(dict.fromkeys(reasons.values())), joiner="or")
    return (
        f"Pooled {listing(list(reasons))}, since {why}: a level with few applicants is drawn "
        f"towards the rest{ending}"
    )
