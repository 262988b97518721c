"""Terms of categories with many levels. A row has one level, so its other 0/1 terms are spared."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers, diagonal_of, standardise_lines
from engine.data.blocks import Block


class Arrangement(NamedTuple):
    written: Integers
    """The lines that are written out, the ones among them."""
    means: Floats
    scales: Floats
    """With the means, what standardises each level's 0/1. They leave the other lines alone."""


class LevelBlock(Block):
    def __init__(self, written: Block, levels: Integers, arrangement: Arrangement) -> None:
        """`levels` has, for each category and row, the line that is 1, or 0 if none is."""
        self._written, self._levels, self._arrangement = written, levels, arrangement
        self._width = len(arrangement.means)

    @property
    def row_count(self) -> int:
        return self._written.row_count

    @property
    def terms(self) -> Floats:
        return self.on_terms(np.arange(self._width))

    def scores(self, weights: Floats) -> Floats:
        written, means, scales = self._arrangement
        scaled = weights * scales
        own = scaled[..., written]
        own[..., 0] -= scaled.dot(means)
        scores = self._written.scores(own)
        scaled[..., 0] = 0
        for lines in self._levels:
            scores += scaled.take(lines, axis=-1)
        return scores

    def weighted_sum(self, factors: Floats) -> Floats:
        return self._standardised(self._plain_sum(factors))

    def weighted_gram(self, factors: Floats) -> Floats:
        written, pairs = self._arrangement.written, np.zeros(self._width**2)
        for ours, theirs in combinations(self._levels, 2):
            np.add.at(pairs, ours * self._width + theirs, factors)
        gram = pairs.reshape(self._width, -1)
        gram = gram + gram.T
        crossed = self._plain_sum(self._written.terms * factors)
        diagonal_of(gram)[:] = crossed[0]  # A 0/1 term is its own square.
        gram[written], gram[:, written] = crossed, crossed.T
        return self._standardised(self._standardised(gram).T)

    def gram(self) -> Floats:
        return self.weighted_gram(np.ones(self.row_count))

    def grams(self, groups: Sequence[Integers]) -> Floats:
        return np.array([self._on_rows(rows).gram() for rows in groups])

    def line_sums(self) -> tuple[Floats, Floats]:
        written, means, scales = self._arrangement
        counts = self._plain_sum(np.ones(self.row_count))
        squares = (counts * (1 - means) ** 2 + (self.row_count - counts) * means**2) * scales**2
        squares[written] = self._written.line_sums()[1]
        return self._standardised(counts), squares

    def _plain_sum(self, factors: Floats) -> Floats:
        """Σ fᵢ·xᵢ, with the levels still 0 or 1."""
        sums = np.zeros((*factors.shape[:-1], self._width))
        for total, own in zip(np.atleast_2d(sums), np.atleast_2d(factors), strict=True):
            for lines in self._levels:
                total += np.bincount(lines, own, self._width)
        sums[..., self._arrangement.written] = self._written.weighted_sum(factors)
        return sums

    def _standardised(self, sums: Floats) -> Floats:
        _written, means, scales = self._arrangement
        return (sums - sums[..., :1] * means) * scales

    def stretch(self, rows: slice) -> "LevelBlock":
        return LevelBlock(self._written.stretch(rows), self._levels[:, rows], self._arrangement)

    def row(self, row: int) -> Floats:
        return self.stretch(slice(row, row + 1)).terms[:, 0]

    def rows(self, rows: Integers, out: Floats) -> None:
        out[:] = self._on_rows(rows).terms

    def _on_rows(self, rows: Integers) -> "LevelBlock":
        written = Block(self._written.terms.take(rows, axis=1))
        return LevelBlock(written, self._levels.take(rows, axis=1), self._arrangement)

    def on_terms(self, terms: Integers) -> Floats:
        written, means, scales = self._arrangement
        places = np.full(self._width, len(terms))  # What is not wanted goes to a spare line.
        places[terms] = np.arange(len(terms))
        lines = np.zeros((len(terms) + 1, self.row_count))
        lines[places[self._levels], np.arange(self.row_count)] = 1
        lines[places[written]] = self._written.terms
        lines = lines[:-1]
        standardise_lines(lines, means[terms], scales[terms])
        return lines
