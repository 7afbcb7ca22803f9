"""The model along one column, with the others held: polynomials, and where they cross."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev

from admit_cli.model.logistic import Z_95
from admit_cli.model.schema import NumberColumn, Values
from admit_cli.model.trained import Model
from admit_cli.support.arrays import Floats


class Slice(NamedTuple):
    log_odds: Chebyshev
    squared_margin: Chebyshev | None


def along(model: Model, held: Values, column: NumberColumn) -> Slice:
    """Exact, since a polynomial is fixed by as many points as it has coefficients."""
    degree = max(term.columns.count(column.name) for term in model.transform.dense)
    domain = (column.low, column.high if column.high > column.low else column.low + 1)

    def log_odds(values: Floats) -> Floats:
        return model.log_odds({**held, column.name: values})

    def squared_margin(values: Floats) -> Floats:
        assert model.covariance is not None
        return Z_95**2 * model.encode({**held, column.name: values}).variances(model.covariance)

    margin = None
    if model.covariance is not None:
        margin = Chebyshev.interpolate(squared_margin, 2 * degree, domain)
    return Slice(Chebyshev.interpolate(log_odds, degree, domain), margin)


def roots(polynomial: Chebyshev) -> list[float]:
    """The real ones, ascending."""
    found = polynomial.trim(1e-12 * np.abs(polynomial.coef).max()).roots()
    return sorted(found[np.imag(found) == 0].real.tolist())
