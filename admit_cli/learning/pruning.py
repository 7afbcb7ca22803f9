"""Leave out the terms that the rows say nothing about."""

from admit_cli.fitting.rank import dependent_terms
from admit_cli.learning.designs import design_of
from admit_cli.model.schema import CategoryColumn, Column
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.support import limits
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted, listing

BARELY_VARY = f"Nothing to learn from: the columns barely vary. Check {option('features')}."


def without_constants(applicants: Applicants) -> Applicants:
    schema = applicants.schema
    constant = [column.name for column in schema.features if _is_constant(column)]
    if len(constant) == len(schema.features):
        raise Refusal(f"Nothing to learn from: every row has the same {listing(constant)}.")
    notices = [f"Left out, being the same in every row: {listing(constant)}."] if constant else []
    return applicants.keeping(schema.columns.keys() - constant, notices)


def dependent_on_earlier(applicants: Applicants, transform: Transform) -> list[int]:
    """The indices into θ of the terms that follow from earlier ones."""
    if transform.width >= applicants.seen.count():  # Only a penalty tells these terms apart.
        return []
    # Raw powers are nearly parallel whether or not they are dependent, so judge scaled ones.
    design = design_of(applicants, transform.rescaled(applicants.robust))
    return dependent_terms(
        design, [i for i in transform.names(applicants.schema) if i < transform.border]
    )


def about_dependent(
    applicants: Applicants, transform: Transform, dependent: list[int]
) -> list[str]:
    names = transform.names(applicants.schema)
    left_out = listing([names[index] for index in dependent])
    return [f"Left out, since they follow from earlier terms: {left_out}."] if dependent else []


def require_rows_for(applicants: Applicants, transform: Transform) -> None:
    """For a fit with no penalty."""
    if transform.width >= (count := applicants.seen.count()):
        raise Refusal(
            f"{counted(count, 'applicant')} cannot support {counted(transform.width, 'term')}. "
            f"Use fewer columns with {option('features')} or {option('ignore')}, or add "
            f"{option('l2', 'auto')}."
        )


def _is_constant(column: Column) -> bool:
    if isinstance(column, CategoryColumn):
        return len(column.levels) == 1
    return column.high - column.low < 1 / limits.MAGNITUDE and not column.has_gaps
