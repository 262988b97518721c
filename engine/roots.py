"""Cholesky's root of a symmetric matrix."""

import numpy as np
from scipy.linalg.lapack import dpotrf

from engine.arrays import Floats

_QUICK_SIZE = 200  # Beyond this, scipy's routine would hold the GIL long enough to be felt.


def upper_root(matrix: Floats) -> Floats | None:
    """R with RᵀR = matrix, or None unless the matrix is positive definite."""
    if len(matrix) <= _QUICK_SIZE:
        root, failed = dpotrf(matrix.T)
        return None if failed else root
    try:
        return np.linalg.cholesky(matrix).T
    except np.linalg.LinAlgError:
        return None
