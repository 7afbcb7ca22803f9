from typing import Annotated

from typer import Argument, Exit, Option

from admit_cli.atomic import check_destination
from admit_cli.commands import options as o
from admit_cli.model import storage
from admit_cli.tables.options import Choices
from admit_cli.views.console import watching


def boundary(
    file: Annotated[str | None, Argument(metavar="FILE", help="Applicants to draw.")] = None,
    model: o.ModelPath = storage.DEFAULT_PATH,
    threshold: o.Threshold = 0.5,
    x: Annotated[str | None, Option("--x", metavar="COL", help="The column across.")] = None,
    y: Annotated[str | None, Option("--y", metavar="COL", help="The column up.")] = None,
    at: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Hold another column. Repeatable.")
    ] = None,
    mark: Annotated[str | None, Option(metavar="X,Y", help="Show one applicant.")] = None,
    target: o.Target = None,
    positive: o.Positive = None,
    blank_outcome: o.BlankOutcome = None,
    plot: o.Plot = None,
    output_format: o.Format = "table",
    names: o.Names = None,
    na: o.Na = None,
    sep: o.Sep = None,
    decimal: o.Decimal = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
) -> None:
    """Draw the line between predicted admission and rejection.

    Example: admit boundary data/exams.csv --mark 45,85 --plot boundary.png
    """
    from admit_cli.jobs import boundary as job
    from admit_cli.views.boundary import show_boundary

    trained, applicants = storage.load(model), None
    check_destination(plot, "--plot", file, model)
    plane = job.choose_plane(trained, x, y, at or [], mark.split(",") if mark else [])
    if file is not None:
        from admit_cli.jobs.plotted import read_plotted

        with watching() as progress:
            reading = o.reading(file, names, na, sep, decimal, encoding, sheet)
            choices = Choices(target, tuple(positive or ()), blank_outcome)
            applicants = read_plotted(trained, reading, choices, plane, progress)
    found = job.boundary(trained, plane, threshold, applicants)
    if plot is not None:
        from admit_cli.views.figures.boundary import boundary_figure
        from admit_cli.views.figures.style import save

        save(boundary_figure(found), plot)
    show_boundary(trained, found, output_format)
    raise Exit(1 if applicants and applicants.unscored else 0)
