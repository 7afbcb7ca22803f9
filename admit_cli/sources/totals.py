"""Rows of totals and averages, known by their first field, or by "Total" in any."""

from collections.abc import Collection, Sequence

from admit_cli.model.spelling import fold
from admit_cli.sources.head import column_kind
from admit_cli.sources.source import Expected

SUMMARY_ROW = "it is a row of totals or averages, not an applicant"
TOTALS = frozenset({"total", "totals", "grand total", "subtotal"})
_AVERAGES = frozenset({"average", "averages"})  # Among grades or repeated words, a grade.
_GRADES = frozenset({"excellent", "good", "fair", "poor", "strong", "weak", "high", "low"})
_STATISTICS = frozenset({"sum", "mean", "avg", "median", "min", "max", "count", "std", "sd"})


def summary_words(first_fields: Sequence[str], expected: Expected) -> frozenset[str]:
    """The words that head no applicant, given how the table's first column begins."""
    words = TOTALS
    if column_kind(first_fields) == "number":  # Among names, Max and Min are people.
        words |= _AVERAGES | _STATISTICS
    elif len(set(first_fields)) > 0.9 * len(first_fields) and _GRADES.isdisjoint(
        map(fold, first_fields)
    ):
        words |= _AVERAGES
    return words - expected.levels


def is_summary_word(field: str, words: Collection[str]) -> bool:
    return field.strip(' ":*.').lower() in words
