"""Results to standard output; notices, progress and errors to standard error."""

import errno
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from admit_cli.support.atomic import replacing
from admit_cli.support.notices import Refusal, with_flags
from admit_cli.support.progress import WATCHER
from admit_cli.support.record import Record
from admit_cli.views.text import Grid, inert, inert_lines

if TYPE_CHECKING:
    from rich.progress import Progress as Bars

Write = Callable[[bytes | memoryview], object]
Part = str | Text | Grid | None  # Plain strings are sentences.
QUIET_SECONDS = 0.5
WHOLE_CELL = 18  # A cell up to this long, such as an interval, is never wrapped.


@cache
def console(stderr: bool = False) -> Console:
    """Markup is off throughout, so that users' text stays text."""
    stream = sys.stderr if stderr else sys.stdout
    return Console(
        stderr=stderr,
        force_terminal=stream is not None and stream.isatty(),
        markup=False,
        emoji=False,
        highlight=False,
    )


def write(content: bytes | memoryview) -> None:
    if sys.stdout is None:
        raise Refusal("Standard output is closed.")
    try:
        rest = memoryview(content)
        while rest:  # An unbuffered stream may take only a part.
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno == errno.EPIPE or (error.errno, os.name) == (errno.EINVAL, "nt"):
            raise SystemExit(0) from None  # The reader has all that it wants.
        raise Refusal(f"Cannot write the output: {error.strerror}.") from error


@contextmanager
def destination(path: Path | None) -> Iterator[Write]:
    if path is None:
        yield _harmless(write) if console().is_terminal else write
    else:
        with replacing(path) as file:
            yield _harmless(file.write) if file.isatty() else file.write


def _harmless(write: Write) -> Write:
    """Fields pass through as they came, except to a terminal, which they could steer."""
    return lambda content: write(inert_lines(str(content, "utf-8", "replace")).encode())


def parts_of(record: Record) -> list[Part]:
    return list(import_module(f"{__package__}.{type(record).__name__.lower()}").parts(record))


def present(record: Record, output_format: str, *more: Part) -> None:
    notify(record.notices)
    if output_format == "json":
        show_json(record.to_dict())
    else:
        show(*parts_of(record), *more)


def show(*parts: Part) -> None:
    write(laid_out(console(), parts).encode(errors="replace"))


def laid_out(screen: Console, parts: Iterable[Part]) -> str:
    """The parts, with blank lines between."""
    with screen.capture() as captured:
        for place, part in enumerate(filter(None, parts)):
            if place:
                screen.print()
            if isinstance(part, Grid):
                _print_grid(screen, part)
            else:
                text = Text(inert(part)) if isinstance(part, str) else part
                _print_text(screen, text)
    return captured.get()


def styled(text: str, style: str) -> Text:
    return Text(inert(text), style)


def pasteable(lead: str, command: str) -> Text:
    """A command on one unbroken line."""
    return Text.assemble(inert(lead), (inert(command), "bold"), no_wrap=True)


def _print_text(screen: Console, text: Text) -> None:
    """A long word overruns the line and is not cut."""
    is_fixed = bool(text.no_wrap) or not screen.is_terminal
    screen.print(text, soft_wrap=is_fixed, overflow="ignore" if is_fixed else None, crop=False)


def column_widths(grid: Grid, room: int) -> list[int]:
    """Long cells wrap between words. If that is not enough, the table overruns the screen."""
    widths, least = [], []
    for name, *cells in zip(grid.header, *grid.rows, strict=True):
        name, cells = inert(name), list(map(inert, cells))
        pieces = (piece for c in cells for piece in (c.split() if len(c) > WHOLE_CELL else [c]))
        widths.append(max(map(cell_len, [name, *cells])))
        least.append(max(map(cell_len, [*name.split(), *pieces]), default=0))
    for _ in range(sum(widths) + 2 * (len(widths) - 1) - room):
        place = max(range(len(widths)), key=lambda place: widths[place] - least[place])
        widths[place] = max(widths[place] - 1, least[place])
    return widths


def _print_grid(screen: Console, grid: Grid) -> None:
    widths, room = grid.widths or column_widths(grid, screen.width), screen.width
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    table.show_header = not grid.is_continued
    for place, (name, width) in enumerate(zip(grid.header, widths, strict=True)):
        is_text = place == 0 or place in grid.text_places
        table.add_column(
            Text(inert(name)), justify="left" if is_text else "right", width=width, overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*(Text(inert(cell)) for cell in row))
    if grid.title:
        _print_text(screen, styled(grid.title, "bold"))
    screen.width = max(room, sum(widths) + 2 * len(widths))
    screen.print(table)
    screen.width = room
    if grid.note:
        _print_text(screen, styled(grid.note, "dim"))


def show_json(document: dict[str, Any], write: Write = write, on_one_line: bool = False) -> None:
    write(json.dumps(document, indent=None if on_one_line else 2).encode() + b"\n")


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        _to_stderr(styled(with_flags(notice), "yellow"))


def complain(message: str) -> None:
    _to_stderr(Text.assemble(("Error: ", "bold red"), inert(with_flags(message))))


def _to_stderr(text: Text) -> None:
    screen = console(stderr=True)
    with screen.capture() as captured:
        screen.print(text, soft_wrap=True)
    if sys.stderr is not None:
        with suppress(OSError):  # There is nowhere left to say so.
            print(captured.get(), end="", file=sys.stderr, flush=True)


@contextmanager
def watching(wanted: bool = True) -> Iterator[None]:
    """A progress bar on a terminal, once the work has gone on long enough to need one."""
    if not (wanted and console(stderr=True).is_terminal):
        yield
        return
    started, shown = time.monotonic(), None

    @cache
    def bars() -> "Bars":
        from rich.progress import Progress as Bars

        columns = Bars.get_default_columns()[:-1]
        return stack.enter_context(
            Bars(*columns, console=console(stderr=True), transient=True, redirect_stdout=False)
        )

    def update(stage: str, done: float | None) -> None:
        nonlocal shown
        if time.monotonic() - started < QUIET_SECONDS:
            return
        if shown != (stage, done is None):
            shown = stage, done is None
            for task in bars().task_ids:
                bars().remove_task(task)
            bars().add_task(stage, total=None if done is None else 1)
        bars().update(bars().task_ids[0], completed=done)

    with ExitStack() as stack:
        stack.callback(WATCHER.reset, WATCHER.set(update))
        yield
