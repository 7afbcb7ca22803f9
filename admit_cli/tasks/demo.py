"""Train, draw and predict on the packaged example, in memory."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from admit_cli.learning.recipe import Recipe
from admit_cli.model.plane import choose_plane
from admit_cli.model.values import Notation
from admit_cli.preparing.options import Choices, Labels
from admit_cli.scoring.options import Asked
from admit_cli.sources.options import Input
from admit_cli.support.record import Record
from admit_cli.tasks.answer import Answer, answer
from admit_cli.tasks.boundary import Boundary, boundary, read_plotted
from admit_cli.tasks.train import train

EXAMPLE = Path(__file__).parents[1] / "examples" / "exams.csv"
SCORES = ("45", "85")


@dataclass(frozen=True, repr=False, eq=False)
class Tour(Record):
    boundary: Boundary
    answer: Answer
    notices: tuple[str, ...] = ("The example applicants are synthetic.",)

    def _document(self) -> dict[str, Any]:
        return {"model": self.answer.model.to_dict(), "prediction": self.answer.to_dict()}


def tour() -> Tour:
    model = train(Input(EXAMPLE), Labels(), Choices(), Recipe())
    plane = choose_plane(model, mark=SCORES)
    drawn = boundary(model, plane, 0.5, read_plotted(model, plane, Input(EXAMPLE), Labels()))
    return Tour(drawn, answer(model, SCORES, Asked(), Notation()))
