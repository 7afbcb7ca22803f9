"""What a column's name says about it."""

import re

from admit_cli.model.values import fold

_PERSON = "applicant|application|app|student|candidate|pupil"
_ID = re.compile(
    rf"#|(.* )?(id|uuid)|id .*|no|nr|index|row ?names?|(unnamed|column) \d+|{_PERSON}"
    rf"|({_PERSON}|serial|sl|sr|s|row|roll|reg|registration|record|case|ref|reference)"
    r" ?(id|no|nr|num|number|#)|serial|row"
    rf"|(({_PERSON}) ?)?((first|last|full|given|family|sur|fore) ?)?name|e ?mail( address)?"
    r"|(tele)?phone( number)?"
)
_COUNTS = {"freq", "frequency", "count", "n"}


def name_words(name: str) -> list[str]:
    """`studentId` and `Student_ID` are both `student` and `id`."""
    return re.split(r"[\s_.:/-]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip(" _.:/-"))


def is_id_name(name: str) -> bool:
    return bool(_ID.fullmatch(" ".join(name_words(name))))


def is_count_name(name: str) -> bool:
    return fold(name) in _COUNTS
