"""What to do about the gaps in a training table's features."""

from collections.abc import Sequence

import numpy as np

from admit_cli.preparing.observations import Observations
from admit_cli.preparing.outcomes import TOLERATED_LOSS
from admit_cli.preparing.table import Table
from admit_cli.support.arrays import Mask
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted, listing

# With fewer gaps than this, a "not given" term would be a guess.
GAPS_FOR_A_TERM = 10


def rows_to_drop(
    table: Table, features: Sequence[str], known: Observations, policy: str | None
) -> tuple[Mask, str] | None:
    """The rows with a gap in a column that gets no "not given" term, and the notice."""
    sparse = {
        name: gaps
        for name in features
        if (gaps := table.columns[name].gaps) is not None
        and policy != "fill"
        and (policy == "drop" or known.count(gaps) < GAPS_FOR_A_TERM)
    }
    if not sparse:
        return None
    dropped = np.logical_or.reduce(list(sparse.values()))
    what = (
        f"{counted(int(dropped.sum()), 'row')} with a gap in {listing(list(sparse), joiner='or')}"
    )
    if dropped.all() or (policy is None and known.count(dropped) > TOLERATED_LOSS * known.count()):
        drop = "" if dropped.all() else f"{option('missing', 'drop')} to leave them out, "
        raise Refusal(
            f"{table.source.label} has {what} ({table.where(dropped)}): too many to lose unasked. "
            f'Add {drop}{option("missing", "fill")} to give gaps a "not given" term, or '
            f"{option('ignore')} with the column."
        )
    return dropped, f"Left out {what}: {table.where(dropped)}."
