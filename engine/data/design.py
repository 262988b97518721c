"""The design matrix X: one line for each term, one column for each row of the table.

Line 0 is all ones, for the intercept. The matrix is kept in blocks of rows, so that threads can
share a pass over it.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, pairwise, starmap
from operator import add, attrgetter
from typing import Any, TypeVar

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.blocks import Block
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


def block_spans(width: int, row_count: int, cells: int = _CELLS_IN_A_BLOCK) -> list[slice]:
    most = min(max(cells // width, _FEWEST_IN_A_BLOCK), _MOST_IN_A_BLOCK)
    is_worth_two_cores = width <= row_count and width * row_count > 2 * cells
    if row_count <= most and not is_worth_two_cores:
        return [slice(0, row_count)]
    count = 2 * math.ceil(row_count / most / 2)  # An odd one out would leave a core idle.
    size = math.ceil(row_count / count)
    return [slice(start, min(start + size, row_count)) for start in range(0, row_count, size)]


class Design:
    standardised = False
    """Whether each term is known to have a mean square of 1, unless it is constant."""

    def __init__(
        self,
        width: int,
        blocks: Sequence[Block],
        remake: Callable[[Integers], "Design"] | None = None,
    ) -> None:
        """`remake` gives the design of some of the rows, where that beats writing them out."""
        self._remake = remake
        edges = [0, *accumulate([block.row_count for block in blocks])]
        self.width, self.row_count = width, edges[-1]
        self.blocks = list(zip(blocks, starmap(slice, pairwise(edges)), strict=True))
        self._gram: Floats | None = None

    @staticmethod
    def made(
        width: int, row_count: int, fill: Callable[[Floats, slice], object], in_slabs: bool = False
    ) -> "Design":
        """`fill(terms, rows)` writes the terms of those rows.

        A slab is several blocks at once, as (terms, blocks, rows), so that each line is long work.
        """
        spans = block_spans(width, row_count)
        if len(spans) == 1:
            fill(terms := np.empty((width, row_count)), spans[0])
            return Design(width, [Block(terms)])
        cells, size = np.empty(width * row_count), spans[0].stop

        def room(first: int, last: int) -> tuple[Floats, slice]:
            start, stop = first * size, min(last * size, row_count)
            stacked = cells[start * width : stop * width].reshape(last - first, width, -1)
            return stacked[0] if len(stacked) == 1 else stacked.swapaxes(0, 1), slice(start, stop)

        whole = row_count // size
        depth = min(_ROWS_IN_A_SLAB // size, len(spans) // 2) if in_slabs else 1
        edges = [*range(0, whole, depth), *range(whole, len(spans) + 1)]
        each(lambda ends: fill(*room(*ends)), list(pairwise(edges)))
        return Design(width, [Block(room(place, place + 1)[0]) for place in range(len(spans))])

    @staticmethod
    def of(matrix: Floats) -> "Design":
        width, row_count = matrix.shape
        return Design.made(width, row_count, lambda terms, rows: np.copyto(terms, matrix[:, rows]))

    @property
    def is_written_out(self) -> bool:
        return type(self.blocks[0][0]) is Block

    def map(self, function: Callable[[Block], Result]) -> list[Result]:
        return each(lambda pair: function(pair[0]), self.blocks)

    def total(self, function: Callable[[Block, slice], Sums]) -> Sums:
        """Add up, place by place, the tuples that the function makes of the blocks."""
        if len(self.blocks) == 1:
            return function(*self.blocks[0])

        def share(first: int) -> Sums:
            return reduce(_added, starmap(function, self.blocks[first::MOST_THREADS]))

        # As many shares on every machine: they round alike, and few sums are held at once.
        return reduce(_added, each(share, range(min(len(self.blocks), MOST_THREADS))))

    def joined(self, function: Callable[[Block], Any]) -> Any:
        """Join the blocks' results, whose last axis runs over the rows."""
        if len(self.blocks) == 1:
            return function(self.blocks[0][0])
        return np.concatenate(self.map(function), axis=-1)

    def scores(self, weights: Floats) -> Floats:
        """θᵀx for each row."""
        scores: Floats = self.joined(lambda block: block.scores(weights))
        return scores

    def weighted_sum(self, factors: Floats) -> Floats:
        """Σ fᵢ·xᵢ, for each line of factors if there are several."""
        return self.total(lambda block, rows: (block.weighted_sum(factors[..., rows]),))[0]

    def weighted_gram(self, factors: Floats) -> Floats:
        """Σ fᵢ·xᵢxᵢᵀ."""
        return self.total(lambda block, rows: (block.weighted_gram(factors[rows]),))[0]

    @property
    def gram(self) -> Floats:
        """The mean of xxᵀ."""
        if self._gram is None:
            self._gram = self.total(lambda block, _rows: (block.gram(),))[0] / self.row_count
        return self._gram

    def gram_lines(self, terms: list[int]) -> Floats:
        """Of a very wide design, these are far fewer than the whole."""
        if self._gram is not None:
            return self._gram[terms]

        def sums(block: Block, _rows: slice) -> tuple[Floats]:
            return (block.weighted_sum(block.on_terms(np.array(terms))),)

        return self.total(sums)[0] / self.row_count

    @once
    def mean_squares(self) -> Floats:
        return self.line_sums()[1] / self.row_count

    def resembles(self, sample: "Design") -> bool:
        """A rare level or a heavy tail makes a sample misleading, and shows in its spread."""

        def near(ours: Floats | float) -> bool:
            theirs = sample.mean_squares
            return bool(((theirs >= ours / 2) & (theirs <= ours * 2)).all())

        return (self.standardised and near(1.0)) or near(self.mean_squares)

    def lines(self, terms: Integers) -> Floats:
        """These terms of every row, as one matrix."""
        lines: Floats = self.joined(lambda block: block.on_terms(terms))
        return lines

    def line_sums(self) -> tuple[Floats, Floats]:
        return self.total(lambda block, _rows: block.line_sums())

    def row(self, row: int) -> Floats:
        block, span = self._block_of(row)
        return block.row(row - span.start)

    def _block_of(self, row: int) -> tuple[Block, slice]:
        return self.blocks[bisect_right(self.blocks, row, key=lambda pair: pair[1].stop)]

    def stretches(self, start: int, length: int) -> Iterator[tuple[Block, slice]]:
        """Once round the rows from this one, in ever longer stretches, for a search."""
        left = self.row_count
        while left > 0:
            start %= self.row_count
            block, span = self._block_of(start)
            stop = min(start + length, span.stop)
            yield block.stretch(slice(start - span.start, stop - span.start)), slice(start, stop)
            start, left, length = stop, left - (stop - start), min(4 * length, _MOST_IN_A_BLOCK)

    def rows(self, rows: Integers, out: Floats | None = None) -> Floats:
        """The terms of these rows, which must be in rising order, as one matrix."""
        if out is None:
            out = np.empty((self.width, len(rows)))
        cuts = rows.searchsorted([span.stop for _block, span in self.blocks]).tolist()
        for (block, span), start, stop in zip(self.blocks, [0, *cuts], cuts, strict=False):
            if start < stop:
                block.rows(rows[start:stop] - span.start, out[:, start:stop])
        return out

    def on_rows(self, rows: Integers) -> "Design":
        if self._remake:
            return self._remake(rows)
        return Design.made(self.width, len(rows), lambda terms, span: self.rows(rows[span], terms))

    def followed_by(self, terms: Floats) -> "Design":
        """With these rows after its own."""
        *earlier, last = (block for block, _rows in self.blocks)
        if self.is_written_out:
            return Design(self.width, [*earlier, Block(np.hstack([last.terms, terms]))])
        return Design(self.width, [*earlier, last, Block(terms)])

    def split(self, labels: Integers, count: int) -> list["Design"]:
        """The rows of each label."""
        return each(lambda label: self.on_rows(np.flatnonzero(labels == label)), range(count))

    def on_terms(self, terms: list[int]) -> "Design":
        return Design(len(terms), self.map(lambda block: Block(block.on_terms(np.array(terms)))))

    @property
    def sample(self) -> tuple[Integers, "Design"] | None:
        """About an eighth of the rows, if that is still plenty for this many terms."""
        fewest = max(_FEWEST_IN_A_SAMPLE, _SAMPLE_ROWS_A_TERM * self.width)
        return self._eighth if self.row_count // 8 >= fewest else None

    @once
    def _eighth(self) -> tuple[Integers, "Design"]:
        run, stride = _LONG_RUNS if self.row_count >= _ROWS_FOR_LONG_RUNS else _SHORT_RUNS
        starts = np.arange(0, self.row_count - run, stride)
        rows = (starts[:, None] + np.arange(run)).ravel()
        return rows, self.on_rows(rows)


class Joined(Design):
    """The rows of two designs. It shares their memory, and what has been worked out for each."""

    def __init__(self, first: Design, second: Design) -> None:
        super().__init__(first.width, [block for block, _rows in first.blocks + second.blocks])
        self._halves = first, second

    def _mean_of(self, figure: Callable[[Design], Floats]) -> Floats:
        first, second = (figure(half) * half.row_count for half in self._halves)
        return (first + second) / self.row_count

    @once
    def gram(self) -> Floats:
        return self._mean_of(attrgetter("gram"))

    @once
    def mean_squares(self) -> Floats:
        return self._mean_of(attrgetter("mean_squares"))

    @once
    def _eighth(self) -> tuple[Integers, Design]:
        (early_rows, early), (late_rows, late) = (half._eighth for half in self._halves)
        return np.append(early_rows, late_rows + self._halves[0].row_count), Joined(early, late)


def _added(first: Sums, second: Sums) -> Sums:
    return tuple(map(add, first, second))  # type: ignore[return-value]
