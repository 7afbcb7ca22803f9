"""What a column's name says, and finding a column by the name that the user typed."""

import re
from collections.abc import Iterable, Sequence

from admit_cli.errors import Refusal
from admit_cli.model.values import fold
from admit_cli.phrases import listing, quoted

_PERSON = "applicant|application|app|student|candidate|pupil"
_ID = re.compile(
    rf"|#|(.* )?(id|uuid)|id .*|no|nr|index|row ?names?|unnamed \d+|{_PERSON}"
    rf"|({_PERSON}|serial|sl|sr|s|row|roll|reg|registration|record|case|ref|reference)"
    r" ?(id|no|nr|num|number|#)|serial|row"
    rf"|(({_PERSON}) ?)?((first|last|full|given|family|sur|fore) ?)?name|e ?mail( address)?"
    r"|(tele)?phone( number)?"
)
_COUNTS = {"freq", "frequency", "count", "n"}


def is_id_name(name: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=I[Dd]\b)", " ", name)  # studentId
    return bool(_ID.fullmatch(" ".join(re.sub(r"[_.:/-]", " ", fold(spaced)).split())))


def is_count_name(name: str) -> bool:
    return fold(name) in _COUNTS


def named_or_numbered(names: Sequence[str]) -> list[str]:
    return [name or f"column {place}" for place, name in enumerate(names, 1)]


def place_of(name: str, names: Sequence[str]) -> int | None:
    return next((place for place, other in enumerate(names) if fold(other) == fold(name)), None)


def require(name: str, names: Sequence[str], flag: str) -> int:
    place = place_of(name, names)
    if place is None:
        raise Refusal(f"{flag}: there is no column {quoted(name)}, only {listing(names)}.")
    return place


def split_list(typed: Iterable[str], whole_items: Sequence[str]) -> list[str]:
    """Split `a,b` at its commas, unless it is itself one of the items."""
    return [
        item.strip()
        for text in typed
        for item in ([text] if place_of(text, whole_items) is not None else text.split(","))
        if item.strip()
    ]
