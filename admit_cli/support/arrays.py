"""Names for array types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

Lines = range | Indices  # Where each row stands in its source.


def take_lines(lines: Lines, rows: Indices) -> Indices:
    return rows + lines.start if isinstance(lines, range) else lines[rows]
