"""Sentences and tables, laid out for a screen's width with no word broken."""

from collections.abc import Iterable

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from admit_cli.views.text import Grid, inert

Part = str | Text | Grid | None  # Plain strings are sentences.
WHOLE_CELL = 18  # A cell up to this long, such as an interval, is never wrapped.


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
