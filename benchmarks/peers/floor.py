"""The least that a command built on Typer, NumPy and rich can take."""

import numpy as np
import rich
import typer
from rich.table import Table


def main():
    table = Table("chance")
    table.add_row(str(np.float64(0.5)))
    rich.print(table)


typer.run(main)
