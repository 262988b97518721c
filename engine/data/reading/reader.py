"""From a file to a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from engine.data.reading.bulk import read_texts
from engine.data.reading.cells import Cells, tidy, tidy_all
from engine.data.reading.column_findings import serial_findings, stray_findings
from engine.data.reading.columns import Draft, without_marked_numbers
from engine.data.reading.conventions import Dates, Decimals
from engine.data.reading.expected import Expected, by_column
from engine.data.reading.gathering import gather
from engine.data.reading.grid import Grid
from engine.data.reading.layout import find_grid, no_rows
from engine.data.reading.levels import text_column
from engine.data.reading.marks import is_doubtful, marks_among_texts
from engine.data.reading.source import Pasted
from engine.data.table import Column, Table
from engine.file_options import ColumnKind, FileOptions
from engine.finding import Finding
from engine.language import _, ngettext
from engine.progress import checkpoint
from engine.settings import settings_of

_GUESS_ALL = FileOptions()
_PREVIEW_BYTES = 2**19
_PREVIEW_BYTES_A_ROW = 2**10


def read_table(
    source: Path | Pasted,
    options: FileOptions = _GUESS_ALL,
    *,
    like: Expected | None = None,
    most_rows: int | None = None,
) -> Table:
    """Read a table, or raise a Refusal. With `most_rows`, only a large file's start is seen."""
    like = like or Expected()
    options = _file_options(options, like)
    most_bytes = None if most_rows is None else _PREVIEW_BYTES + _PREVIEW_BYTES_A_ROW * most_rows
    table = _typed(find_grid(source, options, like, most_bytes), options, like)
    if not table.row_count:
        raise no_rows(table.name)
    if most_rows is None:
        return table
    return replace(table, columns=tuple(_first_rows(each, most_rows) for each in table.columns))


def read_cells(
    source: Path | Pasted,
    options: FileOptions = _GUESS_ALL,
    *,
    like: Expected | None = None,
    may_stay_joined: bool = False,
) -> Iterator[list[Sequence[str]]]:
    """The rows and columns of `read_table` as the file spells them: chunks of rows, by column.

    If it `may_stay_joined`, a chunk of plain CSV has just one column, its `PlainRows`.
    """
    like = like or Expected()
    grid = find_grid(source, _file_options(options, like), like)
    for block in grid.blocks:
        checkpoint(block.start / len(grid.data))
        if (columns := read_texts(grid, block, may_stay_joined))[0]:
            yield columns


def reading_line(table: Table) -> str:
    """How the file was read, such as "120 rows · comma · UTF-8 · no header"."""
    count, read_as = table.row_count, table.read_as
    parts = [ngettext("{count:,} row", "{count:,} rows", count).format(count=count)]
    if read_as.sheet is not None:
        parts.append(_("sheet “{name}”").format(name=read_as.sheet))
    unremarkable = {"quote": "double", "header": "yes", "decimal": "point"}
    for name in ("separator", "encoding", "quote", "header", "decimal", "date_order"):
        if (value := getattr(read_as, name)) not in (None, unremarkable.get(name)):
            parts.append(_(settings_of(FileOptions)[name].choices[value]))
    return " · ".join(parts)


def _file_options(options: FileOptions, like: Expected) -> FileOptions:
    """Without what a subclass adds, and with what labels and marks meant in training."""
    plain = FileOptions(**{name: getattr(options, name) for name in FileOptions.__struct_fields__})
    trained = like.read_as
    return structs.replace(
        plain,
        missing_marks=_merged(plain.missing_marks, trained.missing_marks),
        not_missing=_merged(plain.not_missing, trained.not_missing),
        exact_labels=plain.exact_labels or trained.exact_labels,
    )


def _merged(marks: Sequence[str], more: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(tidy, (*marks, *more))))


def _typed(grid: Grid, options: FileOptions, like: Expected) -> Table:
    names = list(grid.names.values())
    kinds = _wanted_kinds(names, options, like)
    gathered, marks, decimals = _gathered(grid, kinds, options, like)
    drafts = [each for each in gathered if isinstance(each, Draft)]
    read_as = structs.replace(grid.read_as, decimal=decimals.mark)
    dates = Dates.of(drafts, read_as, like.read_as)
    marks.update(*(draft.marks for draft in drafts if draft.kind != "text"))
    levels = by_column(names, like.levels)
    texts = {draft.name: draft.cells.texts for draft in drafts if draft.kind == "text"}
    text_marks, assumed = marks_among_texts(texts, marks, options)

    findings = grid.findings() + [each for each in assumed if each.column not in levels]
    columns, date_order = [], dates.order
    for each in gathered:
        checkpoint()
        found: list[Finding] = []
        if isinstance(each, Column):
            column = each
        elif each.kind == "number":
            column, found = decimals.read(each)
        elif each.kind == "date":
            column, found, assumed_order = dates.read(each)
            date_order = date_order or assumed_order
        else:
            known = levels.get(each.name, ())
            column, found = text_column(
                each.name, each.cells, text_marks, known, options.exact_labels
            )
            found += each.text_findings(options)
        if column.kind == "number":
            without_marked_numbers(column, options.missing_marks, decimals.mark)
            if column.name not in kinds and len(column.values):
                found += serial_findings(column, options.types)
        columns.append(column)
        findings += found + stray_findings(column, options.types)
    doubtful = sorted(filter(is_doubtful, text_marks.difference(options.missing_marks)))
    read_as = structs.replace(
        read_as, date_order=date_order, missing_marks=(*options.missing_marks, *doubtful)
    )
    return Table(tuple(columns), grid.name, read_as, tuple(findings))


def _gathered(
    grid: Grid, kinds: dict[str, ColumnKind], options: FileOptions, like: Expected
) -> tuple[list[Column | Draft], set[str], Decimals]:
    """What `gather` gives, and the decimal mark as far as the whole file settles it."""
    samples = [
        Draft(name, Cells.of(tidy_all(texts)), options.missing_marks, kinds.get(name))
        for name, texts in zip(grid.names.values(), grid.columns(grid.blocks[0]), strict=True)
    ]
    decimals = Decimals.of(samples, grid.read_as, like.read_as)
    gathered, marks = gather(grid, samples, decimals)
    drafts = [each for each in gathered if isinstance(each, Draft)]
    if decimals.doubted and len(drafts) == len(gathered):
        decimals = Decimals.of(drafts, grid.read_as, like.read_as)
    return gathered, marks, decimals


def _wanted_kinds(names: list[str], options: FileOptions, like: Expected) -> dict[str, ColumnKind]:
    if options.types and not like.kinds:
        empty = Table(tuple(Column.of_texts(name, ()) for name in names))
        for name in options.types:
            empty.column(name, setting="types")  # Refuses, naming the columns that there are.
    return by_column(names, like.kinds) | by_column(names, options.types)


def _first_rows(column: Column, count: int) -> Column:
    strays = {row: text for row, text in column.strays.items() if row < count}
    return replace(column, values=column.values[:count], strays=strays)
