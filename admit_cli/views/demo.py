"""The tour."""

from rich.text import Text

from admit_cli.jobs.demo import EXAMPLE, SCORES, Tour
from admit_cli.phrases import command
from admit_cli.views.answer import answer_document, answer_parts
from admit_cli.views.boundary import boundary_parts
from admit_cli.views.console import pasteable, show, show_json, styled
from admit_cli.views.summary import model_document, model_parts

NEXT = (
    ["train", EXAMPLE],
    ["predict", *SCORES, "--explain"],
    ["need", "exam1=60", "--chance", "0.8"],
    ["--help"],
)


def show_tour(tour: Tour, output_format: str) -> None:
    model = tour.model
    if output_format == "json":
        document = {
            "model": model_document(model),
            "prediction": answer_document(model, tour.answer),
        }
        show_json(document, ["The example applicants are synthetic."])
        return
    steps = Text("\n").join(pasteable("  ", command(["admit", *words])) for words in NEXT)
    steps.no_wrap = True
    show(
        styled("1. Learn from past applicants (synthetic ones, with two exam scores each)", "bold"),
        *model_parts(model),
        styled("2. Draw the boundary", "bold"),
        *boundary_parts(model, tour.boundary),
        styled(f"3. Score a new applicant with {SCORES[0]} and {SCORES[1]}", "bold"),
        *answer_parts(model, tour.answer),
        styled("Nothing was saved. Try these next, or train on a file of your own:", "bold"),
        steps,
    )
