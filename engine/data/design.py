"""The design matrix X: one line for each term, one column for each row of the table.

Line 0 is all ones, for the intercept. The matrix is kept in blocks of rows, each contiguous,
so that threads can share a pass over it.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import accumulate, pairwise, starmap
from operator import add
from typing import Any, TypeVar

import numpy as np

from engine.arrays import Floats, Integers
from engine.once import once
from engine.parallel import MOST_THREADS, each

Result = TypeVar("Result")
Sums = TypeVar("Sums", bound=tuple[Any, ...])

_CELLS_IN_A_BLOCK = 600_000
_FEWEST_IN_A_BLOCK, _MOST_IN_A_BLOCK = 4096, 32_768
_ROWS_IN_A_SLAB = 65_536
# A sample takes a run of rows from each stride. A prime stride echoes no pattern in the file.
_SHORT_RUNS, _LONG_RUNS, _ROWS_FOR_LONG_RUNS = (8, 67), (64, 521), 100_000
_FEWEST_IN_A_SAMPLE, _SAMPLE_ROWS_A_TERM = 600, 25


class Design:
    blocks: list[tuple[Floats, slice]]
    slabs: list[tuple[Floats, slice]]
    """Several blocks at once, as (terms, blocks, rows), so that each line is long work."""
    standardised = False
    """Whether each term is known to have a mean square of 1, unless it is constant."""

    def __init__(self, width: int, row_count: int) -> None:
        """Room for the terms, which the caller writes into the blocks or the slabs."""
        self.width, self.row_count = width, row_count
        most = min(max(_CELLS_IN_A_BLOCK // width, _FEWEST_IN_A_BLOCK), _MOST_IN_A_BLOCK)
        if row_count <= most:
            self.blocks = self.slabs = [(np.empty((width, row_count)), slice(0, row_count))]
            return
        count = 2 * math.ceil(row_count / most / 2)  # An odd one out would leave a core idle.
        size = math.ceil(row_count / count)
        cells = np.empty(width * row_count)

        def span(first: int, last: int) -> tuple[Floats, slice]:
            start, stop = first * size, min(last * size, row_count)
            stacked = cells[start * width : stop * width].reshape(last - first, width, -1)
            return stacked[0] if len(stacked) == 1 else stacked.swapaxes(0, 1), slice(start, stop)

        whole = row_count // size
        self.blocks = [span(place, place + 1) for place in range(math.ceil(row_count / size))]
        depth = min(_ROWS_IN_A_SLAB // size, count // 2)
        self.slabs = [span(first, min(first + depth, whole)) for first in range(0, whole, depth)]
        self.slabs += self.blocks[whole:]

    @staticmethod
    def made(width: int, row_count: int, fill: Callable[[Floats, slice], object]) -> "Design":
        """`fill(block, rows)` writes the terms of those rows into the block."""
        design = Design(width, row_count)
        design.map(fill)
        return design

    @staticmethod
    def of(matrix: Floats) -> "Design":
        width, row_count = matrix.shape
        return Design.made(width, row_count, lambda block, rows: np.copyto(block, matrix[:, rows]))

    @staticmethod
    def of_blocks(blocks: list[Floats]) -> "Design":
        design = Design(len(blocks[0]), 0)
        edges = [0, *accumulate(block.shape[1] for block in blocks)]
        spans = starmap(slice, pairwise(edges))
        design.blocks = design.slabs = list(zip(blocks, spans, strict=True))
        design.row_count = edges[-1]
        return design

    def map(self, function: Callable[[Floats, slice], Result]) -> list[Result]:
        return each(lambda pair: function(*pair), self.blocks)

    def total(self, function: Callable[[Floats, slice], Sums]) -> Sums:
        """Add up, place by place, the tuples that the function makes of the blocks."""
        if len(self.blocks) == 1:
            return function(*self.blocks[0])

        def share(first: int) -> Sums:
            return reduce(_added, starmap(function, self.blocks[first::MOST_THREADS]))

        # As many shares on every machine: they round alike, and few sums are held at once.
        return reduce(_added, each(share, range(min(len(self.blocks), MOST_THREADS))))

    def joined(self, function: Callable[[Floats], Any]) -> Any:
        """Join the blocks' results, whose last axis runs over the rows."""
        if len(self.blocks) == 1:
            return function(self.blocks[0][0])
        return np.concatenate(self.map(lambda block, _rows: function(block)), axis=-1)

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

    @once
    def gram(self) -> Floats:
        """The mean of xxᵀ."""
        summed: Floats = self.total(lambda block, _rows: (block.dot(block.T),))[0]
        return summed / self.row_count

    def gram_lines(self, terms: list[int]) -> Floats:
        """Of a very wide design, these are far fewer than the whole."""
        if "gram" in vars(self):
            return self.gram[terms]
        summed: Floats = self.total(lambda block, _rows: (block[terms].dot(block.T),))[0]
        return summed / self.row_count

    @once
    def mean_squares(self) -> Floats:
        summed: Floats = self.total(lambda block, _rows: (np.vecdot(block, block),))[0]
        return summed / self.row_count

    def resembles(self, sample: "Design") -> bool:
        """A rare level or a heavy tail makes a sample misleading, and shows in its spread."""

        def near(ours: Floats | float) -> bool:
            theirs = sample.mean_squares
            return bool(((theirs >= ours / 2) & (theirs <= ours * 2)).all())

        return (self.standardised and near(1.0)) or near(self.mean_squares)

    def line(self, term: int) -> Floats:
        return np.concatenate([block[term] for block, _rows in self.blocks])

    def line_sums(self, first: int) -> tuple[Floats, Floats]:
        """Of each line from this one on, and of its squares."""
        return self.total(
            lambda block, _rows: (
                block[first:].dot(block[0]),
                np.vecdot(block[first:], block[first:]),
            )
        )

    def row(self, row: int) -> Floats:
        block, span = self._block_of(row)
        return block[:, row - span.start].copy()

    def _block_of(self, row: int) -> tuple[Floats, slice]:
        return self.blocks[bisect_right(self.blocks, row, key=lambda pair: pair[1].stop)]

    def stretches(self, start: int, length: int) -> Iterator[tuple[Floats, slice]]:
        """Once round the rows from this one, in ever longer stretches, for a search."""
        left = self.row_count
        while left > 0:
            start %= self.row_count
            block, span = self._block_of(start)
            stop = min(start + length, span.stop)
            yield block[:, start - span.start : stop - span.start], slice(start, stop)
            start, left, length = stop, left - (stop - start), min(4 * length, _MOST_IN_A_BLOCK)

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
        return Design.made(self.width, len(rows), lambda block, span: self.rows(rows[span], block))

    def split(self, labels: Integers, count: int) -> list["Design"]:
        """The rows of each label."""
        return each(lambda label: self.on_rows(np.flatnonzero(labels == label)), range(count))

    def followed_by(self, other: "Design") -> "Design":
        """The rows of both, sharing their memory."""
        return Design.of_blocks([block for block, _rows in self.blocks + other.blocks])

    def on_terms(self, terms: list[int]) -> "Design":
        return Design.of_blocks(self.map(lambda block, _rows: block[terms]))

    @once
    def sample(self) -> tuple[Integers, "Design"] | None:
        """About an eighth of the rows, if that is still plenty for this many terms."""
        run, stride = _LONG_RUNS if self.row_count >= _ROWS_FOR_LONG_RUNS else _SHORT_RUNS
        size = self.row_count * run // stride
        if size < max(_FEWEST_IN_A_SAMPLE, _SAMPLE_ROWS_A_TERM * self.width):
            return None
        starts = np.arange(0, self.row_count - run, stride)
        rows = (starts[:, None] + np.arange(run)).ravel()
        return rows, self.on_rows(rows)


def _added(first: Sums, second: Sums) -> Sums:
    return tuple(map(add, first, second))  # type: ignore[return-value]


def weighted_gram(block: Floats, factors: Floats) -> Floats:
    if block.size > 20_000 and factors.min() >= 0:
        rooted = block * np.sqrt(factors)  # BLAS halves the work of a matrix times itself.
        return np.dot(rooted, rooted.T)  # type: ignore[no-any-return]
    return (block * factors).dot(block.T)  # type: ignore[no-any-return]
