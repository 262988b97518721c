"""Steps that respect an L1 penalty, and so land on exact zeros."""

import numpy as np

from engine.arrays import Floats, Integers
from engine.optimize.cholesky import factorise, solve
from engine.progress import checkpoint

_SLACK = 1e-10
_MOST_ENTERING = 50
"""Of many weights that pull at once, most stop pulling when the strongest have moved."""


def soft_threshold(weights: Floats, amounts: Floats) -> Floats:
    """Move each weight towards zero by its amount, stopping there."""
    return weights - np.clip(weights, -amounts, amounts)


def lasso_minimum(hessian: Floats, gradient: Floats, weights: Floats, l1: Floats) -> Floats:
    """Minimise gᵀd + ½dᵀHd + Σ l1·|w + d|, and return w + d.

    With the signs fixed this is a plain quadratic. Solve it for the weights that are in play,
    stop where one would cross zero and retire it, and bring in those that pull hard enough.
    """
    point = weights.copy()
    signs, penalised = np.sign(point), l1 != 0
    solved = False
    for turn in range(100 + 10 * len(point)):
        checkpoint()
        idle, slope = penalised & (signs == 0), gradient
        if solved and not np.count_nonzero(idle):
            break
        if turn:
            moved = (point != weights).nonzero()[0]
            slope = gradient + (point - weights)[moved].dot(hessian.take(moved, 0))
        excess = abs(slope) - l1 * (1 + _SLACK)
        may_enter = solved or not turn
        entering = (idle & (excess > 0) & may_enter).nonzero()[0]
        if solved and not len(entering):
            break
        if len(entering) > (most := max(_MOST_ENTERING, int(np.count_nonzero(signs)))):
            entering = entering[excess[entering].argsort()[-most:]]
        signs[entering], idle[entering] = -np.sign(slope[entering]), False
        while True:
            active = (~idle).nonzero()[0]
            root = factorise(hessian.take(active, 0).take(active, 1))[0]
            move: Floats = np.zeros(len(point))
            move[active] = -solve(root, (slope + l1 * signs)[active])
            backwards = signs[entering] * move[entering] < 0
            if not np.count_nonzero(backwards):
                break
            # Together they may disagree. Alone, the strongest always moves the way that it pulls.
            if backwards.all() and len(entering) > 1:
                backwards[excess[entering].argmax()] = False
            signs[entering[backwards]], idle[entering[backwards]] = 0, True
            entering = entering[~backwards]
            if solved and not len(entering):
                return point
        crossing = (penalised & (signs * (point + move) < 0)).nonzero()[0]
        solved = not len(crossing)
        if not solved:
            move, retired = _short_of_zero(hessian, slope + l1 * signs, point, move, crossing)
            signs[retired] = 0
        point += move
    return point


def _short_of_zero(
    hessian: Floats, slope: Floats, point: Floats, move: Floats, crossing: Integers
) -> tuple[Floats, Integers]:
    """A move on which no weight crosses zero, and the weights that end there.

    Stopping them all at zero saves many turns. Where that is uphill, only go as far as the first.
    """
    if len(crossing) > 1:
        stopped = move.copy()
        stopped[crossing] = -point[crossing]
        if stopped.dot(slope + hessian.dot(stopped) / 2) < 0:
            return stopped, crossing
    shares = -point[crossing] / move[crossing]
    move, first = shares.min() * move, crossing[[shares.argmin()]]
    move[first] = -point[first]
    return move, first
