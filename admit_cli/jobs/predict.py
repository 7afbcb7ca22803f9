"""Append a chance to every row of a file."""

from collections.abc import Iterator

import numpy as np

from admit_cli.errors import Refusal
from admit_cli.jobs.applicant import WITHHELD, added_names
from admit_cli.jobs.outcomes import check_extra_field, outcome_reading
from admit_cli.jobs.scoring import Batch, Scorer
from admit_cli.model.logistic import reaches, sigmoid
from admit_cli.phrases import listing
from admit_cli.tables.names import place_of
from admit_cli.tables.output import Field, as_csv, as_json_lines, csv_header


def scored_rows(
    scorer: Scorer, threshold: float, interval: bool, prefix: str, as_json: bool
) -> Iterator[memoryview]:
    """The output in order, each piece as soon as its rows have arrived."""
    model, table, presumed = scorer.model, scorer.table, scorer.match.presumed_outcome
    added = added_names(prefix, interval)
    if taken := [name for name in added if place_of(name, scorer.match.names) is not None]:
        raise Refusal(f"{table.label} already has {listing(taken)}. Add --prefix new_ or the like.")
    if interval and model.covariance is None:
        raise Refusal("A fit that did not converge has no intervals. Leave out --interval.")

    def render(batch: Batch) -> memoryview:
        check_extra_field(scorer, batch)
        log_odds = batch.log_odds
        log_odds[batch.faults.unscored] = np.nan
        chances = sigmoid(log_odds)
        fields: list[Field] = [chances, reaches(chances, threshold)]
        if interval:
            margins = model.margins(batch.rows)
            fields += [sigmoid(log_odds - margins), sigmoid(log_odds + margins)]
        if as_json:
            return as_json_lines(
                batch.records, table.layout, scorer.match.names + added, fields
            ).data
        return as_csv(batch.records, table.layout, fields).data

    if interval and model.summary.nearly_separated:
        table.notices.append(f"Where a scored row has no interval: {WITHHELD}")
    if not as_json and (header := table.header_record()):
        yield memoryview(csv_header(header, table.layout, added))
    yield from scorer.map(render, *outcome_reading(scorer, presumed))
