"""The options that several commands share. Each group's names are the library's keywords."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, get_args

from typer import Argument, BadParameter, Option

from admit_cli.model.labels import as_chance
from admit_cli.model.summary import Solver
from admit_cli.model.values import Notation
from admit_cli.support.notices import Refusal

Many = list[str] | None


def chance(text: str | float) -> float:
    amount = Notation().amount(str(text))
    if not amount or amount.unit not in ("", "%"):
        raise BadParameter(f"{text} is no chance. Write 0.8 or 80%.")
    return as_chance(*amount)


File = Annotated[
    list[str], Argument(metavar="FILE", help="One table or more, or - for standard input.")
]
ModelPath = Annotated[Path, Option("--model", envvar="ADMIT_MODEL", help="The model file.")]
Format = Annotated[Literal["table", "json"], Option("--format", help="How to print the result.")]
Threshold = Annotated[
    float,
    Option(metavar="P", parser=chance, help="The chance from which we predict a yes: 0.5 or 50%."),
]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Write a picture: PNG, SVG or PDF.")]
By = Annotated[Many, Option(metavar="COL", help="Give the figures for each value of COL.")]


def one_column(by: Many) -> str | None:
    """Typer would keep the last in silence, where the user may expect them crossed."""
    if by and by[1:]:
        raise Refusal("--by takes one column. To cross two, add --where for a value of the other.")
    return by[0] if by else None


class Reading:
    """Reading the table"""

    where: Annotated[
        Many,
        Option(
            metavar="COL=VALUE", help="Keep only these rows. Also !=, <, <=, >, >=. Repeatable."
        ),
    ]
    names: Annotated[
        str | None, Option(metavar="A,B", help="Names for all the columns, in the file's order.")
    ]
    na: Annotated[
        Many,
        Option(
            metavar="WORD",
            help="Marks a gap: WORD anywhere, or COL=VALUE, COL>N, COL<N. Repeatable.",
        ),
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
    """The outcome"""

    target: Annotated[str | None, Option(metavar="COL", help="The outcome column.")]
    positive: Annotated[
        Many, Option(metavar="A,B", help="The outcome's labels that mean admitted.")
    ]
    negative: Annotated[
        Many, Option(metavar="A,B", help="The labels that mean rejected. The rest are left out.")
    ]
    out_of: Annotated[
        Many, Option(metavar="A,B", help="The outcome is a count, out of the sum of these columns.")
    ]
    blank_outcome: Annotated[
        Literal["negative", "skip"] | None,
        Option(help="A blank outcome means rejected, or the row is to be left out."),
    ]


class Counts:
    """Weights"""

    weight: Annotated[
        str | None, Option(metavar="COL", help="The number of applicants that each row stands for.")
    ]


class Columns:
    """Choosing columns"""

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
    """Beyond the training data"""

    extrapolate: Annotated[
        bool,
        Option(
            "--extrapolate",
            help="Score new levels of a pooled category, and values far outside the training "
            "range.",
        ),
    ]


class Fitting:
    """The model"""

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


class Solving:
    """The solver"""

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


def takes[Command: Callable[..., None]](*groups: type) -> Callable[[Command], Command]:
    """Show Typer the groups' options in place of the command's `**options`."""

    def declare(command: Command) -> Command:
        signature = inspect.signature(command)
        *own, _ = signature.parameters.values()
        for group in groups:
            for kind in group.__annotations__.values():
                get_args(kind)[1].rich_help_panel = group.__doc__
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
