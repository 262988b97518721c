"""A sheet of an Excel or OpenDocument workbook, written out as text for the same reader."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.data.labels import label_key
from engine.data.reading.workbook_size import check_cells, check_package, too_many_cells
from engine.file_options import Separator
from engine.finding import Finding, Refusal
from engine.language import N_
from engine.progress import Cancelled, checkpoint

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_PART = re.compile(rb"xl/|mimetypeapplication/vnd.oasis.opendocument.spreadsheet")
_CELLS_BETWEEN_CHECKPOINTS = 20_000


@dataclass(frozen=True)
class Sheet:
    name: str
    data: bytes
    separator: Separator | None
    findings: tuple[Finding, ...]


def is_workbook(path: Path) -> bool:
    """Goes by content, since many programs give a text file the name .xls."""
    with path.open("rb") as file:
        opening = file.read(2**16)
    return opening.startswith((_ZIP, _OLD_OFFICE)) and (
        path.suffix.lower() in SUFFIXES or bool(_WORKBOOK_PART.search(opening))
    )


def sheet_names(path: Path) -> list[str]:
    with _opened(path) as book:
        return _worksheets(book)


def read_sheet(path: Path, wanted: str | None) -> Sheet:
    status = path.stat()
    return _read_sheet(path.resolve(), wanted, (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)  # A preview reads the same sheet again at every change.
def _read_sheet(path: Path, wanted: str | None, version: tuple[int, int]) -> Sheet:
    with _opened(path) as book:
        if wanted is None:
            name, findings = _main_sheet(book)
        else:
            name, findings = _named(_worksheets(book), wanted), ()
        sheet = _loaded(book, name)
        if sheet.end is None:
            raise Refusal(
                N_("The sheet {name} is empty. Choose a sheet that holds a table."),
                name=[name],
                setting="sheet",
            )
        return Sheet(name, _written(sheet), "comma" if sheet.width > 1 else None, findings)


@contextmanager
def _opened(path: Path) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineWorkbook, PasswordError

    try:
        with path.open("rb") as file:
            if file.read(len(_ZIP)) == _ZIP:
                check_package(path)
            file.seek(0)
            with CalamineWorkbook.from_filelike(file) as book:
                yield book
    except PasswordError as error:
        raise Refusal(
            N_("{name} is protected by a password. Save a copy without one."), name=[path.name]
        ) from error
    except (Refusal, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine is not an Exception.
        if "limit exceeded" in str(error):
            raise too_many_cells(path.name) from error
        raise Refusal(
            N_("{name} is damaged or is not a workbook. Save it again, as a workbook or as CSV."),
            name=[path.name],
        ) from error


def _worksheets(book: "CalamineWorkbook") -> list[str]:
    """Hidden ones come last."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
    return [each.name for each in sheets]


def _named(names: list[str], wanted: str) -> str:
    for name in sorted(names, key=lambda name: name != wanted):
        if label_key(name) == label_key(wanted):
            return name
    raise Refusal(
        N_("The workbook has no sheet {name}. Its sheets are {names}."),
        name=[wanted],
        names=names,
        setting="sheet",
    )


def _main_sheet(book: "CalamineWorkbook") -> tuple[str, tuple[Finding, ...]]:
    """The first sheet that is not much smaller than the largest, as a cover or a legend is."""
    names = _worksheets(book)
    if len(names) == 1:
        return names[0], ()
    sizes = {name: (sheet := _loaded(book, name)).height * sheet.width for name in names}
    chosen = next(name for name in names if 3 * sizes[name] >= max(sizes.values()))
    others = [name for name in names if sizes[name] and name != chosen]
    template = N_("Only the sheet {name} was read. The workbook also has {others}.")
    finding = Finding("sheet", template, {"name": [chosen], "others": others}, setting="sheet")
    return chosen, (finding,) if others else ()


def _loaded(book: "CalamineWorkbook", name: str) -> "CalamineSheet":
    checkpoint()
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_cells(sheet.height * sheet.width, name)
    return sheet


def _written(sheet: "CalamineSheet") -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    rows_at_once = 1 + _CELLS_BETWEEN_CHECKPOINTS // sheet.width
    rows: Iterator[Any] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows):
        if number % rows_at_once == 0:
            checkpoint()
        if sheet.width > 1:
            writer.writerow(map(_cell_text, row))
        else:  # Often a CSV file that the spreadsheet failed to split.
            text.write(_cell_text(row[-1]) + "\n")
    return text.getvalue().encode()


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(getattr(cell, "value", cell))  # An error such as #DIV/0! has its text in `value`.
