from pathlib import Path
from typing import Annotated

from typer import Option

from admit_cli.cli import options as o
from admit_cli.cli.saved import DEFAULT_PATH, saved_model
from admit_cli.cli.values import example
from admit_cli.views.pictures import check_picture, draw
from admit_cli.views.terminal import console
from admit_cli.views.terminal.console import notify, show_json
from admit_cli.views.terminal.layout import pasteable
from admit_cli.views.terminal.model import parts


def show(
    model: o.ModelPath = DEFAULT_PATH,
    everything: Annotated[
        bool, Option("--all", help="Print every effect and coefficient.")
    ] = False,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw each column's effect: PNG, SVG or PDF.")
    ] = None,
    output_format: o.Format = "table",
) -> None:
    """Print a saved model: what matters in it, and how well it does.

    Example: admit show --plot effects.png
    """
    trained = saved_model(model, plot=plot)
    check_picture(plot)
    notify([*trained.notices, *draw(trained, plot, "effects")])
    if output_format == "json":
        show_json(trained.to_dict())
    else:
        next_step = pasteable("Try: ", example(trained.schema, model))
        console.show(*parts(trained, everything), next_step)
