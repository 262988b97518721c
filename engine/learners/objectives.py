"""The cost of a linear score: J = mean loss + (λ₂/2m)·Σw² + (λ₁/m)·Σ|w|.

With X of shape (terms, rows), the gradient of the mean loss is X·slopes/m, and its Hessian is
X·diag(curvatures)·Xᵀ/m.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Integers, Mask, diagonal_of
from engine.data.blocks import Block
from engine.data.design import Design
from engine.learners.losses import LogLoss, Loss
from engine.once import once
from engine.optimize.objective import Point

SURE_SCORE = 4.6
"""A row this far on the right side has a probability of 0.99 for its class."""
_MANY_TERMS, _FEW_ROWS_A_TERM, _TERMS_A_PASS = 400, 20, 20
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

    @once
    def vanishing_cost(self) -> float:
        """Under this, every single row is sure of its class."""
        if not self.may_run_away:
            return 0.0
        lightest = 1.0 if self.row_weights is None else float(self.row_weights.min())
        return lightest * _at_score(self.loss, SURE_SCORE)[0] / self.row_count

    @property
    def hessian_price(self) -> float:
        size, rows = self.size, self.row_count
        if size**2 * max(rows, size // 3) < _CHEAP_HESSIAN and rows < 8000:
            return 0.0
        return max(1.0, size / 25 * max(1.0, size / (3 * rows)))

    @property
    def warm_up_passes(self) -> int:
        """With few rows a term, most rows end up sure, so the costly Hessian at zeros misleads."""
        width = self.design.width
        is_crowded = width > _MANY_TERMS and self.row_count < _FEW_ROWS_A_TERM * width
        is_suited = isinstance(self.loss, LogLoss) and self.l1 is None
        return width // _TERMS_A_PASS if is_crowded and is_suited else 0

    @property
    def cost_at_zeros(self) -> float | None:
        is_plain = self.row_weights is None and self.loss.probabilistic
        return _at_score(self.loss, 0.0)[0] if is_plain else None

    def evaluate(self, weights: Floats, with_hessian: bool = False) -> Point:
        point = self.mean_loss(weights, with_hessian)
        if self.l2 is None and self.l1 is None:
            return point
        if self.l2 is not None and point.hessian is not None:
            diagonal_of(point.hessian)[:] += self.l2
        penalty, pull = self.penalty(weights)
        return Point(point.cost + penalty, point.gradient + pull, point.hessian)

    def penalty(self, weights: Floats) -> tuple[float, Floats | float]:
        """Its part in the cost, and the L2 part's gradient."""
        cost = 0.0 if self.l1 is None else float(self.l1.dot(abs(weights)))
        if self.l2 is None:
            return cost, 0.0
        pull = self.l2 * weights
        return cost + float(pull.dot(weights)) / 2, pull

    def mean_loss(self, weights: Floats, with_hessian: bool) -> Point:
        count, shares = self.row_count, self.row_weights
        is_plain = shares is None and self.loss.probabilistic and self.size <= 2 * count
        if is_plain and not np.count_nonzero(weights):  # A wide Gram matrix is not worth keeping.
            return self._at_zeros(with_hessian)
        row_costs = self.loss.pooled if shares is None else self.loss

        def sums(block: Block, rows: slice) -> tuple[Any, ...]:
            losses, slopes, curvatures = row_costs(
                block.scores(weights), self.targets[rows], with_hessian
            )
            if shares is not None:
                losses, slopes = losses * shares[rows], slopes * shares[rows]
                curvatures = None if curvatures is None else curvatures * shares[rows]
            if curvatures is None:
                return np.add.reduce(losses), block.weighted_sum(slopes)
            return (
                np.add.reduce(losses),
                block.weighted_sum(slopes),
                block.weighted_gram(curvatures),
            )

        totals = self.design.total(sums)
        hessian = totals[2] / count if with_hessian else None
        return Point(float(totals[0]) / count, totals[1] / count, hessian)

    def _at_zeros(self, with_hessian: bool) -> Point:
        """Where most runs begin, every row has the same loss and, but for its sign, slope."""
        loss, slope, curvature = _at_score(self.loss, 0.0)
        gradient = self.design.weighted_sum(self.targets) * (slope / self.row_count)
        return Point(loss, gradient, curvature * self.design.gram if with_hessian else None)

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
        if self.design.sample is None:
            return None
        rows, design = self.design.sample
        if len(rows) < 10 * self.size or not self.design.resembles(design):
            return None
        return self.on_rows(rows, design)

    @property
    def mean_gram(self) -> Floats:
        """The mean of xxᵀ, with each row at its weight."""
        if self.row_weights is None:
            return self.design.gram
        return self.design.weighted_gram(self.row_weights) / self.row_count

    def steepest_curvature(self) -> float:
        bound = self.row_steepness * self.mean_gram
        if self.l2 is not None:
            diagonal_of(bound)[:] += self.l2[: len(bound)]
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

    def margin_products(self, counted: Mask, directions: Floats) -> Floats:
        """The sum of uuᵀ, where u holds a counted margin along each column of directions."""

        def sums(block: Block, rows: slice) -> tuple[Floats]:
            scores = block.scores(directions.T) * counted[rows]  # Their signs cancel.
            return (scores.dot(scores.T),)

        return self.design.total(sums)[0]


@cache
def _at_score(loss: Loss, score: float) -> tuple[float, ...]:
    """A positive row's loss, slope and curvature."""
    return tuple(np.ravel(loss(np.array([score]), np.ones(1), with_curvature=True)).tolist())  # type: ignore[arg-type]
