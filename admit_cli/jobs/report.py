"""Gather what a committee's report shows."""

from typing import NamedTuple

from admit_cli.errors import Refusal
from admit_cli.jobs.boundary import Boundary, boundary, choose_plane
from admit_cli.jobs.effects import Effect, effects
from admit_cli.jobs.evaluate import Evaluation, evaluate
from admit_cli.jobs.plotted import Sample
from admit_cli.model.trained import Model
from admit_cli.progress import Progress
from admit_cli.tables.features import MANY_LEVELS
from admit_cli.tables.names import is_id_name
from admit_cli.tables.options import Choices, Reading

# A smaller group's figures could be traced to a person.
SMALLEST_GROUP = 5


class Report(NamedTuple):
    model: Model
    effects: list[Effect]
    evaluation: Evaluation
    boundary: Boundary | None
    hidden_groups: int


def report(
    model: Model,
    reading: Reading,
    choices: Choices,
    threshold: float,
    by: str | None,
    progress: Progress,
) -> Report:
    personal = [n for n in [by, *model.transform.categories] if n is not None and is_id_name(n)]
    personal += [
        name
        for name, column in model.transform.categories.items()
        if len(column.levels) > max(MANY_LEVELS, model.summary.applicants / SMALLEST_GROUP)
    ]
    if personal:
        raise Refusal(
            f"{personal[0]} looks like a column of ids or names, and a report holds none. "
            "Leave it out of --by, and train with it in --ignore."
        )
    plane = choose_plane(model, None, None, (), ()) if model.transform.numbers else None
    sample = None if plane is None else Sample(plane)
    evaluation = evaluate(model, reading, choices, threshold, by, progress, sample)
    shown = {n: g for n, g in evaluation.groups.items() if g.applicants >= SMALLEST_GROUP}
    return Report(
        model,
        effects(model),
        evaluation._replace(groups=shown),
        boundary(model, plane, threshold, sample.plotted()) if plane and sample else None,
        len(evaluation.groups) - len(shown),
    )
