import math
from contextlib import ExitStack
from typing import Annotated, Literal

from typer import Exit, Option

from admit_cli import limits
from admit_cli.atomic import check_destination
from admit_cli.commands import options as o
from admit_cli.errors import Refusal
from admit_cli.jobs.recipe import Recipe
from admit_cli.model import storage
from admit_cli.tables.options import Choices
from admit_cli.views.console import watching

Columns = list[str] | None


def train(
    file: o.File,
    model: o.ModelPath = storage.DEFAULT_PATH,
    target: o.Target = None,
    positive: o.Positive = None,
    blank_outcome: o.BlankOutcome = None,
    features: Annotated[Columns, Option(metavar="A,B", help="Use only these columns.")] = None,
    ignore: Annotated[Columns, Option(metavar="A,B", help="Leave these columns out.")] = None,
    categorical: Annotated[
        Columns, Option(metavar="A,B", help="Read these columns as categories, not amounts.")
    ] = None,
    weight: o.Weight = None,
    missing: Annotated[
        Literal["drop", "fill"] | None,
        Option(help='Always leave out rows with gaps, or always add a "not given" term.'),
    ] = None,
    keep_outliers: Annotated[
        bool, Option("--keep-outliers", help="Accept far-out values that decide the fit.")
    ] = False,
    degree: Annotated[
        int,
        Option(min=1, max=limits.DEGREE, metavar="N", help="Curve the boundary: products up to N."),
    ] = 1,
    l2: Annotated[
        str | None,
        Option(metavar="LAMBDA|auto", help="An L2 penalty. Default: none at degree 1, else auto."),
    ] = None,
    solver: Annotated[
        Literal["bfgs", "gd", "newton"], Option(help="All three reach the same optimum.")
    ] = "bfgs",
    learning_rate: Annotated[
        list[float] | None,
        Option(metavar="A", help="Run gd as the textbook loop. Repeat to compare rates."),
    ] = None,
    iterations: Annotated[
        int | None,
        Option(min=1, max=limits.ITERATIONS, metavar="N", help="Stop after N iterations."),
    ] = None,
    no_scale: Annotated[
        bool, Option("--no-scale", help="Use raw columns for gd, products and the penalty.")
    ] = False,
    save_unconverged: Annotated[
        bool, Option("--save-unconverged", help="Save the model even if the fit did not converge.")
    ] = False,
    plot: o.Plot = None,
    output_format: o.Format = "table",
    names: o.Names = None,
    na: o.Na = None,
    sep: o.Sep = None,
    decimal: o.Decimal = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
) -> None:
    """Fit a model to past applicants, and save it.

    Example: admit train data/exams.csv
    """
    from admit_cli.jobs import train as job
    from admit_cli.views import training as view

    rates = tuple(dict.fromkeys(learning_rate or ()))
    if rates and solver != "gd":
        raise Refusal("--learning-rate is for gradient descent. Add --solver gd.")
    if not all(0 < rate < math.inf for rate in rates):
        raise Refusal("--learning-rate must be a number above 0.")
    recipe = Recipe(
        solver, rates, iterations, not no_scale, degree, _strength(l2, degree), keep_outliers
    )
    choices = Choices(
        target,
        tuple(positive or ()),
        blank_outcome,
        tuple(features or ()),
        tuple(ignore or ()),
        tuple(categorical or ()),
        weight,
        missing,
    )
    check_destination(model, "--model", file)
    check_destination(plot, "--plot", file, model)
    storage.check_replaceable(model)
    with watching() as progress:
        reading = o.reading(file, names, na, sep, decimal, encoding, sheet)
        training = job.train(reading, choices, recipe, progress)
    converged = training.model.summary.failure is None
    with ExitStack() as picture:
        if plot is not None:
            from admit_cli.views.figures.cost import cost_figure
            from admit_cli.views.figures.style import saving

            picture.enter_context(saving(cost_figure(training), plot))
        if converged or save_unconverged:
            storage.save(training.model, model)
    view.show_training(training, model, converged or save_unconverged, output_format)
    raise Exit(0 if converged else 1)


def _strength(text: str | None, degree: int) -> float | None:
    text = text or ("auto" if degree > 1 else "0")
    if text.lower() == "auto":
        return None
    try:
        strength = float(text)
    except ValueError:
        strength = math.nan
    if not 0 <= strength <= limits.MAGNITUDE:
        raise Refusal(f"--l2 takes auto or a number from 0 up, not {text}.")
    return strength
