"""Whether a table's first row holds column names."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.data.labels import label_key
from engine.data.reading.expected import Expected
from engine.data.reading.marks import is_mark
from engine.data.reading.names import uncommented, unnamed
from engine.data.reading.numbers import any_number, is_number
from engine.data.reading.profile import Profile, Row, filled, kind_of

_YEARS = frozenset(range(1900, 2100))


class Verdict(NamedTuple):
    is_header: bool
    doubtful: bool = False


def judge_header(rows: Sequence[Row], profile: Profile, like: Expected) -> Verdict:
    row = uncommented(rows[0], profile.width)
    if like.is_header(row):
        return Verdict(True)
    if _has_known_levels(row, like):
        return Verdict(False)
    if len(row) == profile.width - 1 and all(kind_of(text) == "text" for text in row):
        return Verdict(True)
    copies = rows.count(rows[0])  # Files that were joined repeat their header.
    if 4 * copies >= len(rows):
        copies = 1
    if not profile.kinds:
        return _judge_among_texts(row, rows[1:], profile, copies)
    known = profile.known_labels(row, copies)
    values, words = profile.values_and_words(row)
    if not values and not words:
        is_header = not known and any(row) and not any(map(is_mark, filter(None, row)))
        return Verdict(is_header, doubtful=is_header)
    if words > values:
        alone = rows.count(rows[0]) == 1
        one_stray = words == 1 and alone and 2 * known > max(profile.category_count, 2)
        return Verdict(not one_stray, doubtful=one_stray)
    numbered = _has_numbers_for_names(row, profile, words)
    return Verdict(numbered, doubtful=numbered)


def _judge_among_texts(row: Row, below: Sequence[Row], profile: Profile, copies: int) -> Verdict:
    """With no numbers to stand out from, a header is a row of texts that do not come again."""
    repeated = [
        text
        for text, seen in zip(row, profile.columns, strict=False)
        if text and seen[text] > copies
    ]
    categories = profile.category_count
    if 2 * len(repeated) > categories:
        return Verdict(False)
    # A name such as y may well be a label too. A whole word seldom is.
    if 2 * len(repeated) == categories and not all(map(_is_letter, repeated)):
        return Verdict(False, doubtful=True)
    # An unknown label proves little where the data has rare ones too.
    rare = 2 * sum(map(profile.odd_labels, below)) >= categories
    return Verdict(True, doubtful=bool(repeated) or (rare and categories < 3))


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isalpha()


def _has_known_levels(row: Row, like: Expected) -> bool:
    return like.read_as.header == "no" and any(
        label_key(text) in map(label_key, like.levels.get(unnamed(place), ()))
        for place, text in enumerate(row)
    )


def _has_numbers_for_names(row: Row, profile: Profile, words: int) -> bool:
    """Years, wavelengths or 0, 1, 2: numbers in order, and unlike the ones below them."""
    cells = dict(enumerate(row[: profile.width]))
    names = {place: any_number(text) for place, text in cells.items() if is_number(text)}
    steps = [later - earlier for earlier, later in pairwise(names.values())]
    in_order = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    close = all(abs(step) <= 10 and step % 1 == 0 for step in steps)
    if (
        not in_order
        or not (close or len(steps) > 3)
        or not (steps or words or any(name in _YEARS for name in names.values()))
    ):
        return False
    unlike = words + profile.odd_labels(row)
    for place, name in names.items():
        if len(others := profile.other_numbers(place, row[place])) > 2:
            low, high = min(others), max(others)
            reach = 0 if len(set(others)) <= 2 < len(others) // 3 else high - low
            only_whole = row[place].isdigit() and not any(other % 1 == 0 for other in others)
            unlike += only_whole or not low - reach <= name <= high + reach
    counts_up = len(steps) > 1 and set(steps) == {1} and next(iter(names.values())) == 0
    return 2 * unlike > filled(row) or (counts_up and (unlike > 0 or len(steps) > 4))
