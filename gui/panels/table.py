"""The Data tab: the open table, linked to the plot's points, with cells that can be edited."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence

from engine.data.edits import with_cells, without_rows
from engine.finding import Refusal
from engine.language import N_, _, ngettext
from engine.views.scene import Scene
from gui.document import Document
from gui.forms import typed_number
from gui.layouts import column
from gui.panels.notice import Message
from gui.panels.rows import RowsView
from gui.view import View


class TablePanel(View):
    needs_fit = False
    rejected = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        help = _(
            "Click a heading to sort, or a row to find its point. Double-click a cell to edit "
            "it; the last line adds a row."
        )
        self.view = RowsView(_("Data"), help, document.workers.sorting)
        self.view.rows.editable = True
        self.group = Message()
        self.group.hide()
        self.setLayout(column(self.group, self.view, spacing=2))
        self._telling = False

        delete = QAction(
            _("Delete the selected rows"),
            self.view,
            shortcut=QKeySequence(QKeySequence.StandardKey.Delete),
        )
        delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        delete.triggered.connect(self._delete)
        sort = QAction(_("Sort by this column"), self.view)
        sort.triggered.connect(lambda: self.view.sort_by(max(self.view.currentIndex().column(), 0)))
        self.view.addActions([sort, delete])
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.view.rows.cell_edited.connect(self._edit)
        self.view.selectionModel().selectionChanged.connect(self._tell_selection)
        self.view.reordered.connect(self._mark_selection)
        document.opened.connect(self._scroll_home)
        document.selection.changed.connect(self._follow_selection)

    def present(self, scene: Scene, _result: None) -> None:
        fit, current = scene.fit, self.view.currentIndex()
        if (
            self.document.workspace
            and scene.workspace.table is not self.document.workspace.table
            and not scene.moving
        ):
            return  # An edit is already on show, and its own scene is on the way.
        self.view.show_table(
            scene.workspace.table, fit.model if fit else None, fit.run.selection if fit else None
        )
        if not self.view.currentIndex().isValid() and self.view.hasFocus():
            # Typing goes on, or begins.
            cells = self.view.rows
            same = cells.index(current.row(), current.column())
            goes_on = same.isValid() and cells.filled_rows
            self.view.setCurrentIndex(same if goes_on else cells.index(0, 0))

    def _scroll_home(self) -> None:
        for bar in (self.view.horizontalScrollBar(), self.view.verticalScrollBar()):
            bar.setValue(0)

    def _edit(self, row: int, name: str, text: str) -> None:
        workspace, shown = self.document.workspace, self.view.rows.table
        # Another file may have been opened, whose rows are not on screen yet.
        if (
            workspace
            and shown
            and (shown.name, shown.names) == (workspace.table.name, workspace.table.names)
        ):
            row, number = min(row, workspace.table.row_count), typed_number(text)
            cell = (
                text if number is None or workspace.table.column(name).kind != "number" else number
            )
            try:
                table = with_cells(workspace.table, row, {name: cell})
            except Refusal as refusal:
                self.rejected.emit(
                    _("Row {row:,} was not changed: {reason}").format(row=row + 1, reason=refusal)
                )
            else:
                if table.row_count > workspace.table.row_count:  # The next key belongs to this row.
                    self.view.show_table(table)
                self.document.apply(workspace.edited(table), N_("Edit a cell"))

    def _delete(self) -> None:
        workspace, rows = self.document.workspace, self.document.selection.rows
        if workspace and len(rows):
            self.document.apply(
                workspace.edited(without_rows(workspace.table, rows)), N_("Delete rows")
            )

    def _tell_selection(self) -> None:
        if self._telling:
            return
        model = self.view.rows
        spans = [
            np.arange(span.top(), min(span.bottom() + 1, model.filled_rows))
            for span in self.view.selectionModel().selection().toList()
        ]
        places = np.concatenate([np.empty(0, dtype=int), *spans])
        self._telling = True
        self.document.selection.pick(places if model.order is None else model.order[places])
        self._telling = False

    def _follow_selection(self) -> None:
        selection = self.document.selection
        if self._telling:
            return
        if selection.title:
            count = len(selection.rows)
            text = ngettext("{count:,} row: {title}", "{count:,} rows: {title}", count).format(
                count=count, title=selection.title
            )
            self.group.say(text, [(_("Show all rows"), selection.clear)])
            self.view.show_only(selection.rows)
        elif not self.group.isHidden():
            self.group.hide()
            self.view.show_only(None)
        self._mark_selection()

    def _mark_selection(self) -> None:
        model, selection = self.view.rows, self.document.selection
        places = selection.rows[: 0 if selection.title else 100]
        if model.order is not None and len(places):
            places = np.flatnonzero(np.isin(model.order, places))
        marked = QItemSelection()
        for place in places.tolist():
            marked.select(model.index(place, 0), model.index(place, model.columnCount() - 1))
        self._telling = True
        self.view.selectionModel().select(marked, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._telling = False
        if len(places):
            self.view.scrollTo(model.index(int(places[0]), max(self.view.columnAt(0), 0)))
