"""Squared error from sums alone. It is a parabola, so the rows need be read only once.

With G the mean of xxᵀ, b the mean of t·x and c the mean of t², the mean loss is
½(wᵀGw − 2bᵀw + c), its gradient is Gw − b and its Hessian is G.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.learners.objectives import LinearObjective
from engine.once import once
from engine.optimize.cholesky import factorise, solve
from engine.optimize.objective import Point, State, Status

_MOST_CANCELLED = 1e4


@dataclass(frozen=True, eq=False)
class SquaresObjective(LinearObjective):
    """For rows of equal weight."""

    @property
    def hessian_price(self) -> float:
        return 0.0

    @once
    def _target_means(self) -> tuple[Floats, float]:
        targets, count = self.targets, self.row_count
        return self.design.weighted_sum(targets) / count, float(targets.dot(targets)) / count

    def mean_loss(self, weights: Floats, with_hessian: bool) -> Point:
        gram, (products, square) = self.design.gram, self._target_means
        gradient = gram.dot(weights) - products
        cost = (float((gradient - products).dot(weights)) + square) / 2
        # Near a perfect fit, or with huge weights that offset each other, the sums lose digits.
        if not _MOST_CANCELLED * cost > square + float(np.square(weights).dot(gram.diagonal())):
            cost, gradient, _hessian = super().mean_loss(weights, with_hessian=False)
        return Point(cost, gradient, gram.copy() if with_hessian else None)


def normal_equations(objective: LinearObjective, weights: Floats) -> State:
    """One Newton step from anywhere lands on a parabola's minimum."""
    _cost, gradient, hessian = objective.evaluate(weights, with_hessian=True)
    assert hessian is not None
    root = factorise(hessian)[0]
    weights = weights - solve(root, gradient)
    cost, gradient, _hessian = objective.evaluate(weights)
    mended = solve(root, gradient)  # What rounding left over.
    cost = max(0.0, cost - float(gradient.dot(mended)) / 2)
    return State(0, weights - mended, cost, gradient, status=Status.ARRIVED)
