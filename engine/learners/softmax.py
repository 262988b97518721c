"""Log loss for K classes: P(k | x) = e^(zₖ) / Σⱼ e^(zⱼ), with one line of weights a class."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Floats, Integers, Mask, diagonal_of
from engine.data.blocks import Block, weighted_gram
from engine.learners.objectives import LinearObjective
from engine.optimize.objective import Point
from engine.progress import checkpoint

_CELLS_AT_ONCE = 2_000_000
_MANY_CLASSES = 6
_NEGLIGIBLE = 1e-2


def softmax(scores: Floats) -> Floats:
    """Probabilities from scores of shape (classes, rows)."""
    odds: Floats = np.exp(scores - scores.max(axis=0))
    odds /= odds.sum(axis=0)
    return odds


@dataclass(frozen=True, eq=False)
class SoftmaxObjective(LinearObjective):
    """Its targets are class numbers, and its weights the classes' lines end to end."""

    class_count: int = 3

    @property
    def size(self) -> int:
        return self.class_count * self.design.width

    @property
    def row_steepness(self) -> float:
        return 0.5

    @property
    def hessian_price(self) -> float:
        price = super().hessian_price
        return price and max(1.0, price / 2)

    @property
    def cost_at_zeros(self) -> float | None:
        return math.log(self.class_count) if self.row_weights is None else None

    def mean_loss(self, weights: Floats, with_hessian: bool) -> Point:
        lines = weights.reshape(self.class_count, -1)
        if not (with_hessian or self.row_weights is not None or weights.any()):
            return self._evenly()

        def sums(block: Block, rows: slice) -> tuple[Any, ...]:
            own = self.targets[rows] * block.row_count + np.arange(block.row_count)
            scores = block.scores(lines)
            scores -= scores.max(axis=0)
            own_scores = scores.take(own)
            chances = np.exp(scores, out=scores)
            totals = chances.sum(axis=0)
            chances *= 1 / totals
            losses = np.log(totals) - own_scores
            shares = None if self.row_weights is None else self.row_weights[rows]
            hessian = _hessian(block.terms, chances, shares) if with_hessian else 0
            chances.reshape(-1)[own] -= 1  # Now the slopes, p − y.
            if shares is not None:
                losses, chances = losses * shares, chances * shares
            return losses.sum(), block.weighted_sum(chances), hessian

        total, gradient, hessian = self.design.total(sums)
        count = self.row_count
        return Point(
            float(total) / count,
            gradient.ravel() / count,
            hessian / count if with_hessian else None,
        )

    def _evenly(self) -> Point:
        """At zeros every class is as likely, so only the sum of each class's rows matters."""
        classes = np.arange(self.class_count)[:, None]
        [sums] = self.design.total(
            lambda block, rows: (block.weighted_sum((self.targets[rows] == classes).astype(float)),)
        )
        return Point(
            math.log(self.class_count), (sums.mean(axis=0) - sums).ravel() / self.row_count
        )

    def rough_hessian(self, weights: Floats) -> Floats | None:
        """Each class's own block, as if the other classes shared out each change evenly. That is
        exact at zeros, and near enough with many classes."""
        classes, width = self.class_count, self.design.width
        lines = weights.reshape(classes, width)
        is_centred = abs(lines.sum(axis=0)).max() <= 1e-9 * abs(lines).max()
        if self.l1 is not None or not is_centred or (classes < _MANY_CLASSES and lines.any()):
            return None

        def sums(block: Block, rows: slice) -> tuple[Floats]:
            terms = block.terms
            chances = softmax(lines.dot(terms))
            variances = chances * (1 - chances)
            if self.row_weights is not None:
                variances *= self.row_weights[rows]
            return (np.array([_rough_gram(terms, own) for own in variances]),)

        if lines.any():
            blocks = self.design.total(sums)[0] * (classes / (classes - 1) / self.row_count)
        else:
            blocks = np.tile(self.mean_gram / classes, (classes, 1, 1))
        return blocks if self.l2 is None else blocks + np.diag(self.l2[:width])

    def margins(self, weights: Floats) -> Floats:
        """A row has one against each class in turn. The one against its own class is zero."""
        scores = self.design.scores(weights.reshape(self.class_count, -1))
        margins: Floats = (scores[self.targets, np.arange(self.row_count)] - scores).T.ravel()
        return margins

    def margin_lines(self, places: Integers) -> Floats:
        rows, rivals = np.divmod(places, self.class_count)
        terms, each = self.design.rows(rows).T, np.arange(len(rows))
        lines = np.zeros((len(rows), self.class_count, self.design.width))
        lines[each, self.targets[rows]] += terms
        lines[each, rivals] -= terms
        return lines.reshape(len(rows), self.size)

    def margin_gram(self, counted: Mask) -> Floats:
        classes, width = self.class_count, self.design.width
        counted = counted.reshape(-1, classes)
        gram = np.zeros((classes, width, classes, width))
        for own in range(classes):
            rows = np.flatnonzero(self.targets == own)
            terms = self.design.rows(rows)
            for rival in set(range(classes)) - {own}:
                facing = terms[:, counted[rows, rival]]
                shared = facing.dot(facing.T)
                gram[own, :, own] += shared
                gram[rival, :, rival] += shared
                gram[own, :, rival] -= shared
                gram[rival, :, own] -= shared
        # Adding the same line to every class changes nothing, and is no way of running off.
        return gram.reshape(self.size, self.size) + np.kron(
            np.ones((classes, classes)), np.eye(width)
        )

    def margin_products(self, counted: Mask, directions: Floats) -> Floats:
        places, products = np.flatnonzero(counted), np.zeros((directions.shape[1],) * 2)
        for some in np.array_split(places, 1 + len(places) * self.size // _CELLS_AT_ONCE):
            checkpoint()
            margins = self.margin_lines(some).dot(directions)
            products += margins.T.dot(margins)
        return products


def _rough_gram(terms: Floats, variances: Floats) -> Floats:
    """Most rows may be so sure about a class that they hardly add to its block. Their xxᵀ is
    then taken to be the identity, which keeps a term that only they have from seeming flat."""
    is_sure = variances < _NEGLIGIBLE * variances.mean()
    if 2 * np.count_nonzero(is_sure) < len(variances):
        return weighted_gram(terms, variances)
    gram = weighted_gram(terms.compress(~is_sure, axis=1), variances[~is_sure])
    diagonal_of(gram)[:] += variances[is_sure].sum()
    return gram


def _hessian(terms: Floats, chances: Floats, shares: Floats | None) -> Floats:
    """Σ (diag(p) − ppᵀ) ⊗ xxᵀ over these rows."""
    (width, count), classes = terms.shape, len(chances)
    if shares is not None:
        terms = terms * np.sqrt(shares)
    hessian = np.zeros((classes * width, classes * width))
    stride = max(256, _CELLS_AT_ONCE // len(hessian))
    for start in range(0, count, stride):
        rows = slice(start, start + stride)
        spread = (chances[:, None, rows] * terms[:, rows]).reshape(len(hessian), -1)
        hessian -= spread.dot(spread.T)
    by_class = hessian.reshape(classes, width, classes, width)
    for place, own in enumerate(chances):
        by_class[place, :, place] = weighted_gram(terms, own * (1 - own))
    return hessian
