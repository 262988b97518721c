"""When two labels are the same, and the order that labels come in."""

import re
from collections.abc import Iterable, Sequence

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_PADDED = re.compile(r"0\d")
_EXACT_DIGITS = 15


def is_number(label: str) -> bool:
    return _NUMBER.fullmatch(label) is not None


def number_label(value: float) -> str:
    """The shortest text that reads back as this number: 1, not 1.0."""
    return repr(float(value) + 0.0).removesuffix(".0")


def label_key(label: str) -> str:
    """Equal for labels that differ only in case, spaces or a final full stop, and for 1 and 1.0."""
    key = " ".join(label.casefold().split())
    key = key.removesuffix(".").removesuffix("。").rstrip() or key
    if len(key) <= _EXACT_DIGITS and _NUMBER.fullmatch(key) and not _PADDED.match(key):
        return number_label(float(key))
    return key


def sorted_labels(labels: Iterable[str]) -> list[str]:
    """As numbers when all are numbers, else alphabetically, ignoring case."""
    labels = list(labels)
    if all(map(is_number, labels)):
        return sorted(labels, key=float)
    return sorted(labels, key=lambda label: (label.casefold(), label))


def positions_among(known: Sequence[str], labels: Iterable[str]) -> list[int]:
    """Where each label stands among the known ones, however it is spelled; −1 for a stranger."""
    exact = {label: place for place, label in enumerate(known)}
    labels = list(labels)
    if all(label in exact for label in labels):
        return [exact[label] for label in labels]
    loose: dict[str, int] = {}
    for place, key in enumerate(map(label_key, known)):
        loose[key] = -1 if key in loose else place
    return [exact[label] if label in exact else loose.get(label_key(label), -1) for label in labels]
