"""Join applicants and a transform into the rows that a fit visits."""

from admit_cli.fitting.design import Design
from admit_cli.model.rows import Rows
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.support.arrays import Indices
from admit_cli.support.notices import Refusal, option


def design_of(applicants: Applicants, transform: Transform) -> Design:
    seen = applicants.seen
    extents = transform.spread(lambda term: term.extent(applicants.schema), 1)
    if extents.max() > 1e120:
        raise Refusal(
            "Some values are too far beyond the rest to compute with. Correct them, or lower "
            f"{option('degree')}."
        )

    def encode(index: slice | Indices) -> Rows:
        return transform.encode({name: seen.values[name][index] for name in transform.columns})

    return Design(encode, seen.outcomes, seen.weights, extents)
