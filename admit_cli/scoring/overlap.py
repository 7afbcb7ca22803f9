"""Whether a table is a fair test of a model, or something that the model has learnt from."""

import math
from collections.abc import Collection
from typing import NamedTuple

from admit_cli.model.trained import Model
from admit_cli.scoring.tally import Tally
from admit_cli.sources.source import Source
from admit_cli.support.phrases import listing

OWN_ROWS = "These rows are from the training file, so they flatter the model, and are no test."


class Overlap(NamedTuple):
    is_training_data: bool
    caution: str  # Empty for a fair test.


def overlap(model: Model, source: Source, overall: Tally, years: Collection[int]) -> Overlap:
    summary, year = model.summary, model.schema.year
    seen_years = sorted(set(years).intersection(year.years if year else ()))
    # The loss is a fingerprint that survives sorting the rows and saving the file anew.
    is_whole = math.isclose(overall.applicants, summary.applicants) and math.isclose(
        overall.mean(overall.log_loss), summary.fitted.log_loss
    )
    if summary.is_filtered and source.selection:  # Two filters may well choose different rows.
        is_part = False
    elif years:
        is_part = bool(seen_years)
    else:  # The same files, unfiltered but with another fingerprint, have been replaced.
        are_other_files = set(source.file_names) != set(summary.files)
        is_part = summary.is_filtered or bool(source.selection) or are_other_files
    if is_whole or (is_part and not set(source.file_names).isdisjoint(summary.files)):
        return Overlap(True, f"{OWN_ROWS} Go by its held-out figures, or by a later year's.")
    seen = listing(list(map(str, seen_years)))
    return Overlap(False, seen and f"The model has seen {seen}, so this is no test of a new year.")
