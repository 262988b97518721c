"""How a text is cut into rows and cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from engine.data.reading.expected import Expected
from engine.data.reading.numbers import is_number
from engine.file_options import FileOptions, Quote, Separator
from engine.finding import Refusal, Remedy
from engine.language import N_
from engine.limits import MOST_LINE_BYTES

COMMENT = re.compile(r"(?i)(?:#+|%+|//)(?:\s|$)|```|@(?:relation|attribute|data)\b")
"""Not #1 or #ff0000, which are data."""
_DELIMITERS: dict[Separator, str] = {
    "tab": "\t",
    "semicolon": ";",
    "pipe": "|",
    "comma": ",",
    "wide-comma": ",",
    "spaces": " ",
    "gaps": "\t",
    "none": "\x1f",  # A control code that no cell holds.
}
_SIGNS: tuple[Separator, ...] = ("tab", "semicolon", "pipe", "comma", "wide-comma")
_QUOTES: dict[Quote, str] = {"double": '"', "single": "'", "none": ""}
_SEPARATOR_LINE = re.compile(rb'(?i)"?sep=(.)"?[,;\t ]*\n')
_SAMPLE_BYTES = 2**16
_SAMPLE_LINES = 200

csv.field_size_limit(MOST_LINE_BYTES)


class Record(NamedTuple):
    """A row's cells, and where it lies in the text."""

    cells: list[str]
    start: int
    end: int


@dataclass(frozen=True)
class Dialect:
    separator: Separator
    quote: Quote = "double"
    escape: str | None = None

    @property
    def delimiter(self) -> str:
        return _DELIMITERS[self.separator]

    @property
    def quote_mark(self) -> str:
        return _QUOTES[self.quote]

    def prepared(self, data: bytes) -> bytes:
        """The text with its separator as the one character that parsers need."""
        if self.separator == "wide-comma":
            return data.replace("，".encode(), b",")
        if self.separator == "gaps":
            return re.sub(rb"[ \t]{2,}", b"\t", re.sub(rb"(?m)^[ \t]+", b"", data))
        if self.separator == "spaces":
            return data.replace(b"\t", b" ")
        return data

    def split(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quotechar=self.quote_mark or None,
            quoting=csv.QUOTE_MINIMAL if self.quote_mark else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )

    def records(self, data: bytes, start: int, stop: int) -> Iterator[Record]:
        """The rows that begin from `start` and before `stop`."""
        stream = io.BytesIO(data)
        stream.seek(start)
        rows = self.split(map(bytes.decode, stream))
        try:
            while start < stop and (cells := next(rows, None)) is not None:
                end = stream.tell()
                if data.find(b"\n", start, end - 1) >= 0:  # A stray quote may have eaten rows.
                    unpadded = re.sub(r"[ \t]+(?=[,;|\n])", "", data[start:end].decode())
                    list(self.split([unpadded], strict=True))
                if self.separator == "spaces" and data.endswith((b" \n", b" "), start, end):
                    cells = cells[:-1]
                yield Record(cells, start, end)
                start = end
        except csv.Error as error:
            raise Refusal(
                N_("A quote on line {line} is never closed. Close it, or read without quotes."),
                line=line_number(data, start),
                remedy=Remedy(N_("Read without quotes"), {"quote": "none"}),
            ) from error


def line_number(data: bytes, position: int) -> int:
    return data.count(b"\n", 0, position) + 1


def line_start(data: bytes, lines_above: int) -> int:
    return sum(map(len, islice(io.BytesIO(data), min(max(lines_above, 0), len(data)))))


def after_separator_line(data: bytes) -> int:
    """Where the text starts, past a first line such as sep=; that is meant for Excel."""
    return found.end() if (found := _SEPARATOR_LINE.match(data)) else 0


def guess_dialect(data: bytes, options: FileOptions, like: Expected) -> Dialect:
    start = max(line_start(data, options.skip_lines or 0), after_separator_line(data))
    lines = _sample(data, start)
    separator = options.separator or _declared(data) or _guess_separator(lines, like)
    dialect = Dialect(separator, options.quote or _guess_quote(lines, separator))
    return replace(dialect, escape="\\") if _escapes_quotes(data, dialect) else dialect


def _escapes_quotes(data: bytes, dialect: Dialect) -> bool:
    r"""Databases write \" where spreadsheets write "". A path such as "C:\" only looks so."""
    mark, edge = dialect.quote_mark, re.escape(dialect.delimiter) + r"\n"
    escaped = rf"\\{mark}(?![{edge}]|{mark}[^{edge}]|$)"
    return bool(mark and re.search(escaped.encode(), data[: 16 * _SAMPLE_BYTES]))


