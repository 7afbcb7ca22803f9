"""Stop for a column that holds two scales, such as marks out of 4 and out of 100."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from admit_cli.preparing.applicants import Applicants
from admit_cli.preparing.observations import Observations
from admit_cli.sources.source import PART_LINES
from admit_cli.support.arrays import Array, Floats, take_lines
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import number
from admit_cli.support.sampling import SAMPLE_ROWS

FEWEST_VALUES = 10  # Fewer distinct ones are codes, and no scale.


class _Span(NamedTuple):
    low: float
    high: float
    where: str


def refuse_two_scales(applicants: Applicants) -> None:
    files = _by_file(applicants)
    for name in applicants.schema.numbers:
        by_file = [span for label, seen in files for span in _spans(seen.values[name], label)]
        for spans in by_file, _across_a_gap(applicants.samples[name]):
            for lower, upper in pairwise(sorted(spans)):
                if lower.high < upper.low and upper.high > 2 * lower.high > 0:
                    first, second = (
                        f"between {number(low)} and {number(high)} in {where}"
                        for low, high, where in (lower, upper)
                    )
                    raise Refusal(
                        f"{name} lies {first}, but {second}. Put them on one scale or in two "
                        f"columns, or add {option('keep_outliers', True)} if they are on one."
                    )


def _spans(values: Array, where: str) -> list[_Span]:
    if len(np.unique(values)) <= FEWEST_VALUES:
        return []
    low, high = np.nanquantile(values.astype(np.float64), [0.05, 0.95]).tolist()
    return [_Span(low, high, where)]


def _by_file(applicants: Applicants) -> list[tuple[str, Observations]]:
    """A sample of each one's rows, if there are several."""
    if len(parts := applicants.source.parts) < 2:
        return []
    seen = applicants.thinned(SAMPLE_ROWS).seen
    places = take_lines(seen.lines, np.arange(len(seen.lines))) // PART_LINES
    return [(part.label, seen.take(np.flatnonzero(places == n))) for n, part in enumerate(parts)]


def _across_a_gap(ordered: Floats) -> list[_Span]:
    """The two sides of an empty stretch that is wide beside both of them."""
    edge = len(ordered) // 20
    if edge == 0:
        return []
    cut = edge + int(np.diff(ordered[edge - 1 : len(ordered) - edge + 1]).argmax())
    below, above = ordered[:cut], ordered[cut:]
    if above[0] - below[-1] <= max(below[-1] - below[0], (above[-1] - above[0]) / 3):
        return []
    return [*_spans(below, "some rows"), *_spans(above, "the others")]
