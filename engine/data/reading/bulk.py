"""Reads the regular blocks of a large file with pandas, on several threads."""

import csv
import io
import os
from collections.abc import Iterator, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Mask
from engine.data.reading.cells import Cells
from engine.data.reading.grid import Block, Grid
from engine.data.reading.numbers import SIGNS
from engine.data.reading.source import byte_runs
from engine.file_options import DecimalMark

WORTH_PANDAS_BYTES = 2**20
"""Below this, importing pandas takes longer than reading without it."""
_EXACT_INTEGERS = 2.0**53
_MOST_THREADS = 4
_COLUMNS_TO_A_CONVERTER = 50

Piece = Cells | Floats


@dataclass(frozen=True)
class Plan:
    """What the first block showed about the columns that hold nothing but plain numbers."""

    numeric: Set[int] = frozenset()
    """Their places."""
    whole: Set[int] = frozenset()
    """The places of those in which a leading zero must not go unseen."""
    decimal: DecimalMark = "point"
    marks: Sequence[str] = ()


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


def read_texts(grid: Grid, block: Block, may_stay_joined: bool) -> list[Sequence[str]]:
    """The block's columns as the file spells them, by the quickest way that suits it."""
    if rows := grid.plain_rows(block):
        return [rows] if may_stay_joined and rows.delimiter == "," else rows.columns()
    if is_worthwhile(grid) and (pieces := _regular_block(grid, Plan(), block)):
        texts = (piece for piece in pieces if isinstance(piece, Cells))
        return [np.array(each.texts, object)[each.codes].tolist() for each in texts]
    return grid.columns(block, verbatim=True)


def _regular_block(grid: Grid, plan: Plan, block: Block) -> list[Piece] | None:
    """None where any row needs care: pandas would pad, skip or join rows without a word."""
    data = grid.data[block.start : block.end]
    places = range(grid.width)
    if plan.whole:
        plan = replace(plan, numeric=plan.numeric - (plan.whole & _zero_padded(data, grid)))
    try:
        frame = _parsed(data, grid, plan)
        if frame.shape[1] != grid.width:
            return None
        pieces: dict[int, Piece] = dict(_numbers(frame, plan.numeric))
        if len(pieces) < len(plan.numeric):
            frame = _parsed(data, grid, replace(plan, numeric=set(pieces)))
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


def _parsed(data: bytes, grid: Grid, plan: Plan) -> Any:
    import pandas

    dialect, textual = grid.dialect, set(range(grid.width)) - plan.numeric
    # A converter costs a call for each cell, and `dtype` a Series for every column of the table.
    if _COLUMNS_TO_A_CONVERTER * len(textual) < grid.width:
        as_texts: dict[str, Any] = {"converters": dict.fromkeys(textual, str)}
    else:  # Not "category", which would turn 007 into 7.
        as_texts = {"dtype": dict.fromkeys(textual, object)}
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
        keep_default_na=False,
        na_values=dict.fromkeys(plan.numeric, plan.marks),
        low_memory=False,
        **as_texts,
    )


def _numbers(frame: Any, places: Set[int]) -> Iterator[tuple[int, Floats]]:
    """Those of these columns that came out as numbers, and small enough to be exact."""
    parsed = [at for at, dtype in enumerate(frame.dtypes) if at in places and dtype.kind in "if"]
    if len(frame) > len(parsed):
        lines = [frame[at].to_numpy(np.float64) for at in parsed]
        sizes = np.array([_largest_size(line) for line in lines])
    else:  # Taking one column from a frame costs more than copying hundreds of cells.
        lines = frame.take(parsed, axis=1).to_numpy(np.float64).T
        sizes = _largest_size(lines)
    return compress(zip(parsed, lines, strict=True), ~(sizes >= _EXACT_INTEGERS))


def _largest_size(lines: Any) -> Any:
    return np.fmax(np.fmax.reduce(lines, axis=-1), -np.fmin.reduce(lines, axis=-1))


def _zero_padded(data: bytes, grid: Grid) -> Set[int]:
    """The places at which a cell may open like 007."""
    delimiter = ord(grid.dialect.delimiter)
    # The first cell has no sign before it.
    runs = chain(byte_runs(b"\n" + data[:2]), byte_runs(data, overlap=2))
    if not any(_padding(run, delimiter).any() for run in runs):
        return set()
    signs = np.frombuffer(b"\n" + data.removesuffix(b"\n"), np.uint8)
    cell_starts = np.flatnonzero((signs == delimiter) | (signs == ord("\n")))
    row_starts = np.flatnonzero(signs == ord("\n"))
    if not np.array_equal(cell_starts[:: grid.width], row_starts):  # Separators inside quotes.
        return set(range(grid.width))
    cells = cell_starts.searchsorted(np.flatnonzero(_padding(signs, delimiter)), "right") - 1
    return set(np.flatnonzero(np.bincount(cells % grid.width)).tolist())


def _padding(signs: NDArray[np.uint8], delimiter: int) -> Mask:
    """Which signs can precede a cell, and are followed by a zero and another digit."""
    before, first, second = signs[:-2], signs[1:-1], signs[2:]
    opens = (before == delimiter) | (before <= ord("'"))  # Line ends, spaces and quotes.
    return cast(Mask, opens & (first == ord("0")) & (second - ord("0") < 10))


def _has_odd_rows(data: bytes, grid: Grid, pieces: list[Piece], rows: int) -> bool:
    signs = np.frombuffer(data, np.uint8)
    mark = grid.dialect.quote_mark.encode()
    if mark and mark in data and np.count_nonzero(signs[:-1] == ord("\n")) + 1 != rows:
        return True
    margins = (piece for place, piece in enumerate(pieces) if place not in grid.names)
    return (
        any(isinstance(piece, Cells) and any(map(str.strip, piece.texts)) for piece in margins)
        or _has_blank_or_header_rows(grid, pieces, rows)
        or _has_short_rows(signs, grid, pieces, rows)
    )


def _has_blank_or_header_rows(grid: Grid, pieces: list[Piece], rows: int) -> bool:
    suspect = np.ones(rows, bool)
    for place, piece in enumerate(pieces):
        if isinstance(piece, Cells):
            odd = grid.odd_texts(piece.texts, place)
            suspect &= np.array([text in odd for text in piece.texts])[piece.codes]
        else:
            suspect &= np.isnan(piece)
        if not suspect.any():
            return False
    return True


def _has_short_rows(signs: NDArray[np.uint8], grid: Grid, pieces: list[Piece], rows: int) -> bool:
    """An empty last cell may be an absent one. The separators tell."""
    last, delimiter = pieces[-1], grid.dialect.delimiter
    if not ("" in last.texts if isinstance(last, Cells) else np.isnan(last).any()):
        return False
    quoted = sum(
        int(np.dot([text.count(delimiter) for text in piece.texts], piece.counts))
        for piece in pieces
        if isinstance(piece, Cells)
    )
    separators = np.count_nonzero(signs == ord(delimiter)) - quoted
    return delimiter == " " or bool(separators != rows * (grid.width - 1))
