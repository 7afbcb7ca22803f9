from typing import Annotated, Any

from typer import Argument, Option

from admit_cli import library
from admit_cli.cli import options as o
from admit_cli.cli.saved import DEFAULT_PATH, saved_model
from admit_cli.cli.values import named
from admit_cli.views.terminal.console import present


@o.takes(o.Scoring)
def need(
    values: Annotated[
        o.Many,
        Argument(metavar="VALUES", help="Every value but one, or every value, as NAME=VALUE."),
    ] = None,
    chance: Annotated[
        float, Option(metavar="P", parser=o.chance, help="The chance to reach: 0.8 or 80%.")
    ] = 0.5,
    model: o.ModelPath = DEFAULT_PATH,
    output_format: o.Format = "table",
    **options: Any,
) -> None:
    """Find the score that gives a chance of admission.

    Example: admit need exam1=60 --chance 0.8
    """
    trained = saved_model(model)
    present(
        library.need(trained, named(trained.schema, values or []), chance=chance, **options),
        output_format,
    )
