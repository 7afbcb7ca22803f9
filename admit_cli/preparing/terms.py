"""The terms of a straight or polynomial model."""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import combinations_with_replacement

from admit_cli.model.schema import Schema
from admit_cli.model.terms import Basis, Gap, Levels, Linear, Term
from admit_cli.model.transform import Transform
from admit_cli.support import limits
from admit_cli.support.notices import Refusal, option

LEAD_LEVELS = 400  # From here on, a category's levels are quicker apart from the other terms.


def polynomial(
    schema: Schema, linears: Mapping[str, Linear], degree: int, may_lead: bool
) -> Transform:
    """Each number and its gaps, their products up to `degree`, and each level but the first."""
    # The numbers come together, so that they can be encoded together.
    plain: list[Basis] = [linears[name] for name in schema.numbers]
    plain += [Gap(name) for name, column in schema.numbers.items() if column.has_gaps]
    levels = [Levels(n, tuple(range(1, len(c.levels)))) for n, c in schema.categories.items()]
    count = sum(basis.width for basis in [*plain, *levels]) - len(schema.numbers)
    count += math.comb(len(schema.numbers) + degree, degree)
    most = max((basis.width for basis in levels), default=0)
    if count - (most if may_lead and most >= LEAD_LEVELS else 0) > limits.TERMS:
        mend = f"Lower {option('degree')}, or use" if degree > 1 else "Use"
        raise Refusal(
            f"The model would have {count:,} terms; the limit is {limits.TERMS:,}. {mend} fewer "
            f"columns with {option('features')}."
        )
    products = [
        Term(factors)
        for power in range(2, degree + 1)
        for factors in combinations_with_replacement([linears[n] for n in schema.numbers], power)
    ]
    transform = Transform(
        (*(Term((basis,)) for basis in plain), *products), tuple(Term((basis,)) for basis in levels)
    )
    for name, times in Counter(transform.names(schema).values()).most_common(1):
        if times > 1:
            raise Refusal(
                f"Two terms would be named {name}. Rename the column, or use {option('names')}."
            )
    return transform.led(LEAD_LEVELS) if may_lead else transform
