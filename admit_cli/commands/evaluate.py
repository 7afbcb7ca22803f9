from typer import Exit

from admit_cli.atomic import check_destination
from admit_cli.commands import options as o
from admit_cli.model import storage
from admit_cli.tables.options import Choices
from admit_cli.views.console import watching


def evaluate(
    file: o.File,
    model: o.ModelPath = storage.DEFAULT_PATH,
    threshold: o.Threshold = 0.5,
    by: o.By = None,
    target: o.Target = None,
    positive: o.Positive = None,
    blank_outcome: o.BlankOutcome = None,
    weight: o.Weight = None,
    plot: o.Plot = None,
    output_format: o.Format = "table",
    names: o.Names = None,
    na: o.Na = None,
    sep: o.Sep = None,
    decimal: o.Decimal = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
) -> None:
    """Measure the model against applicants whose outcomes are known.

    Example: admit evaluate data/exams.csv --plot quality.png
    """
    from admit_cli.jobs import evaluate as job
    from admit_cli.views.evaluation import show_evaluation

    trained, choices = (
        storage.load(model),
        Choices(target, tuple(positive or ()), blank_outcome, weight=weight),
    )
    check_destination(plot, "--plot", file, model)
    with watching() as progress:
        reading = o.reading(file, names, na, sep, decimal, encoding, sheet)
        evaluation = job.evaluate(trained, reading, choices, threshold, by, progress)
    if plot is not None:
        from admit_cli.views.figures.quality import quality_figure
        from admit_cli.views.figures.style import save

        save(quality_figure(evaluation), plot)
    show_evaluation(evaluation, output_format)
    raise Exit(1 if evaluation.unscored else 0)
