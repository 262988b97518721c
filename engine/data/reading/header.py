"""Where the table starts, and what its columns are called."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.data.labels import label_key
from engine.data.reading.expected import Expected
from engine.data.reading.marks import is_mark
from engine.data.reading.numbers import any_number, is_number
from engine.data.reading.profile import Profile, Row, filled, is_comment, kind_of, usual_width
from engine.file_options import FileOptions

INDEX_NAME = "(index)"
_MOST_ROWS_ABOVE = 30
_MOST_UNIT_ROWS = 3
_UNIT = re.compile(r"[(\[].*[)\]]|[%°$€£].?|[kcmµ]?[gm]|kg|ml|sec|min|years?|yrs|days|usd|eur|.*:")


@dataclass(frozen=True)
class Top:
    first: int
    """The place among the rows of the header, or of the first data row if there is none."""
    has_header: bool
    unit_rows: int = 0
    doubtful: bool = False


def find_top(
    rows: Sequence[Row], after_blank: Sequence[bool], options: FileOptions, like: Expected
) -> Top:
    """`rows` are the file's first, without the blank ones."""
    profile = Profile(rows)
    if options.skip_lines is not None:
        first = 0
    elif (named := _known_header(rows, like)) is not None:
        first = named
    else:
        first = _first_row(rows, after_blank, profile)
    if first:
        profile = Profile(rows[first:])
    row = rows[first]
    if options.header:
        has_header, doubtful = options.header == "yes", False
    elif _known_header([row], like) is not None:
        has_header, doubtful = True, False
    elif _has_known_levels(row, like):
        has_header, doubtful = False, False
    else:
        has_header, doubtful = _is_header(row, rows[first + 1 :], profile)
    unit_rows = options.skip_units
    if unit_rows is None:
        below = rows[first + 1 : -1][:_MOST_UNIT_ROWS]
        unit_rows = [*(_is_units(each, profile) and each != row for each in below), False].index(
            False
        )
    return Top(first, has_header, max(unit_rows, 0) if has_header else 0, doubtful)


def _known_header(rows: Sequence[Row], like: Expected) -> int | None:
    counts = [like.count_known(row) for row in rows[:_MOST_ROWS_ABOVE]]
    return counts.index(max(counts)) if 2 * max(counts) > len(like.kinds) else None


def _has_known_levels(row: Row, like: Expected) -> bool:
    return like.read_as.header == "no" and any(
        label_key(text) in map(label_key, like.levels.get(_unnamed(place), ()))
        for place, text in enumerate(row)
    )


def _first_row(rows: Sequence[Row], after_blank: Sequence[bool], profile: Profile) -> int:
    """The best header among the rows above the data, else the first row of the data."""

    def is_full(row: Row) -> bool:
        wide_enough = len(row) >= profile.width - (profile.width > 2)
        return wide_enough and 4 * filled(row) >= 3 * profile.usually_filled

    def is_data(at: int) -> bool:
        values, words = profile.values_and_words(rows[at])
        return values > 0 and values >= words and not is_comment(rows[at])

    def merit(at: int) -> int:
        """How many of the row's cells could be column names."""
        row = _uncommented(rows[at], profile.width)
        if len(row) > profile.width + 1 and is_comment(row):
            return 0
        names = {text for text in row[: profile.width] if not is_mark(text)}
        names -= {text for text in names if _UNIT.fullmatch(text.lower())} if at else set()
        lacks_index = profile.width > 1 and (not row[0] or len(row) == profile.width - 1)
        return min(len(names) + lacks_index, profile.width)

    places = range(len(rows))
    if not profile.kinds:
        full = [
            at for at in places[:_MOST_ROWS_ABOVE] if is_full(rows[at]) and not _is_title(rows[at])
        ]
        even = [
            at for at in full[:3] if len(rows[at]) >= profile.width and not is_comment(rows[at])
        ]
        first = (full or [0])[0]
        if even and after_blank[even[-1]] and profile.width == 2:
            return even[-1] if not profile.known_labels(rows[even[-1]]) else first
        if len(full) > 1 and profile.width > 2 and not profile.known_labels(rows[full[1]]):
            return full[1] if 4 * merit(first) <= 3 * merit(full[1]) else first
        return first
    data = next((at for at in places if is_full(rows[at]) and is_data(at)), len(rows) - 1)
    # Details such as "Rows,150" can pass for data, until a fuller or parted header follows.
    for at in places[data + 1 : min(_MOST_ROWS_ABOVE, len(rows) - 1)]:
        if _is_units(rows[at], profile) and is_full(rows[at]) and rows[at] not in rows[:at]:
            fuller = all(filled(row) < filled(rows[at]) for row in rows[:at])
            if (fuller or (after_blank[at] and profile.width == 2)) and is_data(at + 1):
                data = at + 1
                break
    above = [
        at for at in places[:data] if not is_data(at) and not _is_title(rows[at], profile.width)
    ]
    above = [at for at in above if 2 * merit(at) >= profile.usually_filled]
    if not above:
        while (
            data
            and len(rows[data - 1]) >= profile.width
            and _could_be_data(rows[data - 1], profile)
        ):
            data -= 1
        return data
    # Of equals the last, unless it is just a second row of names or units.
    most = max(map(merit, above))
    best = [at for at in above if merit(at) == most]
    if len(best) > 1 and best[-2] == best[-1] - 1 and not after_blank[best[-1]]:
        upper = rows[best[-2]]
        alone = len(best) == 2 or after_blank[best[-2]]
        if alone and len(upper) == profile.width and (upper[0] == "#" or not is_comment(upper)):
            return best[-2]
    return best[-1]


