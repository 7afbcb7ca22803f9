from admit_cli.commands import options as o
from admit_cli.model import storage
from admit_cli.views.summary import show_model


def show(model: o.ModelPath = storage.DEFAULT_PATH, output_format: o.Format = "table") -> None:
    """Print a saved model: its coefficients and how well it does.

    Example: admit show --format json
    """
    show_model(storage.load(model), model, output_format)
