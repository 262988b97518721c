"""The one reader of tables, for the window and every command.

A file becomes UTF-8 text (`source`, `workbook`), then a grid of cell texts (`dialect`, `header`,
`footer`, `grid`), then typed columns (`columns`). `bulk` speeds up the last two for large files.
"""

from engine.data.reading.expected import Expected
from engine.data.reading.reader import read_cells, read_table, reading_line
from engine.data.reading.source import TABLE_SUFFIXES, Pasted, sheet_names

__all__ = [
    "TABLE_SUFFIXES",
    "Expected",
    "Pasted",
    "read_cells",
    "read_table",
    "reading_line",
    "sheet_names",
]
