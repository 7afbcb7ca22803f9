from typing import Annotated, Any

from typer import Exit, Option

from admit_cli import library
from admit_cli.cli import options as o
from admit_cli.cli.saved import DEFAULT_PATH, saved_model
from admit_cli.views.terminal.console import present, watching
from admit_cli.views.terminal.layout import pasteable


@o.takes(o.Counts, o.Scoring, o.Reading)
def forecast(
    file: o.File,
    model: o.ModelPath = DEFAULT_PATH,
    by: o.By = None,
    seats: Annotated[
        int | None, Option(metavar="N", help="Find the chance of the Nth best applicant.")
    ] = None,
    output_format: o.Format = "table",
    **options: Any,
) -> None:
    """Estimate how many of these applicants will be admitted.

    Example: admit forecast data/new_applicants.csv --seats 10
    """
    with watching():
        found = library.forecast(
            saved_model(model, file), file, by=o.one_column(by), seats=seats, **options
        )
    marking = None
    if found.seats and 0 < found.seats.threshold < 1:
        marking = pasteable("To mark them, give predict ", f"--threshold {found.seats.threshold}")
    present(found, output_format, marking)
    raise Exit(1 if found.unscored else 0)
