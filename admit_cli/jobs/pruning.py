"""Leave out the terms that the rows say nothing about."""

from admit_cli import limits
from admit_cli.errors import Refusal
from admit_cli.fitting.rank import dependent_terms
from admit_cli.jobs.terms import Features
from admit_cli.model.transform import CategoryColumn, Column, Transform
from admit_cli.phrases import counted, listing


def independent(features: Features, transform: Transform, penalised: bool) -> Transform:
    """Leave out each term that is constant or follows from earlier ones, and say so."""
    applicants = features.applicants
    if transform.width >= applicants.count() and not penalised:
        raise Refusal(
            f"{counted(applicants.count(), 'applicant')} cannot support "
            f"{counted(transform.width, 'term')}. Use fewer columns with --features or --ignore, "
            "or add --l2 auto."
        )
    constant = [name for name, column in features.columns.items() if _is_constant(column)]
    if constant:
        applicants.notices.append(f"Left out, being the same in every row: {listing(constant)}.")
    terms = [term for term in transform.terms if set(term.factors).isdisjoint(constant)]
    if not terms:
        raise Refusal(f"Nothing to learn from: every row has the same {listing(constant)}.")
    transform = Transform(transform.columns.values(), terms)
    if transform.width >= applicants.count():  # Only the penalty tells these terms apart.
        return transform
    # Raw powers are nearly parallel whether or not they are dependent, so judge scaled ones.
    scaled = features.robust(transform.terms)
    dependent = dependent_terms(features.design(scaled), transform.reading_order)
    if dependent:
        names = listing([transform.term_names[index] for index in dependent])
        applicants.notices.append(f"Left out, since they follow from earlier terms: {names}.")
    terms = [term for index, term in enumerate(transform.terms, 1) if index not in dependent]
    if not terms:
        raise Refusal("Nothing to learn from: the columns barely vary. Check --features.")
    return Transform(transform.columns.values(), terms)


def _is_constant(column: Column) -> bool:
    if isinstance(column, CategoryColumn):
        return len(column.levels) == 1
    return column.high - column.low < 1 / limits.MAGNITUDE and column.fill is None
