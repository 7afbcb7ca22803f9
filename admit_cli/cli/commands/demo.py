from admit_cli.cli import options as o
from admit_cli.views.terminal.console import present
lazy from admit_cli.tasks.demo import tour


def demo(output_format: o.Format = "table") -> None:
    """Take a tour on example data. Writes no file.

    Example: admit demo
    """
    present(tour(), output_format)