def _sample(data: bytes, start: int) -> list[str]:
    stream = io.BytesIO(data)
    stream.seek(start)
    lines: list[str] = []
    size = 0
    for raw in islice(stream, 10 * _SAMPLE_LINES):
        if line := raw.decode() if raw.strip() else "":
            lines.append(line)
            size += len(line)
        if size > _SAMPLE_BYTES and len(lines) > 5:
            break
    # A first line that starts like a comment may be the header: "#,Name".
    rest = [line for line in lines[1:] if not COMMENT.match(line)] or lines[1:]
    return lines[:1] + rest[:_SAMPLE_LINES]


def _declared(data: bytes) -> Separator | None:
    found = _SEPARATOR_LINE.match(data)
    return next((each for each in _SIGNS if found and _DELIMITERS[each].encode() == found[1]), None)


def _rows(lines: list[str], dialect: Dialect) -> list[list[str]]:
    if dialect.separator in ("spaces", "gaps"):
        lines = [line.strip() + "\n" for line in lines]
    try:
        return list(dialect.split(dialect.prepared(line.encode()).decode() for line in lines))
    except csv.Error:
        return []


def _regular_lines(lines: list[str], dialect: Dialect) -> int:
    """How many lines lie in rows of the commonest width, one cell aside."""
    widths: Counter[int] = Counter()
    for row in _rows(lines, dialect):
        if len(row) > 1:
            widths[len(row)] += 1 + "".join(row).rstrip().count("\n")
    return max(widths.values(), default=0)


def _guess_separator(lines: list[str], like: Expected) -> Separator:
    text = "".join(lines)
    if _is_one_column(lines, like):
        return "none"

    unquoted = re.sub(r'(?<!\S)"[^"\n]*"(?!\S)', "", text)

    def regularity(separator: Separator) -> int:
        sign = "，" if separator == "wide-comma" else _DELIMITERS[separator]
        if separator in _SIGNS and sign not in unquoted:
            return 0
        return _regular_lines(lines, Dialect(separator, _guess_quote(lines, separator)))

    scores = {separator: regularity(separator) for separator in _SIGNS}
    best = max(scores.values())
    sign = _break_tie([each for each in _SIGNS if scores[each] == best], text) if best else None
    spaces, gaps = regularity("spaces"), regularity("gaps") if "  " in text else 0
    if sign and 2 * best >= max(spaces, gaps) and 4 * best >= len(lines):
        return "spaces" if spaces >= best and _is_spaced(lines, sign) else sign
    if 2 * max(spaces, gaps) <= len(lines):
        return sign if sign and best > 1 and _DELIMITERS[sign] in lines[0] else "none"
    return "gaps" if gaps > spaces else "spaces"


def _break_tie(separators: list[Separator], text: str) -> Separator:
    if len(separators) == 1 or separators[0] == "comma":
        return separators[0]
    import clevercsv

    by_sign = {_DELIMITERS[each]: each for each in reversed(separators)}
    found = clevercsv.Detector().detect(text[:4096], delimiters=list(by_sign))
    return by_sign.get((found and found.delimiter) or "", separators[0])


def _is_one_column(lines: list[str], like: Expected) -> bool:
    """Whether the commas or spaces in the lines belong to the cells: 1,5 or New York."""
    if not lines:
        return True
    first = lines[0].strip().strip("\"'")
    if like.count_known([first]):
        return True
    if like.read_as.decimal == "comma" and like.read_as.separator != "comma":
        return all(is_number(line.strip()) for line in lines)
    numbers = [line.strip() for line in lines[1:]]
    return not re.search(r"[,;|\s]", first) and bool(numbers) and all(map(is_number, numbers))


def _is_spaced(lines: list[str], sign: Separator) -> bool:
    """Whether spaces part the cells, though commas or tabs are regular too."""
    if sign == "comma":  # Decimal commas.
        return all(is_number(word) for line in lines for word in line.split() if "," in word)
    if sign != "tab":
        return False
    rows = _rows(lines, Dialect("tab"))
    usual = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    lined_up_with_tabs = any(len(row) > usual and "" in row[:usual] for row in rows)
    return lined_up_with_tabs or all(re.search(r"\d  +[-\d]", line) for line in lines[1:] or lines)


def _guess_quote(lines: list[str], separator: Separator) -> Quote:
    text = "".join(lines)
    edge = r" \t" if separator in ("spaces", "gaps") else re.escape(_DELIMITERS[separator])

    def quoted_cells(mark: str) -> int:
        cell = f"{mark}(?:[^{mark}]|{mark}{mark})*+{mark}"
        return len(re.findall(rf"(?<![^{edge}\n]) *+{cell}(?= *+(?:[{edge}\n]|$))", text))

    if "'" not in text or quoted_cells("'") <= quoted_cells('"'):
        return "double"
    single, double = Dialect(separator, "single"), Dialect(separator, "double")
    return "single" if _regular_lines(lines, single) >= _regular_lines(lines, double) else "double"
