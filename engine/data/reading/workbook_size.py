"""Refuses a workbook that is small on disk and vast in memory, before it is opened."""

import zipfile
from pathlib import Path

from engine.finding import Refusal
from engine.language import N_
from engine.limits import MOST_WORKBOOK_BYTES, MOST_WORKBOOK_CELLS


def check_package(path: Path) -> None:
    with zipfile.ZipFile(path) as package:
        if sum(part.file_size for part in package.infolist()) > MOST_WORKBOOK_BYTES:
            raise Refusal(
                N_("{name} unpacks to more than {most} GB. Save the sheet as CSV."),
                name=[path.name],
                most=MOST_WORKBOOK_BYTES // 2**30,
            )


def check_cells(count: int, name: str) -> None:
    if count > MOST_WORKBOOK_CELLS:
        raise Refusal(
            N_(
                "A sheet of {name} spans more than {most:,} cells. Delete any stray cells far "
                "from the table, or save it as CSV."
            ),
            name=[name],
            most=MOST_WORKBOOK_CELLS,
        )
