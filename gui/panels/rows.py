"""A table of any size with a model's answers beside it. Only the rows in view are ever scored."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from engine.arrays import Floats, Integers
from engine.data.labels import is_number, sorted_labels
from engine.data.selection import Selection
from engine.data.table import Column, Table
from engine.language import _
from engine.model import Model, Prediction
from engine.wording import number
from gui.panels.grids import (
    ALIGNMENT,
    DISPLAY,
    HORIZONTAL,
    LEFT,
    NO_PARENT,
    RIGHT,
    Index,
    plain_table,
)
from gui.theme import theme
from gui.widgets import described
from gui.worker import Job, Lane

EDIT, COLOUR = int(Qt.ItemDataRole.EditRole), int(Qt.ItemDataRole.ForegroundRole)
_PAGE = 64
_FIGURE, _PREDICTION, _NOTE = range(3)


class Rows(QAbstractTableModel):
    """In a wide table the answers come first, where they are not pushed out of sight."""

    cell_edited = Signal(int, str, str)

    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.table: Table | None = None
        self.model: Model | None = None
        self.selection: Selection | None = None
        self.order: Integers | None = None
        """The table rows on show, in order. None for all of them, as they stand."""
        self.editable = False
        self.columns: list[int | str] = []
        self._pages: dict[int, Prediction] = {}
        self._decimals: WeakKeyDictionary[Column, int] = WeakKeyDictionary()

    def rowCount(self, _parent: Index = NO_PARENT) -> int:
        return self.filled_rows + (self.editable and self.order is None and self.table is not None)

    @property
    def filled_rows(self) -> int:
        return (
            len(self.order) if self.order is not None else self.table.row_count if self.table else 0
        )

    def columnCount(self, _parent: Index = NO_PARENT) -> int:
        return len(self.columns)

    def table_row(self, place: int) -> int:
        return place if self.order is None else int(self.order[place])

    def set(self, table: Table, model: Model | None, selection: Selection | None) -> None:
        """The columns stay as they are when a model comes or goes, so that typing can go on."""
        answers: list[int | str] = [_FIGURE, _PREDICTION] if model or self.editable else []
        columns = [*table.names, *answers] if len(table.columns) <= 4 else [*answers, *table.names]
        columns += [_NOTE] * bool(answers)
        added = table.row_count - self.table.row_count if self.table else 0
        appended = added == 1 and columns == self.columns and self.order is None
        reshaped = not appended and (columns != self.columns or added)
        if appended:
            self.beginInsertRows(NO_PARENT, self.rowCount(), self.rowCount())
        elif reshaped:
            self.beginResetModel()
            self.order = None if added else self.order
        self.table, self.model, self.selection = table, model, selection
        self.columns, self._pages = columns, {}
        if appended:
            self.endInsertRows()
        elif reshaped:
            self.endResetModel()

    def reorder(self, order: Integers | None) -> None:
        self.beginResetModel()
        self.order, self._pages = order, {}
        self.endResetModel()

    def heading(self, column: int | str) -> str:
        model = self.model
        if isinstance(column, str):
            return (
                _("{name} (target)").format(name=column)
                if model and column == model.target
                else column
            )
        if not model:
            return ""
        if column != _FIGURE:
            return _("prediction") if column == _PREDICTION else "   " + _("note")
        if not model.scorer.probabilistic:
            return _("score")
        return f"P({model.classes[1]})" if len(model.classes) == 2 else _("P(prediction)")

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != HORIZONTAL or section >= len(self.columns):
            return None
        if role == ALIGNMENT:
            return LEFT if self.columns[section] == _NOTE else RIGHT
        return self.heading(self.columns[section]) if role == DISPLAY else None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, ALIGNMENT, EDIT, COLOUR):
            return None
        place, column = index.row(), self.columns[index.column()]
        if role == ALIGNMENT:
            return LEFT if column == _NOTE else RIGHT
        if not self.table or place >= self.filled_rows:
            return None if role == COLOUR else ""
        if isinstance(column, str):
            return (
                None
                if role == COLOUR
                else self._cell(self.table.column(column), self.table_row(place), role == DISPLAY)
            )
        if not self.model:
            return None
        if role != COLOUR:
            return self._answer(place, column)
        if column == _NOTE:
            return QColor(theme.colours.muted)
        return (
            QColor(theme.colours.warning)
            if column == _PREDICTION and self._is_wrong(place)
            else None
        )

    def _cell(self, column: Column, row: int, aligned: bool) -> str:
        """Numbers are padded with zeros to their column's decimals, so that they line up."""
        text = column.text(row)
        if not aligned or column.kind != "number" or not is_number(text) or "e" in text:
            return text
        if column not in self._decimals:
            first = (
                column.text(each).partition(".")[2] for each in range(min(len(column.values), 40))
            )
            self._decimals[column] = max(map(len, first))
        whole, _point, fraction = text.partition(".")
        return (
            f"{whole}.{fraction:0<{self._decimals[column]}}"
            if 0 < self._decimals[column] <= 6
            else text
        )

    def _predicted(self, place: int) -> tuple[Prediction, int]:
        assert self.model and self.table
        page, within = divmod(place, _PAGE)
        if page not in self._pages:
            rows = np.arange(page * _PAGE, min((page + 1) * _PAGE, self.filled_rows))
            self._pages[page] = self.model.predict(
                self.table, rows if self.order is None else self.order[rows]
            )
        return self._pages[page], within

    def _is_wrong(self, place: int) -> bool:
        prediction, within = self._predicted(place)
        label = self.selection.labels[self.table_row(place)] if self.selection else -1
        return bool(
            label >= 0
            and prediction.classes[within] not in (label, -1)
            and self.model
            and not self.model.is_blank
        )

    def _answer(self, place: int, column: int) -> str:
        assert self.model
        prediction, within = self._predicted(place)
        if column == _NOTE:
            return "   " + (prediction.notes.get(within) or self._role_of(self.table_row(place)))
        if (predicted := prediction.classes[within]) < 0:
            return ""
        if column == _PREDICTION:
            return ("✗ " if self._is_wrong(place) else "") + self.model.classes[int(predicted)]
        figure = float(prediction.figures[1 if len(self.model.classes) == 2 else predicted, within])
        return f"{figure:.3f}" if self.model.scorer.probabilistic else number(figure)

    def _role_of(self, row: int) -> str:
        if not self.selection:
            return ""
        if self.selection.labels[row] < 0:
            return _("not used")
        test = self.selection.test
        return _("test row") if test[test.searchsorted(row) :][:1].tolist() == [row] else ""

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            _EDITABLE if self.editable and isinstance(self.columns[index.column()], str) else _FIXED
        )

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if str(value) != self.data(index, EDIT):
            self.cell_edited.emit(
                self.table_row(index.row()), self.columns[index.column()], str(value)
            )
        return True


