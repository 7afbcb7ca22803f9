"""Leave out the terms that the rows say nothing about."""

import numpy as np

from admit_cli.fitting.rank import dependent_terms
from admit_cli.learning.designs import design_of
from admit_cli.model.schema import CategoryColumn, Column, Schema
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.support import limits
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted, listing


def without_constants(schema: Schema) -> tuple[Schema, list[str]]:
    constant = [column.name for column in schema.features if _is_constant(column)]
    if len(constant) == len(schema.features):
        raise Refusal(f"Nothing to learn from: every row has the same {listing(constant)}.")
    notice = f"Left out, being the same in every row: {listing(constant)}."
    return schema.keeping(schema.columns.keys() - constant), [notice] if constant else []


def independent(
    applicants: Applicants, transform: Transform, penalised: bool
) -> tuple[Transform, list[str]]:
    """Leave out each term that follows from earlier ones, and say so."""
    schema, count = applicants.schema, applicants.seen.count()
    if transform.width >= count:
        if penalised:  # Only the penalty tells these terms apart.
            return transform, []
        raise Refusal(
            f"{counted(count, 'applicant')} cannot support {counted(transform.width, 'term')}. "
            f"Use fewer columns with {option('features')} or {option('ignore')}, or add "
            f"{option('l2', 'auto')}."
        )
    # Raw powers are nearly parallel whether or not they are dependent, so judge scaled ones.
    design = design_of(applicants, transform.rescaled(applicants.robust))
    dependent = dependent_terms(design, transform.reading_order(schema))
    if len(dependent) == transform.width - 1:
        raise Refusal(
            f"Nothing to learn from: the columns barely vary. Check {option('features')}."
        )
    names = listing(np.take(transform.names(schema), dependent).tolist())
    notice = f"Left out, since they follow from earlier terms: {names}."
    return transform.without(dependent), [notice] if dependent else []


def _is_constant(column: Column) -> bool:
    if isinstance(column, CategoryColumn):
        return len(column.levels) == 1
    return column.high - column.low < 1 / limits.MAGNITUDE and not column.has_gaps
