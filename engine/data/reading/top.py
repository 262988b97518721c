"""Where the table starts, below any titles and details, and where its data starts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from engine.data.reading.expected import Expected
from engine.data.reading.header import Verdict, judge_header
from engine.data.reading.marks import is_mark
from engine.data.reading.names import uncommented
from engine.data.reading.numbers import UNITS
from engine.data.reading.profile import Profile, Row, filled, is_comment
from engine.file_options import FileOptions

_MOST_ROWS_ABOVE = 40
_MOST_UNIT_ROWS = 3
_UNIT = re.compile(rf"(?i)[(\[].*[)\]]|[%$€£]|usd|eur|units?|{UNITS}")


@dataclass(frozen=True)
class Top:
    first: int
    """The place among the rows of the header, or of the first data row if there is none."""
    has_header: bool
    doubtful: bool
    unit_rows: int


def find_top(
    rows: Sequence[Row], after_blank: Sequence[bool], options: FileOptions, like: Expected
) -> Top:
    """`rows` are the file's first, without the blank ones."""
    profile = Profile(rows)
    if options.skip_lines is not None:
        first = 0
    elif named := [at for at, row in enumerate(rows[:_MOST_ROWS_ABOVE]) if like.is_header(row)]:
        first = max(named, key=lambda at: like.count_known(rows[at]))
    else:
        first = _Search(rows, after_blank, profile).first_row()
    if first:
        rows = rows[first:]
        profile = Profile(rows)
    verdict = (
        Verdict(options.header == "yes") if options.header else judge_header(rows, profile, like)
    )
    unit_rows = options.skip_units
    if unit_rows is None:
        below = rows[1:-1][:_MOST_UNIT_ROWS]
        unit_rows = len(
            list(takewhile(lambda row: row != rows[0] and _is_units(row, profile), below))
        )
    return Top(first, *verdict, max(unit_rows, 0) if verdict.is_header else 0)


def _is_units(row: Row, profile: Profile) -> bool:
    """Words over the numbers. A single one may be just a stray, and needs more to go on."""
    values, words = profile.values_and_words(row)
    if set(row) == {"", "-"}:  # "No unit" under the numbers, and nothing under the texts.
        return True
    if values or not words or profile.known_labels(row):
        return False
    return words > 1 or any(map(_UNIT.fullmatch, row)) or profile.odd_labels(row) > 0


@dataclass
class _Search:
    """Weighs the first rows, each given by its place."""

    rows: Sequence[Row]
    after_blank: Sequence[bool]
    profile: Profile

    def first_row(self) -> int:
        """The best header among the rows above the data, else the first row of the data."""
        data = self._first_data() if self.profile.kinds else self._first_known_labels()
        above = [at for at in range(data) if self._could_be_header(at)]
        if not above:
            data = min(data, len(self.rows) - 1)
            while data and self._could_be_data(data - 1):
                data -= 1
            return data
        most = max(map(self._merit, above))
        best = [at for at in above if self._merit(at) == most]
        if not self.profile.kinds:  # Rows of rare labels look like headers too.
            return max((at for at in best if self.after_blank[at]), default=best[0])
        last = best[-1]
        paired = last - 1 in best and not self.after_blank[last]
        alone = paired and (last == 1 or self.after_blank[last - 1] or self._is_title(last - 2))
        return last - 1 if alone and self._is_described_below(last - 1) else last

    def _first_data(self) -> int:
        count = len(self.rows)
        data = next(
            (at for at in range(count) if self._is_full(at) and self._is_data(at)), count - 1
        )
        # Details such as "Rows,150" can pass for data, until a header follows them.
        for at in range(data + 1, min(_MOST_ROWS_ABOVE, count - 1)):
            if self._follows_details(at) and _is_units(self.rows[at], self.profile):
                data = at + 1
        return data

    def _follows_details(self, at: int) -> bool:
        row, above = self.rows[at], self.rows[:at]
        if not self._is_full(at) or row in above:
            return False
        if all(filled(row) > filled(each) for each in above):
            return True
        return self.profile.width == 2 and (
            self.after_blank[at] or all(self.profile.values_and_words(each)[1] for each in above)
        )

    def _first_known_labels(self) -> int:
        places = range(min(_MOST_ROWS_ABOVE, len(self.rows)))
        full = [at for at in places if self._is_full(at)] or [0]
        known = (at for at in full if self.profile.known_labels(self.rows[at]))
        return next(known, full[0] + 1)

    def _is_full(self, at: int) -> bool:
        row, width = self.rows[at], self.profile.width
        return (
            len(row) >= width - (width > 2) and 4 * filled(row) >= 3 * self.profile.usually_filled
        )

    def _is_data(self, at: int) -> bool:
        values, words = self.profile.values_and_words(self.rows[at])
        return values >= max(words, 1) and not is_comment(self.rows[at])

    def _is_title(self, at: int) -> bool:
        row, width = self.rows[at], self.profile.width
        return filled(row) == 1 and width > (1 if row[0] else 2)

    def _could_be_data(self, at: int) -> bool:
        row = self.rows[at]
        values, words = self.profile.values_and_words(row)
        is_title = self._is_title(at) and not (self.profile.known_labels(row) or is_mark(row[0]))
        fits = values > 0 or not (words or is_title)
        return fits and len(row) >= self.profile.width and not is_comment(row)

    def _could_be_header(self, at: int) -> bool:
        row, profile = self.rows[at], self.profile
        prose = is_comment(row) and len(uncommented(row, profile.width)) != profile.width
        sparse = 2 * filled(row) < profile.usually_filled
        wordy = not profile.kinds or profile.values_and_words(row)[1] or len(row) < profile.width
        return bool(wordy) and not (prose or sparse or self._is_data(at) or self._is_title(at))

    def _merit(self, at: int) -> int:
        """How many of the row's cells could be column names."""
        width = self.profile.width
        row = uncommented(self.rows[at], width)
        names = {text for text in row[:width] if not is_mark(text) and not text.endswith(":")}
        units = sum(len(name) > 1 for name in filter(_UNIT.fullmatch, names)) if at else 0
        lacks_index = not row[0] or len(row) == width - 1
        return min(len(names) - units + lacks_index, width)

    def _is_described_below(self, at: int) -> bool:
        """Of two rows of names, whether the upper is the header, and not a title or groups."""
        upper, lower = self.rows[at], self.rows[at + 1]
        has_gaps = any(name and not text for text, name in zip(upper, lower, strict=False))
        remark = is_comment(upper) and upper[0] != "#"
        return len(upper) == self.profile.width and not has_gaps and not remark
