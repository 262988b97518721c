"""Chooses the form in which an encoder's terms are held: written out, in place, or as levels.

The choice depends on the numbers alone, so the same table always gives the same last digits.
"""

from collections.abc import Callable

import numpy as np

from engine.arrays import SHORT_LINE, Floats, Integers, side_by_side
from engine.data.blocks import Block, CellBlock
from engine.data.design import Design, block_spans
from engine.data.encoder import Cells, Encoder
from engine.data.level_blocks import Arrangement, LevelBlock
from engine.data.terms import CategoryInput
from engine.parallel import each, each_column

_CELLS_NOT_WORTH_A_COPY = 3_000_000
"""Fewer are soon copied, and written-out terms are a little quicker to pass over."""
_MANY_LEVELS, _CELLS_NOT_WORTH_WRITING = 30, 300_000
_CELLS_IN_A_LEVEL_BLOCK = 4_000_000
"""Some models write each block out while they work on it."""
_FURTHEST_MEAN = 30
"""In deviations from zero. Standardising the weights in place of the rows then costs under two
digits of sixteen."""


def design_of(encoder: Encoder, cells: Cells) -> Design:
    width, count = len(encoder.terms) + 1, len(cells[0])
    if width * count > _CELLS_NOT_WORTH_A_COPY and _can_read_in_place(encoder):
        if (matrix := side_by_side(cells)) is None:
            matrix = np.empty((len(cells), count))
            each_column(np.copyto, matrix, cells, rows=count)
        whole = CellBlock(matrix, *encoder.plain_scaling)
        return Design(width, list(map(whole.stretch, block_spans(width, count))))
    if block_of := _as_levels(encoder, cells):
        blocks = each(block_of, block_spans(width, count, _CELLS_IN_A_LEVEL_BLOCK))
        return Design(width, blocks, lambda rows: design_of(encoder, [one[rows] for one in cells]))
    return _written_out(encoder, cells)


def _written_out(encoder: Encoder, cells: Cells) -> Design:
    def fill(slab: Floats, rows: slice) -> None:
        if slab.shape[1:] == cells[0].shape:
            encoder.fill(slab, cells)
        else:
            encoder.fill(slab, [values[rows].reshape(slab.shape[1:]) for values in cells])

    return Design.made(len(encoder.terms) + 1, len(cells[0]), fill, in_slabs=True)


def block_maker(encoder: Encoder, cells: Cells) -> Callable[[slice], Block]:
    """For a single pass, so that no more than a block of the terms is ever written out."""
    is_tall = len(cells[0]) > SHORT_LINE
    if is_tall and _can_read_in_place(encoder) and (matrix := side_by_side(cells)) is not None:
        return CellBlock(matrix, *encoder.plain_scaling).stretch
    return _as_levels(encoder, cells) or (lambda rows: _written_block(encoder, cells, rows))


def _written_block(encoder: Encoder, cells: Cells, rows: slice) -> Block:
    some = [values[rows] for values in cells]
    encoder.fill(terms := np.empty((len(encoder.terms) + 1, len(some[0]))), some)
    return Block(terms)


def _can_read_in_place(encoder: Encoder) -> bool:
    return bool(encoder.plain_scaling) and _are_moderate(*encoder.plain_scaling)


def _are_moderate(means: Floats, scales: Floats) -> bool:
    return bool(((abs(means) * scales < _FURTHEST_MEAN) & (abs(np.log10(scales)) < 50)).all())


def _as_levels(encoder: Encoder, cells: Cells) -> Callable[[slice], Block] | None:
    """None unless the table is large, and some category has many levels."""
    terms = encoder.terms
    if len(terms) * len(cells[0]) < _CELLS_NOT_WORTH_WRITING:
        return None
    means, scales = np.zeros(len(terms) + 1), np.ones(len(terms) + 1)
    lookups: dict[int, Integers] = {}
    for place, source in enumerate(encoder.inputs):
        if isinstance(source, CategoryInput) and len(source.levels) >= _MANY_LEVELS:
            own = {
                term.level: line
                for line, term in enumerate(terms, 1)
                if term.factors == (source.column,)
            }
            lines = list(own.values())
            own_means = np.array([terms[line - 1].mean for line in lines])
            own_scales = 1 / np.array([terms[line - 1].deviation for line in lines])
            if _are_moderate(own_means, own_scales):
                means[lines], scales[lines] = own_means, own_scales
                lookups[place] = np.array([*(own.get(level, 0) for level in source.levels), 0])
    if not lookups:
        return None
    written = np.append(0, np.setdiff1d(range(1, len(means)), np.concatenate([*lookups.values()])))
    rest = Encoder(encoder.inputs, tuple(terms[line - 1] for line in written[1:]))
    arrangement = Arrangement(written, means, scales)

    def block_of(rows: slice) -> Block:
        levels = np.array([lookup[cells[place][rows]] for place, lookup in lookups.items()])
        return LevelBlock(_written_block(rest, cells, rows), levels, arrangement)

    return block_of
