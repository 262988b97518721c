"""Small tables of results, side by side."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QLabel, QWidget

from engine.exports.tables import as_text
from engine.language import _
from engine.wording import Grid
from gui.layouts import STRETCH, column, row, scrolling
from gui.panels.plain_table import (
    ALIGNMENT,
    DISPLAY,
    HORIZONTAL,
    LEFT,
    NO_PARENT,
    RIGHT,
    Cell,
    Cells,
    Index,
    PlainTable,
)
from gui.widgets import described, label

_WIDEST_COLUMN, _WIDEST_GRID = 210, 760


def copy_grids(grids: Sequence[Grid]) -> None:
    """As a table that a spreadsheet can paste."""
    lines = (line for grid in grids for line in (grid.headings, *grid.rows, []))
    cells = (
        ["" if cell == "–" else as_text(" ".join(cell.replace("−", "-").split())) for cell in line]
        for line in lines
    )
    QGuiApplication.clipboard().setText("\n".join(map("\t".join, cells)))


class _Cells(Cells):
    grid = Grid("", [], [])

    def rowCount(self, _parent: Index = NO_PARENT) -> int:
        return len(self.grid.rows)

    def columnCount(self, _parent: Index = NO_PARENT) -> int:
        return len(self.grid.headings)

    def cell(self, row: int, column: int) -> Cell:
        return self.grid.rows[row][column], RIGHT if column else LEFT, None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == DISPLAY and orientation == HORIZONTAL and section < len(self.grid.headings):
            return self.grid.headings[section]
        return (RIGHT if section else LEFT) if role == ALIGNMENT else None


class GridView(PlainTable):
    def __init__(self, widest_column: int = _WIDEST_COLUMN) -> None:
        super().__init__()
        self._widest_column = widest_column
        self.cells = _Cells(self)
        self.setModel(self.cells)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.horizontalHeader().setSectionsClickable(False)
        self._widths: list[int] = []
        described(self, _("Results"), _("Ctrl+C copies the table."))

    @property
    def grid(self) -> Grid:
        return self.cells.grid

    @property
    def natural_width(self) -> int:
        return sum(self._widths) + 12

    def show_grid(self, grid: Grid) -> None:
        earlier = self.grid
        if grid.headings == earlier.headings and len(grid.rows) == len(earlier.rows):
            self.cells.grid = grid
            self.viewport().update()
        else:
            self.cells.beginResetModel()
            self.cells.grid, self._widths = grid, [0] * len(grid.headings)
            self.cells.endResetModel()
            self.setAccessibleName(grid.title)
        # Columns only ever grow, so that they stand still while the numbers change.
        advance = self.fontMetrics().horizontalAdvance
        for place, cells in enumerate(zip(grid.headings, *grid.rows[:100], strict=True)):
            longest = sorted(cells, key=len)[-3:]
            width = min(max(map(advance, [cells[0], *longest])) + 14, self._widest_column)
            if width > self._widths[place]:
                self._widths[place] = width
                self.setColumnWidth(place, width)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            copy_grids([self.grid])
        else:
            super().keyPressEvent(event)


class GridRow(QWidget):
    picked = Signal(int, int, int)
    """The grid, the row and the column of a cell that was clicked or entered."""

    def __init__(self, titled: bool = True, widest_column: int = _WIDEST_COLUMN) -> None:
        super().__init__()
        self.titled, self._widest_column = titled, widest_column
        self.grids: list[Grid] = []
        self.views: list[GridView] = []
        self._titles: list[QLabel] = []
        self._frames: list[QWidget] = []
        self._row = row(spacing=18)
        self.setLayout(row(scrolling(row(self._row, STRETCH))))

    def show_grids(self, grids: list[Grid]) -> None:
        self.grids = grids
        while len(self.views) < len(grids):
            self._add_view(len(self.views))
        for place, (view, title) in enumerate(zip(self.views, self._titles, strict=True)):
            self._frames[place].setVisible(place < len(grids))
            if place < len(grids):
                view.show_grid(grids[place])
                title.setText(grids[place].title)
                title.setVisible(self.titled or len(grids) > 1)
                view.setFixedWidth(
                    min(
                        view.natural_width,
                        max(_WIDEST_GRID, self.width()) if len(grids) > 1 else 10_000,
                    )
                )

    def _add_view(self, place: int) -> None:
        view, title, frame = GridView(self._widest_column), label(role="title"), QWidget()
        for signal in (view.clicked, view.activated):
            signal.connect(lambda index: self.picked.emit(place, index.row(), index.column()))
        view.setMinimumHeight(40)
        frame.setLayout(column(title, (view, 1), spacing=1))
        self._row.addWidget(frame)
        self.views.append(view)
        self._titles.append(title)
        self._frames.append(frame)
