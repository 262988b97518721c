"""What a sample of rows is like, so that a header, a title or a total stands out against it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from statistics import median_low

from engine.data.reading.dates import is_date
from engine.data.reading.dialect import COMMENT
from engine.data.reading.marks import is_mark
from engine.data.reading.numbers import any_number, are_bare_numbers, is_number
from engine.file_options import ColumnKind

Row = Sequence[str]
_RULE = re.compile(r"\s*+(?:[-=+:|─ ]*(?:---|===|───|:-|-:)[-=+:|─ ]*)?")
_CELLS_TRIED = 12
_FEW_LEVELS = 12


def is_blank(row: Row) -> bool:
    """Empty, or only a ruled line."""
    return all(map(_RULE.fullmatch, row))


def filled(row: Row) -> int:
    return len(row) - row.count("")


def is_comment(row: Row) -> bool:
    return bool(COMMENT.match(row[0])) or (
        len(row) == 1 and row[0][:1] == "#" and not is_mark(row[0])
    )


def kind_of(text: str) -> ColumnKind:
    return "number" if is_number(text) else "date" if is_date(text) else "text"


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1 and not is_comment(row))
    widths = widths or Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def _usual_kind(column: Sequence[str]) -> ColumnKind:
    if are_bare_numbers(column):
        return "number"
    present = [text for text in column if not is_mark(text)]
    tried = list(map(kind_of, present[:: 1 + len(present) // _CELLS_TRIED]))
    valued: tuple[ColumnKind, ...] = ("number", "date")
    return next((kind for kind in valued if 2 * tried.count(kind) >= len(tried) > 0), "text")


class Profile:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.width = usual_width(rows)
        self._rows = [row for row in rows if len(row) == self.width]
        # Clear of whatever stands above the data.
        self._lower = self._rows[(len(self._rows) + 2) // 3 :] or self._rows
        self.usually_filled = median_low(map(filled, self._lower))
        self._tallies: dict[tuple[str, ...], tuple[int, int]] = {}

    @cached_property
    def columns(self) -> list[Counter[str]]:
        return [Counter(column) for column in zip(*self._rows, strict=True)]

    @cached_property
    def kinds(self) -> dict[int, ColumnKind]:
        """The columns of numbers or dates."""
        kinds = enumerate(map(_usual_kind, zip(*self._lower, strict=True)))
        return {
            place: kind for place, kind in kinds if kind != "text" and not self._has_levels(place)
        }

    def _has_levels(self, place: int) -> bool:
        """Whether a word recurs among a few numbers, as in 1, 2 and 3+, and is no column name."""
        seen = self.columns[place]
        return len(seen) <= _FEW_LEVELS and any(
            count > 1
            and not is_mark(text)
            and kind_of(text) == "text"
            and self._recurs(place, text)
            for text, count in seen.items()
        )

    def _recurs(self, place: int, text: str) -> bool:
        """Whether the text's rows are more than copies of a header, whose names are its own."""
        row, *others = (row for row in self._rows if row[place] == text)
        if any(other != row for other in others):
            return True
        shared = [
            seen[cell] > 1 + len(others) for cell, seen in zip(row, self.columns, strict=True)
        ]
        return 2 * sum(shared) >= self.width

    def values_and_words(self, row: Row) -> tuple[int, int]:
        """Of the row's cells in number and date columns, how many belong there and how many not."""
        if (key := tuple(row)) not in self._tallies:
            belong = [
                kind_of(row[place]) == kind
                for place, kind in self.kinds.items()
                if place < len(row) and not is_mark(row[place])
            ]
            self._tallies[key] = sum(belong), len(belong) - sum(belong)
        return self._tallies[key]

    def is_category(self, place: int) -> bool:
        """Whether the column holds texts that come again and again."""
        seen = self.columns[place] if place < self.width else Counter()
        repeats = sum(count for text, count in seen.items() if text and count > 1)
        return place not in self.kinds and 2 * repeats >= seen.total() - seen[""] > 0

    @cached_property
    def category_count(self) -> int:
        return sum(map(self.is_category, range(self.width)))

    def known_labels(self, row: Row, copies: int = 1) -> int:
        """How many of the row's texts come again in their column, outside its own copies."""
        return sum(
            seen[text] > copies
            and place not in self.kinds
            and (text.isalpha() or not is_mark(text))
            for place, (text, seen) in enumerate(zip(row, self.columns, strict=False))
        )

    def odd_labels(self, row: Row) -> int:
        """How many of the row's texts stand alone in a column of categories."""
        return sum(
            seen[text] == 1 and not is_mark(text) and self.is_category(place)
            for place, (text, seen) in enumerate(zip(row, self.columns, strict=False))
        )

    def other_numbers(self, place: int, text: str) -> list[float]:
        """The column's numbers, less one cell of this text."""
        others = (self.columns[place] - Counter([text])).elements()
        return [value for value in map(any_number, others) if value == value]
