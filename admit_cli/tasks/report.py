"""Gather what a committee's report shows."""

from dataclasses import replace
from typing import NamedTuple

from admit_cli.model.effects import Effect, effects
from admit_cli.model.plane import choose_plane
from admit_cli.model.trained import Model
from admit_cli.preparing.names import is_id_name
from admit_cli.preparing.options import Labels
from admit_cli.preparing.screening import MANY_LEVELS
from admit_cli.scoring.plotted import Sample
from admit_cli.sources.options import Input
from admit_cli.support.notices import Refusal, option
from admit_cli.tasks.boundary import Boundary, boundary
from admit_cli.tasks.evaluate import Evaluation, evaluate

# A smaller group's figures could be traced to a person.
SMALLEST_GROUP = 5


class Report(NamedTuple):
    model: Model
    effects: list[Effect]
    evaluation: Evaluation
    boundary: Boundary | None
    hidden_groups: int


def report(model: Model, given: Input, labels: Labels, threshold: float, by: str | None) -> Report:
    categories = model.schema.categories
    personal = [name for name in [by, *categories] if name is not None and is_id_name(name)]
    most_levels = max(MANY_LEVELS, model.summary.applicants / SMALLEST_GROUP)
    personal += [name for name, column in categories.items() if len(column.levels) > most_levels]
    if personal:
        raise Refusal(
            f"{personal[0]} looks like a column of ids or names, and a report holds none. Leave "
            f"it out of {option('by')}, and train with it in {option('ignore')}."
        )
    plane = choose_plane(model) if model.schema.numbers else None
    sample = None if plane is None else Sample(plane)
    evaluation = evaluate(model, given, labels, threshold, by, *([sample.add] if sample else []))
    shown = {n: g for n, g in evaluation.groups.items() if g.applicants >= SMALLEST_GROUP}
    return Report(
        model,
        effects(model),
        replace(evaluation, groups=shown),
        boundary(model, plane, threshold, sample.plotted()) if plane and sample else None,
        len(evaluation.groups) - len(shown),
    )
