"""Tells totals and notes below a table from its last rows of data."""

import math
import re
from collections.abc import Sequence
from statistics import fmean

from engine.data.reading.marks import is_mark
from engine.data.reading.numbers import any_number, is_number
from engine.data.reading.profile import Profile, Row, filled, is_comment, kind_of

_MOST_ROWS = 50
_SUMMARY = re.compile(
    r"(?i)(?:(?:grand|sub|overall|column)[ -]?)?"
    r"(?:totals?|totale|totaal|sum|summe|gesamt\w*|suma|somme|итого|[合总總共小][计計]|总和"
    r"|(?P<typical>mean|average|avg|median|mittelwert|moyenne|平均值?)"
    r"|(?P<other>count|min(?:imum)?|max(?:imum)?|sd|std\.?(?: ?dev\.?)?|all))"
    r"(?: ?\(.*\)| result)?[.:：]?"
)
_NOTE = re.compile(
    r"(?i)[*†©(]|(?:sources?|notes?|end|注|备注|说明|来源|数据来源)\b|.*[:：](?: |$)|(?:\S+ ){3}"
)


def count_footer(rows: Sequence[Row], after_blank: Sequence[bool], width: int, whole: bool) -> int:
    """How many of these last rows are not data. `whole` says that they are all of the table."""
    end = len(rows)
    lowest = max(1, end - _MOST_ROWS)
    parted = next((at for at in range(lowest, end) if after_blank[at]), end)
    wide = [row for row in rows if len(row) == width] or rows
    profile = Profile(wide[::-1])  # Upside down, so that it is judged by the upper rows.
    while end > lowest and (
        _is_note(rows[end - 1], profile, width, end > parted)
        or _is_summary(rows[end - 1], rows[: end - 1], profile, whole)
    ):
        end -= 1
    return len(rows) - end


def _is_note(row: Row, profile: Profile, width: int, parted: bool) -> bool:
    text = next((text for text in row if text), "")
    if kind_of(text) != "text" or is_mark(text):
        return False
    if width == 1:
        return text.startswith("```") or (bool(profile.kinds) and bool(_NOTE.match(text)))
    values, words = profile.values_and_words(row)
    if len(row) != width and (is_comment(row) or (not values and _NOTE.match(" ".join(row)))):
        return True
    sparse = filled(row) < profile.usually_filled
    if parted and sparse and (text.endswith(":") or (words and 0 in profile.kinds)):
        return True
    place = row.index(text)
    if values or (profile.known_labels(row) and profile.is_category(place)):
        return False
    if len(row) == width and place and not (words or parted):
        return False  # Free text, in a row that lacks the rest.
    if filled(row) == 1 and sparse:
        return len(row) < width or parted or (words > 0 and width > 2) or bool(_NOTE.match(text))
    return words > 0 and (parted or bool(_NOTE.match(text))) and not profile.known_labels(row)


def _is_summary(row: Row, above: Sequence[Row], profile: Profile, whole: bool) -> bool:
    cells = {place: text for place, text in enumerate(row) if not is_mark(text)}
    figures = {place: any_number(text) for place, text in cells.items() if is_number(text)}
    labels = [place for place in cells if place not in figures]
    summary = _SUMMARY.fullmatch(cells[labels[0]]) if labels else None
    if labels and not summary:
        return False
    if summary:
        label = labels[0]
        if any(other[label : label + 1] == [cells[label]] for other in above):
            return False
        if label in profile.kinds:
            return True
        if any(not _SUMMARY.fullmatch(cells[place]) for place in labels):
            return False  # A firm called Total has a country and a class as well.
        if any(map(profile.is_category, figures)) and not profile.known_labels(row):
            return True  # Counts, under columns of labels.
        if label == min(cells) and filled(row) < min(map(filled, above[: 1 + len(above) // 2])):
            return True
    above = [each for each in above if not any(map(_SUMMARY.fullmatch, each[:2]))]
    verdicts = (
        _sums_up(figure, _column(above, place), whole, bool(summary and summary["typical"]))
        for place, figure in figures.items()
    )
    if summary:
        return not summary["other"] and 2 * sum(verdicts) >= len(figures) > 0
    return len(above) > 4 and len(row) > 1 and bool(figures) and all(verdicts)


def _column(rows: Sequence[Row], place: int) -> list[float]:
    values = (any_number(row[place]) for row in rows if place < len(row))
    return [value for value in values if abs(value) < 1e300]


def _sums_up(figure: float, column: list[float], whole: bool, typical: bool) -> bool:
    if len(column) < 2 or figure in column:
        return False
    if typical:
        return abs(figure - fmean(column)) <= (0.01 if whole else 0.1) * (max(column) - min(column))
    if whole:
        return math.isclose(figure, math.fsum(column), rel_tol=1e-4)
    return abs(figure) > max(abs(math.fsum(column)), 10 * max(map(abs, column)))
