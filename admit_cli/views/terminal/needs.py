"""The scores that an applicant needs."""

import numpy as np

from admit_cli.support.phrases import chance, exact_percent
from admit_cli.tasks.need import Need, Needs
from admit_cli.views.terminal.answer import basis
from admit_cli.views.terminal.layout import Part
from admit_cli.views.text import Grid


def _row(found: Needs, need: Need) -> list[str]:
    now = found.given.get(need.column.name)
    row = [need.column.name, "" if now is None else need.column.spell(now)]
    if need.value is None or not need.within_range:
        best = f"out of reach: {chance(need.best_chance)} at best"
        return [*row, "any value seen" if need.reachable else best, ""]
    way = 1 if need.rising else -1
    needed = f"{need.direction} {need.rounded(need.value, way)}"
    if turns := [value for value in need.other_crossings if way * (value - need.value) > 0]:
        turn = need.rounded(min(turns) if need.rising else max(turns), -way)
        needed += f", at {'most' if need.rising else 'least'} {turn}"
    return [*row, needed, "" if found.model.covariance is None else _span(need)]


def _span(need: Need) -> str:
    """An end beyond the values seen is no limit at all."""
    low, high = (
        None if edge is None or need.column.is_outside(np.array(edge)) else need.rounded(edge)
        for edge in (need.low, need.high)
    )
    if low and high:
        return f"{low} to {high}"
    if low:
        return f"{low} or more"
    return f"{high} or less" if high else "no limits"


def parts(found: Needs) -> list[Part]:
    schema = found.model.schema
    header, rows = ["Column", "Now", "Needed", "95% range"], [_row(found, n) for n in found.needs]
    title = f"For a chance of {exact_percent(found.chance)}"
    if found.given.keys() >= schema.columns.keys():
        title += ", changing one column at a time"
    else:
        given = schema.pairs(found.given)
        title += f", with {', '.join(given)}" if given else ""
        header, *rows = ([row[0], *row[2:]] for row in [header, *rows])
    note = "The 95% range shows how uncertain the needed value is."
    return [
        Grid(title, header, rows, note if any(row[-1] for row in rows) else ""),
        basis(found.model, found.given),
    ]
