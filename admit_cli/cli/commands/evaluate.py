from typing import Any

from typer import Exit

from admit_cli import library
from admit_cli.cli import options as o
from admit_cli.cli.saved import DEFAULT_PATH, saved_model
from admit_cli.views.terminal.console import present, watching


@o.takes(o.Outcomes, o.Counts, o.Scoring, o.Reading)
def evaluate(
    file: o.File,
    model: o.ModelPath = DEFAULT_PATH,
    threshold: o.Threshold = 0.5,
    by: o.By = None,
    plot: o.Plot = None,
    output_format: o.Format = "table",
    **options: Any,
) -> None:
    """Measure the model against applicants whose outcomes are known.

    Example: admit evaluate data/exams.csv --plot quality.png
    """
    trained = saved_model(model, file, plot=plot)
    with watching():
        found = library.evaluate(
            trained, file, threshold=threshold, by=o.one_column(by), plot=plot, **options
        )
    present(found, output_format)
    raise Exit(1 if found.unscored else 0)
