"""Gather what a committee's report shows. Every figure in it rests on five applicants or more."""

from collections import defaultdict
from dataclasses import replace
from functools import reduce
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from admit_cli.model.effects import Effect, effects, usual_range
from admit_cli.model.schema import NOT_GIVEN, SMALLEST_GROUP
from admit_cli.model.terms import Linear
from admit_cli.model.trained import Coefficient, Model
from admit_cli.preparing.names import is_personal_name
from admit_cli.preparing.options import Labels
from admit_cli.scoring.scorer import Scored
from admit_cli.scoring.tally import Tally
from admit_cli.sources.options import Input
from admit_cli.support.notices import Refusal, option
from admit_cli.support.sums import add
from admit_cli.tasks.evaluate import Evaluation, evaluate

OTHERS = "All others"


class Report(NamedTuple):
    model: Model
    effects: list[Effect]
    coefficients: list[Coefficient]  # Empty where the equation cannot be shown.
    evaluation: Evaluation
    years: dict[str, Tally]


def report(model: Model, given: Input, labels: Labels, threshold: float, by: str | None) -> Report:
    year, by_year, lock = model.schema.year, defaultdict[int, Any](float), Lock()

    def count_years(scored: Scored) -> None:
        seen = scored.seen
        if year and year.name in seen.values:
            years, codes = np.unique(seen.values[year.name], return_inverse=True)
            terms = Tally.terms(scored.log_odds, seen.outcomes, threshold)
            with lock:
                for name, sums in zip(
                    years.tolist(), Tally.sums(terms, seen, codes, len(years)), strict=True
                ):
                    by_year[name] += sums

    found = evaluate(model, given, labels, threshold, by, count_years)
    if min(found.overall.applicants, model.summary.applicants) < SMALLEST_GROUP:
        raise Refusal(f"A report on fewer than {SMALLEST_GROUP} applicants would expose them.")
    smallest = SMALLEST_GROUP * found.heaviest_row
    groups = _with_others(found.groups, smallest)
    if by is not None and is_personal_name(by) and len(groups) < len(found.groups):
        raise Refusal(
            f"{by} looks like a column of ids or names, and a report holds none. Choose another "
            f"for {option('by')}."
        )
    scale = found.overall.applicants / (sum(sums[0] for sums in by_year.values()) or 1)
    years = {str(name): Tally(*(by_year[name] * scale).tolist()) for name in sorted(by_year)}
    shown = replace(
        found, is_blurred=True, groups=groups, calibration=_wider_bands(found.calibration, smallest)
    )
    return Report(
        model,
        effects(model, private=True),
        _shown_terms(model),
        shown,
        _with_others(years, smallest),
    )


def _blurred(tally: Tally) -> Tally:
    """Exact figures in two tables could differ by one applicant, and give that one away."""
    applicants = SMALLEST_GROUP * round(tally.applicants / SMALLEST_GROUP)
    return Tally(*(round(tally.mean(total), 2) * applicants for total in tally))


def _with_others(groups: dict[str, Tally], smallest: float) -> dict[str, Tally]:
    """Small groups are joined, with as many more as stop the totals from giving one away."""
    hidden = [name for name in groups if name == OTHERS]
    for name in sorted(groups.keys() - hidden, key=lambda name: (groups[name].applicants, name)):
        joined = sum(groups[other].applicants for other in hidden)
        is_exposed = hidden and ((len(hidden) == 1 and hidden != [OTHERS]) or joined < smallest)
        if not (is_exposed or groups[name].applicants < smallest):
            break
        hidden.append(name)
    others = {OTHERS: reduce(add, (groups[name] for name in hidden))} if hidden else {}
    shown = {name: groups[name] for name in groups if name not in hidden} | others
    return {name: _blurred(tally) for name, tally in shown.items()}


def _wider_bands(
    bands: dict[tuple[float, float], Tally], smallest: float
) -> dict[tuple[float, float], Tally]:
    joined: dict[tuple[float, float], Tally] = {}
    rest = sum(tally.applicants for tally in bands.values())
    for (low, high), tally in bands.items():
        last = next(reversed(joined), None)
        is_joined = last and min(joined[last].applicants, rest) < smallest
        rest -= tally.applicants
        if last and is_joined:
            low, tally = last[0], add(joined.pop(last), tally)
        joined[low, high] = tally
    return {band: _blurred(tally) for band, tally in joined.items()}


def _shown_terms(model: Model) -> list[Coefficient]:
    """All but those that stand for a handful of applicants."""
    schema, hidden = model.schema, set[str]()
    for name, category in schema.categories.items():
        rare = [code for code in range(len(category.levels)) if category.counts(code)[0] is None]
        if rare[:1] == [0] and not category.is_pooled:  # Every other level is measured from it.
            return []
        if rare and category.is_pooled:  # Its coefficients add up to 0, which would tell the rest.
            rare = list(range(len(category.levels)))
        hidden.update(f"{name}={category.levels[code]}" for code in rare)
    for name, column in schema.numbers.items():
        hidden.update([f"{name}={NOT_GIVEN}"] if column.gaps < SMALLEST_GROUP else [])
    # A product gives away as much as its factors do.
    sparse = {name for name, column in schema.numbers.items() if not usual_range(model, column)}
    for term, _ in model.transform.spans:
        if not sparse.isdisjoint(b.column for b in term.factors if isinstance(b, Linear)):
            hidden.update(term.names(schema))
    shown = [c for c in model.coefficients() if c.term not in hidden]
    return [] if model.summary.shape == "smooth" else shown
