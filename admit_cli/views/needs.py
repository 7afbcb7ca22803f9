"""The scores that an applicant needs."""

import math
from collections.abc import Iterator

from admit_cli.jobs.applicant import seen_range
from admit_cli.jobs.arguments import shown
from admit_cli.jobs.need import Need, Needs
from admit_cli.model.trained import Model
from admit_cli.phrases import exact_percent, listing, number
from admit_cli.views.answer import basis
from admit_cli.views.console import notify, show, show_json
from admit_cli.views.text import Grid


def _rounded(need: Need, value: float, way: int = 0) -> str:
    """`way` rounds up or down, to the safe side."""
    places = need.column.decimals
    if way:
        value = way * math.ceil(way * value * 10**places - 1e-9) / 10**places
    return number(round(value, places), 15)


def _row(model: Model, found: Needs, need: Need) -> list[str]:
    now = found.given.get(need.column.name)
    row = [need.column.name, "" if now is None else shown(need.column, now)]
    if need.value is None or not need.within_range:
        return [*row, "any value seen" if need.reachable else "out of reach", ""]
    way = 1 if need.rising else -1
    needed = f"{need.direction} {_rounded(need, need.value, way)}"
    if turns := [value for value in need.other_crossings if way * (value - need.value) > 0]:
        turn = _rounded(need, min(turns) if need.rising else max(turns), -way)
        needed += f", at {'most' if need.rising else 'least'} {turn}"
    return [*row, needed, "" if model.covariance is None else _span(need)]


def _span(need: Need) -> str:
    low, high = (None if edge is None else _rounded(need, edge) for edge in (need.low, need.high))
    if low and high:
        return f"{low} to {high}"
    if low:
        return f"{low} or more"
    return f"{high} or less" if high else "no limits"


def _remarks(found: Needs) -> Iterator[str]:
    for need in found.needs:
        name, seen = need.column.name, seen_range(need.column)
        if not need.reachable:
            beyond = "" if need.value is None else f" It would take {_rounded(need, need.value)}."
            yield f"Out of reach: no {name} that the model has seen ({seen}) will do.{beyond}"
        elif not need.within_range:
            yield f"Every {name} that the model has seen ({seen}) gives this chance or more."
        if need.other_crossings:
            places = listing([_rounded(need, value) for value in need.other_crossings])
            yield f"The boundary curves: the chance also crosses the target at {name} = {places}."


def show_needs(model: Model, found: Needs, output_format: str) -> None:
    notices = [*found.notices, *_remarks(found)]
    if output_format == "json":
        notify(notices)
        needs = {
            need.column.name: {
                "value": need.value,
                "low": need.low,
                "high": need.high,
                "reachable": need.reachable,
                "within_range": need.within_range,
                "direction": need.direction,
                "other_crossings": need.other_crossings,
            }
            for need in found.needs
        }
        show_json({"chance": found.chance, "needs": needs}, notices)
        return
    columns = model.transform.columns
    header, rows = (
        ["Column", "Now", "Needed", "95% range"],
        [_row(model, found, n) for n in found.needs],
    )
    title = f"For a chance of {exact_percent(found.chance)}"
    if len(found.given) == len(columns):
        title += ", changing one column at a time"
    else:
        given = [f"{name}={shown(columns[name], value)}" for name, value in found.given.items()]
        title += f", with {', '.join(given)}" * bool(given)
        header, *rows = ([row[0], *row[2:]] for row in [header, *rows])
    note = "The 95% range shows how uncertain the needed value is." * any(row[-1] for row in rows)
    show(Grid(title, header, rows, note), basis(model))
    notify(notices)
