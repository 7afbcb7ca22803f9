"""Which columns can inform a prediction, and what to do about their gaps."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from admit_cli import limits
from admit_cli.arrays import Floats, Mask
from admit_cli.errors import Refusal
from admit_cli.phrases import counted, listing, option, quoted
from admit_cli.tables.applicants import Applicants
from admit_cli.tables.columns import Column, Texts, is_empty
from admit_cli.tables.outcome import TOLERATED_LOSS, two_values

# With fewer gaps than this, a "not given" term would be a guess.
GAPS_FOR_A_TERM = 10
MANY_LEVELS = 20
# `ending` must be the same in nearly every level. A date has none.
_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{1,4}(?P<ending>)([ T].*)?")
_MEASURE = re.compile(r"-?\d[\d.,]*(?P<ending> ?[^\d.,].*)")


def level_counts(column: Texts, applicants: Applicants) -> Floats:
    """The applicants at each level, and last those with a gap."""
    counts = np.bincount(column.values + 1, applicants.weights, len(column.levels) + 1)
    return np.roll(counts, -1).astype(np.float64)


def screen_features(
    applicants: Applicants,
    insisted: Collection[str],
    categorical: Collection[str],
    blank: Mask | None,
) -> None:
    """Leave out ids, empty columns and copies of the outcome, unless the user insisted."""
    known = slice(None) if blank is None or applicants.outcome.blank == "negative" else ~blank
    for name, column in list(applicants.features.items()):
        is_free_text = isinstance(column, Texts) and name not in categorical
        reason = None
        if is_empty(column):
            reason = "it is empty"
        elif name in insisted:
            pass
        elif is_free_text and _is_id(column, applicants):
            reason = "most of its values occur only once or twice, as ids and names do"
        elif is_free_text and _mostly(column, _DATE):
            reason = "it holds dates, which new applicants will not share (--categorical keeps it)"
        elif _restates_outcome(column, applicants, known):
            reason = "it restates the outcome, so it cannot be known beforehand"
        if reason:
            applicants.notices.append(f"Left out {name}: {reason}.")
            del applicants.features[name]
        elif is_free_text and (example := _mostly(column, _MEASURE)):
            raise Refusal(
                f"{name} holds numbers with text attached, such as {quoted(example)}. Remove the "
                f"text, or add {option('--ignore', name)} or {option('--categorical', name)}."
            )
        elif isinstance(column, Texts) and len(column.levels) > limits.LEVELS:
            raise Refusal(
                f"{name} has more than {limits.LEVELS:,} different values, the limit for a "
                f"category. Add {option('--ignore', name)}, or group its values."
            )
    if not applicants.features:
        raise Refusal(
            " ".join(
                [
                    f"{applicants.label} has no column to predict from.",
                    *(notice for notice in applicants.notices if notice.startswith("Left out")),
                    "Name one with --features, or check --sep.",
                ]
            )
        )


def _is_id(column: Column, applicants: Applicants) -> bool:
    assert isinstance(column, Texts)
    if column.overflowed:  # Only its first rows were kept.
        return len(column.levels) > len(column.values) / 3
    counts = level_counts(column, applicants)[:-1]
    distinct = np.count_nonzero(counts)
    return bool(distinct >= (0.45 if distinct > MANY_LEVELS else 0.9) * counts.sum())


def _mostly(column: Column, pattern: re.Pattern[str]) -> str | None:
    """An example, if the column has many levels and nearly all fit the pattern in one way."""
    assert isinstance(column, Texts)
    matches = [match for level in column.levels if (match := pattern.fullmatch(level))]
    for ending, count in Counter(match["ending"] for match in matches).most_common(1):
        if count > max(MANY_LEVELS, 0.9 * len(column.levels)):
            return next(match[0] for match in matches if match["ending"] == ending)
    return None


def _restates_outcome(column: Column, applicants: Applicants, known: slice | Mask) -> bool:
    if applicants.outcome.is_chance or (isinstance(column, Texts) and column.overflowed):
        return False
    admitted = applicants.outcomes[known].view(bool)

    def matches(marked: Mask | None) -> bool:
        if marked is None:
            return False
        return np.count_nonzero(marked[known] == admitted) in (0, len(admitted))

    return 0 < int(np.count_nonzero(admitted)) < len(admitted) and (
        matches(column.gaps) or matches(two_values(column))
    )


def settle_gaps(applicants: Applicants, policy: str | None) -> None:
    """Drop the rows with gaps, except in columns that have enough for a "not given" term."""
    sparse = {
        name: column.gaps
        for name, column in applicants.features.items()
        if column.gaps is not None
        and policy != "fill"
        and (policy == "drop" or applicants.count(column.gaps) < GAPS_FOR_A_TERM)
    }
    if not sparse:
        return
    dropped = np.logical_or.reduce(list(sparse.values()))
    rows = counted(dropped.sum(), "row")
    what = f"{rows} with a gap in {listing(list(sparse), joiner='or')}"
    where = applicants.lines.listed(dropped)
    if dropped.all() or (
        policy is None and applicants.count(dropped) > TOLERATED_LOSS * applicants.count()
    ):
        mend = "--missing drop to leave them out, " if not dropped.all() else ""
        raise Refusal(
            f"{applicants.label} has {what} ({where}): too many to lose unasked. Add {mend}"
            '--missing fill to give gaps a "not given" term, or --ignore with the column.'
        )
    applicants.notices.append(f"Left out {what}: {where}.")
    applicants.drop_rows(dropped)
