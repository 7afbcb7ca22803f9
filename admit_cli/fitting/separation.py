"""Whether some direction splits the outcomes with no row on the wrong side.

Along such a direction the likelihood rises for ever, so it has no maximum.
"""

from typing import Any

import numpy as np
lazy from scipy.optimize import linprog
lazy from scipy.sparse import csr_array, hstack

from admit_cli.fitting.design import Block, Design
from admit_cli.support.arrays import Floats
from admit_cli.support.notices import Refusal, option

TOLERANCE = 1e-7
ROWS_PER_ROUND = 1000
INFEASIBLE = 2  # The only status of linprog's that proves there is no such direction.


def separating_terms(design: Design, theta: Floats) -> tuple[int, ...]:
    """A few terms that separate the outcomes, or none. θ is where a solver had got to."""
    return _lone_separators(design) or _joint_separators(design, theta)


def _lone_separators(design: Design) -> tuple[int, ...]:
    """The numeric terms on which a single cut-off divides the outcomes."""

    def ranges(block: Block) -> Floats:
        numbers, sides = block.rows.numbers, _sides(block)
        return np.array(
            [
                [(sign * numbers.compress(side, 1)).min(axis=1, initial=np.inf) for sign in (1, -1)]
                for side in sides
            ]
        )

    (low_yes, minus_high_yes), (low_no, minus_high_no) = np.min(list(design.map(ranges)), axis=0)
    divides = (low_yes >= -minus_high_no) | (low_no >= -minus_high_yes)
    return tuple((np.flatnonzero(divides) + 1).tolist())


def _sides(block: Block) -> list[Any]:
    """The rows that were at all admitted, and at all rejected. A fraction is both."""
    return [block.weigh(side) > 0 for side in (block.outcomes > 0, block.outcomes < 1)]


def _joint_separators(design: Design, theta: Floats) -> tuple[int, ...]:
    """A linear program: the least Σ|β| with no margin below 0 and a mean margin of 1.

    It starts from the rows nearest the boundary, and takes in others only if they object.
    """

    def signed_totals(block: Block) -> Floats:
        yes, no = _sides(block)
        return block.rows.totals((yes * 1.0 - no) / _lengths(block))

    mean = design.total(signed_totals)
    mean /= max(np.abs(mean).max(), 1e-300)
    costs = np.ones(design.width)
    costs[0] = 1e-6
    constraints = _lowest_margins(design, theta, np.inf)
    while True:
        margins = csr_array(constraints)
        solution = linprog(
            np.tile(costs, 2),
            A_ub=hstack([-margins, margins]),
            b_ub=np.zeros(len(constraints)),
            A_eq=[np.concatenate([mean, -mean])],
            b_eq=[1.0],
            bounds=(0, 1e6),
            options={"primal_feasibility_tolerance": TOLERANCE / 100},
        )
        if solution.status == INFEASIBLE:
            return ()
        if not solution.success:
            raise Refusal(
                f"The fit does not settle, and the test for separation failed. Add "
                f"{option('l2', 'auto')} or {option('shape', 'smooth')}."
            )
        direction = solution.x[: design.width] - solution.x[design.width :]
        direction /= np.abs(direction).max()
        objections = _lowest_margins(design, direction, -TOLERANCE)
        if not len(objections):
            return tuple((np.flatnonzero(np.abs(direction[1:]) > 1e-6) + 1).tolist())
        constraints = np.vstack([constraints, objections])


def _lengths(block: Block) -> Floats:
    """Rows are scaled to about unit length, so that one tolerance suits them all."""
    return np.sqrt(block.rows.squared_lengths())


def _lowest_margins(design: Design, direction: Floats, below: float) -> Floats:
    """The rows, signed by outcome, with the lowest margins under `below`."""

    def lowest(margins: Floats) -> Any:
        low = np.flatnonzero(margins < below)
        if len(low) <= ROWS_PER_ROUND:
            return low
        return low[np.argpartition(margins[low], ROWS_PER_ROUND)[:ROWS_PER_ROUND]]

    def candidates(block: Block) -> Floats:
        lengths = _lengths(block)
        margins = block.rows.times(direction) / lengths
        found = []
        for sign, side in zip((1, -1), _sides(block), strict=True):
            index = lowest(np.where(side, sign * margins, np.inf))
            found.append(sign * block.rows.take(index).matrix() / lengths[index, None])
        return np.vstack(found)

    kept = np.empty((0, design.width))
    for found in design.map(candidates):
        kept = np.vstack([kept, found])
        kept = kept[lowest(kept @ direction)]
    return kept
