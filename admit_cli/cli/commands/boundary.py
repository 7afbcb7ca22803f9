from typing import Annotated, Any

from typer import Argument, Exit, Option

from admit_cli import library
from admit_cli.cli import options as o
from admit_cli.cli.saved import DEFAULT_PATH, saved_model
from admit_cli.cli.values import named
from admit_cli.support.notices import Refusal
from admit_cli.support.phrases import quoted
from admit_cli.views.terminal.console import present, watching
lazy from admit_cli.views.terminal.plots import boundary_plot


@o.takes(o.Outcomes, o.Scoring, o.Reading)
def boundary(
    file: Annotated[o.Many, Argument(metavar="FILE", help="Applicants to draw.")] = None,
    model: o.ModelPath = DEFAULT_PATH,
    threshold: o.Threshold = 0.5,
    x: Annotated[str | None, Option("--x", metavar="COL", help="The column across.")] = None,
    y: Annotated[str | None, Option("--y", metavar="COL", help="The column up.")] = None,
    at: Annotated[
        o.Many, Option(metavar="NAME=VALUE", help="Hold another column. Repeatable.")
    ] = None,
    mark: Annotated[str | None, Option(metavar="X,Y", help="Show one applicant.")] = None,
    plot: o.Plot = None,
    output_format: o.Format = "table",
    **options: Any,
) -> None:
    """Draw the line on which the chance equals the threshold.

    Example: admit boundary data/exams.csv --mark 45,85 --plot boundary.png
    """
    trained, words = saved_model(model, file or (), plot=plot), mark.split(",") if mark else []
    if bare := [word for word in at or [] if "=" not in word]:
        raise Refusal(f"--at takes NAME=VALUE, not {quoted(bare[0])}.")
    held = named(trained.schema, at or [])
    marked = named(trained.schema, words) if "=" in (mark or "") else words
    with watching():
        found = library.boundary(
            trained, file or None, threshold=threshold, x=x, y=y, at=held, mark=marked, plot=plot,
            **options,
        )  # fmt: skip
    present(found, output_format, boundary_plot(found) if output_format == "table" else None)
    raise Exit(1 if found.applicants and found.applicants.unscored else 0)
