"""Write a record's picture. Matplotlib loads only when one is wanted."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

from admit_cli.support.atomic import check_destination, replacing
from admit_cli.support.notices import Refusal, option
from admit_cli.support.record import Record
lazy from admit_cli.views.figures.style import rendered

FORMATS = ("png", "svg", "pdf")


def check_picture(place: str | os.PathLike[str] | None, *in_use: object) -> None:
    if place is not None:
        if Path(place).suffix[1:].lower() not in FORMATS:
            raise Refusal(f"The name given to {option('plot')} must end in .png, .svg or .pdf.")
        check_destination(Path(place), "plot", *in_use)


@contextmanager
def drawing(
    record: Record, place: str | os.PathLike[str] | None, figure: str | None = None
) -> Iterator[list[str]]:
    """The picture is written first, but takes its place only if the block succeeds too.

    `figure` names a module of `figures`, and by default the one named after the record.
    """
    if place is None:
        yield []
        return
    module = import_module(f"admit_cli.views.figures.{figure or type(record).__name__.lower()}")
    picture, notices = rendered(partial(module.figure, record), Path(place).suffix[1:].lower())
    with replacing(Path(place)) as file:
        file.write(picture)
        file.flush()
        yield notices


def draw(
    record: Record, place: str | os.PathLike[str] | None, figure: str | None = None
) -> list[str]:
    with drawing(record, place, figure) as notices:
        return notices
