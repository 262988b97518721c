"""Dates in their common spellings, as days from 1970-01-01."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache

import numpy as np

from engine.arrays import Floats
from engine.data.table import SECONDS_A_DAY
from engine.file_options import DateOrder
from engine.progress import checkpoint

ORDERS: tuple[DateOrder, ...] = ("month-first", "day-first", "year-first")
_MONTH_NAMES = (  # English, German, French and Spanish.
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
}
_ISO_LINES = re.compile(
    r"(?:(?:19|20)\d\d-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?\n)++", re.ASCII
)
_TIME = re.compile(
    r"(?:t|,? (?:at )?)(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?(?=(?: \d{4})?$)"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_PART = r"(\d{1,4}(?!\d)|[^\W\d]{3,10}\b|[a-z]{3}(?=\d))(?:st|nd|rd|th)?"
_BETWEEN = r"(?:[-/.,年月]? ?| de | of )"
_DATE = re.compile(rf"{_PART}{_BETWEEN}{_PART}(?:{_BETWEEN}{_PART})?[日月]?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_SERIAL = re.compile(r"[1-7]\d{4}(?:\.\d+)?", re.ASCII)
_SERIAL_OF_1970 = 25_569
_EPOCH = date(1970, 1, 1).toordinal()
_YEARS = range(1500, 2300)
_LONGEST = 50
_BATCH = 5000
_NO_DATE = (math.nan,) * len(ORDERS)


def days(text: str, order: DateOrder) -> float:
    """The text's date, or NaN. `order` is for dates in digits that do not open with a full year."""
    return _in_each_order(text)[ORDERS.index(order)]


def is_date(text: str) -> bool:
    return not all(map(math.isnan, _in_each_order(text)))


def _in_each_order(text: str) -> Sequence[float]:
    if not 6 <= len(text) <= _LONGEST:
        return _NO_DATE
    text, seconds = " ".join(text.lower().split()), 0.0
    if ":" in text and (time := _TIME.search(text)):
        text, seconds = text[: time.start()] + text[time.end() :], _seconds(time)
    return [(day * SECONDS_A_DAY + seconds) / SECONDS_A_DAY for day in _whole_days(text)]


@lru_cache(maxsize=2**14)  # Many moments share a day.
def _whole_days(text: str) -> Sequence[float]:
    text = _WEEKDAY.sub("", text)
    if not (found := _COMPACT.fullmatch(text) or _DATE.fullmatch(text)):
        return _NO_DATE
    readings = list(_NO_DATE)
    for at, order in enumerate(ORDERS):
        with suppress(ValueError, KeyError):
            day = _day([part for part in found.groups() if part], text, order)
            if day and day.year in _YEARS:
                readings[at] = day.toordinal() - _EPOCH
    return readings


def _seconds(time: re.Match[str]) -> float:
    hour, minute, second, half, sign, zone_hours, zone_minutes = time.groups("0")
    hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "p")
    ahead = (60 * int(zone_hours) + int(zone_minutes)) * (-1 if sign == "-" else 1)
    return 60 * (60 * hours + int(minute) - ahead) + float(second) if hours <= 24 else math.nan


def _day(parts: list[str], text: str, order: DateOrder) -> date | None:
    named = [part for part in parts if not part.isdigit()]
    if len(parts) == 2:  # A month: 2024-01 or Jan 2024, but not 2024.01 or the season 2010-11.
        year, month = sorted(parts, key=lambda part: not (part.isdigit() and len(part) == 4))
        if len(year) != 4 or not (named or re.fullmatch(r"\d+[-/]\d\d|\d\d/\d+|.*月", text)):
            return None
        day = "1"
    elif len(parts[0]) == 4 and parts[0].isdigit():
        year, month, day = parts
    elif named:
        month = named[0]
        day, year = (part for part in parts if part != month)
    elif re.fullmatch(r"\d\.\d+\.\d\d|\d+\.\d\.\d\d|\d+ \d+ \d+", text):  # A version number.
        return None
    elif order == "year-first":
        year, month, day = parts
    else:
        day, month, year = parts if order == "day-first" else (parts[1], parts[0], parts[2])
    if len(year) not in (2, 4):
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) > 68 else 2000  # As POSIX has it.
    return date(century + int(year), int(month) if month.isdigit() else _MONTHS[month], int(day))


def _batch(texts: Sequence[str], serials: bool) -> Floats:
    """A row for each text, and a column for each order or one for all."""
    if _ISO_LINES.fullmatch("\n".join(texts) + "\n"):
        with suppress(ValueError):
            moments = np.array(texts, "datetime64[us]") - np.datetime64(0, "us")
            return np.asarray(moments / np.timedelta64(1, "D"))[:, None]
    return np.array(
        [
            [float(text) - _SERIAL_OF_1970] * len(ORDERS)
            if serials and _SERIAL.fullmatch(text)
            else _in_each_order(text)
            for text in texts
        ]
    )


class DateReadings:
    """A column's distinct texts read in each order, and the orders that fit the most of them."""

    def __init__(self, texts: Sequence[str], serials: bool) -> None:
        """With `serials`, a number such as 45322 is a spreadsheet's count of days."""
        readings = np.empty((len(texts), len(ORDERS)))
        for start in range(0, len(texts), _BATCH):
            checkpoint()
            readings[start : start + _BATCH] = _batch(texts[start : start + _BATCH], serials)
        self.values: dict[DateOrder, Floats] = dict(zip(ORDERS, readings.T, strict=True))
        failures = {order: np.isnan(values).sum() for order, values in self.values.items()}
        self.fitting = [order for order in ORDERS if failures[order] == min(failures.values())]
        self._texts = texts

    def doubtful(self) -> str | None:
        """An example such as 01/02/2024, where nothing in the column settles it."""
        if "month-first" not in self.fitting or "day-first" not in self.fitting:
            return None
        two_ways = np.flatnonzero(abs(self.values["month-first"] - self.values["day-first"]) > 0)
        return self._texts[two_ways[0]] if len(two_ways) else None
