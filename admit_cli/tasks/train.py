"""Train a model on past applicants."""

from dataclasses import replace

from admit_cli.learning.advice import about_columns
from admit_cli.learning.line import fit_line, scaling_for
from admit_cli.learning.outliers import refuse_decisive_outliers
from admit_cli.learning.pruning import independent, without_constants
from admit_cli.learning.recipe import Recipe
from admit_cli.model.trained import Model
from admit_cli.preparing.applicants import prepare
from admit_cli.preparing.options import Choices, Labels
from admit_cli.preparing.roles import read_table
from admit_cli.preparing.terms import polynomial
from admit_cli.sources.options import Input


def train(given: Input, labels: Labels, choices: Choices, recipe: Recipe) -> Model:
    applicants = prepare(*read_table(given, labels, choices), labels, choices)
    schema, constants = without_constants(applicants.schema)
    applicants = replace(applicants, schema=schema)
    transform = polynomial(schema, scaling_for(applicants, recipe), recipe.degree)
    transform, dependents = independent(applicants, transform, penalised=recipe.strength != 0)
    applicants = replace(applicants, schema=schema.keeping(transform.columns))
    notices = [*applicants.notices, *constants, *dependents, *about_columns(applicants)]
    if not recipe.keep_outliers:
        refuse_decisive_outliers(applicants, transform)
    return fit_line(replace(applicants, notices=notices), transform, recipe)
