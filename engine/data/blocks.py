"""The terms of some of the rows: one line for each term, the first of them all ones."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import SHORT_LINE, Floats, Integers, standardise_lines
from engine.data.products import scores_by_lines, sums_by_lines

_CELLS_WORTH_A_ROOT = 20_000


class Block:
    """Terms that are written out."""

    def __init__(self, terms: Floats) -> None:
        self._lines = terms

    @property
    def row_count(self) -> int:
        return int(self._lines.shape[1])

    @property
    def terms(self) -> Floats:
        return self._lines

    def scores(self, weights: Floats) -> Floats:
        """θᵀx for each row, and for each line of weights if there are several."""
        if weights.ndim > 1:
            return scores_by_lines(weights, self._lines)
        return weights.dot(self._lines)  # type: ignore[no-any-return]

    def weighted_sum(self, factors: Floats) -> Floats:
        """Σ fᵢ·xᵢ, for each line of factors if there are several."""
        if factors.ndim > 1:
            return sums_by_lines(factors, self._lines)
        return factors.dot(self._lines.T)  # type: ignore[no-any-return]

    def weighted_gram(self, factors: Floats) -> Floats:
        return weighted_gram(self._lines, factors)

    def gram(self) -> Floats:
        return self._lines.dot(self._lines.T)  # type: ignore[no-any-return]

    def grams(self, groups: Sequence[Integers]) -> Floats:
        """One for each group of rows."""
        terms = self.terms
        return np.array([Block(terms.take(rows, axis=1, mode="wrap")).gram() for rows in groups])

    def sums_and_gram(self, factors: Floats) -> tuple[Floats, Floats]:
        return self.weighted_sum(factors), self.gram()

    def sums_and_squares(self, factors: Floats, terms: Integers) -> tuple[Floats, Floats]:
        """Σ fᵢ·xᵢ, and Σ fᵢ·xᵢ² for just these terms."""
        chosen = self.on_terms(terms)
        return self.weighted_sum(factors), sums_by_lines(factors, np.square(chosen, chosen))

    def line_sums(self) -> tuple[Floats, Floats]:
        """Of each term, and of its square."""
        terms = self.terms
        return terms.dot(terms[0]), np.vecdot(terms, terms)

    def stretch(self, rows: slice) -> "Block":
        return _Stretch(self._lines[:, rows])

    def row(self, row: int) -> Floats:
        return self._lines[:, row].copy()

    def rows(self, rows: Integers, out: Floats) -> None:
        self._lines.take(rows, axis=1, out=out, mode="wrap")

    def on_terms(self, terms: Integers) -> Floats:
        """A copy of these lines."""
        return self._lines[terms]


class _Stretch(Block):
    """Its lines lie apart, and `dot` would copy them together."""

    def scores(self, weights: Floats) -> Floats:
        return weights @ self._lines


class CellBlock(Block):
    """Terms that are only the table's numbers, standardised: x = (cell − mean)·scale.

    They need not be written out, as θᵀx = θ₀ + (θ·scale)ᵀcells − (θ·scale)ᵀmeans. Digits cancel
    there, so the means must be moderate. Squares would lose twice as many, and are centred first.
    """

    def __init__(self, cells: Floats, means: Floats, scales: Floats) -> None:
        self._lines, self._means, self._scales = cells, means, scales

    @property
    def terms(self) -> Floats:
        terms = self._centred()
        terms[1:] *= self._scales[:, None]
        return terms

    def _centred(self) -> Floats:
        centred = np.empty((len(self._means) + 1, self.row_count))
        centred[0] = 1
        np.subtract(self._lines, self._means[:, None], out=centred[1:])
        return centred

    def scores(self, weights: Floats) -> Floats:
        scaled = weights[..., 1:] * self._scales
        scores = scores_by_lines(scaled, self._lines)
        scores += (weights[..., 0] - scaled.dot(self._means))[..., None]
        return scores

    def weighted_sum(self, factors: Floats) -> Floats:
        total = np.add.reduce(factors, axis=-1, keepdims=True)
        sums = (sums_by_lines(factors, self._lines) - total * self._means) * self._scales
        return np.concatenate([total, sums], axis=-1)

    def weighted_gram(self, factors: Floats) -> Floats:
        return self._rescaled(weighted_gram(self._centred(), factors))

    def gram(self) -> Floats:
        return self._rescaled(Block(self._centred()).gram())

    def grams(self, groups: Sequence[Integers]) -> Floats:
        return self._rescaled(Block(self._centred()).grams(groups))

    def sums_and_gram(self, factors: Floats) -> tuple[Floats, Floats]:
        sums, gram = Block(self._centred()).sums_and_gram(factors)
        sums[:, 1:] *= self._scales
        return sums, self._rescaled(gram)

    def sums_and_squares(self, factors: Floats, terms: Integers) -> tuple[Floats, Floats]:
        centred, scales = self._centred(), np.append(1, self._scales)
        sums = sums_by_lines(factors, centred) * scales
        squares = sums_by_lines(factors, np.square(centred, centred)) * scales**2
        return sums, squares[:, terms]

    def _rescaled(self, gram: Floats) -> Floats:
        gram[..., 1:, :] *= self._scales[:, None]
        gram[..., 1:] *= self._scales
        return gram

    def stretch(self, rows: slice) -> "CellBlock":
        return CellBlock(self._lines[:, rows], self._means, self._scales)

    def row(self, row: int) -> Floats:
        return np.concatenate([[1.0], (self._lines[:, row] - self._means) * self._scales])

    def rows(self, rows: Integers, out: Floats) -> None:
        out[0] = 1
        if len(rows) < SHORT_LINE:
            out[1:] = self._lines[:, rows]
        else:  # Taken all at once, the cells would first be copied whole.
            for line, taken in zip(self._lines, out[1:], strict=True):
                line.take(rows, out=taken, mode="wrap")
        standardise_lines(out[1:], self._means, self._scales)

    def on_terms(self, terms: Integers) -> Floats:
        lines: Floats = self._lines[terms - 1]
        standardise_lines(lines, self._means[terms - 1], self._scales[terms - 1])
        lines[terms == 0] = 1
        return lines


def weighted_gram(terms: Floats, factors: Floats) -> Floats:
    """Σ fᵢ·xᵢxᵢᵀ."""
    if terms.size > _CELLS_WORTH_A_ROOT and factors.min() >= 0:
        rooted = terms * np.sqrt(factors)  # BLAS halves the work of a matrix times itself.
        return np.dot(rooted, rooted.T)  # type: ignore[no-any-return]
    return (terms * factors).dot(terms.T)  # type: ignore[no-any-return]
