"""Names for the kinds of numpy array that the engine passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = Integers | slice
"""Row numbers in rising order. A slice picks rows without copying them."""

EVERY_ROW = slice(None)
