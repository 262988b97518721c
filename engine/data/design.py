"""The design matrix X: one line for each term, one column for each row of the table.

Line 0 is all ones, for the intercept. The matrix is kept in blocks of rows, each contiguous,
so that threads can share a pass over it.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from engine.arrays import Floats, Integers
from engine.parallel import each

Result = TypeVar("Result")
Sums = TypeVar("Sums", bound=tuple[Any, ...])

_CELLS_IN_A_BLOCK = 400_000
_FEWEST_IN_A_BLOCK, _MOST_IN_A_BLOCK = 4096, 32_768
# Runs of 8 rows fill cache lines, and a prime stride avoids echoing a pattern in the file.
_SAMPLE_RUN, _SAMPLE_STRIDE = 8, 67
_FEWEST_IN_A_SAMPLE, _SAMPLE_ROWS_A_TERM = 600, 25


class Design:
    def __init__(self, width: int, row_count: int, fill: Callable[[Floats, slice], object]) -> None:
        """`fill(block, rows)` writes the terms of those rows into the block."""
        self.width, self.row_count = width, row_count
        most = min(max(_CELLS_IN_A_BLOCK // width, _FEWEST_IN_A_BLOCK), _MOST_IN_A_BLOCK)
        if row_count <= most:
            self.blocks = [(np.empty((width, row_count)), slice(0, row_count))]
            fill(*self.blocks[0])
            return
        count = 2 * math.ceil(row_count / most / 2)  # An odd one out would leave a core idle.
        edges = np.linspace(0, row_count, count + 1).astype(int).tolist()
        cells = np.empty(width * row_count)
        self.blocks = [
            (cells[start * width : stop * width].reshape(width, -1), slice(start, stop))
            for start, stop in zip(edges, edges[1:], strict=False)  # noqa: RUF007
        ]
        list(self.map(fill))

    @staticmethod
    def of(matrix: Floats) -> "Design":
        return Design(
            len(matrix), matrix.shape[1], lambda block, rows: np.copyto(block, matrix[:, rows])
        )

    def map(self, function: Callable[[Floats, slice], Result]) -> Iterator[Result]:
        return each(lambda pair: function(*pair), self.blocks)

    def total(self, function: Callable[[Floats, slice], Sums]) -> Sums:
        """Add up, place by place, the tuples that the function makes of the blocks."""
        if len(self.blocks) == 1:
            return function(*self.blocks[0])
        results = self.map(function)
        sums = next(results)
        for result in results:
            sums = tuple(a + b for a, b in zip(sums, result, strict=True))  # type: ignore[assignment]
        return sums

    def joined(self, function: Callable[[Floats], Any]) -> Any:
        """Join the blocks' results, whose last axis runs over the rows."""
        if len(self.blocks) == 1:
            return function(self.blocks[0][0])
        return np.concatenate(list(self.map(lambda block, _rows: function(block))), axis=-1)

    def scores(self, weights: Floats) -> Floats:
        """θᵀx for each row."""
        scores: Floats = self.joined(weights.dot)
        return scores

    def weighted_sum(self, factors: Floats) -> Floats:
        """Σ fᵢ·xᵢ."""
        summed: Floats = self.total(lambda block, rows: (block.dot(factors[..., rows].T),))[0]
        return summed

    def weighted_gram(self, factors: Floats) -> Floats:
        """Σ fᵢ·xᵢxᵢᵀ."""
        return self.total(lambda block, rows: (weighted_gram(block, factors[rows]),))[0]

    @cached_property
    def gram(self) -> Floats:
        """The mean of xxᵀ."""
        summed: Floats = self.total(lambda block, _rows: (block.dot(block.T),))[0]
        return summed / self.row_count

    @cached_property
    def mean_squares(self) -> Floats:
        summed: Floats = self.total(lambda block, _rows: (np.vecdot(block, block),))[0]
        return summed / self.row_count

    def rows(self, rows: Integers, out: Floats | None = None) -> Floats:
        """The terms of these rows, which must be in rising order, as one matrix."""
        if out is None:
            out = np.empty((self.width, len(rows)))
        cuts = rows.searchsorted([span.stop for _block, span in self.blocks]).tolist()
        for (block, span), start, stop in zip(self.blocks, [0, *cuts], cuts, strict=False):
            if start < stop:
                out[:, start:stop] = block.take(rows[start:stop] - span.start, axis=1, mode="clip")
        return out

    def on_rows(self, rows: Integers) -> "Design":
        return Design(self.width, len(rows), lambda block, span: self.rows(rows[span], block))

    def followed_by(self, other: "Design") -> "Design":
        """The rows of both, sharing their memory."""
        both = Design.of(np.empty((self.width, 0)))
        both.row_count = self.row_count + other.row_count
        both.blocks = self.blocks + [
            (block, slice(self.row_count + span.start, self.row_count + span.stop))
            for block, span in other.blocks
        ]
        return both

    def on_terms(self, terms: list[int]) -> "Design":
        everything = np.arange(self.row_count)
        return Design(
            len(terms),
            self.row_count,
            lambda block, span: np.copyto(block, self.rows(everything[span])[terms]),
        )

    @cached_property
    def sample(self) -> tuple[Integers, "Design"] | None:
        """About an eighth of the rows, if that is still plenty for this many terms."""
        size = self.row_count * _SAMPLE_RUN // _SAMPLE_STRIDE
        if size < max(_FEWEST_IN_A_SAMPLE, _SAMPLE_ROWS_A_TERM * self.width):
            return None
        starts = np.arange(0, self.row_count - _SAMPLE_RUN, _SAMPLE_STRIDE)
        rows = (starts[:, None] + np.arange(_SAMPLE_RUN)).ravel()
        return rows, self.on_rows(rows)


def weighted_gram(block: Floats, factors: Floats) -> Floats:
    if block.size > 20_000 and factors.min() >= 0:
        rooted = block * np.sqrt(factors)  # BLAS halves the work of a matrix times itself.
        return np.dot(rooted, rooted.T)  # type: ignore[no-any-return]
    return (block * factors).dot(block.T)  # type: ignore[no-any-return]
