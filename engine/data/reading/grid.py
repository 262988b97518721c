"""A table's data as cell texts, in blocks of whole rows that can be read apart from each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

from engine.data.reading.cells import tidy
from engine.data.reading.dialect import Dialect, line_number
from engine.data.reading.profile import is_blank, is_comment
from engine.file_options import FileOptions
from engine.finding import Finding
from engine.language import Nn_

BLOCK_BYTES = 2**22
_LAST_BLOCK_BYTES = 2**15
_LINES_NAMED = 5
_FAULTS = {
    "blank-rows": Nn_(
        "Skipped {count:,} blank row inside the table, on line {lines}.",
        "Skipped {count:,} blank rows inside the table, the first on lines {lines}.",
    ),
    "comment-rows": Nn_(
        "Skipped {count:,} comment inside the table, on line {lines}.",
        "Skipped {count:,} comments inside the table, the first on lines {lines}.",
    ),
    "repeated-header": Nn_(
        "Skipped {count:,} repeat of the header, on line {lines}.",
        "Skipped {count:,} repeats of the header, the first on lines {lines}.",
    ),
    "short-rows": Nn_(
        "{count:,} row, on line {lines}, has too few cells. Its last ones count as missing, so "
        "check that none is left out in the middle.",
        "{count:,} rows, the first on lines {lines}, have too few cells. Their last ones count as "
        "missing, so check that none is left out in the middle.",
    ),
    "long-rows": Nn_(
        "{count:,} row, on line {lines}, has too many cells, so all of them count as missing. "
        "Put quotes around any cell that holds the separator.",
        "{count:,} rows, the first on lines {lines}, have too many cells, so all of them count as "
        "missing. Put quotes around any cell that holds the separator.",
    ),
    "outside-cells": Nn_(
        "Ignored what stands outside the table's columns in {count:,} row, on line {lines}.",
        "Ignored what stands outside the table's columns in {count:,} rows, the first on lines "
        "{lines}.",
    ),
}


class Block(NamedTuple):
    start: int
    end: int


class PlainRows(list[str]):
    """Lines that need only be split at the delimiter."""

    def __init__(self, lines: list[str], delimiter: str, width: int) -> None:
        super().__init__(lines)
        self.delimiter, self.width = delimiter, width

    def columns(self) -> list[Sequence[str]]:
        cells = self.delimiter.join(self).split(self.delimiter)
        return [cells[place :: self.width] for place in range(self.width)]


def cut_blocks(
    data: bytes, dialect: Dialect, start: int, sample_end: int, width: int
) -> list[Block]:
    """The first block is the sample, and the last is small too: both are looked at closely."""
    blocks = [Block(start, sample_end)]
    mark = dialect.quote_mark.encode()
    size = BLOCK_BYTES * (1 + width // 1000)
    last = len(data) - _LAST_BLOCK_BYTES * (1 + width // 100)
    while (start := blocks[-1].end) < len(data):
        end = data.find(b"\n", min(start + size, last) if start < last else len(data)) + 1
        end = end or len(data)
        if (
            mark
            and data.find(mark, start, end) >= 0
            and (dialect.escape or data.count(mark, start, end) % 2)
        ):
            end = max(record.end for record in dialect.records(data, start, end))
        blocks.append(Block(start, end))
    return blocks


@dataclass(frozen=True, eq=False)
class Grid:
    name: str
    data: bytes
    dialect: Dialect
    width: int
    """Cells in a row, with those of empty margins."""
    names: dict[int, str]
    """Column names by their place in the row."""
    header: list[str] | None
    """To know it again where files were joined."""
    blocks: list[Block]
    most_rows: int
    read_as: FileOptions
    skipped: tuple[Finding, ...]
    faults: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """Where the rows start that `columns` has found at fault so far."""

    def columns(self, block: Block, verbatim: bool = False) -> list[Sequence[str]]:
        """The block's cells. A row with too many keeps its place, empty unless `verbatim`."""
        rows = self.plain_rows(block)
        columns = rows.columns() if rows else self._split_with_care(block, verbatim)
        return [columns[place] for place in self.names]

    def odd_texts(self, texts: Iterable[str], place: int) -> set[str]:
        """Those of a column's texts that a blank row or a repeat of the header could have."""
        name = self.header[place] if self.header and place < len(self.header) else ""
        likely = {
            text for text in texts if not text[-1:].isdigit() or (name and text.endswith(name))
        }
        return {text for text in likely if is_blank([text]) or tidy(text) == name}

    def plain_rows(self, block: Block) -> PlainRows | None:
        """Several times quicker, where there are no quotes, no padding and no odd rows."""
        text = self.data[block.start : block.end].decode().removesuffix("\n")
        delimiter, width = self.dialect.delimiter, self.width
        signs = filter(None, (self.dialect.quote_mark, self.dialect.escape))
        if len(self.names) < width or any(sign in text for sign in signs):
            return None
        lines = text.split("\n")
        if set(map(str.count, lines, repeat(delimiter))) != {width - 1}:
            return None
        if " " in text and (delimiter + " " in delimiter.join(["", *lines]) or text.endswith(" ")):
            return None
        suspects = lines  # What is left of each row that may yet be odd.
        for place in range(width):
            cells = [rest.partition(delimiter)[0] for rest in suspects]
            if not (odd := self.odd_texts(cells, place)):
                return PlainRows(lines, delimiter, width)
            pairs = zip(suspects, cells, strict=True)
            suspects = [rest[len(cell) + 1 :] for rest, cell in pairs if cell in odd]
        return None

    def _split_with_care(self, block: Block, verbatim: bool) -> Sequence[Sequence[str]]:
        width, last, rows = self.width, max(self.names), []
        margins = [place for place in range(width) if place not in self.names]
        for cells, start, _end in self.dialect.records(self.data, *block):
            if fault := self._not_data(cells):
                self.faults[fault].add(start)
                continue
            surplus = cells[width - (width - 1 in margins) :] if len(cells) > width else ()
            if any(map(str.strip, surplus)):
                self.faults["long-rows"].add(start)
                rest = self.dialect.delimiter.join(cells[last:])
                cells = [*cells[:last], rest] if verbatim else []
            elif len(cells) <= last:
                self.faults["short-rows"].add(start)
            if len(cells) != width:
                cells = cells[:width] + [""] * (width - len(cells))
            if margins and any(cells[place].strip() for place in margins):
                self.faults["outside-cells"].add(start)
            rows.append(cells)
        return list(zip(*rows, strict=True)) or [()] * width

    def _not_data(self, cells: list[str]) -> str | None:
        if is_blank(cells):
            # With one column, "" is a missing cell that someone took care to write.
            return None if self.width == 1 and cells == [""] else "blank-rows"
        if is_comment(cells) and len(cells) < self.width:
            return "comment-rows"
        header = self.header
        if header and self.width > 1 and tidy(cells[0]) == header[0]:
            return "repeated-header" if list(map(tidy, cells)) == header else None
        return None

    def findings(self) -> list[Finding]:
        """What was skipped or patched in the blocks read so far."""
        findings = list(self.skipped)
        for kind, starts in sorted(self.faults.items()):
            lines = [line_number(self.data, start) for start in sorted(starts)[:_LINES_NAMED]]
            findings.append(Finding(kind, _FAULTS[kind], {"count": len(starts), "lines": lines}))
        return findings
