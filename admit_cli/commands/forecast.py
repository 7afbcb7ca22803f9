from typing import Annotated

from typer import Exit, Option

from admit_cli.commands import options as o
from admit_cli.model import storage
from admit_cli.views.console import watching


def forecast(
    file: o.File,
    model: o.ModelPath = storage.DEFAULT_PATH,
    by: o.By = None,
    seats: Annotated[
        int | None, Option(min=1, metavar="N", help="Find the chance of the Nth best applicant.")
    ] = None,
    weight: o.Weight = None,
    output_format: o.Format = "table",
    names: o.Names = None,
    na: o.Na = None,
    sep: o.Sep = None,
    decimal: o.Decimal = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
) -> None:
    """Estimate how many of these applicants will be admitted.

    Example: admit forecast data/new_applicants.csv --seats 10
    """
    from admit_cli.jobs import forecast as job
    from admit_cli.views.forecast import show_forecast

    trained = storage.load(model)
    with watching() as progress:
        reading = o.reading(file, names, na, sep, decimal, encoding, sheet)
        result = job.forecast(trained, reading, by, seats, weight, progress)
    show_forecast(result, output_format)
    raise Exit(1 if result.unscored else 0)
