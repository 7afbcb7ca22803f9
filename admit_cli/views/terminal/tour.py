"""The tour."""

from rich.text import Text

from admit_cli.support.phrases import command
from admit_cli.tasks.demo import EXAMPLE, SCORES, Tour
from admit_cli.views.terminal.console import parts_of
from admit_cli.views.terminal.layout import Part, pasteable, styled
from admit_cli.views.terminal.plots import boundary_plot

NEXT = (
    ["train", EXAMPLE],
    ["predict", *SCORES, "--explain"],
    ["need", "exam1=60", "--chance", "0.8"],
    ["--help"],
)


def parts(tour: Tour) -> list[Part]:
    steps = Text("\n").join(pasteable("  ", command(["admit", *words])) for words in NEXT)
    steps.no_wrap = True
    return [
        styled("1. Learn from past applicants (synthetic ones, with two exam scores each)", "bold"),
        *parts_of(tour.answer.model),
        styled("2. Draw the boundary", "bold"),
        *parts_of(tour.boundary),
        boundary_plot(tour.boundary),
        styled(f"3. Score a new applicant with {SCORES[0]} and {SCORES[1]}", "bold"),
        *parts_of(tour.answer),
        styled("Nothing was saved. Try these next, or train on a file of your own:", "bold"),
        steps,
    ]
