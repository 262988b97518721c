"""A file or pasted text, as UTF-8 with one kind of line end."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from engine.data.reading import workbook
from engine.file_options import Encoding, FileOptions, Separator
from engine.files import refusing_unreadable
from engine.finding import Finding, Refusal
from engine.language import N_, _, current_language
from engine.limits import MOST_FILE_BYTES, MOST_LINE_BYTES
from engine.progress import checkpoint

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", *workbook.SUFFIXES)
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_OPENING_BYTES = 4096
_RUN_BYTES = 2**18
_WRAPPED_ROWS = re.compile(rb'(?:(?=.*[,;\t])"(?:[^"\n]|"")*+"(?:\n|$)){3}')
"""Whole rows in quotes: a spreadsheet opened the file as one column, and saved it so."""
_NOT_TABLES = {
    "JSON": re.compile(rb'\s*(\[\s*)?\{\s*("[^"\n]*"\s*:|\})|\s*\[\s*\[\s*[-\d"]'),
    "HTML/XML": re.compile(rb"(?i)\s*<(!doctype|html|table|\?xml|svg)\b"),
    "PDF": re.compile(rb"%PDF-"),
    "RTF": re.compile(rb"\{\\rtf"),
    "Git LFS": re.compile(rb"version https://git-lfs"),
}


@dataclass(frozen=True)
class Pasted:
    """Text from the clipboard."""

    text: str


@dataclass(frozen=True)
class Text:
    name: str
    data: bytes
    share: float = 1.0
    """How much of the file this is."""
    encoding: Encoding | None = None
    sheet: str | None = None
    separator: Separator | None = None
    """Known where the text was written from a sheet's cells."""
    findings: tuple[Finding, ...] = ()


def load(source: Path | Pasted, options: FileOptions, most_bytes: int | None = None) -> Text:
    if isinstance(source, Pasted):
        name = _("Pasted table")
        return Text(name, _tidied(source.text.encode(errors="replace"), name))
    name, size = source.name, size_of(source)
    with refusing_unreadable(source), source.open("rb") as file:
        if workbook.is_workbook(source):
            sheet = workbook.read_sheet(source, options.sheet)
            data = _tidied(sheet.data, name)
            return Text(name, data, 1.0, None, sheet.name, sheet.separator, sheet.findings)
        raw = file.read(most_bytes)
    checkpoint(0.02)
    share = len(raw) / size if len(raw) == most_bytes else 1.0
    data, encoding = _as_utf8(raw, name, options.encoding, whole=share == 1)
    data = _tidied(data, name)
    if share < 1:
        data = data[: data.rfind(b"\n") + 1] or data
    return Text(name, data, share, encoding)


def sheet_names(path: Path) -> list[str]:
    """A workbook's sheets, or none for a text file."""
    size_of(path)
    with refusing_unreadable(path):
        return workbook.sheet_names(path) if workbook.is_workbook(path) else []


def size_of(path: Path) -> int:
    with refusing_unreadable(path):
        size = path.stat().st_size
    if path.is_dir():
        raise Refusal(N_("{name} is a folder. Choose a table inside it."), name=[str(path)])
    if not path.is_file():
        raise Refusal(
            N_("{name} is not an ordinary file. Save the table to a file first."), name=[str(path)]
        )
    if size > MOST_FILE_BYTES:
        raise Refusal(
            N_("{name} is larger than the limit of {most} GB. Use a sample of its rows."),
            name=[path.name],
            most=MOST_FILE_BYTES // 2**30,
        )
    return size


def _as_utf8(raw: bytes, name: str, chosen: Encoding | None, whole: bool) -> tuple[bytes, Encoding]:
    plain = raw.isascii()
    encoding = chosen or _detected(raw, name, plain)
    if plain and encoding == "utf-8":
        return raw, encoding
    try:
        return codecs.getincrementaldecoder(encoding)().decode(raw, whole).encode(), encoding
    except UnicodeError as error:
        raise Refusal(
            N_("{name} is not written in {encoding}. Choose another encoding."),
            name=[name],
            encoding=encoding,
            setting="encoding",
        ) from error


def _detected(raw: bytes, name: str, plain: bool) -> Encoding:
    import chardet

    code_pages = ("gb18030",) if current_language() == "zh" else ("cp1252", "gb18030", "cp932")
    found = chardet.detect(
        raw,
        max_bytes=_OPENING_BYTES if plain else len(raw),
        prefer_superset=not plain,
        include_encodings=_UNICODE + code_pages,
        no_match_encoding=code_pages[0],
    )
    if found["encoding"] is None:
        raise not_a_table(name, (found["mime_type"] or "").removesuffix("application/octet-stream"))
    codec = codecs.lookup(found["encoding"]).name
    return cast(Encoding, "utf-8" if codec in ("ascii", "utf-8-sig") else codec)


def not_a_table(name: str, form: str) -> Refusal:
    if re.search("zip|compressed|x-tar|x-xz|zstd|rar", form):
        template = N_("{name} is a compressed archive. Unpack it, and open the table inside.")
    elif form:
        template = N_("{name} is not a table but a file of type {form}. Save the data as CSV.")
    else:
        template = N_("{name} is a binary file, not a table. Save the data as CSV.")
    return Refusal(template, name=[name], form=form)


def byte_runs(data: bytes, overlap: int = 0) -> Iterator[NDArray[np.uint8]]:
    """In pieces that fit the cache, for numpy to search without holding up the window."""
    signs = np.frombuffer(data, np.uint8)
    return (signs[at : at + _RUN_BYTES + overlap] for at in range(0, len(data), _RUN_BYTES))


def _tidied(data: bytes, name: str) -> bytes:
    data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")  # DOS ends files with Ctrl+Z.
    if b"\0" in data:
        data = data.replace(b"\0", b"")
    if b"\r" in data:
        if b"\r\r\n" in data[:_OPENING_BYTES]:  # What Python's csv module often leaves on Windows.
            data = data.replace(b"\r\r\n", b"\n")
        # Where each CR has its LF, deleting it is several times quicker than replacing the pair.
        if any(((part[:-1] == 13) & (part[1:] != 10)).any() for part in byte_runs(data, 1)):
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        starts = range(0, len(data), _RUN_BYTES)  # In pieces, as `replace` holds the GIL.
        data = b"".join([data[at : at + _RUN_BYTES].replace(b"\r", b"") for at in starts])
    if _WRAPPED_ROWS.match(data, 0, _OPENING_BYTES * 16):
        data = re.sub(rb'(?m)^"(.*)"$', lambda row: row[1].replace(b'""', b'"'), data)
    for form, opening in _NOT_TABLES.items():
        if opening.match(data, 0, _OPENING_BYTES):
            raise not_a_table(name, form)
    for start in range(0, len(data) - MOST_LINE_BYTES, MOST_LINE_BYTES):
        if data.find(b"\n", start, start + MOST_LINE_BYTES) < 0:
            raise Refusal(
                N_("{name} has a line of over {most} MB. A table needs one line for each row."),
                name=[name],
                most=MOST_LINE_BYTES // 2**20,
            )
    return data
