"""Read a training table, and give each column its role: outcome, weight, feature, or none."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from admit_cli.model.labels import is_outcome_name
from admit_cli.model.spelling import condition, split_list
from admit_cli.preparing.gathering import gather
from admit_cli.preparing.ids import with_codes_as_levels
from admit_cli.preparing.options import Choices, Labels
from admit_cli.preparing.table import Table
from admit_cli.preparing.target import guess_target, refuse_yield_for_admission
from admit_cli.preparing.weights import ask_about_counts, totals_in
from admit_cli.preparing.years import find_year
from admit_cli.sources.opening import open_source
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected, Source
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing


class Roles(NamedTuple):
    target: str
    out_of: tuple[str, ...]
    weight: str | None
    year: str | None
    features: list[str]  # Not yet screened.
    insisted: frozenset[str]
    categorical: frozenset[str]
    notices: list[str]


def read_table(given: Input, labels: Labels, choices: Choices) -> tuple[Table, Roles]:
    def unnamed(_: str, width: int) -> list[str]:
        return [*(f"score{n}" for n in range(1, width)), "admitted"]

    # A category that the user vouches for may have a level called Total.
    vouched = frozenset(["total"] if choices.categorical else [])
    with open_source(given, Expected(unnamed, levels=vouched)) as source:
        _check_gap_columns(source, given.na)
        claims, out_of = _claims(source, labels, choices), totals_in(source, labels)
        (target,), (weight,) = claims["target"] or [None], claims["weight"] or [None]
        insisted, categorical = (
            claims["features"],
            _named(source, choices.categorical, "categorical"),
        )
        free = [name for name in source.names if not any(name in c for c in claims.values())]
        named = list(filter(is_outcome_name, free))
        if target is None and len(named) == 1:
            target = named[0]
        elif target is None and not named and source.names[-1] in free and not source.has_header:
            target = source.names[-1]
        elif target is None and len(out_of) > 1:
            target = out_of[0]
        candidates = [name for name in free if name not in out_of]
        if weight is None and not out_of:
            amounts = [name for name in candidates if name not in categorical and name != target]
            ask_about_counts(
                amounts,
                f"{option('ignore')}, or name it in {option('features')}; or, if the outcome is "
                f"a count out of it, in {option('out_of')}",
            )
        wanted = {target, weight, *out_of, *claims["year"], *insisted}
        wanted.update(() if target and insisted else candidates)
        table = gather(source, [name for name in source.names if name in wanted], categorical)
    target = target or guess_target(table, candidates)
    if labels.target is None:
        refuse_yield_for_admission(target, table, candidates)
    notices = list(source.notices)
    if not source.has_names:
        notices.append(
            f"With no header, the columns are {listing(source.names)}. {option('names')} renames "
            "them."
        )
    features = [
        name for name in source.names if name in (insisted or candidates) and name != target
    ]
    year = next(iter(claims["year"]), None)
    if choices.year is None:
        year = find_year(table, [name for name in features if name not in categorical])
    features = [name for name in features if name != year]
    table = with_codes_as_levels(table, features)
    return table, Roles(target, out_of, weight, year, features, insisted, categorical, notices)


def _check_gap_columns(source: Source, marks: Sequence[str]) -> None:
    for mark in marks:
        if (found := condition(mark)) and not condition(mark, source.names):
            source.require(found.column, "na")


def _named(source: Source, typed: Sequence[str], keyword: str) -> frozenset[str]:
    return frozenset(source.require(name, keyword) for name in split_list(typed, source.names))


def _claims(source: Source, labels: Labels, choices: Choices) -> dict[str, frozenset[str]]:
    """The columns that each option names. No column may have two roles."""
    year = None if (choices.year or "").lower() == "none" else choices.year
    lone = {"target": labels.target, "weight": labels.weight, "year": year}
    claims = {
        k: frozenset([source.require(n, k)] if n is not None else []) for k, n in lone.items()
    }
    claims["features"] = _named(source, choices.features, "features") - claims["year"]
    claims["ignore"] = _named(source, choices.ignore, "ignore")
    for first, second in combinations(claims, 2):
        for name in claims[first] & claims[second]:
            raise Refusal(
                f"{name} is named by both {option(first)} and {option(second)}. Choose one."
            )
    return claims
