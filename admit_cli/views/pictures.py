"""Write a record's picture. Matplotlib loads only when one is wanted."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

from admit_cli.support.atomic import check_destination, replacing
from admit_cli.support.notices import Refusal, option
from admit_cli.support.record import Record

FORMATS = ("png", "svg", "pdf")


def check_picture(place: str | os.PathLike[str] | None, *in_use: object) -> None:
    if place is not None:
        if Path(place).suffix[1:].lower() not in FORMATS:
            raise Refusal(f"The name given to {option('plot')} must end in .png, .svg or .pdf.")
        check_destination(Path(place), "plot", *in_use)


def picture_of(record: Record, kind: str, figure: str | None = None) -> bytes:
    """`figure` names a module of `figures`, and by default the one named after the record."""
    from admit_cli.views.figures.style import rendered

    module = import_module(f"admit_cli.views.figures.{figure or type(record).__name__.lower()}")
    return rendered(partial(module.figure, record), kind)


@contextmanager
def drawing(
    record: Record, place: str | os.PathLike[str] | None, figure: str | None = None
) -> Iterator[None]:
    """The picture is written first, but takes its place only if the block succeeds too."""
    with ExitStack() as stack:
        if place is not None:
            file = stack.enter_context(replacing(Path(place)))
            file.write(picture_of(record, Path(place).suffix[1:].lower(), figure))
            file.flush()
        yield


def draw(record: Record, place: str | os.PathLike[str] | None, figure: str | None = None) -> None:
    with drawing(record, place, figure):
        pass
