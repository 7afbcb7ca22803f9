"""One applicant's chance at each level."""

from admit_cli.model.labels import Wording
from admit_cli.support.phrases import chance
from admit_cli.tasks.shortlist import Entry, Shortlist
from admit_cli.views.terminal.answer import basis, how_many, interval_text
from admit_cli.views.terminal.layout import Part
from admit_cli.views.text import Grid, count


def band_name(found: Shortlist, band: str) -> str:
    """A likely dropout is no safety."""
    plain = {"reach": "unlikely", "match": "possible", "safety": "likely"}
    return band if found.model.words == Wording() else plain[band]


def about_bands(found: Shortlist) -> str:
    reach, match, safety = (band_name(found, b).title() for b in ("reach", "match", "safety"))
    return (
        f"{reach}: under 25%. {safety}: from 75%, with the interval above 50%. {match}: the rest."
    )


def title(found: Shortlist) -> str:
    given = found.model.schema.pairs(found.values)
    return f"Chance of {found.model.words.event}" + (f" with {', '.join(given)}" if given else "")


def record(found: Shortlist, entry: Entry) -> str:
    """How the level's own applicants fared."""
    schema = found.model.schema
    if not schema.categories[found.column].applicants:
        return "not stored"
    if entry.applicants and entry.admitted is not None and schema.outcome.is_counted:
        return f"{count(entry.admitted)} of {count(entry.applicants)}"
    return how_many(entry.applicants)


def record_heading(found: Shortlist) -> str:
    is_counted = found.model.schema.outcome.is_counted
    return f"Past {found.model.words.yes if is_counted else 'applicants'}"


def parts(found: Shortlist) -> list[Part]:
    rows = [
        [
            level,
            chance(e.probability),
            interval_text(e.low, e.high),
            band_name(found, e.band),
            record(found, e),
        ]
        for level, e in found.each.items()
    ]
    header = [found.column, "Chance", "95% interval", "Band", record_heading(found)]
    return [
        Grid(title(found), header, rows, about_bands(found), {3}),
        basis(found.model, found.values),
    ]
