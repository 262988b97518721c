"""How to read a table. Whatever is left at None is worked out from the file."""

from typing import Annotated, Any, Literal

import msgspec

from engine.language import N_
from engine.settings import Stage, declare

ColumnKind = Literal["number", "date", "text"]
Encoding = Literal[
    "utf-8",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1250",
    "cp1251",
    "mac-roman",
    "gb18030",
    "cp950",
    "cp932",
    "cp949",
]
Separator = Literal["comma", "semicolon", "tab", "pipe", "wide-comma", "spaces", "gaps", "none"]
Quote = Literal["double", "single", "none"]
DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first", "year-first"]


def _reading(label: str, help: str, **details: Any) -> msgspec.Meta:
    return declare(label, help, Stage.READING, **details)


class FileOptions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    sheet: Annotated[str | None, _reading(N_("Sheet"), N_("The workbook sheet to read."))] = None
    encoding: Annotated[
        Encoding | None,
        _reading(
            N_("Encoding"),
            N_("How the file stores its letters. Change it if they look garbled."),
            choices={
                "utf-8": N_("UTF-8"),
                "utf-16": N_("UTF-16"),
                "utf-16-le": N_("UTF-16 LE"),
                "utf-16-be": N_("UTF-16 BE"),
                "utf-32": N_("UTF-32"),
                "cp1252": N_("Windows Western"),
                "cp1250": N_("Windows Central European"),
                "cp1251": N_("Windows Cyrillic"),
                "mac-roman": N_("Mac Western"),
                "gb18030": N_("Chinese (GBK)"),
                "cp950": N_("Chinese (Big5)"),
                "cp932": N_("Japanese (Shift JIS)"),
                "cp949": N_("Korean"),
            },
        ),
    ] = None
    separator: Annotated[
        Separator | None,
        _reading(
            N_("Separator"),
            N_("What stands between the cells of a row."),
            choices={
                "comma": N_("comma"),
                "semicolon": N_("semicolon"),
                "tab": N_("tab"),
                "pipe": N_("pipe"),
                "wide-comma": N_("full-width comma"),
                "spaces": N_("spaces"),
                "gaps": N_("two or more spaces"),
                "none": N_("one column"),
            },
        ),
    ] = None
    quote: Annotated[
        Quote | None,
        _reading(
            N_("Quotes"),
            N_("The marks around a cell that holds a separator or a line break."),
            choices={
                "double": N_("double quotes"),
                "single": N_("single quotes"),
                "none": N_("no quotes"),
            },
        ),
    ] = None
    skip_lines: Annotated[
        int | None,
        _reading(
            N_("Lines above the table"),
            N_("How many lines of titles or comments to skip at the top."),
            minimum=0,
        ),
    ] = None
    header: Annotated[
        Literal["yes", "no"] | None,
        _reading(
            N_("Header"),
            N_("Whether the table's first row holds the column names."),
            choices={"yes": N_("header"), "no": N_("no header")},
        ),
    ] = None
    skip_units: Annotated[
        int | None,
        _reading(
            N_("Rows under the header"),
            N_("How many rows of units or descriptions to skip between the header and the data."),
            minimum=0,
        ),
    ] = None
    skip_footer: Annotated[
        int | None,
        _reading(
            N_("Rows below the table"),
            N_("How many rows of totals or notes to skip at the end, not counting blank ones."),
            minimum=0,
        ),
    ] = None
    decimal: Annotated[
        DecimalMark | None,
        _reading(
            N_("Decimal mark"),
            N_("Settles a column of numbers such as 1,234, which can be read in two ways."),
            choices={"point": N_("decimal point"), "comma": N_("decimal comma")},
        ),
    ] = None
    date_order: Annotated[
        DateOrder | None,
        _reading(
            N_("Date order"),
            N_("Settles a column of dates such as 01/02/03, which can be read in several ways."),
            choices={
                "day-first": N_("day first"),
                "month-first": N_("month first"),
                "year-first": N_("year first"),
            },
        ),
    ] = None
    missing_marks: Annotated[
        tuple[str, ...],
        _reading(
            N_("Missing marks"),
            N_("More texts or numbers that stand for a missing cell, such as -999."),
            placeholder="MARK",
        ),
    ] = ()
    not_missing: Annotated[
        tuple[str, ...],
        _reading(
            N_("Not missing"),
            N_("Texts such as NA that are real categories, and not missing cells."),
            placeholder="TEXT",
        ),
    ] = ()
    exact_labels: Annotated[
        bool,
        _reading(
            N_("Keep labels as spelled"),
            N_("Keep apart labels that differ only in case, spaces or a final full stop."),
        ),
    ] = False
    types: Annotated[
        dict[str, ColumnKind],
        _reading(
            N_("Column types"),
            N_("Read a column as number, date or text."),
            placeholder="COLUMN=TYPE",
        ),
    ] = {}
