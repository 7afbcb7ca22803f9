"""From a training table to a schema and the observations that it reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from admit_cli.model.schema import SMALLEST_GROUP, Schema
from admit_cli.model.terms import Linear
from admit_cli.model.values import Notation
from admit_cli.model.years import YearColumn
from admit_cli.preparing.describing import describe, robust_linear, standard_linear
from admit_cli.preparing.faults import Faults
from admit_cli.preparing.gaps import rows_to_drop
from admit_cli.preparing.levels import Outcomes, outcomes_by_level, with_counts
from admit_cli.preparing.observations import Observations, read_features, without_gap_codes
from admit_cli.preparing.options import Choices, Labels
from admit_cli.preparing.outcomes import TOLERATED_LOSS, Blanks, read_decisions
from admit_cli.preparing.roles import Roles
from admit_cli.preparing.screening import screen
from admit_cli.preparing.table import Table
from admit_cli.preparing.target import learn_outcome
from admit_cli.preparing.weights import WeightSums
from admit_cli.preparing.years import read_years
from admit_cli.sources.cells import Numbers
from admit_cli.sources.source import Source
from admit_cli.support.arrays import Floats, Mask
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted
from admit_cli.support.sampling import sample_index
from admit_cli.support.threads import ordered_map

ENOUGH_HELD_OUT = 30  # Applicants.


@dataclass(frozen=True, eq=False)
class Applicants:
    """Past applicants, ready to learn from."""

    table: Table
    schema: Schema
    seen: Observations
    samples: dict[str, Floats]  # Sorted, for each column of numbers.
    tallies: dict[str, Outcomes]  # For each category, two-valued column, and column with gaps.
    notices: list[str]
    is_sample: bool = False

    @property
    def source(self) -> Source:
        return self.table.source

    @cached_property
    def robust(self) -> dict[str, Linear]:
        return {n: robust_linear(c, self.samples[n]) for n, c in self.schema.numbers.items()}

    @cached_property
    def standard(self) -> dict[str, Linear]:
        return {name: standard_linear(linear, self.seen) for name, linear in self.robust.items()}

    @cached_property
    def held_out_years(self) -> tuple[int, ...]:
        """The last, with those before it if it is only partly entered. None may be possible."""
        if not (year := self.schema.year):
            return ()
        seen, count = self.seen, 0.0
        for place in range(len(year.years) - 1, 0, -1):
            count += seen.count(seen.values[year.name] == year.years[place])
            if count >= (ENOUGH_HELD_OUT if place > 1 else SMALLEST_GROUP):
                return year.years[place:]
        return ()

    def keeping(self, names: Collection[str], notices: Sequence[str] = ()) -> Applicants:
        return replace(self, schema=self.schema.keeping(names), notices=[*self.notices, *notices])

    def thinned(self, size: int) -> Applicants:
        """About that many rows under the same schema, or all if there are few more."""
        index = sample_index(len(self.seen.lines), size)
        if isinstance(index, slice):
            return self
        return replace(self, seen=self.seen.take(index), is_sample=True)

    @property
    def are_rates(self) -> bool:
        """Whether the fractions are k admitted of n, which vary as counts do, not as chances."""
        weights = self.seen.weights
        if weights is None or not self.schema.outcome.is_chance:
            return False
        admitted = self.seen.outcomes * weights
        # Half a point allows for rates rounded to two decimals. Large counts always pass.
        return bool((np.abs(admitted - admitted.round()) <= 0.0051 * weights).all())


def prepare(table: Table, roles: Roles, labels: Labels, choices: Choices) -> Applicants:
    """The table is spent: rows that are left out are written over."""
    source, notation = table.source, table.source.notation
    table.refuse_strays([roles.target, roles.weight, *roles.out_of])
    outcome, said = learn_outcome(table, roles.target, roles.out_of, labels)
    faults = Faults(table.lines)
    known = read_decisions(table.columns, outcome, roles.weight, notation, faults)
    faults.refuse(source)
    notices = [*roles.notices, *said, *Blanks.of(known).judge(outcome, source)]
    if roles.year:
        years, faults = read_years(table, roles.year)
        faults.refuse(source)
        known = replace(known, values={roles.year: years})
    columns = {
        name: without_gap_codes(cells, notation.of(name)) if isinstance(cells, Numbers) else cells
        for name, cells in table.keeping(roles.features).columns.items()
    }
    table = replace(table, columns=columns)
    table, known = _keeping(table, known, known.weigh(known.outcomes >= 0) > 0)

    if roles.year and (undated := known.values[roles.year] == 0).any():
        if choices.missing != "drop" and known.count(undated) > TOLERATED_LOSS * known.count():
            raise Refusal(
                f"{roles.year} is blank on {table.where(undated)}: too many to lose unasked. Add "
                f"{option('missing', 'drop')} to leave them out, or {option('year', 'none')}."
            )
        notices.append(
            f"Left out {counted(int(undated.sum()), 'row')} with no {roles.year}: "
            f"{table.where(undated)}."
        )
        table, known = _keeping(table, known, ~undated)

    features, left_out = screen(table, roles, known)
    table, notices = table.keeping(features), notices + left_out
    table.refuse_strays(features)
    if found := rows_to_drop(table, features, known, choices.missing):
        table, known = _keeping(table, known, ~found[0])
        notices.append(found[1])
    if known.weights is not None and (sums := WeightSums.of(known.weights)).fractions:
        known, notices = (
            replace(known, weights=known.weights * sums.scale),
            notices + sums.notices(),
        )
    schema = Schema((), outcome, roles.weight, notation.extra_gaps, tuple(source.names))
    return described(table, known, schema, roles.year, notices)


def described(
    table: Table, known: Observations, schema: Schema, year: str | None, notices: list[str]
) -> Applicants:
    """Learn the schema's features and years from these rows, and read the rows through it."""
    source, outcome, features = table.source, schema.outcome, list(table.columns)
    if known.outcomes.min() == known.outcomes.max():
        raise Refusal(
            f"Every applicant in {source.label} has the same {outcome.column}, so there is "
            "nothing to learn. It needs both outcomes; check "
            f"{option('target')} and {option('positive')}."
        )

    found = list(ordered_map(lambda n: describe(n, table.columns[n], known.weights), features))
    schema = replace(
        schema, features=tuple(column for column, _ in found), year=_seen_years(year, known)
    )
    values = read_features(schema, table.columns, Notation(extrapolate=True), Faults(table.lines))
    samples = {column.name: sample for column, sample in found}
    seen = replace(known, values=known.values | values)
    counted_up = ordered_map(lambda c: outcomes_by_level(c, seen, samples[c.name]), schema.features)
    tallies = {name: found for name, found in zip(features, counted_up, strict=True) if found}
    columns = tuple(
        with_counts(column, tallies.get(column.name), seen) for column in schema.features
    )
    return Applicants(table, replace(schema, features=columns), seen, samples, tallies, notices)


def _seen_years(name: str | None, known: Observations) -> YearColumn | None:
    return (
        YearColumn(name, tuple(np.flatnonzero(np.bincount(known.values[name])).tolist()))
        if name
        else None
    )


def _keeping(table: Table, known: Observations, kept: Mask) -> tuple[Table, Observations]:
    if not kept.any():
        raise Refusal(f"No row of {table.source.label} has both an outcome and a weight above 0.")
    if kept.all():
        return table, known
    known = known.take(np.flatnonzero(kept))
    return table.closed_up(kept), known
