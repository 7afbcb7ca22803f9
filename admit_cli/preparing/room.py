"""One matrix for a table's floats, so that neighbouring columns can be worked on together."""

from collections.abc import Collection
from importlib import import_module
from threading import Event, Thread

import numpy as np

from admit_cli.sources.source import Source
from admit_cli.support.arrays import Floats

SLACK = 1.5  # On an estimate of the rows. Room that is never written takes no memory.
SLAB_CELLS = 4_000_000


def early_room(source: Source, names: Collection[str]) -> Floats:
    """For the floats that the first lines foretell: columns by rows.

    The system is slow to hand over memory, so another core asks for it while pandas loads.
    """
    floats, rows = source.foretell()
    room, is_loaded = np.empty((len(floats.intersection(names)), int(SLACK * rows))), Event()

    def claim() -> None:
        for slab in np.array_split(room[:, :rows], room.size // SLAB_CELLS + 1, axis=1):
            if not is_loaded.is_set():
                slab.fill(0)

    claiming = Thread(target=claim, daemon=True)
    claiming.start()
    import_module("pandas")
    is_loaded.set()
    claiming.join()
    return room


def room_for(columns: int, rows: int, early: Floats) -> Floats:
    """The early room, unless the first block shows it to be too small."""
    fits = len(early) >= columns and early.shape[1] >= 1.2 * rows
    return early[:columns] if fits else np.empty((columns, int(SLACK * rows)))
