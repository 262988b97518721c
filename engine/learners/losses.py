"""What one row costs, given its score z and its target t = ±1."""

from typing import ClassVar, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.language import N_

_LARGEST_EXPONENT = 700.0
_ROWS_IN_A_POOL, _FEWEST_TO_POOL = 16, 1000
_LEAST_POOLED_LOSS = 1e-3


class RowCosts(NamedTuple):
    losses: Floats
    slopes: Floats
    """∂loss/∂z."""
    curvatures: Floats | None
    """∂²loss/∂z², if asked for."""


def sigmoid(scores: Floats) -> Floats:
    """g(z) = 1/(1 + e⁻ᶻ), accurate in both tails."""
    odds = np.exp(np.minimum(scores, _LARGEST_EXPONENT))
    odds /= odds + 1
    return odds


class Loss:
    label: ClassVar[str]
    slope: ClassVar[str]
    """∂loss/∂z, as the update rule writes it."""
    steepest: ClassVar[float]
    """The largest curvature anywhere."""
    smooth: ClassVar[bool] = True
    convex: ClassVar[bool] = True
    probabilistic: ClassVar[bool] = False
    """Whether g(z) is a probability. Such a loss only nears zero as the score grows."""
    margin: ClassVar[float] = 0.0
    """The score t·z that a row must reach to cost nothing."""

    def __call__(self, scores: Floats, targets: Floats, with_curvature: bool = False) -> RowCosts:
        raise NotImplementedError

    def pooled(self, scores: Floats, targets: Floats, with_curvature: bool) -> RowCosts:
        """For a caller that only adds up the losses, so several rows may share one."""
        return self(scores, targets, with_curvature)


class LogLoss(Loss):
    """−log h for y = 1 and −log(1 − h) for y = 0. Both are log(1 + e^(−tz))."""

    label = N_("log loss")
    slope = "(h(x) − y)"
    steepest = 0.25
    probabilistic = True

    def __call__(self, scores: Floats, targets: Floats, with_curvature: bool = False) -> RowCosts:
        return self._costs(scores, targets, with_curvature, may_pool=False)

    def pooled(self, scores: Floats, targets: Floats, with_curvature: bool) -> RowCosts:
        return self._costs(scores, targets, with_curvature, len(scores) > _FEWEST_TO_POOL)

    def _costs(
        self, scores: Floats, targets: Floats, with_curvature: bool, may_pool: bool
    ) -> RowCosts:
        away = -targets
        wrongness = away * scores
        odds = np.minimum(wrongness, _LARGEST_EXPONENT)
        np.exp(odds, out=odds)  # Of the wrong class.
        total = odds + 1.0
        losses = _pooled_logs(total) if may_pool else None
        if losses is None:
            losses = np.maximum(np.log1p(odds), wrongness)  # Exact past the cap too.
        wrong = np.divide(odds, total, out=odds)
        away *= wrong
        return RowCosts(losses, away, wrong / total if with_curvature else None)


def _pooled_logs(factors: Floats) -> Floats | None:
    """Logarithms are slow, and the log of a product is the sum of its factors' logs."""
    spare = len(factors) % _ROWS_IN_A_POOL
    with np.errstate(over="ignore"):
        products = np.multiply.reduce(factors[spare:].reshape(_ROWS_IN_A_POOL, -1))
        products[:spare] *= factors[:spare]
    logs: Floats = np.log(products)
    # A huge loss has passed the exponent's cap, and tiny ones were rounded away in 1 + odds.
    is_sound = logs.max() < _LARGEST_EXPONENT - 1 and logs.sum() > _LEAST_POOLED_LOSS * len(factors)
    return logs if is_sound else None


class SquaredSigmoidLoss(Loss):
    """½(g(z) − y)². It flattens out for confident mistakes, so it is not convex."""

    label = N_("squared error through a sigmoid")
    slope = "(h − y)·h·(1 − h)"
    steepest = 0.0771
    convex = False
    probabilistic = True

    def __call__(self, scores: Floats, targets: Floats, with_curvature: bool = False) -> RowCosts:
        wrong = sigmoid(-targets * scores)  # |g(z) − y|
        squared = wrong * wrong
        pull = squared * (1 - wrong)
        return RowCosts(
            squared / 2, -targets * pull, pull * (2 - 3 * wrong) if with_curvature else None
        )


class SquaredLoss(Loss):
    """½(z − t)². It punishes a row for being too far on the right side, too."""

    label = N_("squared error")
    slope = "(z − t)"
    steepest = 1.0

    def __call__(self, scores: Floats, targets: Floats, with_curvature: bool = False) -> RowCosts:
        errors = scores - targets
        return RowCosts(
            errors * errors / 2, errors, np.ones_like(errors) if with_curvature else None
        )


class HingeLoss(Loss):
    """max(0, 1 − tz)."""

    label = N_("hinge loss")
    slope = "[t·z ≤ 1]·(−t)"
    steepest = 4.0  # It has a corner, so no rate is safe. This one only keeps the steps modest.
    smooth = False
    margin = 1.0

    def __call__(self, scores: Floats, targets: Floats, with_curvature: bool = False) -> RowCosts:
        shortfall = self.margin - targets * scores
        return RowCosts(np.maximum(shortfall, 0), -targets * (shortfall >= 0), None)


class PerceptronLoss(HingeLoss):
    """max(0, −tz)."""

    label = N_("perceptron loss")
    margin = 0.0
