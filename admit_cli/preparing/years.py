"""Find the column of calendar years in a training table."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from admit_cli.model.years import YearColumn
from admit_cli.preparing.faults import Faults
from admit_cli.preparing.names import name_words
from admit_cli.preparing.table import Table
from admit_cli.sources.cells import as_words
from admit_cli.support.arrays import Array
from admit_cli.support.notices import Refusal, option

_CYCLES = {
    "year", "yr", "cycle", "intake", "cohort", "season", "term", "session", "semester", "class",
    "fy", "ay", "jahr", "año", "ano", "anno", "année",
}  # fmt: skip
# Any other word in the name, such as birth or graduation, makes it a fact about the applicant.
_QUALIFIERS = re.compile(
    r"of|the|academic|acad|calendar|fiscal|school|appl\w*|app|admi\w+|decision|ent(ry|ering|rance)"
    r"|start|enrol\w*|matric\w*|survey|exam|ucas|fall|autumn"
)


def find_year(table: Table, candidates: Sequence[str]) -> str | None:
    """The first whose name and values both say so."""
    for name in (name for name in candidates if name not in table.overflowed):
        words = set(name_words(name))
        if words & _CYCLES and all(map(_QUALIFIERS.fullmatch, words - _CYCLES)):
            years, faults = read_years(table, name)
            known = years[years > 0]
            if not faults.count and len(known) > len(years) / 2 and np.ptp(known):
                return name
    return None


def read_years(table: Table, name: str) -> tuple[Array, Faults]:
    """Each row's year; 0 where it is blank."""
    table.refuse_strays([name])
    if name in table.overflowed:
        raise Refusal(
            f"{name} has thousands of values, so it holds no years. Add {option('year', 'none')}."
        )
    faults, words = Faults(table.lines), as_words(table.columns[name])
    read = partial(
        YearColumn(name, (-1,)).read, notation=table.source.notation._replace(extrapolate=True)
    )
    return words.spread(faults.read(words, read), np.int16), faults
