"""Changes to a table. Each gives a new one that shares the untouched columns."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.arrays import Integers
from engine.data.labels import is_number, number_label, positions_among
from engine.data.table import SECONDS_A_DAY, Column, Table
from engine.finding import Refusal
from engine.language import N_

Cell = str | float
_ISO_DATE = re.compile(r"\d{4}(-|$)")


def with_cells(table: Table, row: int, cells: Mapping[str, Cell]) -> Table:
    """Set cells by column name. The row after the last one is a new row."""
    columns = map(_lengthened, table.columns) if row == table.row_count else table.columns
    edited = (
        _with_cell(each, row, cells[each.name]) if each.name in cells else each for each in columns
    )
    return replace(table, columns=tuple(edited))


def _lengthened(column: Column) -> Column:
    missing = column.values.dtype.type(-1 if column.kind == "text" else np.nan)
    return replace(column, values=np.append(column.values, missing))


def without_rows(table: Table, rows: Integers) -> Table:
    kept, gone = np.delete(np.arange(table.row_count), rows), set(rows.tolist())

    def shortened(column: Column) -> Column:
        strays = {
            int(kept.searchsorted(row)): text
            for row, text in column.strays.items()
            if row not in gone
        }
        return _tidied(replace(column, values=column.values[kept], strays=strays))

    return replace(table, columns=tuple(map(shortened, table.columns)))


def _with_cell(column: Column, row: int, cell: Cell) -> Column:
    values, levels = column.values.copy(), column.levels
    text = cell.strip() if isinstance(cell, str) else number_label(cell)
    if column.kind != "text":
        values[row] = _value(column, text) if text else np.nan
    elif text:
        [values[row]] = positions_among(levels, [text])
        if values[row] < 0:
            values[row], levels = len(levels), (*levels, text)
    else:
        values[row] = -1
    strays = {place: stray for place, stray in column.strays.items() if place != row}
    return _tidied(Column(column.name, column.kind, values, levels, strays))


def _value(column: Column, text: str) -> float:
    if column.kind == "date":
        try:
            return date_value(text)
        except ValueError:
            raise Refusal(
                N_("{column} holds dates. Write {value} like 2024-12-31."),
                column=[column.name],
                value=[text],
            ) from None
    plain = text.replace("−", "-")
    if not is_number(plain) or not math.isfinite(float(plain)):
        raise Refusal(
            N_("{column} holds numbers, and {value} is not one. Write it like 1234.5."),
            column=[column.name],
            value=[text],
        )
    return float(plain)


def date_value(text: str) -> float:
    """Days from 1970-01-01, or a ValueError."""
    if not _ISO_DATE.match(text):  # numpy would also take "", "NaT", and 20241231 for a year.
        raise ValueError(text)
    return int(np.datetime64(text, "s").astype(np.int64)) / SECONDS_A_DAY


def _tidied(column: Column) -> Column:
    """Without the levels that no row has any more."""
    if column.kind != "text" or all(counts := column.level_counts()):
        return column
    places = np.append(np.cumsum(np.array(counts) > 0) - 1, -1).astype(np.int32)
    levels = tuple(level for level, count in zip(column.levels, counts, strict=True) if count)
    return Column(column.name, "text", places[column.values], levels)


def blank_table(name: str, features: tuple[str, ...], target: str) -> Table:
    return Table(
        (*(Column.of_numbers(each, []) for each in features), Column.of_texts(target, [])), name
    )
