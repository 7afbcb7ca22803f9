"""Train a model on past applicants."""

from admit_cli.learning.recipe import Recipe
from admit_cli.learning.shape import learn_model
from admit_cli.model.trained import Model
from admit_cli.preparing.applicants import prepare
from admit_cli.preparing.options import Choices, Labels
from admit_cli.preparing.roles import read_table
from admit_cli.sources.options import Input
from admit_cli.support.notices import Refusal, option


def train(given: Input, labels: Labels, choices: Choices, recipe: Recipe) -> Model:
    if recipe.is_line:
        if (choices.year or "none").lower() != "none":
            raise Refusal(
                f"The textbook line knows no years. Leave out {option('year')}, or let the shape "
                "be auto."
            )
        choices = choices._replace(year="none")
    return learn_model(prepare(*read_table(given, labels, choices), labels, choices), recipe)
