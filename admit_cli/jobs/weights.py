"""How many applicants each row of a scored file stands for."""

from admit_cli.arrays import Floats
from admit_cli.errors import Refusal
from admit_cli.jobs.scoring import Batch, Scorer
from admit_cli.model.transform import Unusable
from admit_cli.model.values import Notation
from admit_cli.phrases import option, quoted
from admit_cli.tables.cells import as_words
from admit_cli.tables.names import is_count_name, place_of, require


def weight_place(scorer: Scorer, typed: str | None) -> int | None:
    """The column that counts each row's applicants."""
    names, origin, notices = scorer.match.names, scorer.model.origin, scorer.table.notices
    if typed is not None:
        is_none = typed.lower() == "none" and place_of(typed, names) is None
        return None if is_none else require(typed, names, "--weight")
    if origin.weight is not None and (place := place_of(origin.weight, names)) is not None:
        return place
    for name in filter(is_count_name, names):
        if place_of(name, origin.columns) is None:
            raise Refusal(
                f"Does {name} count the applicants in each row? If so, add "
                f"{option('--weight', name)}. If not, add --weight none."
            )
    if origin.weight is not None:
        notices.append(f"With no column {origin.weight}, each row is one applicant (--weight).")
    return None


def read_weights(batch: Batch, place: int | None, notation: Notation) -> Floats | None:
    def read(text: str) -> float:
        amount = notation.amount(text)
        if amount is None or not amount.value >= 0:
            raise Unusable(f"the weight {quoted(text)} is not a count of applicants")
        return amount.value

    return None if place is None else batch.faults.read(as_words(batch.cells[place]), read)
