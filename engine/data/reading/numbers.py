"""Numbers as people write them: 1,234.5 or 1.234,5 or $12 or 7% or (300)."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from engine.arrays import Floats
from engine.file_options import DecimalMark
from engine.progress import checkpoint

SIGNS: dict[DecimalMark, str] = {"point": ".", "comma": ","}
UNITS = (
    r"[kcmµμn]?[mg]|[mdµμ]?[lL]|lbs?|oz|ft|mi|m?s|secs?|mins?|h|hrs?|hours|days|months|years|yrs?"
    r"|°[CF]?|℃|[kM]?Wh?|k?Hz|[kMGT]B|k?cal|mmHg|bpm|rpm|mph|km/h|m/s|m[²2]|㎡|mg/d[lL]|岁|米"
)
_BATCH = 20_000
_CURRENCY = r"(?:[A-Z]{0,2}\$|[£¥€₹₩₽₺₪฿元円]|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|kr\.?|zł|Kč)"
_DRESSED = re.compile(
    rf"(?P<before>[+-]?) ?(?:{_CURRENCY} ?)?(?P<after>[+-]?)"
    r"(?P<digits>[\d.,](?:[\d.,' ]*[\d.,])?)(?P<exponent>[eE][+-]?\d+)?"
    rf"(?P<trailing>-?) ?(?:(?P<percent>%)|{_CURRENCY})?",
    re.ASCII,
)
_PLAIN_SIGNS = re.compile(r"[-+.0-9eE]*+")
_LOOKALIKES = str.maketrans("−–‐’", "---'")


def _digits(decimal: str, group: str) -> re.Pattern[str]:
    # Groups of two before the last are India's: 1,23,456.
    grouped = rf"[1-9]\d{{0,2}}([{group}' ])(?:\d{{3}}\1)*\d{{3}}|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(rf"(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+", re.ASCII)


_DIGITS = {"point": _digits(".", ","), "comma": _digits(",", ".")}
_UNGROUP = {"point": str.maketrans("", "", ",' "), "comma": str.maketrans(",", ".", ".' ")}
PLAIN = {
    mark: re.compile(rf"[+-]?(?:\d++(?:[{sign}]\d*+)?|[{sign}]\d++)(?:[eE][+-]?\d++)?", re.ASCII)
    for mark, sign in SIGNS.items()
}


_BARE = r"(?:[+-]?+(?:0|[1-9]\d{0,14}+)(?:\.\d++)?+(?:[eE][+-]?\d\d?+)?+)?+"
_ALL_BARE = re.compile(rf"{_BARE}(?:\0{_BARE})*+", re.ASCII)
_POINT_THAT_CANNOT_GROUP = re.compile(r"\.(?!\d{3}(?!\d))|(?<!\d)0\.|\d{4}\.")


def are_bare_numbers(texts: Sequence[str]) -> bool:
    """Whether all are empty or written as a program would, which spares judging them one by one.

    Such numbers are finite, have no leading zeros, and are exact if whole.
    """
    return any(texts) and bool(_ALL_BARE.fullmatch("\0".join(texts)))  # No cell holds a NUL.


def number(text: str, mark: DecimalMark) -> float:
    """The text's value, or NaN. It may be infinite."""
    if PLAIN[mark].fullmatch(text):
        return float(text.replace(",", "."))
    if not text.isascii():
        # Only what is full-width or a space: x² must not become x2.
        text = re.sub(r"[\s！-￦]", lambda sign: unicodedata.normalize("NFKC", sign[0]), text)
        text = text.translate(_LOOKALIKES)
    bracketed = text.startswith("(") and text.endswith(")")  # An accountant's minus.
    found = _DRESSED.fullmatch(text[1:-1] if bracketed else text)
    if not found or not _DIGITS[mark].fullmatch(found["digits"]):
        return math.nan
    sign = found["before"] + found["after"] + found["trailing"] + "-" * bracketed
    digits = found["digits"].translate(_UNGROUP[mark])
    if len(sign) > 1 or digits.count(".") > 1:
        return math.nan
    if found["exponent"]:
        return float(sign + digits + found["exponent"]) / (100 if found["percent"] else 1)
    return float(sign + digits + ("e-2" if found["percent"] else ""))


def any_number(text: str) -> float:
    """The value with a decimal point if it has one so, else with a decimal comma."""
    value = number(text, "point")
    return value if value == value else number(text, "comma")


def is_number(text: str) -> bool:
    return bool(PLAIN["point"].fullmatch(text)) or not math.isnan(any_number(text))


def numbers(texts: Sequence[str], mark: DecimalMark) -> Floats:
    """Finite values, and NaN for every other text."""
    values = np.empty(len(texts))
    for start in range(0, len(texts), _BATCH):
        checkpoint()
        values[start : start + _BATCH] = _batch(texts[start : start + _BATCH], mark)
    values[np.isinf(values)] = np.nan
    return values


def _batch(texts: Sequence[str], mark: DecimalMark) -> list[float]:
    if mark == "point" and _PLAIN_SIGNS.fullmatch("".join(texts)):
        with suppress(ValueError):
            return [float(text or "nan") for text in texts]
    return [number(text, mark) for text in texts]


class Readings:
    """A column's distinct texts read with either decimal mark, and which mark they bear out."""

    def __init__(self, texts: Sequence[str], bare: bool = False) -> None:
        self._texts = texts
        self._with_point = numbers(texts, "point")
        self.shown: DecimalMark | None = None
        self.doubtful: str | None = None
        """An example such as 1,234, where nothing in the column settles it."""
        if bare and any(map(_POINT_THAT_CANNOT_GROUP.search, texts)):
            self.shown = "point"
        elif not bare or "." in "".join(texts):
            self._weigh_marks()

    def values(self, mark: DecimalMark) -> Floats:
        return self._with_point if mark == "point" else self._with_comma

    def _weigh_marks(self) -> None:
        point, comma = self._with_point, self._with_comma
        if lead := int(np.isnan(comma).sum() - np.isnan(point).sum()):
            self.shown = "point" if lead > 0 else "comma"
        elif len(two_ways := np.flatnonzero((point < comma) | (point > comma))):
            self.doubtful = self._texts[two_ways[0]]

    @cached_property
    def _with_comma(self) -> Floats:
        texts, values = self._texts, self._with_point.copy()
        differing = [at for at, text in enumerate(texts) if "," in text or "." in text]
        if "," not in "".join(texts) and self._open_with_decimal_points(differing):
            values[differing] = np.nan
        else:
            values[differing] = numbers([texts[at] for at in differing], "comma")
        return values

    def _open_with_decimal_points(self, dotted: list[int]) -> bool:
        """A few numbers such as 2.5 settle it, and spare reading them all twice."""
        few = [self._texts[at] for at in dotted[:9] if not math.isnan(self._with_point[at])]
        return bool(2 * np.isnan(numbers(few, "comma")).sum() > len(few))
