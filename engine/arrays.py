"""The kinds of numpy array that the engine passes around, and quick ways into them."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = Integers | slice
"""Row numbers in rising order. A slice picks rows without copying them."""

EVERY_ROW = slice(None)
MANY_LINES, SHORT_LINE = 12, 2000
"""Many lines of fewer rows are best worked on together: a call for each would take longer."""


def picked(values: NDArray[Any], rows: Rows) -> NDArray[Any]:
    """`values[rows]`, by the quicker `take`."""
    return values[rows] if isinstance(rows, slice) else values.take(rows)


def side_by_side(lines: Sequence[Floats]) -> Floats | None:
    """The lines as one matrix without a copy, if they lie evenly spaced in one piece of memory."""
    first = lines[0]
    if first.base is None or any(line.base is not first.base for line in lines):
        return None
    gaps = set(np.diff([line.ctypes.data for line in lines]).tolist()) or {first.nbytes}
    if len(gaps) > 1 or min(gaps) < first.nbytes or not all(one.flags.forc for one in lines):
        return None
    shape, strides = (len(lines), len(first)), (min(gaps), first.itemsize)
    return np.lib.stride_tricks.as_strided(first, shape, strides, writeable=False)


def standardise_lines(lines: Floats, means: Floats, scales: Floats) -> None:
    """In place, each line by its own mean and scale."""
    rows = lines.T
    rows -= means
    rows *= scales


def diagonal_of(square: Floats) -> Floats:
    """A view that can be written to. The matrix must be contiguous."""
    return square.ravel("K")[:: len(square) + 1]
