"""A sortable table of any size, with a model's answers beside it."""

import numpy as np
from PySide6.QtCore import QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from engine.arrays import Floats, Integers
from engine.data.labels import sorted_labels
from engine.data.selection import Selection
from engine.data.table import Table
from engine.language import _
from engine.model import Model
from gui.panels.plain_table import (
    HORIZONTAL,
    LEFT,
    RIGHT,
    PlainTable,
)
from gui.panels.row_cells import FIGURE, NOTE, PREDICTION, Rows
from gui.theme import theme
from gui.widgets import described
from gui.worker import Job, Lane

_MOST_FITTED, _WIDEST = 300, 240


class _Header(QHeaderView):
    """Qt's own painting asks whether each of a million rows is selected."""

    def __init__(self, orientation: Qt.Orientation, rows: Rows) -> None:
        super().__init__(orientation)
        self._rows = rows
        self.mark: tuple[int | str, bool] | None = None
        """The column that the rows are sorted by, and whether downwards."""

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        rows, side = self._rows, RIGHT
        if self.orientation() == HORIZONTAL:
            column = rows.columns[section]
            text, side = rows.heading(column), LEFT if column == NOTE else RIGHT
            if self.mark and self.mark[0] == column:
                text = ("▾ " if self.mark[1] else "▴ ") + text
            painter.fillRect(
                rect.adjusted(0, rect.height() - 1, 0, 0), QColor(theme.colours.border)
            )
        else:
            text = str(rows.table_row(section) + 1) if section < rows.filled_rows else "+"
        painter.setPen(QColor(theme.colours.muted))
        painter.drawText(
            rect.adjusted(4, 0, -4, 0),
            side,
            self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, rect.width() - 8),
        )


class RowsView(PlainTable):
    reordered = Signal()

    def __init__(self, name: str, help: str, lane: Lane) -> None:
        super().__init__()
        described(self, name, help)
        self.rows, self._lane = Rows(self), lane
        self.header = _Header(HORIZONTAL, self.rows)
        self.setHorizontalHeader(self.header)
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self.rows))
        self.setModel(self.rows)
        self.arrange_headers()
        self.verticalHeader().show()
        self.setCornerButtonEnabled(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.header.setSectionsClickable(True)
        self.header.setFixedHeight(self.fontMetrics().height() + 8)
        self.header.sectionClicked.connect(self.sort_by)
        self.header.sectionPressed.disconnect()  # It would select the whole column.
        self._among: Integers | None = None
        self._headings: list[str] = []

    def show_table(
        self, table: Table, model: Model | None = None, selection: Selection | None = None
    ) -> None:
        earlier = self.rows.table
        if table is not earlier:
            self._lane.cancel()
        self.rows.set(table, model, selection)
        is_another = not earlier or table.name != earlier.name
        if table is not earlier and (is_another or self.rows.order is None):
            self._among = self.header.mark = None
            if self.rows.order is not None:
                self.rows.reorder(None)
        headings = list(map(self.rows.heading, self.rows.columns))
        if is_another or headings != self._headings:
            self._headings = headings
            self._fit_columns(table, model)
        if self.rows.columns[-1] == NOTE:  # It takes no room while every row trains.
            quiet = not model or bool(selection and isinstance(selection.train, slice))
            self.setColumnHidden(len(self.rows.columns) - 1, quiet)
            self.header.setStretchLastSection(not quiet)
        digits = "0" * len(str(table.row_count))
        self.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(digits) + 16)
        self.viewport().update()

    def _fit_columns(self, table: Table, model: Model | None) -> None:
        advance, first_rows = self.fontMetrics().horizontalAdvance, range(min(table.row_count, 12))
        for place, column in enumerate(self.rows.columns):
            self.showColumn(place)  # It may have been another table's hidden notes.
            if place < _MOST_FITTED:
                texts = ["−00.000" if column == FIGURE else "−0.000", self._headings[place] + " "]
                if isinstance(column, str):
                    texts += (self.rows.spelled(table.column(column), row) for row in first_rows)
                elif model and column == PREDICTION:
                    texts += ("✗ " + each for each in model.classes)
                self.setColumnWidth(place, min(max(map(advance, texts)) + 14, _WIDEST))
        self.header.viewport().update()

    def moveCursor(
        self, action: QAbstractItemView.CursorAction, keys: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Tab goes from one cell that can be typed in to the next."""
        is_tab = action == QAbstractItemView.CursorAction.MoveNext
        if not (is_tab and self.rows.editable and self.currentIndex().isValid()):
            return super().moveCursor(action, keys)
        row, column = self.currentIndex().row(), self.currentIndex().column()
        typed = [place for place, each in enumerate(self.rows.columns) if isinstance(each, str)]
        return (
            self.rows.index(row, column + 1)
            if column + 1 in typed
            else self.rows.index(row + 1, typed[0])
        )

    def show_only(self, rows: Integers | None) -> None:
        self._among = rows
        self._sort()

    def sort_by(self, section: int) -> None:
        """Upwards, then downwards, then back to the file's order."""
        column = self.rows.columns[section]
        if not self.rows.heading(column):
            return
        self.header.mark = {(column, False): (column, True), (column, True): None}.get(
            self.header.mark or ("", False), (column, False)
        )
        self._sort()

    def _sort(self) -> None:
        table, model, among, mark = self.rows.table, self.rows.model, self._among, self.header.mark
        if (
            not table
            or not mark
            or mark[0] not in self.rows.columns
            or not self.rows.heading(mark[0])
        ):
            self._lane.cancel()
            self._reorder(among)
            return

        def order() -> Integers:
            rows = np.arange(table.row_count) if among is None else among
            keys = _sort_keys(table, model, mark[0], rows)
            return rows[np.argsort(-keys if mark[1] else keys, kind="stable")]

        self._lane.replace(Job(order, self._reorder, _("Sorting…")))

    def _reorder(self, order: Integers | None) -> None:
        self.rows.reorder(order)
        self.reordered.emit()


def _sort_keys(table: Table, model: Model | None, column: int | str, rows: Integers) -> Floats:
    """Empty cells get NaN, which goes last either way."""
    if isinstance(column, str):
        cells = table.column(column)
        if cells.kind != "text":
            return cells.values.take(rows)
        ranks = {level: rank for rank, level in enumerate(sorted_labels(cells.levels))}
        return np.array([*map(ranks.get, cells.levels), np.nan]).take(cells.values[rows])
    assert model
    prediction = model.predict(table, rows)
    if column == FIGURE:
        figures: Floats = (
            prediction.figures[1] if len(model.classes) == 2 else prediction.figures.max(axis=0)
        )
        return figures
    scored = prediction.classes >= 0
    return (
        np.where(scored, prediction.classes, np.nan)
        if column == PREDICTION
        else scored.astype(float)
    )
