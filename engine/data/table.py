"""A table: immutable, typed columns."""

import difflib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import EVERY_ROW, MANY_LINES, SHORT_LINE, Floats, Integers, Mask, Rows, picked
from engine.data.labels import label_key, number_label
from engine.file_options import ColumnKind, FileOptions
from engine.finding import Finding, Refusal
from engine.language import N_
from engine.once import once
from engine.parallel import each_column

SECONDS_A_DAY = 86_400
_SMALL_WHOLE_NUMBERS = 4096
_COLUMNS_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: ColumnKind
    values: NDArray[Any]
    """Finite float64 numbers or days from 1970-01-01, NaN where missing. For text, int32
    positions in `levels`, −1 where missing."""
    levels: tuple[str, ...] = ()
    """The distinct texts, in any order."""
    strays: Mapping[int, str] = field(default_factory=dict)
    """By row, cells of a number or date column that held something else, and so are missing."""
    _sums: tuple[float, float] | None = field(default=None, init=False, repr=False)

    @staticmethod
    def of_numbers(name: str, numbers: Sequence[float] | Floats) -> "Column":
        return Column(name, "number", np.ascontiguousarray(numbers, dtype=np.float64))

    @staticmethod
    def of_texts(name: str, texts: Sequence[str | None]) -> "Column":
        places: dict[str, int] = {}
        codes = [-1 if text is None else places.setdefault(text, len(places)) for text in texts]
        return Column(name, "text", np.array(codes, dtype=np.int32), tuple(places))

    @property
    def sums(self) -> tuple[float, float]:
        """Of the numbers and of their squares."""
        return self._sums or self._noted(sums_of(self.values))

    def _noted(self, sums: tuple[float, float]) -> tuple[float, float]:
        object.__setattr__(self, "_sums", sums)
        return sums

    @property
    def missing(self) -> Mask | None:
        """Which rows are empty, or None when none is. The sums tell that, if they are known."""
        return None if self._sums and not math.isnan(self._sums[1]) else self._empty_rows

    @once
    def _empty_rows(self) -> Mask | None:
        if not len(self.values):
            return None
        lowest = self.values[self.values.argmin()]  # Quicker than `min` on few rows.
        if self.kind == "text":
            return self.values < 0 if lowest < 0 else None
        return np.isnan(self.values) if lowest != lowest else None

    @once
    def as_text(self) -> "Column":
        """The same cells as labels."""
        if self.kind == "text":
            return self
        distinct, codes = _counted_codes(self.values) or _sorted_codes(self.values)
        return Column(self.name, "text", codes, tuple(map(self._spelled, distinct.tolist())))

    @property
    def is_constant(self) -> bool:
        if self.kind != "text":
            total, squares = self._sums or (0.0, 0.0)
            if_constant = total * total / len(self.values)
            is_spread = 1e-200 < squares < 1e200 and squares > 1.01 * if_constant
            if is_spread or abs(self.values.item(0) - self.values.item(-1)) > 0:
                return False
        return self.has_at_most(1)

    def level_counts(self, rows: Rows = EVERY_ROW) -> list[int]:
        """How many of these rows hold each of a text column's levels."""
        codes = picked(self.values, rows)
        if self.missing is not None:
            codes = codes[codes >= 0]
        counts: list[int] = tally(codes, len(self.levels)).tolist()
        return counts

    def has_at_most(self, count: int) -> bool:
        """Whether there are this few distinct values. Quick to say no."""
        if self.kind == "text":
            return len(self.levels) <= count
        if "as_text" in self.__dict__:
            return len(self.as_text.levels) <= count
        first = self.values[: 4 * count + 50]
        if len(set(first[first == first].tolist())) > count:
            return False
        stride = len(self.values) // (20 * count)
        if stride > 10 and len(np.unique(self.values[::stride])) > count + 1:
            return False
        return len(self.as_text.levels) <= count

    def text(self, row: int) -> str:
        value = self.values[row]
        if self.kind == "text":
            return self.levels[value] if value >= 0 else ""
        return self.strays.get(row, "") if np.isnan(value) else self._spelled(value)

    def _spelled(self, value: float) -> str:
        return date_label(value) if self.kind == "date" else number_label(value)


def add_up(columns: Sequence[Column]) -> None:
    """Read each number column once, for both its empty cells and its spread."""
    numbers = [column for column in columns if column.kind != "text" and not column._sums]
    rows = len(numbers[0].values) if numbers else 0
    with np.errstate(all="ignore"):
        if len(numbers) <= MANY_LINES or rows >= SHORT_LINE:
            each_column(attrgetter("sums"), numbers, rows=rows)
            return
        for start in range(0, len(numbers), _COLUMNS_AT_ONCE):
            some = numbers[start : start + _COLUMNS_AT_ONCE]
            lines = np.array([column.values for column in some])
            sums = zip(lines.sum(axis=1).tolist(), np.vecdot(lines, lines).tolist(), strict=True)
            for column, own in zip(some, sums, strict=True):
                column._noted(own)


def _counted_codes(values: Floats) -> tuple[Floats, Integers] | None:
    """Small whole numbers, as class codes are, can be counted. That beats sorting."""
    if not len(values):
        return None
    lowest, highest = values.item(values.argmin()), values.item(values.argmax())
    if not -_SMALL_WHOLE_NUMBERS < lowest <= highest < _SMALL_WHOLE_NUMBERS:
        return None
    codes = values.astype(np.int32)
    if np.count_nonzero(codes != values):
        return None
    if lowest:
        codes -= int(lowest)
    seen = tally(codes, int(highest - lowest) + 1).nonzero()[0]
    if len(seen) <= seen[-1]:
        codes = seen.searchsorted(codes).astype(np.int32)
    return seen + lowest, codes


def _sorted_codes(values: Floats) -> tuple[Floats, Integers]:
    """The distinct values, and each value's position among them."""
    distinct = np.unique(values[~np.isnan(values)])
    return distinct, np.where(np.isnan(values), -1, distinct.searchsorted(values)).astype(np.int32)


def sums_of(values: Floats) -> tuple[float, float]:
    return float(np.add.reduce(values)), float(values.dot(values))


def tally(codes: Integers, count: int) -> Integers:
    """How often each of 0 to count − 1 occurs."""
    if count == 2:  # Many times quicker, and the usual case.
        ones = np.count_nonzero(codes)
        return np.array([len(codes) - ones, ones])
    return np.bincount(codes, minlength=count)


def date_label(days: float) -> str:
    moment = np.datetime64(round(days * SECONDS_A_DAY), "s")
    return str(moment).removesuffix("T00:00:00").replace("T", " ")


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    name: str = ""
    read_as: FileOptions = field(default_factory=FileOptions)
    """The options that the file was read with, guesses filled in."""
    findings: tuple[Finding, ...] = ()
    """What reading skipped, merged or assumed."""

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values)

    @once
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def find(self, name: str) -> Column | None:
        """The column of this name, or the only one that differs just in case and spaces."""
        if name in self._by_name:
            return self._by_name[name]
        alike = [each for each in self.columns if label_key(each.name) == label_key(name)]
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str, setting: str | None = None) -> Column:
        if column := self.find(name):
            return column
        if close := difflib.get_close_matches(name, self.names, n=1, cutoff=0.75):
            template = N_("The table has no column {name}. Did you mean {names}?")
        else:
            template = N_("The table has no column {name}. Its columns are {names}.")
        raise Refusal(template, name=[name], names=close or self.names, setting=setting)
