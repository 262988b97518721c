"""Tells the user which cells of a typed column were lost, or may mean something else."""

import re
from collections.abc import Mapping
from itertools import islice

import numpy as np

from engine.data.table import Column
from engine.file_options import ColumnKind
from engine.finding import Finding, Remedy
from engine.language import N_, Nn_

_CELLS_NAMED = 5
_DATE_NAME = re.compile(r"(?i)(?<![a-z])(?:date|day|datum|fecha)(?![a-z])|日期")


def stray_findings(column: Column, types: Mapping[str, ColumnKind]) -> list[Finding]:
    if not column.strays:
        return []
    if column.kind == "date":
        template = Nn_(
            "{name} holds {texts} in row {rows}. It is not a date, and counts as missing.",
            "{name} has {count:,} cells that are not dates and count as missing, starting with "
            "{texts} in rows {rows}.",
        )
    else:
        template = Nn_(
            "{name} holds {texts} in row {rows}. It is not a usable number, and counts as missing.",
            "{name} has {count:,} cells that are not usable numbers and count as missing, starting "
            "with {texts} in rows {rows}.",
        )
    first = dict(islice(column.strays.items(), _CELLS_NAMED))
    arguments = {
        "name": [column.name],
        "count": len(column.strays),
        "texts": list(dict.fromkeys(first.values())),
        "rows": [row + 1 for row in first],
    }
    remedy = Remedy(N_("Read the column as text"), {"types": {**types, column.name: "text"}})
    return [Finding("stray-cells", template, arguments, remedy, column=column.name)]


def serial_findings(column: Column, types: Mapping[str, ColumnKind]) -> list[Finding]:
    """For numbers under a name such as "date" that would be days in a spreadsheet's count."""
    if not _DATE_NAME.search(column.name):
        return []
    if not 15_000 < np.fmin.reduce(column.values) <= np.fmax.reduce(column.values) < 60_000:
        return []
    template = N_("{name} was read as numbers, but they may be a spreadsheet's codes for dates.")
    remedy = Remedy(N_("Read it as dates"), {"types": {**types, column.name: "date"}})
    return [Finding("date-codes", template, {"name": [column.name]}, remedy, column=column.name)]
