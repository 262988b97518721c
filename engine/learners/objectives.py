"""The cost of a linear score: J = mean loss + (λ₂/2m)·Σw² + (λ₁/m)·Σ|w|.

With X of shape (terms, rows), the gradient of the mean loss is X·slopes/m, and its Hessian is
X·diag(curvatures)·Xᵀ/m.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Integers, Mask
from engine.data.design import Design, weighted_gram
from engine.learners.losses import LogLoss, Loss, SquaredLoss
from engine.optimize.objective import Point

SURE_SCORE = 4.6
"""A row this far on the right side has a probability of 0.99 for its class."""
_CHEAP_HESSIAN = 1_000_000  # Multiplications; below this, calling numpy is what takes the time.


@dataclass(frozen=True, eq=False)
class LinearObjective:
    design: Design
    targets: NDArray[Any]
    loss: Loss
    l2: Floats | None = None
    """The factor on each ½w² in the cost."""
    l1: Floats | None = None
    row_weights: Floats | None = None

    @property
    def row_count(self) -> int:
        return self.design.row_count

    @property
    def size(self) -> int:
        return self.design.width

    @property
    def convex(self) -> bool:
        return self.loss.convex

    @property
    def may_run_away(self) -> bool:
        """Whether the cost can fall for ever as the weights grow."""
        return self.loss.probabilistic and self.l2 is None and self.l1 is None

    @cached_property
    def vanishing_cost(self) -> float:
        """Under this, every single row is sure of its class."""
        if not self.may_run_away:
            return 0.0
        lightest = 1.0 if self.row_weights is None else float(self.row_weights.min())
        return lightest * _sure_loss(self.loss) / self.row_count

    @property
    def constant_curvature(self) -> bool:
        return isinstance(self.loss, SquaredLoss) and self.row_weights is None

    @property
    def hessian_price(self) -> float:
        size, rows = self.size, self.row_count
        small = size**2 * max(rows, size // 3) < _CHEAP_HESSIAN and rows < 8000
        if small or (self.constant_curvature and size <= rows):
            return 0.0
        return max(1.0, size / 25 * max(1.0, size / (3 * rows)))

    def evaluate(self, weights: Floats, with_hessian: bool = False) -> Point:
        cost, gradient, hessian = self.mean_loss(weights, with_hessian)
        if self.l2 is not None:
            pull = self.l2 * weights
            cost, gradient = cost + float(pull.dot(weights)) / 2, gradient + pull
            if hessian is not None:
                hessian.flat[:: self.size + 1] += self.l2
        if self.l1 is not None:
            cost += float(self.l1.dot(abs(weights)))
        return Point(cost, gradient, hessian)

    def mean_loss(self, weights: Floats, with_hessian: bool) -> Point:
        curved = with_hessian and not self.constant_curvature

        def sums(block: Floats, rows: slice) -> tuple[Any, ...]:
            losses, slopes, curvatures = self.loss(weights.dot(block), self.targets[rows], curved)
            if self.row_weights is not None:
                shares = self.row_weights[rows]
                losses, slopes = losses * shares, slopes * shares
                curvatures = None if curvatures is None else curvatures * shares
            if curvatures is None:
                return np.add.reduce(losses), block.dot(slopes)
            return np.add.reduce(losses), block.dot(slopes), weighted_gram(block, curvatures)

        totals, count = self.design.total(sums), self.row_count
        hessian = totals[2] / count if curved else self.design.gram.copy() if with_hessian else None
        return Point(float(totals[0]) / count, totals[1] / count, hessian)

    def first_stride(self, weights: Floats, decrement: float) -> float:
        """From zeros, Newton's step on log loss is the least-squares fit and its decrement is R².
        Dividing by 1 − R² makes that LDA's line, which is far nearer to the optimum."""
        is_plain = (
            isinstance(self.loss, LogLoss) and self.size == self.design.width and self.l1 is None
        )
        return 1 / max(1 - decrement, 0.3) if is_plain and not weights.any() else 1.0

    def rough_hessian(self, weights: Floats) -> Floats | None:
        return None

    def on_rows(self, rows: Integers, design: Design | None = None) -> Self:
        return replace(
            self,
            design=design or self.design.on_rows(rows),
            targets=self.targets[rows],
            row_weights=None if self.row_weights is None else self.row_weights[rows],
        )

    def sample(self) -> Self | None:
        if self.design.sample is None or not self.convex:
            return None
        rows, design = self.design.sample
        # A rare level or a heavy tail makes a sample misleading, and shows in its spread.
        ours, theirs = self.design.mean_squares, design.mean_squares
        if len(rows) < 10 * self.size or not ((theirs >= ours / 2) & (theirs <= ours * 2)).all():
            return None
        return self.on_rows(rows, design)

    def steepest_curvature(self) -> float:
        design = self.design
        gram = (
            design.gram
            if self.row_weights is None
            else design.weighted_gram(self.row_weights) / self.row_count
        )
        bound = self.row_steepness * gram
        if self.l2 is not None:
            bound.flat[:: design.width + 1] += self.l2[: design.width]
        return float(np.linalg.eigvalsh(bound)[-1])

    @property
    def row_steepness(self) -> float:
        return self.loss.steepest

    # A margin is how far a row is on the right side. Separation is a statement about margins.

    def margins(self, weights: Floats) -> Floats:
        margins: Floats = self.targets * self.design.scores(weights)
        return margins

    def margin_lines(self, places: Integers) -> Floats:
        """The matrix that takes weights to these margins, which must be in rising order."""
        lines: Floats = (self.design.rows(places) * self.targets[places]).T
        return lines

    def margin_gram(self, counted: Mask) -> Floats:
        """The sum of aaᵀ over the counted margins' lines a."""
        return self.design.weighted_gram(counted.astype(float))


_SURE_LOSSES: dict[type, float] = {}


def _sure_loss(loss: Loss) -> float:
    if type(loss) not in _SURE_LOSSES:
        _SURE_LOSSES[type(loss)] = float(loss(np.array([SURE_SCORE]), np.ones(1)).losses[0])
    return _SURE_LOSSES[type(loss)]
