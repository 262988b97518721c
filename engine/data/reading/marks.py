"""Which texts stand for a missing cell."""

import re
from collections.abc import Collection, Mapping, Sequence

from engine.file_options import FileOptions
from engine.finding import Finding, Remedy
from engine.language import N_

_SHEET_ERRORS = {"#n/a", "#na", "#nv", "#null!", "#div/0!", "#value!", "#ref!", "#name?", "#num!"}
_NULLS = {"<na>", "nan", "-nan", "nat", "null", "(null)", "<null>", "\\n"}
_CERTAIN = {"", "?", "??", "？", "n/a", "n.a.", "n.a"} | _NULLS | _SHEET_ERRORS
_DOUBTFUL = {"na", "none", "-", "--", "---", "–", "—", ".", ".."}
"""Missing among numbers, but among texts each may be a category."""
_AMONG_NUMBERS = _CERTAIN | _DOUBTFUL | {"nil", "missing", "n/d", "k.a.", "...", "/", "缺失", "无"}
_NAMES_TOO = ("Nan", "Nat", "Na", "none")
"""Spelled so, these are people, sodium and an ordinary answer."""


def is_mark(text: str) -> bool:
    """Whether the text is a usual way to leave out a number or a date."""
    return text.lower() in _AMONG_NUMBERS


def find_marks(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if text.lower() in _AMONG_NUMBERS]


def is_doubtful(text: str) -> bool:
    return text.lower() in _DOUBTFUL


def marks_among_texts(
    columns: Mapping[str, Sequence[str]], among_numbers: Collection[str], options: FileOptions
) -> tuple[set[str], list[Finding]]:
    """The marks in these text columns, judged by how the rest of the file marks missing cells."""
    holders: dict[str, list[str]] = {}
    for name, texts in columns.items():
        for text in find_marks(texts):
            holders.setdefault(text, []).append(name)
    missing = {text for text in holders if text.lower() in _CERTAIN and text not in _NAMES_TOO}
    missing |= {*options.missing_marks, *among_numbers}
    missing -= set(options.not_missing)
    marked_another_way = bool(missing)
    findings = []
    for text, names in holders.items():
        if text == "-" and any("+" in columns[name] for name in names):
            missing -= {text} - set(options.missing_marks)
        elif is_doubtful(text) and not (
            marked_another_way or text in (*missing, *options.not_missing, *_NAMES_TOO)
        ):
            is_missing = text != "None" and not any(_are_codes(columns[name]) for name in names)
            missing |= {text} if is_missing else set()
            findings += [_assumed(text, name, is_missing, options) for name in names]
    return missing, findings


def _are_codes(texts: Sequence[str]) -> bool:
    """Whether NA stands among the likes of EU and AS."""
    return (
        len(texts) > 2
        and all(re.fullmatch("[A-Z]{2,5}", text) for text in texts)
        and (2 * sum(len(text) == 2 for text in texts) > len(texts) + 1)
    )


def _assumed(text: str, column: str, is_missing: bool, options: FileOptions) -> Finding:
    if is_missing:
        template = N_("{mark} in {name} was taken to mean a missing cell, not a category.")
        remedy = Remedy(N_("Keep it as a category"), {"not_missing": (*options.not_missing, text)})
    else:
        template = N_("{mark} in {name} was taken to be a category, not a missing cell.")
        remedy = Remedy(
            N_("Treat it as missing"), {"missing_marks": (*options.missing_marks, text)}
        )
    return Finding(
        "missing-mark", template, {"mark": [text], "name": [column]}, remedy, column=column
    )
