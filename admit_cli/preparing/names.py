"""What a column's name says about it."""

import re
from collections.abc import Iterable
from functools import partial

from admit_cli.model.spelling import fold
from admit_cli.support.notices import option
from admit_cli.support.phrases import listing

_PERSON = (
    "applicant|application|app|student|candidate|pupil|person|individual|u?subj(ect)?|patient|id"
)
_NUMBER = "id|uuid|no|nr|num|number|#"
_PERSONAL = re.compile(
    rf"uuid|({_PERSON}|roll|reg|registration) ?({_NUMBER})?|id ({_PERSON})"
    rf"|(({_PERSON}) ?)?((first|last|full|given|family|sur|fore) ?)?name|e ?mail( address)?"
    r"|(tele)?phone( number)?"
)
_SERIAL = re.compile(
    rf".*(no|nr|num|#)|index|row ?names?|(unnamed|column) \d+"
    rf"|(serial|sl|sr|s|row|record|case|ref|reference) ?({_NUMBER})?"
)
_CODE = re.compile(r"(.* )?(id|uuid|zip|plz)|id .*|.*code|.{3,}(?<![aoubvp])(?<!ac|br|ol|al|um)id")
_COUNTS = re.compile(
    r"freq(uency)?|(head ?|record |row )?count|n|count of .*|applicants"
    r"|(n|no|num|number|#)( of)? (applicants|candidates|students|people|records|rows)"
)
_PROTECTED = re.compile(
    r"rac(e|ial)|ethnic\w*|sex|gender|(fe)?male|religio\w+|caste|disab\w+|nationality|marital|urm"
    r"|black|white|asian|hispanic|latin[oax]|indigenous|minority|wom[ae]n"
)


def name_words(name: str) -> list[str]:
    """`studentId` and `Student_ID` are both `student` and `id`."""
    return re.split(r"[\s_.:/-]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip(" _.:/-"))


def _is(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.fullmatch(" ".join(name_words(name))))


is_personal_name = partial(_is, _PERSONAL)
is_serial_name = partial(_is, _SERIAL)
is_code_name = partial(_is, _CODE)
is_count_name = partial(_is, _COUNTS)


def is_protected_name(name: str) -> bool:
    return any(map(_PROTECTED.fullmatch, name_words(name)))


def about_protected(columns: Iterable[str]) -> list[str]:
    if not (used := list(filter(is_protected_name, columns))):
        return []
    return [
        f"The model uses {listing(used)}. Deciding by such a column is unlawful in many places; "
        f"{option('ignore', ','.join(used))} leaves it out."
    ]
