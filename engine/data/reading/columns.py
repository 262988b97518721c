"""Decides whether a column holds numbers, dates or text, and reads the first two kinds."""

import math
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from engine.arrays import Floats, Mask
from engine.data.reading.cells import Cells
from engine.data.reading.dates import DateReadings, is_date
from engine.data.reading.marks import find_marks
from engine.data.reading.numbers import UNITS, Readings, are_bare_numbers, is_number, number
from engine.data.table import Column
from engine.file_options import ColumnKind, DecimalMark, FileOptions
from engine.finding import Finding, Remedy
from engine.language import N_

_FEW_VALUES = 10
_TEXTS_TRIED = 200
_MEASURED = re.compile(rf"[-+]?[\d.,]+ ?({UNITS})")
_PADDED = re.compile(r"0\d+")
LONG_INTEGER = re.compile(r"[+-]?\d{16,}")


@dataclass(eq=False)
class Draft:
    """A column on its way from texts to a type."""

    name: str
    cells: Cells
    more_marks: Collection[str]
    wanted: ColumnKind | None = None

    @cached_property
    def is_bare(self) -> bool:
        """Whether the cells are so clearly numbers that no further test is needed."""
        return not self.more_marks and are_bare_numbers(self.cells.texts)

    @cached_property
    def marked(self) -> Mask:
        """Which texts would be missing cells among numbers or dates."""
        texts = self.cells.texts
        marks = {""} if self.is_bare else {*find_marks(texts), *self.more_marks}
        return np.fromiter(map(marks.__contains__, texts), bool, len(texts))

    @property
    def marks(self) -> set[str]:
        return set(compress(self.cells.texts, self.marked.tolist()))

    @cached_property
    def numbers(self) -> Readings:
        texts = self.cells.texts
        if self.unit:
            texts = [text.removesuffix(self.unit).rstrip() for text in texts]
        return Readings(texts, self.is_bare)

    @cached_property
    def unit(self) -> str:
        """What is typed beside nearly every number, unless those are a few categories."""
        if self.is_bare:
            return ""
        units = Counter(found[1] for found in map(_MEASURED.fullmatch, self._tried) if found)
        enough = max(0.8 * len(self._tried), 0 if self.wanted else _FEW_VALUES + 1)
        return next((unit for unit, count in units.items() if count >= enough), "")

    @cached_property
    def _tried(self) -> list[str]:
        """A spread of the texts, which rules out most columns of words cheaply."""
        present = np.flatnonzero(~self.marked)
        return [self.cells.texts[at] for at in present[:: 1 + len(present) // _TEXTS_TRIED]]

    @cached_property
    def dates(self) -> DateReadings:
        return DateReadings(self.cells.texts, serials=self.wanted == "date")

    @cached_property
    def kind(self) -> ColumnKind:
        if self.wanted:
            return self.wanted
        if self.is_bare:
            return "number"
        tried = self._tried
        if self._could_be_numbers and self._fills(self._any_numbers):
            return "text" if self._is_padded() or self.loses_digits else "number"
        dated = sum(is_date(text) for text in tried if not text.isdigit())
        if 4 * dated >= len(tried) > 0 and self._fills(self.dates.values[self.dates.fitting[0]]):
            return "date"
        return "text"

    @cached_property
    def _could_be_numbers(self) -> bool:
        return bool(self.unit) or 4 * sum(map(is_number, self._tried)) >= len(self._tried) > 0

    @property
    def _any_numbers(self) -> Floats:
        return self.numbers.values(self.numbers.shown or "point")

    def _fills(self, values: Floats) -> bool:
        """Whether the texts that are not values are mere strays, rather than categories."""
        good = ~np.isnan(values) & ~self.marked
        words = ~good & ~self.marked
        endless = [at for at in np.flatnonzero(words)[:50] if _is_infinity(self.cells.texts[at])]
        words[endless] = False
        good_cells, strays = (int(self.cells.counts[which].sum()) for which in (good, words))
        if strays <= 1:
            return good_cells > strays
        if good.sum() <= _FEW_VALUES:  # Such as 1, 2 and 3+.
            each_once = strays == words.sum()
            return strays <= (0.15 if each_once else 0.01) * good_cells
        return strays <= (1.0 if words.sum() <= 3 else 0.15) * good_cells

    def _is_padded(self) -> bool:
        """Whether leading zeros make these codes. A rare 05 among 5s and 12s does not."""
        texts = self.cells.texts
        padded = [at for at, text in enumerate(texts) if _PADDED.fullmatch(text)]
        if not padded or np.nansum(self._any_numbers % 1):
            return False
        narrowest = min(len(texts[at]) for at in padded)
        even = not any(text.isdigit() and len(text) < narrowest for text in texts)
        return even or 20 * int(self.cells.counts[padded].sum()) > len(self.cells.codes)

    @cached_property
    def loses_digits(self) -> bool:
        """Whether whole numbers that differ would become equal, as 18-digit IDs can."""
        long = np.flatnonzero(abs(self._any_numbers) >= 2.0**53).tolist()
        long = [at for at in long if LONG_INTEGER.fullmatch(self.cells.texts[at])]
        return len(np.unique(self._any_numbers[long])) < len(long)

    def read(self, values: Floats) -> Column:
        """The column, given each distinct text's value."""
        texts, codes = self.cells.texts, self.cells.codes
        values = np.where(self.marked, np.nan, values)
        rows = np.flatnonzero((np.isnan(values) & ~self.marked)[codes])
        strays = {
            row: texts[at] for row, at in zip(rows.tolist(), codes[rows].tolist(), strict=True)
        }
        return Column(self.name, self.kind, values[codes], strays=strays)

    def text_findings(self, options: FileOptions) -> list[Finding]:
        """Why a column that is largely numbers was read as text."""
        if self.wanted or not self._could_be_numbers:
            return []
        good = ~np.isnan(self._any_numbers)
        words = np.flatnonzero(~good & ~self.marked)
        if self.loses_digits:
            template = N_("{name} was read as text, as its numbers are too long to keep exactly.")
        elif (
            good.sum() > _FEW_VALUES
            and 0 < 3 * self.cells.counts[words].sum() <= self.cells.counts[good].sum()
            and not self._is_padded()
        ):
            template = N_("{name} was read as text, as it holds {words} among its numbers.")
        else:
            return []
        arguments = {"name": [self.name], "words": [self.cells.texts[at] for at in words[:3]]}
        remedy = Remedy(N_("Read it as numbers"), {"types": {**options.types, self.name: "number"}})
        return [Finding("read-as-text", template, arguments, remedy, column=self.name)]


def _is_infinity(text: str) -> bool:
    return text.lower().lstrip("+-") in ("inf", "infinity", "∞")


def without_marked_numbers(column: Column, marks: Collection[str], decimal: DecimalMark) -> None:
    """Make a mark such as -999 missing however it is spelled: -999.0 too."""
    for mark in marks:
        if math.isfinite(value := number(mark, decimal)):
            column.values[column.values == value] = np.nan
