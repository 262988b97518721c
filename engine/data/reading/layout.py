"""Finds the table in a text: its dialect, its column names, and where its data starts and ends."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from engine.data.reading.cells import tidy_all
from engine.data.reading.dialect import (
    Dialect,
    Record,
    after_separator_line,
    guess_dialect,
    line_number,
    line_start,
)
from engine.data.reading.expected import Expected
from engine.data.reading.footer import count_footer
from engine.data.reading.grid import Block, Grid, cut_blocks
from engine.data.reading.layout_findings import doubtful_header, short_header, skipped_rows
from engine.data.reading.names import INDEX_NAME, name_columns
from engine.data.reading.numbers import is_number
from engine.data.reading.profile import is_blank
from engine.data.reading.source import Pasted, Text, byte_runs, load, size_of
from engine.data.reading.top import Top, find_top
from engine.file_options import FileOptions
from engine.finding import Finding, Refusal
from engine.language import N_
from engine.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS

_SAMPLE_ROWS = range(12, 1000)
_SAMPLE_CELLS = 10_000
_ESTIMATED_FROM_BYTES = 2**29


def find_grid(
    source: Path | Pasted, options: FileOptions, like: Expected, most_bytes: int | None = None
) -> Grid:
    if most_bytes is None and isinstance(source, Path) and size_of(source) > _ESTIMATED_FROM_BYTES:
        opening = load(source, options, 2**24)  # To refuse a vast file without loading it.
        rows = opening.data.count(b"\n") / opening.share
        check_size(round(0.9 * rows), len(_lay_out(opening, options, like).names), round(rows, -4))
    return _lay_out(load(source, options, most_bytes), options, like)


def check_size(rows: int, columns: int, shown: float | None = None) -> None:
    if columns > MOST_COLUMNS:
        raise Refusal(
            N_("The table has {count:,} columns, and the limit is {most:,}. Keep those you need."),
            count=columns,
            most=MOST_COLUMNS,
        )
    if rows > MOST_ROWS or rows * columns > MOST_CELLS:
        raise Refusal(
            N_(
                "The table has about {rows:,} rows of {columns:,} cells, and the limits are "
                "{most_rows:,} rows and {most_cells:,} cells. Use a sample of its rows."
            ),
            rows=int(shown or rows),
            columns=columns,
            most_rows=MOST_ROWS,
            most_cells=MOST_CELLS,
        )


def _lay_out(text: Text, options: FileOptions, like: Expected) -> Grid:
    dialect, data = _dialect_and_data(text, options, like)
    opening = after_separator_line(data)
    start = max(opening, line_start(data, options.skip_lines or 0))
    head = _sample(dialect.records(data, start, len(data)))
    if not head and options.skip_lines:
        raise no_rows(text.name, "skip_lines")
    if not head:
        raise Refusal(N_("{name} is empty. Choose a file that holds a table."), name=[text.name])
    rows = [record.cells for record in head]
    top = find_top(rows, _after_blank(head), options, like)
    body = head[top.first + top.has_header + top.unit_rows :]
    if not body:
        raise no_rows(text.name, "skip_units" if top.unit_rows else None)
    above = _sample(dialect.records(data, opening, head[top.first].start))
    header = rows[top.first] if top.has_header else None
    touching = above[-1].cells if above and above[-1].end == head[top.first].start else None
    width, names = name_columns(header, touching, [record.cells for record in body], like)
    most_rows = _count_line_ends(data) + 2 - line_number(data, body[0].start)
    check_size(most_rows - data.endswith(b"\n"), len(names))

    blocks = cut_blocks(data, dialect, body[0].start, body[-1].end, width)
    footer, end = _find_footer(data, dialect, blocks, width, options.skip_footer, text.share == 1)
    if not (blocks := _ending_at(blocks, end)):
        raise no_rows(text.name, "skip_footer")
    read_as = replace(
        options,
        sheet=text.sheet,
        encoding=text.encoding,
        separator=None if text.separator else dialect.separator,
        quote=None if text.separator else dialect.quote,
        skip_lines=line_number(data, head[top.first].start) - 1,
        header="yes" if top.has_header else "no",
        skip_units=top.unit_rows,
        skip_footer=len(footer) if text.share == 1 else options.skip_footer,
    )
    units = head[top.first + 1 : top.first + 1 + top.unit_rows]
    findings = (
        *text.findings,
        *skipped_rows(above, units, footer),
        *_header_findings(rows[top.first], top, names),
    )
    # A row of data may well equal a header such as 0,1,2.
    header = None if any(map(is_number, header or ())) else header
    return Grid(
        text.name, data, dialect, width, names, header, blocks, most_rows, read_as, findings
    )


def _dialect_and_data(text: Text, options: FileOptions, like: Expected) -> tuple[Dialect, bytes]:
    dialect = Dialect(text.separator) if text.separator else guess_dialect(text.data, options, like)
    data = dialect.prepared(text.data)
    return dialect, data[: _last_whole_row(data, dialect)] if text.share < 1 else data


def _header_findings(first_row: list[str], top: Top, names: dict[int, str]) -> Iterator[Finding]:
    if top.doubtful:
        yield doubtful_header(first_row, top.has_header)
    if top.has_header and INDEX_NAME not in names.values() and max(names) >= len(first_row):
        yield short_header(len(first_row), max(names) + 1)


def _count_line_ends(data: bytes) -> int:
    return sum(int(np.count_nonzero(run == ord("\n"))) for run in byte_runs(data))


def _ending_at(blocks: list[Block], end: int) -> list[Block]:
    kept = [Block(block.start, min(block.end, end)) for block in blocks if block.start < end]
    if len(kept) > 2:  # The last was small only for finding the footer.
        kept[-2:] = [Block(kept[-2].start, end)]
    return kept


def _sample(records: Iterable[Record], limited: bool = True) -> list[Record]:
    """The first rows that are not blank, tidied."""
    sample: list[Record] = []
    cells = 0
    for record in records:
        if is_blank(record.cells):
            continue
        if len(record.cells) > 2 * MOST_COLUMNS:
            check_size(0, len(record.cells))
        sample.append(record._replace(cells=tidy_all(record.cells)))
        cells += len(record.cells)
        enough = len(sample) >= (_SAMPLE_ROWS.start if cells > _SAMPLE_CELLS else _SAMPLE_ROWS.stop)
        if limited and enough:
            break
    return sample


def _after_blank(records: list[Record]) -> list[bool]:
    return [False, *(upper.end < lower.start for upper, lower in pairwise(records))]


def _last_whole_row(data: bytes, dialect: Dialect) -> int:
    """Where to end a text that was cut short, perhaps inside a quoted cell."""
    end = 0
    try:
        for record in dialect.records(data, 0, len(data)):
            end = record.start
    except Refusal:
        pass
    return end or len(data)


def _find_footer(
    data: bytes, dialect: Dialect, blocks: list[Block], width: int, count: int | None, whole: bool
) -> tuple[list[Record], int]:
    """The rows below the data, and where the data ends."""
    if not whole:
        return [], len(data)
    tail: list[Record] = []
    unread = list(blocks)
    while unread and len(tail) < (count or 0) + _SAMPLE_ROWS.start:
        tail = _sample(dialect.records(data, *unread.pop()), limited=False) + tail
    if count is None:
        rows = [record.cells for record in tail]
        count = count_footer(rows, _after_blank(tail), width, whole=not unread)
    kept = max(len(tail) - max(count, 0), 0)
    return tail[kept:], tail[kept - 1].end if kept else 0


def no_rows(name: str, setting: str | None = None) -> Refusal:
    if setting:
        template = N_("No rows of {name} are left after those skipped. Skip fewer.")
    else:
        template = N_("{name} has column names but no rows of data. Add rows below the names.")
    return Refusal(template, name=[name], setting=setting)
