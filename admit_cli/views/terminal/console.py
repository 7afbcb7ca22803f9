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
from typing import Any, TextIO

lazy from rich.console import Console
lazy from rich.progress import Progress as Bars
lazy from rich.text import Text

from admit_cli.support.atomic import replacing
from admit_cli.support.notices import Refusal, with_flags
from admit_cli.support.progress import WATCHER
from admit_cli.support.record import Record
from admit_cli.views.text import inert, inert_lines
lazy from admit_cli.views.terminal.layout import Part, laid_out

Write = Callable[[bytes | memoryview], object]
QUIET_SECONDS = 0.5


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


@cache
def console(stderr: bool = False) -> Console:
    """Markup is off throughout, so that users' text stays text."""
    return Console(
        stderr=stderr,
        force_terminal=is_terminal(sys.stderr if stderr else sys.stdout),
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
        yield _harmless(write) if is_terminal(sys.stdout) else write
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


def show_json(document: dict[str, Any], write: Write = write, on_one_line: bool = False) -> None:
    write(json.dumps(document, indent=None if on_one_line else 2).encode() + b"\n")


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        _to_stderr(inert(with_flags(notice)), "yellow")


def complain(message: str) -> None:
    _to_stderr("Error: ", "bold red", inert(with_flags(message)))


def _to_stderr(styled: str, style: str, plain: str = "") -> None:
    if is_terminal(sys.stderr):  # A pipeline is spared the loading of rich.
        screen = console(stderr=True)
        with screen.capture() as captured:
            screen.print(Text(styled, style), soft_wrap=True, end="")
        styled = captured.get()
    if sys.stderr is not None:
        with suppress(OSError):  # There is nowhere left to say so.
            print(styled + plain, file=sys.stderr, flush=True)


@contextmanager
def watching(wanted: bool = True) -> Iterator[None]:
    """A progress bar on a terminal, once the work has gone on long enough to need one."""
    if not (wanted and is_terminal(sys.stderr)):
        yield
        return
    started, shown = time.monotonic(), None

    @cache
    def bars() -> Bars:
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
