"""Cholesky's root of a symmetric matrix, and what triangles make easy."""

import numpy as np
import scipy  # Its parts load when first used, and scoring needs none.

from engine.arrays import Floats
from engine.parallel import each

_QUICK_SIZE = 200  # Beyond this, scipy's routine would hold the GIL long enough to be felt.
_COLUMNS_AT_ONCE = 320


def upper_root(matrix: Floats) -> Floats | None:
    """R with RᵀR = matrix, or None unless the matrix is positive definite."""
    if len(matrix) <= _QUICK_SIZE:
        root, failed = scipy.linalg.lapack.dpotrf(matrix.T)
        return None if failed else root
    try:
        return np.linalg.cholesky(matrix).T
    except np.linalg.LinAlgError:
        return None


def solve_triangular(triangle: Floats, right: Floats, lower: bool = False) -> Floats:
    solution: Floats = scipy.linalg.solve_triangular(
        triangle, right, lower=lower, check_finite=False
    )
    return solution


def lower_inverse(roots: Floats) -> Floats:
    """Of each lower triangle in a stack. By halves, as numpy would ignore the zeros and scipy
    would hold the GIL."""
    half = roots.shape[-1] // 2
    if half < _QUICK_SIZE:
        inverses: Floats = np.linalg.inv(roots)
        return inverses
    inverses = np.zeros_like(roots)
    top, bottom = each(lower_inverse, [roots[:, :half, :half], roots[:, half:, half:]])
    inverses[:, :half, :half], inverses[:, half:, half:] = top, bottom

    def fill(start: int) -> None:
        some = slice(start, min(start + _COLUMNS_AT_ONCE, half))
        inverses[:, half:, some] = -(bottom @ (roots[:, half:, start:half] @ top[:, start:, some]))

    each(fill, range(0, half, _COLUMNS_AT_ONCE))
    return inverses