_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable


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
            text, side = rows.heading(column), LEFT if column == _NOTE else RIGHT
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


class RowsView(QTableView):
    reordered = Signal()

    def __init__(self, name: str, help: str, lane: Lane) -> None:
        super().__init__()
        described(self, name, help)
        self.rows, self._lane = Rows(self), lane
        self.header = _Header(HORIZONTAL, self.rows)
        self.setHorizontalHeader(self.header)
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self.rows))
        self.setModel(self.rows)
        plain_table(self)
        self.verticalHeader().show()
        self.setCornerButtonEnabled(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.header.setStretchLastSection(True)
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
        if table is not earlier and (
            self.rows.order is None or not earlier or table.name != earlier.name
        ):
            self._among = self.header.mark = None
            if self.rows.order is not None:
                self.rows.reorder(None)
        advance = self.fontMetrics().horizontalAdvance
        if (
            (headings := list(map(self.rows.heading, self.rows.columns))) != self._headings
            or not earlier
            or table.name != earlier.name
        ):
            self._headings = headings
            for place, (column, heading) in enumerate(
                zip(self.rows.columns[:300], headings, strict=False)
            ):
                texts = (
                    [table.column(column).text(row) for row in range(min(table.row_count, 12))]
                    if isinstance(column, str)
                    else []
                )
                if model and column == _PREDICTION:
                    texts = ["✗ " + each for each in model.classes]
                self.setColumnWidth(
                    place,
                    min(
                        max(advance("▾ " + heading), advance(max(texts, key=len, default="")), 44)
                        + 14,
                        240,
                    ),
                )
            self.header.viewport().update()
        self.verticalHeader().setFixedWidth(advance("0" * len(str(table.row_count))) + 16)
        self.viewport().update()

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
    if column == _FIGURE:
        figures: Floats = (
            prediction.figures[1] if len(model.classes) == 2 else prediction.figures.max(axis=0)
        )
        return figures
    scored = prediction.classes >= 0
    return (
        np.where(scored, prediction.classes, np.nan)
        if column == _PREDICTION
        else scored.astype(float)
    )
