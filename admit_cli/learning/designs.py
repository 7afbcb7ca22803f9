"""Join applicants and a transform into the rows that a fit visits."""

import numpy as np

from admit_cli.fitting.design import Design
from admit_cli.model.terms import FIXED
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.support.notices import Refusal, option
from admit_cli.support.sampling import SAMPLE_ROWS

KEPT_CELLS = 50_000_000  # Curves are slow to encode, so up to this many are encoded only once.


def design_of(applicants: Applicants, transform: Transform) -> Design:
    seen, order = applicants.seen, None
    extents = transform.per_coefficient(lambda term: term.extent(applicants.schema), 1)
    if extents.max() > 1e120:
        raise Refusal(
            "Some values are too far beyond the rest to compute with. Correct them, or lower "
            f"{option('degree')}."
        )
    if transform.lead:
        keys = filter(None, [transform.shared_steps, transform.lead])
        order = np.lexsort([seen.values[key.column] for key in keys])
        seen = seen.take(order)
    cells = len(seen.lines) * sum(
        term.width for term in transform.terms if term not in transform.indexed
    )
    is_textbook = all(term.group == FIXED for term in transform.terms)
    encode = transform.encoder(seen.values, folds=is_textbook and len(seen.lines) > SAMPLE_ROWS)
    design = Design(encode, seen.outcomes, seen.weights, extents, order)
    return design.remembered() if cells <= KEPT_CELLS and not is_textbook else design
