"""Collects each column from the blocks: at once as numbers where it is plain, else as texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine.arrays import Floats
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


@dataclass
class _Numbers:
    """A column that began with plain numbers, filled block by block."""

    sample: Draft
    decimals: Decimals
    values: Floats
    rows: int = 0
    strays: dict[int, str] = field(default_factory=dict)
    marks: set[str] = field(default_factory=set)
    still_plain: bool = True

    def add(self, piece: Piece) -> None:
        if not self.still_plain:
            return
        if isinstance(piece, Cells):
            draft = self.sample
            if piece is not draft.cells:
                draft = replace(draft, cells=Cells.joined([piece]))
                self.still_plain = bool(draft.marked.all()) or _is_plain(draft, self.decimals)
            part = draft.read(draft.numbers.values(self.decimals.mark))
            self.strays |= {self.rows + row: text for row, text in part.strays.items()}
            self.marks |= draft.marks
            piece = part.values
        elif not self.marks and np.isnan(piece).any():
            self.marks.add("")
        self.values[self.rows : self.rows + len(piece)] = piece
        self.rows += len(piece)

    def finished(self) -> Column | None:
        """None if the later blocks put the column's type in doubt."""
        few_strays = len(self.strays) <= _STRAY_SHARE * self.rows or self.sample.wanted
        if not (self.still_plain and few_strays):
            return None
        return Column(self.sample.name, "number", self.values[: self.rows], strays=self.strays)


def gather(
    grid: Grid, samples: Sequence[Draft], decimals: Decimals
) -> tuple[list[Column | Draft], set[str]]:
    """Also gives the missing marks in the finished columns. `samples` are of the first block."""
    if len(grid.blocks) == 1:
        return list(samples), set()
    by_place = dict(zip(grid.names, samples, strict=True))
    plain = {
        place: sample
        for place, sample in by_place.items()
        if bulk.is_worthwhile(grid) and _is_plain(sample, decimals)
    }
    marks = {mark for sample in plain.values() for mark in sample.marks}
    whole = {place for place, sample in plain.items() if _could_be_codes(sample)}
    plan = Plan(set(plain), whole, decimals.mark, sorted(marks | {""}))
    room = np.empty((len(plain), grid.most_rows))  # Side by side, a fit need not copy them.
    numbers = {
        place: _Numbers(sample, decimals, line)
        for (place, sample), line in zip(plain.items(), room, strict=True)
    }
    others = {place: sample for place, sample in by_place.items() if place not in plain}
    gathered: dict[int, Column | Draft] = {**_collect(grid, plan, numbers, others)}
    for place, column in numbers.items():
        if finished := column.finished():
            gathered[place] = finished
            marks |= column.marks
    if not_plain := {place: plain[place] for place in plain.keys() - gathered.keys()}:
        plan = replace(plan, numeric=plan.numeric - not_plain.keys())
        gathered |= _collect(grid, plan, {}, not_plain)
    return [gathered[place] for place in grid.names], marks


def _collect(
    grid: Grid, plan: Plan, numbers: dict[int, _Numbers], samples: dict[int, Draft]
) -> dict[int, Draft]:
    """Read the file once: fill the `numbers`, and give the `samples` with all of their texts."""
    for column in numbers.values():
        column.add(column.sample.cells)
    texts = {place: [sample.cells] for place, sample in samples.items()}
    blocks = grid.blocks[1:]
    for block, pieces in zip(blocks, bulk.read_blocks(grid, blocks, plan), strict=True):
        checkpoint(0.05 + 0.85 * block.end / len(grid.data))
        for place, piece in zip(grid.names, pieces, strict=True):
            if place in numbers:
                numbers[place].add(piece)
            elif place in texts and isinstance(piece, Cells):
                texts[place].append(piece)
    return {
        place: replace(sample, cells=Cells.joined(texts.pop(place)))
        for place, sample in samples.items()
    }


def _is_plain(sample: Draft, decimals: Decimals) -> bool:
    if sample.kind != "number" or decimals.in_doubt(sample):
        return False
    if sample.is_bare and decimals.mark == "point":
        return True
    values = sample.numbers.values(sample.numbers.shown or decimals.mark)
    texts = (sample.cells.texts[at] for at in np.flatnonzero(~np.isnan(values)))
    plain = PLAIN[decimals.mark].fullmatch
    return all(plain(text) and not LONG_INTEGER.fullmatch(text) for text in texts)


def _could_be_codes(sample: Draft) -> bool:
    """Whether leading zeros further down could yet make the column text."""
    values = sample.numbers.values(sample.numbers.shown or "point")
    return not sample.wanted and not (values % 1 > 0).any()