def _is_title(row: Row, width: int = 2) -> bool:
    return width > 1 and filled(row) == 1 and (bool(row[0]) or width > 2)


def _could_be_data(row: Row, profile: Profile) -> bool:
    values, words = profile.values_and_words(row)
    return not is_comment(row) and (values > 0 or (not words and not _is_title(row)))


def _is_units(row: Row, profile: Profile) -> bool:
    values, words = profile.values_and_words(row)
    return words > 0 and not values and not profile.known_labels(row)


def _is_header(row: Row, below: Sequence[Row], profile: Profile) -> tuple[bool, bool]:
    """Whether the first row holds names, and whether that is in doubt."""
    row = _uncommented(row, profile.width)
    if len(row) == profile.width - 1 and all(kind_of(text) == "text" for text in row):
        return True, False
    if not profile.kinds:
        categories = sum(map(profile.is_category, range(profile.width)))
        known = profile.known_labels(row) if row not in below or len(set(row)) < 2 else None
        if known is None:  # The row comes again whole: common data, or two files joined.
            return False, False
        return 2 * known <= categories, not categories or 0 < 2 * known <= categories
    values, words = profile.values_and_words(row)
    if not values:
        if words:
            return not (profile.known_labels(row) and words == 1 and row not in below), False
        return not profile.known_labels(row) and not all(map(is_mark, row)), bool(filled(row))
    if words > values:
        return True, False
    numbered = _has_numbers_for_names(row, profile, words)
    return numbered, numbered


def _has_numbers_for_names(row: Row, profile: Profile, words: int) -> bool:
    """Years, wavelengths or 0, 1, 2: numbers in order, and unlike the ones below them."""
    cells = dict(enumerate(row[: profile.width]))
    names = {place: any_number(text) for place, text in cells.items() if is_number(text)}
    steps = [later - earlier for earlier, later in pairwise(names.values())]
    if not (all(step > 0 for step in steps) or all(step < 0 for step in steps)):
        return False
    unlike = words + sum(
        profile.is_category(place) and profile.columns[place][text] == 1
        for place, text in cells.items()
    )
    for place, name in names.items():
        if len(others := profile.other_numbers(place, row[place])) > 2:
            low, high = min(others), max(others)
            reach = 0 if len(set(others)) <= 2 < len(others) // 3 else high - low
            only_whole = row[place].isdigit() and not any(other % 1 == 0 for other in others)
            unlike += only_whole or not low - reach <= name <= high + reach
    counts_up = len(steps) > 1 and set(steps) == {1} and next(iter(names.values())) == 0
    return 2 * unlike > filled(row) or (counts_up and (unlike > 0 or len(steps) > 4))


def _uncommented(row: Row, width: int) -> Row:
    """numpy writes its header as a comment."""
    if row[0] == "#" and len(row) == width + 1:
        return row[1:]
    return [re.sub(r"^# +(?!of\b)", "", row[0]), *row[1:]]


def name_columns(
    header: Row | None, above: Row | None, rows: Sequence[Row], like: Expected
) -> tuple[int, dict[int, str]]:
    """How many cells a row has, and the names of those that make a column, by place."""
    width = usual_width(rows)
    if (
        header
        and filled(header) == 1 == len(header)
        and 2 * sum(len(r) == 1 for r in rows) > len(rows)
    ):
        width = 1
    given = list(_uncommented(header, width)) if header else []
    if len(given) == width - 1 and header and _has_row_names(rows, width):
        given.insert(0, "")
    elif above and filled(above) > 1 and len(above) == len(given):
        # Of a two-row header, cells merged downwards leave their text in the upper row.
        given = [name or upper for name, upper in zip(given, above, strict=True)]
    width = max(width, len(given))
    given += [""] * (width - len(given))
    used = [
        place
        for place, name in enumerate(given)
        if name
        or _unnamed(place) in like.kinds
        or any(row[place] for row in rows if place < len(row))
    ] or [0]
    if not header:
        used = list(range(used[0], used[-1] + 1))
    elif len(used) > 1 and re.fullmatch("|Unnamed: 0", given[used[0]]):
        given[used[0]] = INDEX_NAME if _has_row_names([row[used[0] :] for row in rows], 1) else ""
    names = [" ".join(given[place].split()) or _unnamed(at) for at, place in enumerate(used)]
    return width, dict(zip(used, _distinct(names), strict=True))


def _has_row_names(rows: Sequence[Row], width: int) -> bool:
    """Whether the first cells look like an index, and the last is not just a trailing separator."""
    firsts = [row[0] for row in rows if len(row) >= width and row[width - 1]]
    return 2 * len(firsts) > len(rows) and (
        all(map(str.isdigit, firsts))
        if width == 1 and len(set(firsts)) < len(firsts)
        else len(set(firsts)) == len(firsts)
        and not any(re.fullmatch(r"-?\d+[.,]\d+", t) for t in firsts)
    )


def _unnamed(place: int) -> str:
    return f"column {place + 1}"


def _distinct(names: list[str]) -> list[str]:
    taken, copies = set(names), dict.fromkeys(names, 0)
    distinct = []
    for name in names:
        copies[name] += 1
        if copies[name] > 1:
            while f"{name} ({copies[name]})" in taken:
                copies[name] += 1
            name = f"{name} ({copies[name]})"
            taken.add(name)
        distinct.append(name)
    return distinct
