"""Which cells of a row make columns, and what those are called."""

import re
from collections.abc import Sequence

from engine.data.reading.expected import Expected
from engine.data.reading.profile import Row, filled, usual_width

INDEX_NAME = "(index)"


def unnamed(place: int) -> str:
    return f"column {place + 1}"


def uncommented(header: Row, width: int) -> Row:
    """numpy writes its header as a comment."""
    if header[0] == "#" and len(header) == width + 1:
        return header[1:]
    return [re.sub(r"^# +(?!of\b)", "", header[0]), *header[1:]]


def name_columns(
    header: Row | None, above: Row | None, rows: Sequence[Row], like: Expected
) -> tuple[int, dict[int, str]]:
    """How many cells a row has, and the names of those that make a column, by place."""
    width = usual_width(rows)
    if header and len(header) == 1 and 2 * sum(len(row) == 1 for row in rows) > len(rows):
        width = 1
    given = list(uncommented(header, width)) if header else []
    if header and len(given) == width - 1 and _has_row_names(rows, width):
        given.insert(0, "")
    elif above and filled(above) > 1 and len(above) == len(given):
        # Of a two-row header, cells merged downwards leave their text in the upper row.
        given = [name or upper for name, upper in zip(given, above, strict=True)]
    given += [""] * (width - len(given))
    used = [
        place
        for place, name in enumerate(given)
        if name or any(row[place] for row in rows if place < len(row))
    ] or [0]
    if not header:
        scored = [place for place in range(width) if unnamed(place) in like.kinds]
        if len(used) <= max(scored, default=-1):  # Not a margin, then, but missing cells.
            used = sorted(used + scored)
        used = list(range(used[0], used[-1] + 1))
    elif len(used) > 1 and given[used[0]] in ("", "Unnamed: 0"):
        given[used[0]] = INDEX_NAME if _is_index([row[used[0] :] for row in rows]) else ""
    names = [" ".join(given[place].split()) or unnamed(at) for at, place in enumerate(used)]
    return len(given), dict(zip(used, _distinct(names), strict=True))


def _has_row_names(rows: Sequence[Row], width: int) -> bool:
    """R leaves its row names out of the header, which a trailing separator can mimic."""
    full = [row for row in rows if len(row) == width and row[-1]]
    distinct = len({row[0] for row in full}) == len(full)
    return 2 * len(full) > len(rows) and distinct and _is_index(full)


def _is_index(rows: Sequence[Row]) -> bool:
    """Row numbers, or else distinct names. Measurements that lack a name are not an index."""
    firsts = [row[0] for row in rows if row and row[0]]
    if any(re.fullmatch(r"-?\d+[.,]\d+", text) for text in firsts):
        return False
    return (3 if all(map(str.isdigit, firsts)) else 1.1) * len(set(firsts)) >= len(firsts)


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
