"""Reads the regular blocks of a large file with pandas, on several threads."""

import csv
import io
import os
from collections.abc import Iterator, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.data.reading.cells import Cells
from engine.data.reading.grid import Block, Grid
from engine.data.reading.numbers import SIGNS
from engine.file_options import DecimalMark

WORTH_PANDAS_BYTES = 2**20
"""Below this, importing pandas takes longer than reading without it."""
_EXACT_INTEGERS = 2.0**53
_MOST_THREADS = 4

Piece = Cells | Floats


@dataclass(frozen=True)
class Plan:
    """What the first block showed about the columns that hold nothing but plain numbers."""

    floors: Mapping[int, float]
    """By place. A number below its floor has fewer digits than usual, or else leading zeros."""
    decimal: DecimalMark
    marks: Sequence[str]


def is_worthwhile(grid: Grid) -> bool:
    return len(grid.data) > WORTH_PANDAS_BYTES


def read_blocks(grid: Grid, blocks: Sequence[Block], plan: Plan) -> Iterator[list[Piece]]:
    """Each block's columns: as numbers where planned and borne out, else as texts."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        read = partial(_regular_block, grid, plan) if is_worthwhile(grid) else lambda block: None
        for block, pieces in zip(blocks, pool.map(read, blocks), strict=True):
            yield pieces or list(map(Cells.of, grid.columns(block)))
    finally:
        pool.shutdown(cancel_futures=True)


def read_texts(grid: Grid, block: Block) -> list[Sequence[str]]:
    """The block's columns as the file spells them, by the quickest way that suits it."""
    if columns := grid.split_plainly(block):
        return columns
    if is_worthwhile(grid) and (pieces := _regular_block(grid, Plan({}, "point", ()), block)):
        texts = (piece for piece in pieces if isinstance(piece, Cells))
        return [np.array(each.texts, object)[each.codes].tolist() for each in texts]
    return grid.columns(block, verbatim=True)


def _regular_block(grid: Grid, plan: Plan, block: Block) -> list[Piece] | None:
    """None where any row needs care: pandas would pad, skip or join rows without a word."""
    data = grid.data[block.start : block.end]
    places = range(grid.width)
    try:
        frame = _parsed(data, grid, plan, plan.floors.keys())
        if frame.shape[1] != grid.width:
            return None
        pieces: dict[int, Piece] = {}
        for place, floor in plan.floors.items():
            if (values := _numbers(frame[place].to_numpy(), floor)) is not None:
                pieces[place] = values
        if len(pieces) < len(plan.floors):
            frame = _parsed(data, grid, plan, pieces.keys())
    except ValueError:
        return None
    for place in places:
        if place not in pieces:
            codes, texts = frame[place].factorize()
            if (codes < 0).any():
                return None
            pieces[place] = Cells(texts.tolist(), codes.astype(np.int32))
    if _has_odd_rows(data, grid, [pieces[place] for place in places], len(frame)):
        return None
    return [pieces[place] for place in grid.names]


def _parsed(data: bytes, grid: Grid, plan: Plan, numeric: Set[int]) -> Any:
    import pandas

    dialect = grid.dialect
    read_csv: Any = pandas.read_csv  # Its stubs allow no `na_values` by place.
    return read_csv(
        io.BytesIO(data),
        header=None,
        index_col=False,
        sep=dialect.delimiter,
        quotechar=dialect.quote_mark or '"',
        quoting=csv.QUOTE_MINIMAL if dialect.quote_mark else csv.QUOTE_NONE,
        escapechar=dialect.escape,
        skipinitialspace=b" " in data,  # It slows the parser by a quarter.
        skip_blank_lines=False,
        decimal=SIGNS[plan.decimal],
        # Not "category", which would turn 007 into 7.
        dtype=dict.fromkeys(set(range(grid.width)).difference(numeric), object),
        keep_default_na=False,
        na_values=dict.fromkeys(numeric, plan.marks),
        low_memory=False,
    )


def _numbers(column: np.ndarray[Any, Any], floor: float) -> Floats | None:
    if column.dtype.kind not in "if":
        return None
    values = column.astype(np.float64, copy=False)
    lowest, highest = values.min(), values.max()
    if np.isnan(lowest):
        lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    odd = lowest < floor or lowest <= -_EXACT_INTEGERS or highest >= _EXACT_INTEGERS
    return None if odd else values


def _has_odd_rows(data: bytes, grid: Grid, pieces: list[Piece], rows: int) -> bool:
    signs = np.frombuffer(data, np.uint8)
    mark, delimiter = grid.dialect.quote_mark.encode(), grid.dialect.delimiter
    if mark and mark in data and np.count_nonzero(signs[:-1] == ord("\n")) + 1 != rows:
        return True
    texts = {place: piece for place, piece in enumerate(pieces) if isinstance(piece, Cells)}
    if any(text.strip() for place in texts.keys() - grid.names for text in texts[place].texts):
        return True
    suspect = np.ones(rows, bool)  # Blank rows and repeats of the header.
    for place, piece in enumerate(pieces):
        if isinstance(piece, Cells):
            odd = grid.odd_texts(piece.texts, place)
            suspect &= np.array([text in odd for text in piece.texts])[piece.codes]
        else:
            suspect &= np.isnan(piece)
        if not suspect.any():
            break
    else:
        return True
    last = pieces[-1]
    if not ("" in last.texts if isinstance(last, Cells) else np.isnan(last).any()):
        return False
    # An empty last cell may be an absent one. The separators tell.
    quoted = sum(
        int(np.dot([text.count(delimiter) for text in piece.texts], piece.counts))
        for piece in texts.values()
    )
    separators = np.count_nonzero(signs == ord(delimiter)) - quoted
    return delimiter == " " or bool(separators != rows * (grid.width - 1))
