"""The model along one column, with the others held: pieces of polynomial, and where they cross."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev

from admit_cli.model.logistic import Z_95
from admit_cli.model.schema import NumberColumn, Values
from admit_cli.model.trained import Model
from admit_cli.support.arrays import Floats
from admit_cli.support.notices import Refusal


class Piece(NamedTuple):
    start: float  # Infinite for the first piece, as `stop` is for the last.
    stop: float
    excess: Chebyshev  # The log-odds, less the target.
    squared_margin: Chebyshev | None


def along(model: Model, held: Values, column: NumberColumn, target: float) -> list[Piece]:
    """Exact, since a polynomial is fixed by as many points as it has coefficients."""
    degree = max(term.columns.count(column.name) for term in model.transform.terms)
    reach = column.high - column.low or 1
    bends = model.transform.bends(column.name)
    edges = (
        [bends[0] - reach, *bends, bends[-1] + reach] if bends else [column.low, column.low + reach]
    )

    def excess(values: Floats) -> Floats:
        return model.log_odds({**held, column.name: values}) - target

    def squared_margin(values: Floats) -> Floats:
        given: dict[str, float | Floats] = {**held, column.name: values}
        return Z_95**2 * model.variances(given, model.encode(given))

    return [
        Piece(
            *bounds,
            Chebyshev.interpolate(excess, degree, domain),
            Chebyshev.interpolate(squared_margin, 2 * degree, domain) if model.covariance else None,
        )
        for bounds, domain in zip(
            pairwise([-math.inf, *bends, math.inf]), pairwise(edges), strict=True
        )
    ]


def roots(piece: Piece, polynomial: Chebyshev) -> list[float]:
    """The real ones within the piece, ascending."""
    if not np.isfinite(polynomial.coef).all():
        raise Refusal("These values are too large to score.")
    found = polynomial.trim(1e-12 * np.abs(polynomial.coef).max()).roots()
    real = found[np.imag(found) == 0].real.tolist()
    return sorted(root for root in real if piece.start <= root < piece.stop)


def crossings(pieces: list[Piece]) -> dict[float, bool]:
    """Where the chance equals the target, and whether it is rising there."""
    return {
        x: bool(piece.excess.deriv()(x) > 0) for piece in pieces for x in roots(piece, piece.excess)
    }


def interval_edges(pieces: list[Piece]) -> list[float]:
    """Where an end of the 95% interval equals the target."""
    return [
        x
        for piece in pieces
        if piece.squared_margin is not None
        for x in roots(piece, piece.excess**2 - piece.squared_margin)
    ]
