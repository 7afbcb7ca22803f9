"""Find the terms that add nothing to those before them."""

from collections.abc import Sequence

import numpy as np

from admit_cli.fitting.design import Block, Design
from admit_cli.model.arrowhead import Hessian
from admit_cli.support.arrays import Floats
from admit_cli.support.sampling import SAMPLE_ROWS

# The share of a term's sum of squares that earlier terms must leave unexplained.
TOLERANCE = 1e-11


def dependent_terms(design: Design, order: Sequence[int]) -> list[int]:
    """A sample of full rank settles the matter; any doubt is taken to the whole file.

    The levels of a lead count as coming first.
    """
    found: list[int] = []
    for size in 2_000, SAMPLE_ROWS, design.height:
        rows = design.thinned(size)
        gram = _gram(rows)
        found = _dependent(gram.eliminated()[0], gram.border.diagonal(), order)
        if not found or rows is design:
            break
    return found


def _gram(design: Design) -> Hessian:
    def sums(block: Block) -> Hessian:
        # Rank does not depend on row weights, and these keep one wild row from hiding the rest.
        weights = 1 / block.rows.squared_lengths()
        if block.weights is not None:
            weights *= block.weights > 0
        return block.gram(weights)

    return design.total(sums)


def _dependent(gram: Floats, squares: Floats, order: Sequence[int]) -> list[int]:
    """A Cholesky factorisation that skips each vanishing pivot."""
    gram = gram[np.ix_(order, order)]
    factor = np.zeros_like(gram)
    dependent = []
    for place, term in enumerate(order):
        rest = gram[place, place:] - factor[:place, place] @ factor[:place, place:]
        if rest[0] > TOLERANCE * squares[term]:
            factor[place, place:] = rest / np.sqrt(rest[0])
        else:
            dependent.append(term)
    return dependent
