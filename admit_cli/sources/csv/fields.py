"""Where each field of a row lies."""

import numpy as np

from admit_cli.sources.csv.layout import Layout
from admit_cli.sources.csv.quotes import SPACE
from admit_cli.sources.csv.records import Records
from admit_cli.sources.csv.separators import SPACES
from admit_cli.support.arrays import Indices


def field_bounds(records: Records, layout: Layout) -> tuple[Indices, Indices]:
    """Rows by columns. A short row ends in empty fields; a long one's last field takes the rest."""
    row_stops = records.stops[:, None]
    separators = np.append(np.flatnonzero(records.is_separator), len(records.data))
    places = np.searchsorted(separators, records.starts)[:, None] + np.arange(layout.width - 1)
    between = separators.take(places, mode="clip")
    starts = np.minimum(np.hstack([records.starts[:, None], between + 1]), row_stops)
    stops = np.minimum(np.hstack([between, row_stops]), row_stops)
    if layout.separator == SPACES:
        solid = np.concatenate([[-1], np.flatnonzero(records.data > SPACE), [len(records.data)]])
        starts = np.minimum(solid[np.searchsorted(solid, starts)], stops)
        stops = np.maximum(solid[np.searchsorted(solid, stops) - 1] + 1, starts)
    return starts, stops
