"""An even sample of a long array, the same on every run."""

from functools import lru_cache

import numpy as np

from admit_cli.support.arrays import Indices

SAMPLE_ROWS = 50_000
GOLDEN = 0.6180339887498949  # Its multiples spread evenly between 0 and 1, with no period.
RUN_ROWS = 16  # Neighbours are fetched from memory together.


@lru_cache(maxsize=4)
def sample_index(height: int, size: int = SAMPLE_ROWS) -> slice | Indices:
    """Every row of a small file, or a few from each stretch of a large one.

    A fixed stride would fall into step with a periodic file.
    """
    if height <= 2 * size:
        return slice(None)
    runs = size // RUN_ROWS
    edges = np.arange(runs + 1) * height // runs
    scatter = np.arange(runs) ** 2 * GOLDEN % 1
    starts = np.asarray(edges[:-1] + scatter * (np.diff(edges) - RUN_ROWS), np.intp)
    return np.add.outer(starts, np.arange(RUN_ROWS)).ravel()
