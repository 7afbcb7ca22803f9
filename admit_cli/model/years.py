"""The column that holds each applicant's calendar year."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from admit_cli.model.labels import is_blank_label
from admit_cli.model.values import Notation, far_outside, spelled
from admit_cli.support.arrays import Array
from admit_cli.support.notices import Unusable
from admit_cli.support.phrases import quoted

# 2024, 2024-25, Fall 2024, FY2024, and term codes such as 202410.
_YEAR = re.compile(r"(?<![\d.])((?:19|20|21)\d\d)(?:\d\d|\d{4})?(?!\d|\.\d*[1-9])")


_SHORT_SPAN = re.compile(r"([0-6]\d)[-/](\d\d)")  # 24-25.
FAR_YEARS = 15


def calendar_year(text: str) -> int | None:
    """The first, where the text spans two."""
    if (short := _SHORT_SPAN.fullmatch(text.strip())) and int(short[1]) + 1 == int(short[2]):
        return 2000 + int(short[1])
    found = _YEAR.search(text)
    return int(found[1]) if found else None


@dataclass(frozen=True)
class YearColumn:
    name: str
    years: tuple[int, ...]  # Those seen in training, ascending.

    @property
    def next(self) -> int:
        return self.years[-1] + 1

    def read(self, text: str, notation: Notation) -> float:
        """An applicant with no year is applying next."""
        if is_blank_label(text, notation.of(self.name)):
            return self.next
        if (year := calendar_year(text)) is None:
            raise Unusable(f"{self.name} {quoted(text)} is not a calendar year")
        first, last = self.years[0], self.years[-1]
        if not (notation.extrapolate or first - FAR_YEARS <= year <= last + FAR_YEARS):
            raise Unusable(far_outside(self.name, str(year), span_of(self.years)))
        return year

    def spell(self, value: float) -> str:
        return spelled(value)

    def steps_unseen(self, years: Array) -> Array:
        """How many years lie between each of these and the nearest earlier one that was seen."""
        seen = np.array(self.years)
        return np.asarray(
            np.abs(years - seen.take(seen.searchsorted(years, "right") - 1, mode="clip"))
        )


def span_of(years: Sequence[int]) -> str:
    """`2019 to 2024`, or `2024`."""
    return " to ".join(map(str, dict.fromkeys([years[0], years[-1]])))
