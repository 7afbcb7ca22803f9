"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from admit_cli.errors import Refusal
from admit_cli.tables.options import Reading

PICTURE_FORMATS = ("png", "svg", "pdf")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "spaces": " "}


def check_chance(value: float) -> float:
    if not 0 < value < 1:
        raise BadParameter(f"{value:g} is not a chance between 0 and 1, such as 0.8.")
    return value


def _check_picture(path: Path | None) -> Path | None:
    if path is not None and path.suffix[1:].lower() not in PICTURE_FORMATS:
        raise BadParameter("the name must end in .png, .svg or .pdf.")
    return path


File = Annotated[str, Argument(metavar="FILE", help="A table, or - for standard input.")]
ModelPath = Annotated[Path, Option("--model", envvar="ADMIT_MODEL", help="The model file.")]
Format = Annotated[Literal["table", "json"], Option("--format", help="How to print the result.")]
Threshold = Annotated[
    float, Option(callback=check_chance, help="The chance from which we predict admission.")
]
Plot = Annotated[
    Path | None,
    Option(metavar="FILE", callback=_check_picture, help="Write a picture: PNG, SVG or PDF."),
]
By = Annotated[str | None, Option(metavar="COL", help="Give the figures for each value of COL.")]
Target = Annotated[str | None, Option(metavar="COL", help="The outcome column.")]
Positive = Annotated[
    list[str] | None, Option(metavar="A,B", help="The outcome's labels that mean admitted.")
]
Weight = Annotated[
    str | None, Option(metavar="COL", help="The number of applicants that each row stands for.")
]
BlankOutcome = Annotated[
    Literal["negative", "skip"] | None,
    Option(help="A blank outcome means rejected, or the row is to be left out."),
]
Names = Annotated[
    str | None, Option(metavar="A,B", help="Names for all the columns, in the file's order.")
]
Na = Annotated[
    list[str] | None, Option(metavar="WORD", help="A word or number that marks a gap. Repeatable.")
]
Sep = Annotated[
    str | None, Option(metavar="CHAR", help="The separator: one character, tab or space.")
]
Decimal = Annotated[Literal[".", ","] | None, Option(help="The decimal mark.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The text encoding, such as cp1251.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="A workbook's sheet, by name or number.")]


def reading(
    file: str,
    names: str | None,
    na: list[str] | None,
    sep: str | None,
    decimal: str | None,
    encoding: str | None,
    sheet: str | None,
) -> Reading:
    if sep is not None:
        sep = _SEPARATOR_NAMES.get(sep.lower(), sep)
        if len(sep) != 1 or not sep.isascii() or sep.isalnum() or sep in '"\r\n.':
            raise Refusal("--sep takes one punctuation mark, or tab, or space.")
    column_names = tuple(names.split(",")) if names else ()
    return Reading(file, sep, decimal, encoding, sheet, tuple(na or ()), column_names)
