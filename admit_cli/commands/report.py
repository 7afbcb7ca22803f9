from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from admit_cli.atomic import check_destination, replacing
from admit_cli.commands import options as o
from admit_cli.model import storage
from admit_cli.tables.options import Choices
from admit_cli.views.console import watching


def report(
    file: o.File,
    output: Annotated[Path, Option(metavar="FILE", help="The HTML page to write.")],
    model: o.ModelPath = storage.DEFAULT_PATH,
    threshold: o.Threshold = 0.5,
    by: o.By = None,
    target: o.Target = None,
    positive: o.Positive = None,
    blank_outcome: o.BlankOutcome = None,
    weight: o.Weight = None,
    output_format: o.Format = "table",
    names: o.Names = None,
    na: o.Na = None,
    sep: o.Sep = None,
    decimal: o.Decimal = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
) -> None:
    """Write one self-contained page about the model, for a committee.

    Example: admit report data/exams.csv --output report.html
    """
    from admit_cli.jobs import report as job
    from admit_cli.views.report import as_html, show_written

    trained, choices = (
        storage.load(model),
        Choices(target, tuple(positive or ()), blank_outcome, weight=weight),
    )
    check_destination(output, "--output", file, model)
    with watching() as progress:
        reading = o.reading(file, names, na, sep, decimal, encoding, sheet)
        result = job.report(trained, reading, choices, threshold, by, progress)
    with replacing(output) as page:
        page.write(as_html(result).encode(errors="replace"))
    show_written(result, output, output_format)
    raise Exit(1 if result.evaluation.unscored else 0)
