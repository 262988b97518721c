"""Solves H·d = g, whatever the units, and even where H is singular or curves downwards."""

import numpy as np
import scipy

from engine.arrays import Floats, diagonal_of
from engine.roots import upper_root

LEAST_DAMPING = 1e-13
_QUICKER_BY_HALVES = 80


def factorise(hessian: Floats) -> tuple[Floats, float]:
    """The upper root R with RᵀR = H + damping·diag(H), and the least damping that allows one."""
    if hessian.ndim == 3:
        roots, dampings = zip(*map(factorise, hessian), strict=True)
        # Each stays in LAPACK's column order, or it would be copied for every solution.
        return np.array([root.T for root in roots]).swapaxes(1, 2), max(dampings)
    magnitude = abs(hessian.diagonal()) + 1e-250
    damping = LEAST_DAMPING
    while damping < 1e30:
        damped = hessian.copy()
        diagonal_of(damped)[:] += damping * magnitude
        if (root := upper_root(damped)) is not None:
            return root, damping
        damping *= 30
    return np.eye(len(hessian)), damping


def solve(root: Floats, right: Floats) -> Floats:
    if root.ndim == 3:  # A rough Hessian's blocks, each for one line of weights.
        lines = np.array(list(map(solve, root, right.reshape(len(root), -1))))
        return np.ravel(lines - lines.mean(axis=0))
    solution: Floats
    if len(root) > _QUICKER_BY_HALVES and right.ndim == 1:
        blas = scipy.linalg.blas
        solution = blas.dtrsv(root, blas.dtrsv(root, right, trans=1))
    else:
        solution = scipy.linalg.lapack.dpotrs(root, right)[0]
    return solution
