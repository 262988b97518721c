"""Tells weights that grow for ever from weights that are merely large.

The cost has no minimum exactly when some direction raises at least one margin and lowers none.
Once the fit has stopped improving, such a direction cannot move the rows that are still in doubt.
So if those rows pin down every weight, the minimum is real. If not, a small linear program
searches the directions that they leave free.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers, Mask
from engine.data.collinearity import are_independent
from engine.learners.objectives import LinearObjective
from engine.progress import checkpoint

BEYOND_DOUBT = 9.0
_NEARLY_FLAT, _FLAT = 1e-9, 1e-19
_TOLERANCE = 1e-6
_MARGINS_A_ROUND, _MOST_MENDINGS = 300, 10


class Runaway(NamedTuple):
    rows: Integers
    """The rows that the runaway weights predict with certainty."""
    free: Floats | None
    """As columns, the directions that the other rows leave open. None when no other rows exist."""


def find_runaway(objective: LinearObjective, weights: Floats, cost: float) -> Runaway | None:
    """Judge the weights at which an exact solver stopped."""
    if not objective.may_run_away:
        return None
    if cost < objective.vanishing_cost:
        return Runaway(np.arange(objective.row_count), None)
    free = free_directions(objective, weights)
    if free is None or (margins := _rising_margins(objective, free, weights)) is None:
        return None
    by_row = margins.reshape(objective.row_count, -1).max(axis=1)
    return Runaway(np.flatnonzero(by_row > _TOLERANCE), free)


def free_directions(objective: LinearObjective, weights: Floats) -> Floats | None:
    """The directions that move no margin that is still in doubt, if there are any."""
    if (sample := objective.design.sample) and _pinned(objective.on_rows(*sample), weights):
        return None
    doubted = _in_doubt(objective, weights)
    if doubted.all():
        return None
    gram = objective.margin_gram(doubted) / objective.row_count
    if are_independent(gram):
        return None
    spreads, directions = np.linalg.eigh(gram)
    return _truly_flat(objective, doubted, directions[:, spreads < _NEARLY_FLAT])


def _truly_flat(objective: LinearObjective, doubted: Mask, directions: Floats) -> Floats | None:
    """Measure the margins themselves, as their squares keep only half the digits.

    Beside one huge value the other rows' differences are tiny, but they still pin its weight.
    """
    gram = objective.margin_products(doubted, directions)
    spreads, mixtures = np.linalg.eigh(gram / objective.row_count)
    free: Floats = directions.dot(mixtures[:, spreads < _FLAT])
    return free if free.size else None


def _in_doubt(objective: LinearObjective, weights: Floats) -> np.ndarray:
    margins = objective.margins(weights)
    # A loss that is not convex gives up on confident mistakes, which then pin nothing either.
    return np.less(margins if objective.convex else abs(margins), BEYOND_DOUBT)


def _pinned(objective: LinearObjective, weights: Floats) -> bool:
    if (sample := objective.design.sample) and _pinned(objective.on_rows(*sample), weights):
        return True
    gram = objective.margin_gram(_in_doubt(objective, weights)) / objective.row_count
    return are_independent(gram)


def _near_the_weights(objective: LinearObjective, free: Floats, weights: Floats) -> Floats | None:
    """Most often the weights already point along a rising direction, but for a few margins.

    Holding those still is far quicker than a linear program, where many directions are free.
    """
    mixture, held = weights.dot(free), np.empty((0, free.shape[1]))
    for _round in range(_MOST_MENDINGS):
        checkpoint()
        margins = objective.margins(free.dot(mixture))
        lowered = np.flatnonzero(margins <= -_TOLERANCE)
        if not margins.max() > 1 or len(lowered) > _MARGINS_A_ROUND:
            break
        if not len(lowered):
            return margins
        held = np.vstack([held, objective.margin_lines(lowered).dot(free)])
        mixture = mixture - np.linalg.lstsq(held, held.dot(mixture))[0]
    return None


def _rising_margins(objective: LinearObjective, free: Floats, weights: Floats) -> Floats | None:
    """The margins along a free direction that lowers none and raises some, if there is one."""
    if (margins := _near_the_weights(objective, free, weights)) is not None:
        return margins

    from scipy.optimize import linprog

    gain = np.array([objective.margins(direction).sum() for direction in free.T])
    constraints = np.zeros((1, free.shape[1]))
    for _round in range(200):  # Only the margins that a candidate lowers need become constraints.
        checkpoint()
        best = linprog(-gain, A_ub=-constraints, b_ub=np.zeros(len(constraints)), bounds=(-1, 1)).x
        if best is None:
            break
        margins = objective.margins(free.dot(best))
        lowered = np.flatnonzero(margins < -_TOLERANCE)
        if not len(lowered):
            return margins if margins.max() > 100 * _TOLERANCE else None
        worst = np.sort(lowered[margins[lowered].argsort()[:_MARGINS_A_ROUND]])
        constraints = np.vstack([constraints, objective.margin_lines(worst).dot(free)])
    return None
