"""Collects each column from the blocks: at once as numbers where it is plain, else as texts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.data.reading import bulk
from engine.data.reading.bulk import Piece, Plan
from engine.data.reading.cells import Cells
from engine.data.reading.columns import LONG_INTEGER, Draft
from engine.data.reading.conventions import Decimals
from engine.data.reading.grid import Grid
from engine.data.reading.numbers import PLAIN
from engine.data.table import Column
from engine.progress import checkpoint

_STRAY_SHARE = 0.01
"""With more strays than this, a column's type is judged again from all of its texts."""


def gather(
    grid: Grid, samples: Sequence[Draft], decimals: Decimals
) -> tuple[list[Column | Draft], set[str]]:
    """Also gives the missing marks in the finished columns. `samples` are of the first block."""
    if len(grid.blocks) == 1:
        return list(samples), set()
    plain = {
        place: sample
        for place, sample in zip(grid.names, samples, strict=True)
        if bulk.is_worthwhile(grid) and _is_plain(sample, decimals)
    }
    marks = {mark for sample in plain.values() for mark in sample.marks}
    floors = {place: _floor(sample) for place, sample in plain.items()}
    plan = Plan(floors, decimals.mark, sorted(marks | {""}))
    gathered: dict[int, Column | Draft] = {}
    while len(gathered) < len(samples):
        pieces = _pieces(grid, plan)
        for place, sample in zip(grid.names, samples, strict=True):
            own = [sample.cells, *pieces.pop(place)]
            if place in gathered:
                continue
            if place not in plan.floors:
                texts = Cells.joined(piece for piece in own if isinstance(piece, Cells))
                gathered[place] = replace(sample, cells=texts)
            elif column := _numbers(sample, own, decimals, marks):
                gathered[place] = column
        plan = replace(plan, floors={place: floors[place] for place in floors.keys() & gathered})
    return [gathered[place] for place in grid.names], marks


def _pieces(grid: Grid, plan: Plan) -> dict[int, list[Piece]]:
    pieces: dict[int, list[Piece]] = {place: [] for place in grid.names}
    blocks = grid.blocks[1:]
    for block, columns in zip(blocks, bulk.read_blocks(grid, blocks, plan), strict=True):
        checkpoint(0.05 + 0.85 * block.end / len(grid.data))
        for own, piece in zip(pieces.values(), columns, strict=True):
            own.append(piece)
    return pieces


def _is_plain(sample: Draft, decimals: Decimals) -> bool:
    if sample.kind != "number" or decimals.in_doubt(sample):
        return False
    values = sample.numbers.values[sample.numbers.shown or decimals.mark]
    texts = (sample.cells.texts[at] for at in np.flatnonzero(~np.isnan(values)))
    plain = PLAIN[decimals.mark].fullmatch
    return all(plain(text) and not LONG_INTEGER.fullmatch(text) for text in texts)


def _floor(sample: Draft) -> float:
    texts = [
        text for text, marked in zip(sample.cells.texts, sample.marked, strict=True) if not marked
    ]
    digits = min(map(len, texts), default=0) if all(map(str.isdigit, texts)) else 0
    return 10.0 ** (digits - 1) if 1 < digits < 20 and not sample.wanted else -np.inf


def _numbers(
    sample: Draft, pieces: list[Piece], decimals: Decimals, marks: set[str]
) -> Column | None:
    """The column as numbers, or None if the later blocks put that in doubt."""
    strays: dict[int, str] = {}
    parts, rows = [], 0
    for piece in pieces:
        if isinstance(piece, Cells):
            draft = (
                sample if piece is sample.cells else replace(sample, cells=Cells.joined([piece]))
            )
            if not draft.marked.all() and not _is_plain(draft, decimals):
                return None
            part = draft.read(draft.numbers.values[decimals.mark])
            strays |= {rows + row: text for row, text in part.strays.items()}
            marks |= draft.marks
            piece = part.values
        elif not marks and np.isnan(piece.min()):
            marks.add("")
        parts.append(piece)
        rows += len(piece)
    if len(strays) > _STRAY_SHARE * rows and not sample.wanted:
        return None
    return Column(sample.name, "number", np.concatenate(parts), strays=strays)
