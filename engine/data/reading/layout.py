"""Finds the table in a text: its dialect, its column names, and where its data starts and ends."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from engine.data.reading.cells import tidy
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
from engine.data.reading.names import name_columns
from engine.data.reading.profile import is_blank
from engine.data.reading.source import Pasted, Text, load, size_of
from engine.data.reading.top import find_top
from engine.file_options import FileOptions
from engine.finding import Finding, Refusal, Remedy
from engine.language import N_, Nn_
from engine.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS

_SAMPLE_ROWS = range(12, 1000)
_SAMPLE_CELLS = 30_000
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
    known = replace(options, separator="comma", quote="double") if text.separator else options
    dialect = guess_dialect(text.data, known, like)
    if text.separator:
        dialect = Dialect(text.separator)
    data = dialect.prepared(text.data)
    if text.share < 1:
        data = data[: _last_whole_row(data, dialect)]
    opening = after_separator_line(data)
    start = max(opening, line_start(data, options.skip_lines or 0))
    head = _sample(dialect.records(data, start, len(data)))
    if not head and options.skip_lines:
        raise _no_rows(text, "skip_lines")
    if not head:
        raise Refusal(N_("{name} is empty. Choose a file that holds a table."), name=[text.name])
    rows = [record.cells for record in head]
    top = find_top(rows, _after_blank(head), options, like)
    body = head[top.first + top.has_header + top.unit_rows :]
    if not body:
        raise _no_rows(text, "skip_units" if top.unit_rows else "header")
    above = _sample(dialect.records(data, opening, head[top.first].start))
    header = rows[top.first] if top.has_header else None
    touching = above[-1].cells if above and above[-1].end == head[top.first].start else None
    width, names = name_columns(header, touching, [record.cells for record in body], like)
    check_size(0, len(names))
    if (len(data) - body[0].start) > min(MOST_ROWS, MOST_CELLS // width):
        check_size(_count_lines(data, body[0].start), len(names))

    blocks = cut_blocks(data, dialect, body[0].start, body[-1].end, width)
    footer, end = _find_footer(data, dialect, blocks, width, options.skip_footer, text.share == 1)
    blocks = [Block(block.start, min(block.end, end)) for block in blocks if block.start < end]
    if not blocks:
        raise _no_rows(text, "skip_footer")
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
    findings = [*text.findings, *_skipped(above, units, footer)]
    if top.doubtful:
        findings.append(_doubtful_header(rows[top.first], top.has_header))
    return Grid(text.name, data, dialect, width, names, header, blocks, read_as, tuple(findings))


def _sample(records: Iterable[Record], limited: bool = True) -> list[Record]:
    """The first rows that are not blank, tidied."""
    sample: list[Record] = []
    cells = 0
    for record in records:
        if is_blank(record.cells):
            continue
        if len(record.cells) > 2 * MOST_COLUMNS:
            check_size(0, len(record.cells))
        sample.append(record._replace(cells=list(map(tidy, record.cells))))
        cells += len(record.cells)
        enough = len(sample) >= (_SAMPLE_ROWS.start if cells > _SAMPLE_CELLS else _SAMPLE_ROWS.stop)
        if limited and enough:
            break
    return sample


def _after_blank(records: list[Record]) -> list[bool]:
    return [False, *(upper.end < lower.start for upper, lower in pairwise(records))]


def _count_lines(data: bytes, start: int) -> int:
    signs = np.frombuffer(data, np.uint8)
    return sum(
        int(np.count_nonzero(signs[at : at + 2**18] == ord("\n")))
        for at in range(start, len(data), 2**18)
    )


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


def _no_rows(text: Text, setting: str) -> Refusal:
    if setting == "header":
        template = N_("{name} has column names but no rows of data. Add rows below the names.")
        return Refusal(template, name=[text.name])
    template = N_("No rows of {name} are left after those skipped. Skip fewer.")
    return Refusal(template, name=[text.name], setting=setting)


def _skipped(above: list[Record], units: list[Record], footer: list[Record]) -> list[Finding]:
    parts = {
        "skip_lines": (
            above,
            Nn_(
                "Skipped {count:,} line above the table, as a title or comment: {text}.",
                "Skipped {count:,} lines above the table, as titles or comments, from {text} on.",
            ),
        ),
        "skip_units": (
            units,
            Nn_(
                "Skipped {count:,} row under the header, as units or notes: {text}.",
                "Skipped {count:,} rows under the header, as units or notes, from {text} on.",
            ),
        ),
        "skip_footer": (
            footer,
            Nn_(
                "Skipped {count:,} row below the table, as a total or note: {text}.",
                "Skipped {count:,} rows below the table, as totals or notes, from {text} on.",
            ),
        ),
    }
    return [
        Finding(
            setting.replace("_", "-"),
            template,
            {"count": len(records), "text": [_shown(records[0].cells)]},
            Remedy(N_("Read as part of the table"), {setting: 0}),
        )
        for setting, (records, template) in parts.items()
        if records
    ]


def _doubtful_header(row: list[str], has_header: bool) -> Finding:
    if has_header:
        template = N_("The first row, {text}, was taken for column names, but it could be data.")
        remedy = Remedy(N_("Read it as data"), {"header": "no"})
    else:
        template = N_("The first row, {text}, was taken for data, but it could be column names.")
        remedy = Remedy(N_("Read it as names"), {"header": "yes"})
    return Finding("header", template, {"text": [_shown(row)]}, remedy)


def _shown(cells: list[str]) -> str:
    return ", ".join(filter(None, cells))[:100]
