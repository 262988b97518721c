"""How to read a table. Whatever is left at None is worked out from the file."""

from typing import Annotated, Literal

import msgspec

from engine.language import N_
from engine.settings import Stage, declare

ColumnKind = Literal["number", "date", "text"]


class FileOptions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    sheet: Annotated[
        str | None, declare(N_("Sheet"), N_("The workbook sheet to read."), Stage.READING)
    ] = None
    types: Annotated[
        dict[str, ColumnKind],
        declare(
            N_("Column types"),
            N_("Read a column as number, date or text."),
            Stage.READING,
            placeholder="COLUMN=TYPE",
        ),
    ] = {}
