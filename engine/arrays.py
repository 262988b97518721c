"""The kinds of numpy array that the engine passes around, and quick ways into them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = Integers | slice
"""Row numbers in rising order. A slice picks rows without copying them."""

EVERY_ROW = slice(None)


def picked(values: NDArray[Any], rows: Rows) -> NDArray[Any]:
    """`values[rows]`, by the quicker `take`."""
    return values[rows] if isinstance(rows, slice) else values.take(rows)


def diagonal_of(square: Floats) -> Floats:
    """A view that can be written to. The matrix must be contiguous."""
    return square.ravel("K")[:: len(square) + 1]
