"""What a typed value means: the same rules for arguments and for cells."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from admit_cli.model.spelling import COMPARISONS, FORMULA_STARTS, condition, fold, unguarded
from admit_cli.support import limits
from admit_cli.support.arrays import Array, Floats
from admit_cli.support.notices import Refusal, Unusable, option
from admit_cli.support.phrases import quoted

GAP_WORDS = ("", "na", "n/a", "nan", "#n/a", "null")
EXACT_DIGITS = 15  # A float holds no more, so a longer id must be read as text.

_AMOUNT = re.compile(
    r"([+-]?)([$€£¥₹]?) ?([+-]?[.,]?\d(?:[\d.,'\u2019 ]*\d)?[.,]?(?:[eE][+-]?\d+)?) ?([%$€£¥₹]?)"
)
_DIGITS = {
    mark: re.compile(
        rf"[+-]?(?:\d*|[1-9]\d{{0,2}}(?:[{other}'\u2019 ]\d{{2,3}})*[{other}'\u2019 ]\d{{3}})"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_AS_PYTHON_READS = {m: str.maketrans(m, ".", f"{other}'\u2019 ") for m, other in (".,", ",.")}
NOT_COMPUTED = "#FORMULA!"
_SHEET_ERROR = re.compile(r"#[A-Z][A-Z/0]+[!?]|Err:\d{3}")
_PLAIN_SIGNS = str.maketrans("\u2212\uff0d\uff0e\uff0c\uff05\0", "--.,% ")
_BOUNDLESS = re.compile(r"[+-]?(inf|infinity|∞)", re.IGNORECASE)


def defuse(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula."""
    risky = len(text) > 1 and text.lstrip().startswith(tuple(FORMULA_STARTS))
    return f"'{text}" if risky and not looks_numeric(text) else text


def spelled(value: float) -> str:
    """The shortest text that reads back as this number; a gap is blank."""
    return "" if math.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")


def sheet_error(text: str) -> str | None:
    """What is wrong with a cell that a spreadsheet failed to fill, to follow the quoted text."""
    if text == NOT_COMPUTED:
        return "is a formula that was never computed. Open the workbook, and save it again"
    return "is a spreadsheet's error" if _SHEET_ERROR.fullmatch(text) else None


def far_outside(name: str, value: str, seen_range: str) -> str:
    return (
        f"{name} {value} is far outside what the model was trained on ({seen_range}); if it is "
        f"right, add {option('extrapolate', True)}"
    )


class Amount(NamedTuple):
    value: float
    unit: str = ""


@lru_cache(maxsize=1 << 12)  # A file's first rows are asked about several times.
def readings(text: str) -> Mapping[str, Amount]:
    """The number under each decimal mark that makes sense of it: `1,234` has two."""
    match = _AMOUNT.fullmatch(" ".join(unguarded(text).translate(_PLAIN_SIGNS).split()))
    if not match:
        return {}
    digits, unit = match[1] + match[3], match[2] + match[4]
    return {
        mark: Amount(float(digits.translate(_AS_PYTHON_READS[mark])), unit)
        for mark, pattern in _DIGITS.items()
        if pattern.fullmatch(digits)
    }


def looks_numeric(text: str) -> bool:
    return bool(readings(text) or _BOUNDLESS.fullmatch(text.strip()))


