"""Train, draw and predict on the packaged example, in memory."""

from pathlib import Path
from typing import NamedTuple

from admit_cli.jobs.applicant import Answer, answer
from admit_cli.jobs.boundary import Boundary, boundary, choose_plane
from admit_cli.jobs.plotted import read_plotted
from admit_cli.jobs.recipe import Recipe
from admit_cli.jobs.train import train
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.progress import unwatched
from admit_cli.tables.options import Choices, Reading

EXAMPLE = Path(__file__).parents[1] / "examples" / "exams.csv"
SCORES = ("45", "85")


class Tour(NamedTuple):
    model: Model
    boundary: Boundary
    answer: Answer


def tour() -> Tour:
    reading = Reading(str(EXAMPLE))
    model = train(reading, Choices(), Recipe()).model
    plane = choose_plane(model, None, None, (), SCORES)
    applicants = read_plotted(model, reading, Choices(), plane, unwatched)
    return Tour(
        model, boundary(model, plane, 0.5, applicants), answer(model, SCORES, 0.5, Notation())
    )
