"""The options that several commands share. Each group's names are the library's keywords."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

from typer import Argument, Option

from admit_cli.model.summary import Solver

Command = TypeVar("Command", bound=Callable[..., None])
Many = list[str] | None

File = Annotated[str, Argument(metavar="FILE", help="A table, or - for standard input.")]
ModelPath = Annotated[Path, Option("--model", envvar="ADMIT_MODEL", help="The model file.")]
Format = Annotated[Literal["table", "json"], Option("--format", help="How to print the result.")]
Threshold = Annotated[float, Option(help="The chance from which we predict admission.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Write a picture: PNG, SVG or PDF.")]
By = Annotated[str | None, Option(metavar="COL", help="Give the figures for each value of COL.")]


class Reading:
    names: Annotated[
        str | None, Option(metavar="A,B", help="Names for all the columns, in the file's order.")
    ]
    na: Annotated[
        Many, Option(metavar="WORD", help="A word or number that marks a gap. Repeatable.")
    ]
    sep: Annotated[
        str | None, Option(metavar="CHAR", help="The separator: one character, tab or space.")
    ]
    decimal: Annotated[Literal[".", ","] | None, Option(help="The decimal mark.")]
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The text encoding, such as cp1251.")
    ]
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="A workbook's sheet, by name or number.")
    ]


class Outcomes:
    target: Annotated[str | None, Option(metavar="COL", help="The outcome column.")]
    positive: Annotated[
        Many, Option(metavar="A,B", help="The outcome's labels that mean admitted.")
    ]
    blank_outcome: Annotated[
        Literal["negative", "skip"] | None,
        Option(help="A blank outcome means rejected, or the row is to be left out."),
    ]


class Counts:
    weight: Annotated[
        str | None, Option(metavar="COL", help="The number of applicants that each row stands for.")
    ]


class Columns:
    features: Annotated[Many, Option(metavar="A,B", help="Use only these columns.")]
    ignore: Annotated[Many, Option(metavar="A,B", help="Leave these columns out.")]
    categorical: Annotated[
        Many, Option(metavar="A,B", help="Read these columns as categories, not amounts.")
    ]
    missing: Annotated[
        Literal["drop", "fill"] | None,
        Option(help='Always leave out rows with gaps, or always add a "not given" term.'),
    ]
    keep_outliers: Annotated[
        bool, Option("--keep-outliers", help="Accept far-out values that decide the fit.")
    ]


def _strength(text: str) -> float | str:
    return "auto" if text.lower() == "auto" else float(text)


class Scoring:
    extrapolate: Annotated[
        bool,
        Option(
            "--extrapolate",
            help="Score new levels of a pooled category, and values far outside the training "
            "range.",
        ),
    ]


class Fitting:
    shape: Annotated[
        Literal["auto", "line", "smooth"] | None,
        Option(
            help="The textbook line, or curves and pooled categories. Default: auto, by the "
            "evidence."
        ),
    ]
    year: Annotated[
        str | None,
        Option(metavar="COL|none", help="The column of calendar years. Default: found by name."),
    ]
    degree: Annotated[int | None, Option(metavar="N", help="Curve the boundary: products up to N.")]
    l2: Annotated[
        str | None,
        Option(
            metavar="LAMBDA|auto",
            parser=_strength,
            help="An L2 penalty. Default: none at degree 1, else auto.",
        ),
    ]
    solver: Annotated[
        Solver | None, Option(help="All three reach the same optimum. Default: bfgs.")
    ]
    learning_rate: Annotated[
        list[float] | None,
        Option(metavar="A", help="Run gd as the textbook loop. Repeat to compare rates."),
    ]
    iterations: Annotated[int | None, Option(metavar="N", help="Stop after N iterations.")]
    no_scale: Annotated[
        bool, Option("--no-scale", help="Use raw columns for gd, products and the penalty.")
    ]


def takes(*groups: type) -> Callable[[Command], Command]:
    """Show Typer the groups' options in place of the command's `**options`."""

    def declare(command: Command) -> Command:
        signature = inspect.signature(command)
        *own, _ = signature.parameters.values()
        shared = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=False if get_args(kind)[0] is bool else None,
                annotation=kind,
            )
            for group in groups
            for name, kind in group.__annotations__.items()
        ]
        command.__dict__["__signature__"] = signature.replace(parameters=[*own, *shared])
        return command

    return declare
