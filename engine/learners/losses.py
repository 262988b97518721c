"""What one row costs, given its score z and its target t = ±1."""

from typing import ClassVar, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.language import N_

_LARGEST_EXPONENT = 700.0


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


class LogLoss(Loss):
    """−log h for y = 1 and −log(1 − h) for y = 0. Both are log(1 + e^(−tz))."""

    label = N_("log loss")
    slope = "(h(x) − y)"
    steepest = 0.25
    probabilistic = True

    def __call__(self, scores: Floats, targets: Floats, with_curvature: bool = False) -> RowCosts:
        away = -targets
        wrongness = away * scores
        odds = np.exp(np.minimum(wrongness, _LARGEST_EXPONENT))  # Of the wrong class.
        total = odds + 1
        # With what that sum rounded off put back, log is as exact as log1p, and far quicker.
        losses = np.log(total)
        losses += (odds - (total - 1)) / total
        np.maximum(losses, wrongness, out=losses)  # Exact past the cap too.
        wrong = np.divide(odds, total, out=odds)
        return RowCosts(losses, away * wrong, wrong / total if with_curvature else None)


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
