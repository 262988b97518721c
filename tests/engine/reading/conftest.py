from dataclasses import dataclass

import pytest

from engine.data.reading import Pasted, bulk, grid, layout, read_table
from engine.data.table import Table
from engine.file_options import FileOptions


@dataclass
class Read:
    """A table in plain lists, with None for a missing cell."""

    table: Table

    @property
    def cells(self):
        return {column.name: _cells(column) for column in self.table.columns}

    @property
    def findings(self):
        return [finding.kind for finding in self.table.findings]

    @property
    def messages(self):
        return " ".join(finding.message for finding in self.table.findings)


def _cells(column):
    if column.kind == "number":
        return [value if value == value else None for value in column.values.tolist()]
    gone = column.missing
    rows = range(len(column.values))
    return [None if gone is not None and gone[row] else column.text(row) for row in rows]


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text, bytes or a path, and check that the guesses, given back, change nothing."""
    folder = tmp_path_factory.mktemp("tables")

    def read(content, like=None, **options):
        source = Pasted(content) if isinstance(content, str) else content
        if isinstance(content, bytes):
            source = folder / "table.csv"
            source.write_bytes(content)
        first = Read(read_table(source, FileOptions(**options), like=like))
        assert Read(read_table(source, first.table.read_as, like=like)).cells == first.cells
        return first

    return read


@pytest.fixture
def as_if_large(monkeypatch):
    """Send all but a table's first rows the way of a large file: in many blocks, to pandas."""
    monkeypatch.setattr(layout, "_SAMPLE_ROWS", range(12, 20))
    monkeypatch.setattr(grid, "BLOCK_BYTES", 300)
    monkeypatch.setattr(grid, "_LAST_BLOCK_BYTES", 100)
    monkeypatch.setattr(bulk, "WORTH_PANDAS_BYTES", 0)
