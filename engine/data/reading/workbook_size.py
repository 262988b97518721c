"""Refuses a workbook that is small on disk and vast in memory, before it is opened."""

import zipfile
from pathlib import Path
from xml.parsers import expat

from engine.finding import Refusal
from engine.language import N_
from engine.limits import MOST_WORKBOOK_BYTES, MOST_WORKBOOK_CELLS
from engine.progress import checkpoint


def check_package(path: Path) -> None:
    with zipfile.ZipFile(path) as package:
        if sum(part.file_size for part in package.infolist()) > MOST_WORKBOOK_BYTES:
            raise Refusal(
                N_("{name} unpacks to more than {most} GB. Save the sheet as CSV."),
                name=[path.name],
                most=MOST_WORKBOOK_BYTES // 2**30,
            )
        if "content.xml" in package.namelist():
            parser = expat.ParserCreate()
            parser.StartElementHandler = _Extent(path.name).start_element
            with package.open("content.xml") as content:
                while chunk := content.read(2**18):
                    checkpoint()
                    parser.Parse(chunk)


class _Extent:
    """Adds up OpenDocument sheets, where one cell can ask to be repeated millions of times."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.earlier_cells = self.row = self.column = self.height = self.width = 0

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.earlier_cells += self.height * self.width
            self.row = self.height = self.width = 0
        elif tag == "table:table-row":
            self.row += int(attributes.get("table:number-rows-repeated", 1))
            self.column = 0
        elif tag.endswith("table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if any(name.startswith("office:") for name in attributes):
                self.height, self.width = self.row, max(self.width, self.column)
                check_cells(self.earlier_cells + self.height * self.width, self.name)


def check_cells(count: int, name: str) -> None:
    if count > MOST_WORKBOOK_CELLS:
        raise too_many_cells(name)


def too_many_cells(name: str) -> Refusal:
    return Refusal(
        N_(
            "{name} spans more than {most:,} cells. Delete any stray cells far from the table, "
            "or save the sheet as CSV."
        ),
        name=[name],
        most=MOST_WORKBOOK_CELLS,
    )
