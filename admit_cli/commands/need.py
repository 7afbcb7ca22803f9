from typing import Annotated

from typer import Argument, Option

from admit_cli.commands import options as o
from admit_cli.model import storage


def need(
    values: Annotated[
        list[str] | None,
        Argument(metavar="VALUES", help="Every value but one, or every value, as NAME=VALUE."),
    ] = None,
    chance: Annotated[float, Option(callback=o.check_chance, help="The chance to reach.")] = 0.5,
    model: o.ModelPath = storage.DEFAULT_PATH,
    output_format: o.Format = "table",
) -> None:
    """Find the score that gives a chance of admission.

    Example: admit need exam1=60 --chance 0.8
    """
    from admit_cli.jobs import need as job
    from admit_cli.views.needs import show_needs

    trained = storage.load(model)
    show_needs(trained, job.need(trained, values or [], chance), output_format)
