"""A table of plain texts that paints itself in one go.

Qt's own painting calls back into Python seven times a cell, and waits for a busy worker each time.
"""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from gui.theme import theme

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
DISPLAY, ALIGNMENT = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.TextAlignmentRole)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
HORIZONTAL = Qt.Orientation.Horizontal
Cell = tuple[str, Qt.AlignmentFlag, str | None]
"""Its text, its side, and its colour if that is not the usual one."""


class Cells(QAbstractTableModel):
    def cell(self, row: int, column: int) -> Cell:
        raise NotImplementedError

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        return self.cell(index.row(), index.column())[0] if role == DISPLAY else None


class PlainTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.arrange_headers()

    def arrange_headers(self) -> None:
        self.horizontalHeader().setHighlightSections(False)
        side = self.verticalHeader()
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        side.setMinimumSectionSize(8)
        side.setDefaultSectionSize(self.fontMetrics().height() + 5)
        side.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        cells = self.model()
        area = event.rect()
        colours = theme.colours
        metrics = self.fontMetrics()
        assert isinstance(cells, Cells)
        rows = _between(self.rowAt(area.top()), self.rowAt(area.bottom()), cells.rowCount())
        columns = _between(
            self.columnAt(area.left()), self.columnAt(area.right()), cells.columnCount()
        )
        spans = [
            (column, self.columnViewportPosition(column), self.columnWidth(column))
            for column in columns
        ]
        height = self.verticalHeader().defaultSectionSize()
        with QPainter(self.viewport()) as painter:
            self._paint_selection(painter, area)
            ink = ""
            for row in rows:
                top = self.rowViewportPosition(row)
                for column, left, width in spans:
                    text, side, colour = cells.cell(row, column)
                    if ink != (ink := colour or colours.text):
                        painter.setPen(QColor(ink))
                    shown = metrics.elidedText(
                        text[:300].replace("\n", " "), Qt.TextElideMode.ElideRight, width - 7
                    )
                    painter.drawText(left + 3, top, width - 7, height, side, shown)

    def _paint_selection(self, painter: QPainter, area: QRect) -> None:
        for span in self.selectionModel().selection().toList()[:200]:
            whole = self.visualRect(span.topLeft()).united(self.visualRect(span.bottomRight()))
            painter.fillRect(whole.intersected(area), QColor(theme.colours.tint))
        if self.hasFocus():
            painter.setPen(QColor(theme.colours.accent))
            painter.drawRect(self.visualRect(self.currentIndex()).adjusted(0, 0, -1, -1))


def _between(first: int, last: int, count: int) -> range:
    """Qt answers −1 for a place beyond the last row or column."""
    return range(first, last + 1 if last >= 0 else count) if first >= 0 else range(0)
