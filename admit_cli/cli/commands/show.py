from admit_cli.cli import options as o
from admit_cli.cli.saved import DEFAULT_PATH, saved_model
from admit_cli.cli.values import example
from admit_cli.views.terminal.console import pasteable, present


def show(model: o.ModelPath = DEFAULT_PATH, output_format: o.Format = "table") -> None:
    """Print a saved model: its coefficients and how well it does.

    Example: admit show --format json
    """
    trained = saved_model(model)
    present(trained, output_format, pasteable("Try: ", example(trained.schema, model)))
