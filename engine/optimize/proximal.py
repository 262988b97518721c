"""Steps that respect an L1 penalty, and so land on exact zeros."""

import numpy as np

from engine.arrays import Floats
from engine.optimize.cholesky import factorise, solve
from engine.progress import checkpoint

_SLACK = 1e-10


def soft_threshold(weights: Floats, amounts: Floats) -> Floats:
    """Move each weight towards zero by its amount, stopping there."""
    return weights - np.clip(weights, -amounts, amounts)


def lasso_minimum(hessian: Floats, gradient: Floats, weights: Floats, l1: Floats) -> Floats:
    """Minimise gᵀd + ½dᵀHd + Σ l1·|w + d|, and return w + d.

    With the signs fixed this is a plain quadratic. Solve it for the weights that are in play,
    stop where one would cross zero and retire it, and bring in those that pull hard enough.
    """
    point = weights.copy()
    signs, free = np.sign(point), l1 == 0
    solved = False
    for _round in range(100 + 10 * len(point)):
        checkpoint()
        slope = gradient + hessian.dot(point - weights)
        excess = np.where((signs == 0) & ~free, abs(slope) - l1 * (1 + _SLACK), 0)
        if solved and excess.max() <= 0:
            break
        entering = excess > 0 if solved or not _round else np.zeros_like(free)
        signs[entering] = -np.sign(slope[entering])
        while True:
            active = np.flatnonzero(free | (signs != 0))
            move = np.zeros_like(point)
            move[active] = -solve(
                factorise(hessian[active][:, active])[0], (slope + l1 * signs)[active]
            )
            backwards = entering & (signs * move < 0)
            if not backwards.any():
                break
            # Together they may disagree. Alone, the strongest always moves the way that it pulls.
            if backwards.sum() == entering.sum() > 1:
                backwards[np.argmax(np.where(entering, excess, -1))] = False
            signs[backwards] = 0
            entering = entering & ~backwards
            if solved and not entering.any():
                return point
        crossing = np.flatnonzero(~free & (signs * (point + move) < 0))
        solved = not len(crossing)
        if solved:
            point += move
        else:
            shares = -point[crossing] / move[crossing]
            point += shares.min() * move
            retired = crossing[shares.argmin()]
            point[retired] = signs[retired] = 0
    return point
