"""The cells of a table with a model's answers beside it. Only rows in view are ever scored."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTableView

from engine.arrays import Integers
from engine.data.labels import is_number, number_label
from engine.data.selection import Selection
from engine.data.table import Column, Table
from engine.language import _
from engine.model import Model, Prediction
from engine.wording import number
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
)
from gui.theme import theme
from gui.widgets import tooltip

EDIT = int(Qt.ItemDataRole.EditRole)
_PAGE = 64
FIGURE, PREDICTION, NOTE = range(3)


class Rows(Cells):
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
        self.rounded = False
        """Whether numbers are cut to a few digits, where the rest mean nothing."""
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
        answers: list[int | str] = [FIGURE, PREDICTION] if model or self.editable else []
        columns = [*table.names, *answers] if len(table.columns) <= 4 else [*answers, *table.names]
        columns += [NOTE] * bool(answers)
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
        if column != FIGURE:
            return _("prediction") if column == PREDICTION else "   " + _("note")
        if not model.scorer.probabilistic:
            return _("votes") if model.scorer.scheme == "ovo" else _("score")
        return f"P({model.classes[1]})" if len(model.classes) == 2 else _("P(prediction)")

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != HORIZONTAL or section >= len(self.columns):
            return None
        if role == ALIGNMENT:
            return LEFT if self.columns[section] == NOTE else RIGHT
        return self.heading(self.columns[section]) if role == DISPLAY else None

    def cell(self, row: int, column: int) -> Cell:
        shown = self.columns[column]
        if not self.table or row >= self.filled_rows or not (self.model or isinstance(shown, str)):
            return "", LEFT, None
        if isinstance(shown, str):
            return self.spelled(self.table.column(shown), self.table_row(row)), RIGHT, None
        text = self._answer(row, shown)
        if shown == NOTE:
            return text, LEFT, theme.colours.muted
        if shown == PREDICTION and not text:
            return _("not scored"), RIGHT, theme.colours.muted
        if shown == PREDICTION and self._is_wrong(row):
            return f"✗ {text}", RIGHT, theme.colours.warning
        return text, RIGHT, None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        name, place = self.columns[index.column()], index.row()
        if role == EDIT and self.table and isinstance(name, str):
            return (
                self.table.column(name).text(self.table_row(place))
                if place < self.filled_rows
                else ""
            )
        if role == Qt.ItemDataRole.ToolTipRole and self.model and place < self.filled_rows:
            return tooltip(self._answer(place, NOTE).strip())
        return super().data(index, role)

    def spelled(self, column: Column, row: int) -> str:
        """Numbers are padded with zeros to their column's decimals, so that they line up."""
        if self.rounded and column.kind == "number":
            return number(column.values.item(row), 5, padded=True)
        text = column.text(row)
        if column.kind != "number" or not is_number(text) or "e" in text:
            return text
        if column not in self._decimals:
            first = (number_label(each).partition(".")[2] for each in column.values[:40].tolist())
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
        if column == NOTE:
            return "   " + (prediction.notes.get(within) or self._role_of(self.table_row(place)))
        if (predicted := prediction.classes[within]) < 0:
            return ""
        if column == PREDICTION:
            return self.model.classes[int(predicted)]
        figure = float(prediction.figures[1 if len(self.model.classes) == 2 else predicted, within])
        return f"{figure + 0.0:.3f}".replace("-", "−") if abs(figure) < 100 else number(figure)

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
