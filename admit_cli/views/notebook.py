"""How a record shows itself in Python: the terminal's tables, as text or as HTML."""

import io

lazy from rich.console import Console

from admit_cli.support.record import Record
from admit_cli.views.pages import page
from admit_cli.views.terminal.console import parts_of
from admit_cli.views.terminal.layout import laid_out
from admit_cli.views.text import Grid


def as_text(record: Record) -> str:
    screen = Console(file=io.StringIO(), width=100, color_system=None, force_jupyter=False)
    return laid_out(screen, [*record.notices, *parts_of(record)]).rstrip()


def as_html(record: Record) -> str:
    parts = [part if isinstance(part, Grid) else str(part) for part in parts_of(record) if part]
    return page("record.html", notices=record.notices, parts=parts)
