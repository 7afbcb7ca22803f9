"""What the plots draw, the same for the terminal and for files."""

import math
from typing import NamedTuple

import numpy as np

from admit_cli.model.logistic import reaches
from admit_cli.model.summary import Summary
from admit_cli.support.arrays import Floats
from admit_cli.support.phrases import chance, exact_percent, listing, number
from admit_cli.tasks.boundary import Boundary
from admit_cli.views.terminal.model import SOLVERS

MOST_POINTS = 600


class Series(NamedTuple):
    label: str
    x: Floats
    y: Floats


class Crowd(NamedTuple):
    """Applicants of one outcome. Without outcomes there is one crowd, of kind `unknown`."""

    kind: str
    series: Series
    wrong: Series


def crowds(found: Boundary) -> list[Crowd]:
    if found.applicants is None:
        return []
    x, y, chances, outcomes = found.applicants[:4]
    if found.plane.y is None:
        y = np.where(np.isnan(outcomes), chances, outcomes)
    is_fraction = bool(((outcomes > 0) & (outcomes < 1)).any())
    cut, said, words = found.threshold, exact_percent(found.threshold), found.model.words
    kinds = {
        "rejected": (f"outcome under {said}" if is_fraction else words.no, outcomes < cut),
        "admitted": (f"outcome {said} or more" if is_fraction else words.yes, outcomes >= cut),
        "unknown": ("applicant", np.isnan(outcomes)),
    }
    wrong = (reaches(chances, cut) != (outcomes >= cut)) & ~np.isnan(outcomes) & (not is_fraction)
    return [
        Crowd(kind, Series(label, x[here], y[here]), Series("", x[here & wrong], y[here & wrong]))
        for kind, (label, here) in kinds.items()
        if here.any()
    ]


def levels_of(found: Boundary) -> str:
    return listing(found.model.schema.pairs(found.plane.levels))


def marked(found: Boundary) -> Series | None:
    mark = found.plane.mark
    if mark is None or found.mark_chance is None:
        return None
    x, y, *_ = *mark, found.mark_chance
    label = f"{', '.join(number(value, 10) for value in mark)}: {chance(found.mark_chance)}"
    return Series(label, np.array([x]), np.array([y]))


def cost_series(summary: Summary) -> list[Series]:
    traces = {f"rate {d.rate:g}: {d.verdict}": d.trace for d in summary.descents}
    return [
        _thinned(label, np.array(trace))
        for label, trace in (traces or {SOLVERS[summary.solver]: summary.trace}).items()
    ]


def _thinned(label: str, trace: Floats) -> Series:
    """Keep each stretch's highest and lowest cost, so that swings survive."""
    stretches = np.array_split(np.arange(len(trace)), min(len(trace), MOST_POINTS // 2))
    extremes = [part[[trace[part].argmin(), trace[part].argmax()]] for part in stretches]
    kept = np.unique([*np.concatenate(extremes), 0, len(trace) - 1])
    return Series(label, kept.astype(float), trace[kept])


def needs_log_scale(series: list[Series]) -> bool:
    """A diverging run would flatten the others."""
    costs = np.concatenate([one.y for one in series])
    return bool(costs.min() > 0 and costs.max() > 3 * series[0].y[0])


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten."""
    least = (high - low) / most
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
    return [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def log_ticks(low: float, high: float) -> list[float]:
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    leading = (1, 2, 5) if last - first <= 4 else (1,)
    powers = range(first, last + 1, 1 + (last - first) // 8)
    return [tick for power in powers for n in leading if low <= (tick := n * 10.0**power) <= high]
