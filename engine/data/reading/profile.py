"""What a sample of rows is like, so that a header, a title or a total stands out against it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from statistics import median_low

from engine.data.reading.dates import is_date
from engine.data.reading.dialect import COMMENT
from engine.data.reading.marks import is_mark
from engine.data.reading.numbers import any_number, is_number
from engine.file_options import ColumnKind

Row = Sequence[str]
_RULE = re.compile(r"\s*+(?:[-=+:|─ ]*(?:---|===|───|:-|-:)[-=+:|─ ]*)?")
_CELLS_TRIED = 12


def is_blank(row: Row) -> bool:
    """Empty, or only a ruled line."""
    return all(map(_RULE.fullmatch, row))


def filled(row: Row) -> int:
    return sum(map(bool, row))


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


class Profile:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.width = usual_width(rows)
        self._rows = [row for row in rows if len(row) == self.width]
        # Clear of whatever stands above the data.
        self._lower = self._rows[(len(self._rows) + 2) // 3 :] or self._rows
        self.usually_filled = median_low(map(filled, self._lower))

    @cached_property
    def columns(self) -> list[Counter[str]]:
        return [Counter(column) for column in zip(*self._rows, strict=True)]

    @cached_property
    def kinds(self) -> dict[int, ColumnKind]:
        """The columns of numbers or dates."""
        kinds: dict[int, ColumnKind] = {}
        for place, column in enumerate(zip(*self._lower, strict=True)):
            present = [text for text in column if not is_mark(text)]
            tried = list(map(kind_of, present[:: 1 + len(present) // _CELLS_TRIED]))
            for kind in ("date", "number"):
                if 2 * tried.count(kind) >= len(tried) > 0:
                    kinds[place] = kind
        return kinds

    def values_and_words(self, row: Row) -> tuple[int, int]:
        """Of the row's cells in number and date columns, how many belong there and how many not."""
        belong = [
            kind_of(row[place]) == kind
            for place, kind in self.kinds.items()
            if place < len(row) and not is_mark(row[place])
        ]
        return sum(belong), len(belong) - sum(belong)

    def is_category(self, place: int) -> bool:
        """Whether the column holds texts that come again and again."""
        seen = self.columns[place] if place < self.width else Counter()
        repeats = sum(count for text, count in seen.items() if text and count > 1)
        return place not in self.kinds and 2 * repeats >= seen.total() - seen[""] > 0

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
