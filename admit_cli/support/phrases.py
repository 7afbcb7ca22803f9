"""Pieces of the sentences that notices, refusals and views share."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence

LISTED = 10


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def listing(
    items: Sequence[object], total: int | None = None, joiner: str = "and", most: int = LISTED
) -> str:
    """`a, b and c`, cut short when long. `total` counts items that were not passed in."""
    shown = [str(item) for item in items[:most]]
    if hidden := (total or len(items)) - len(shown):
        shown.append(f"{hidden:,} more")
    return f" {joiner} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(text: str) -> str:
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'


def command(words: Iterable[object]) -> str:
    """Words as they must be typed into a shell."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    # Double quotes are the only kind that both cmd and PowerShell know.
    return " ".join(
        word if re.fullmatch(r"[\w=.:/\\+-]+", word) else '"' + word.replace('"', '""') + '"'
        for word in map(str, words)
    )


def number(value: float, digits: int = 5) -> str:
    """At least `digits` significant digits, without an exponent at everyday sizes."""
    if 10**digits <= abs(value) + 0.5 < 1e15:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def percent(share: float) -> str:
    return f"{share:.1%}"


def exact_percent(share: float) -> str:
    """A threshold or a target, as the user gave it."""
    return f"{100 * share:g}%"


def chance(probability: float) -> str:
    """A chance never reads as 0% or 100%: no model is that sure."""
    text = percent(probability)
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)
