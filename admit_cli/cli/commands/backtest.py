from typing import Annotated, Any, Literal

from typer import Option

from admit_cli import library
from admit_cli.cli import options as o
from admit_cli.sinks.formats import written
from admit_cli.views.columns import keyed_columns
from admit_cli.views.terminal.console import notify, present, watching, write


@o.takes(o.Outcomes, o.Counts, o.Columns, o.Fitting, o.Solving, o.Reading)
def backtest(
    file: o.File,
    plot: o.Plot = None,
    output_format: Annotated[
        Literal["table", "json", "csv"], Option("--format", help="How to print the result.")
    ] = "table",
    **options: Any,
) -> None:
    """Forecast each past year from the years before it. Saves nothing.

    Example: admit backtest data/colleges.csv --plot backtest.png
    """
    with watching():
        found = library.backtest(file, plot=plot, **options)
    if output_format == "csv":
        notify(found.notices)
        write(written("csv", [keyed_columns("year", found.to_dict()["years"])]))
    else:
        present(found, output_format)
