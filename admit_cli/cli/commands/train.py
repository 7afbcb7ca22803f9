from typing import Annotated, Any

from typer import Exit, Option

from admit_cli import library
from admit_cli.cli import options as o
from admit_cli.cli.saved import DEFAULT_PATH
from admit_cli.cli.values import example
from admit_cli.model import storage
from admit_cli.model.summary import Summary
from admit_cli.support.atomic import check_destination
from admit_cli.support.notices import with_flags
from admit_cli.views.pictures import check_picture, drawing
from admit_cli.views.terminal.console import notify, parts_of, show, show_json, watching
lazy from admit_cli.views.terminal.layout import Part, pasteable
lazy from admit_cli.views.terminal.plots import cost_plot


@o.takes(o.Outcomes, o.Counts, o.Columns, o.Fitting, o.Solving, o.Reading)
def train(
    file: o.File,
    model: o.ModelPath = DEFAULT_PATH,
    save_unconverged: Annotated[
        bool, Option("--save-unconverged", help="Save the model even if the fit did not converge.")
    ] = False,
    plot: o.Plot = None,
    output_format: o.Format = "table",
    **options: Any,
) -> None:
    """Fit a model to past applicants, and save it.

    Example: admit train data/exams.csv
    """
    check_destination(model, "model", file)
    check_picture(plot, file, model)
    storage.check_replaceable(model)
    with watching():
        trained = library.train(file, **options)
    summary = trained.summary
    saved = summary.failure is None or save_unconverged
    with drawing(trained, plot, "cost"):
        if saved:
            library.save(trained, model, save_unconverged=True)

    closing = [with_flags(summary.failure)] if summary.failure else []
    if not saved:
        older = f" The older model at {model} remains." if model.exists() else ""
        closing.append(f"Not saved; --save-unconverged would save it.{older}")
    notify(summary.notices)
    if output_format == "json":
        notices = [*map(with_flags, summary.notices), *closing]
        show_json({**trained.to_dict(), "saved": saved, "notices": notices})
    else:
        next_step = pasteable(f"Saved to {model}. Try: ", example(trained.schema, model))
        show(*parts_of(trained), _cost_plot(summary), next_step if saved else None)
    notify(closing)
    raise Exit(1 if summary.failure else 0)


def _cost_plot(summary: Summary) -> Part:
    if summary.solver != "gd":
        return None
    return cost_plot(summary)