class Notation(NamedTuple):
    """How one input writes numbers and gaps."""

    decimal: str = "."
    # False when nothing has shown the mark: either is then read, where only one can be meant.
    settled: bool = False
    extra_gaps: tuple[str, ...] = ()
    extrapolate: bool = False  # Take values that training gives no ground for.

    gap_ranges: tuple[tuple[str, float], ...] = ()  # Such as (">", 5).

    def of(self, column: str) -> Notation:
        """With the gap codes that belong to this column alone."""
        return _of_column(self, column) if self.extra_gaps else self

    def marks_gap(self, text: str) -> bool:
        """Blank, or a word that the user named. Among categories `NA` is a value like any other."""
        return fold(text) in ("", *map(fold, self.extra_gaps))

    @property
    def gap_numbers(self) -> list[float]:
        amounts = (self.amount(text) or Notation().amount(text) for text in self.extra_gaps)
        return [amount.value for amount in amounts if amount and not math.isnan(amount.value)]

    @property
    def other_mark(self) -> str:
        return "," if self.decimal == "." else "."

    def with_gaps(self, values: Array) -> Array:
        """NaN in place of each number that the user named as a gap."""
        is_gap = np.isin(values, self.gap_numbers)
        for relation, bound in self.gap_ranges:
            is_gap |= COMPARISONS[relation](values, bound)
        return np.where(is_gap, np.nan, values) if is_gap.any() else values

    def amount(self, text: str) -> Amount | None:
        """The number, NaN for a gap word, or None for anything else."""
        options = readings(text)
        if not options:
            return Amount(math.nan) if fold(text) in GAP_WORDS or self.marks_gap(text) else None
        amount = options.get(self.decimal)
        if not self.settled:
            if len(options) == 1:
                (amount,) = options.values()
            elif self.other_mark in text:
                return None
        return amount if amount and abs(amount.value) <= limits.MAGNITUDE else None

    def amounts(self, texts: list[str]) -> tuple[Floats, str] | None:
        """Many at once, with their unit, if all are blank or written alike. Otherwise None."""
        example = max(texts[:2], key=len)
        unit = (self.amount(example) or Amount(0)).unit
        sign, digits = re.escape(unit), _DIGITS[self.decimal].pattern
        one = f"{sign}{digits}" if example.startswith(unit) else f"{digits} ?{sign}"
        lines, given = "\n".join([*texts, ""]), len(texts) - texts.count("")
        is_clear = lines.count("\n") == len(texts) and (
            self.settled or self.other_mark not in lines
        )
        if not (is_clear and re.fullmatch(rf"(?:(?:{one})?\n)*+", lines)):
            return None
        for mark in self.other_mark, "'", "\u2019", " ", unit:
            lines = lines.replace(mark, "")
        try:
            values = np.array(
                [line or "nan" for line in lines.replace(",", ".").split("\n")[:-1]], float
            )
        except ValueError:  # A lone sign or mark.
            return None
        return (
            (values, unit)
            if 0 < np.count_nonzero(abs(values) <= limits.MAGNITUDE) == given
            else None
        )

    def read(self, text: str, name: str) -> Amount:
        """As `amount`, for a value of the column `name`, with the cause if it is no number."""
        amount = self.amount(text)
        if amount is None:
            raise Unusable(f"{name} {quoted(text)} {self.complaint(text)}")
        return amount

    def complaint(self, text: str) -> str:
        """Why `amount` gave None, to follow the quoted text."""
        values = [amount.value for amount in readings(text).values()]
        if not looks_numeric(text):
            return sheet_error(text) or "is not a number"
        if not values or abs(values[0]) > limits.MAGNITUDE:
            return f"is not a finite number within ±{limits.MAGNITUDE:g}"
        if len(values) == 2:
            point, comma = (
                f"{spelled(v)} ({option('decimal', m)})" for v, m in zip(values, ".,", strict=True)
            )
            return f"could be {point} or {comma}"
        other = option("decimal", self.other_mark)
        return f'does not fit the decimal mark "{self.decimal}", which {other} would change'


@lru_cache(maxsize=1024)
def _of_column(notation: Notation, column: str) -> Notation:
    words, ranges = [], []
    for _, relation, value in filter(None, (condition(t, [column]) for t in notation.extra_gaps)):
        if relation == "=":
            words.append(value)
        elif relation in COMPARISONS and (bound := Notation().amount(value)):
            ranges.append((relation, bound.value))
        else:
            raise Refusal(f"{option('na')} takes COL=VALUE, or COL>N or COL<N with a number.")
    return notation._replace(extra_gaps=(*notation.extra_gaps, *words), gap_ranges=tuple(ranges))
