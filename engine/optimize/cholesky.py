"""Solves H·d = g, whatever the units, and even where H is singular or curves downwards."""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from engine.arrays import Floats

LEAST_DAMPING = 1e-13
_QUICK_SIZE = 200  # Beyond this, scipy's routine would hold the GIL long enough to be felt.


def factorise(hessian: Floats) -> tuple[Floats, float]:
    """The upper root R with RᵀR = H + damping·diag(H), and the least damping that allows one."""
    size = len(hessian)
    diagonal = hessian.diagonal()
    magnitude = abs(diagonal) + 1e-250
    damping = LEAST_DAMPING
    while damping < 1e30:
        damped = hessian.copy()
        damped.flat[:: size + 1] = diagonal + damping * magnitude
        if size <= _QUICK_SIZE:
            root, failed = dpotrf(damped.T, overwrite_a=True)
            if not failed:
                return root, damping
        else:
            try:
                return np.linalg.cholesky(damped).T, damping
            except np.linalg.LinAlgError:
                pass
        damping *= 30
    return np.eye(size), damping


def solve(root: Floats, right: Floats) -> Floats:
    solution: Floats = dpotrs(root, right)[0]
    return solution
