"""Results to standard output; notices, progress and errors to standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from admit_cli.support.atomic import replacing
from admit_cli.support.notices import Refusal, with_flags
from admit_cli.support.progress import WATCHER
from admit_cli.support.record import Record
from admit_cli.views.text import Grid, inert

if TYPE_CHECKING:
    from rich.progress import Progress as Bars

Write = Callable[[bytes | memoryview], object]
Part = str | Text | Grid | Table | None  # Plain strings are sentences.
QUIET_SECONDS = 0.5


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
        return
    try:
        rest = memoryview(content)
        while rest:  # An unbuffered stream may take only a part.
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise SystemExit(0) from None  # The reader has all that it wants.
    except OSError as error:
        raise Refusal(f"Cannot write the output: {error.strerror}.") from error


@contextmanager
def destination(path: Path | None) -> Iterator[Write]:
    if path is None:
        yield write
    else:
        with replacing(path) as file:
            yield file.write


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
                is_fixed = isinstance(text, Text) and (text.no_wrap or not screen.is_terminal)
                screen.print(text, soft_wrap=is_fixed)
    return captured.get()


def styled(text: str, style: str) -> Text:
    return Text(inert(text), style)


def pasteable(lead: str, command: str) -> Text:
    """A command on one unbroken line."""
    return Text.assemble(inert(lead), (inert(command), "bold"), no_wrap=True)


def as_table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, name in enumerate(grid.header):
        table.add_column(Text(inert(name)), justify="right" if place else "left", overflow="fold")
    for row in grid.rows:
        table.add_row(*(Text(inert(cell)) for cell in row))
    return table


def _print_grid(screen: Console, grid: Grid) -> None:
    if grid.title:
        screen.print(styled(grid.title, "bold"))
    screen.print(as_table(grid))
    if grid.note:
        screen.print(styled(grid.note, "dim"), soft_wrap=not screen.is_terminal)


def show_json(document: dict[str, Any], write: Write = write) -> None:
    write(json.dumps(document, indent=2).encode() + b"\n")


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
