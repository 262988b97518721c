"""Hands on the plot: add, move, relabel and erase points; drag the boundary or a Gaussian."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QWidget

from engine.data.edits import with_cells, without_rows
from engine.language import N_, _
from engine.views.scene import Scene
from gui.document import Document
from gui.layouts import row
from gui.plots.base import Drag, Place
from gui.plots.drags import BoundaryDrag, GaussianDrag, PointDrag
from gui.widgets import Choice, Line, toggle

if TYPE_CHECKING:
    from gui.plots.boundary import BoundaryView

MOVE, ADD, RELABEL, ERASE = range(4)
_TOOL_NAMES = {MOVE: N_("Move"), ADD: N_("Add"), RELABEL: N_("Relabel"), ERASE: N_("Erase")}
_NEW_CLASSES = "ABCDEFGH"


class Editor(QWidget):
    def __init__(self, document: Document, view: "BoundaryView") -> None:
        super().__init__()
        self.document, self.view = document, view
        self.switch = toggle(
            _("Edit"),
            _("Add, move or erase points, or drag the boundary. Your file is never changed."),
        )
        self.switch.toggled.connect(self._update)
        self.tools, self.hint = QButtonGroup(self), Line("muted")
        self.hints = {
            MOVE: _("Drag a point, a straight boundary or a Gaussian."),
            ADD: _("Click to add a point."),
            RELABEL: _("Click a point to give it this class."),
            ERASE: _("Click a point to erase it."),
        }
        for tool, name in _TOOL_NAMES.items():
            made = toggle(_(name), self.hints[tool])
            self.tools.addButton(made, tool)
        self.tools.button(MOVE).setChecked(True)
        self.tools.idToggled.connect(self._update)
        self.label = Choice(
            _("Class"), _("The class that added or relabelled points get."), shortest=8
        )
        self.setLayout(row(*self.tools.buttons(), self.label, (self.hint, 1), spacing=4))
        self.hide()
        document.opened.connect(lambda: self.switch.setChecked(False))

    def begin_drawing(self) -> None:
        self.switch.setChecked(True)
        self.tools.button(ADD).setChecked(True)

    @property
    def tool(self) -> int | None:
        return None if self.isHidden() else self.tools.checkedId()

    def present(self, scene: Scene) -> None:
        plane = scene.plane
        self.switch.setVisible(bool(plane and plane.columns))
        if plane and plane.columns and scene.survey.target:
            labels = list(scene.survey.chosen)
            if scene.workspace.table.column(scene.survey.target).kind == "text":
                spare = [name for name in _NEW_CLASSES if name not in scene.survey.class_rows]
                labels = sorted(
                    [*labels, *spare[: max(1, 2 - len(labels))]],
                    key=lambda name: set(labels) <= {*_NEW_CLASSES} and name,
                )
            self.label.offer_names(labels)
        self._update()

    def _update(self) -> None:
        self.setVisible(self.switch.isChecked() and not self.switch.isHidden())
        plot, tool = self.view.plot, self.tool
        self.label.setVisible(tool in (ADD, RELABEL))
        self.hint.say("" if tool is None else self.hints[tool])
        plot.grab_at = None if tool is None else self._grab
        plot.viewport().setCursor(
            Qt.CursorShape.ArrowCursor if tool in (None, MOVE) else Qt.CursorShape.CrossCursor
        )

    def cells_at(self, columns: tuple[str, ...], place: Place) -> dict[str, float]:
        """Rounded to what a pixel can tell apart."""
        bounds = self.view.plot.bounds
        spans = (bounds[1] - bounds[0], bounds[3] - bounds[2])
        return {
            name: round(value, 3 - math.floor(math.log10(span)))
            for name, value, span in zip(columns, place, spans, strict=False)
        }

    def _row_at(self, place: Place) -> int | None:
        found = self.view.points.at(place)
        return (
            int(self.view.drawing.plane.rows[found[-1]])
            if self.view.drawing and len(found) and self.document.is_current
            else None
        )

    def _grab(self, place: Place) -> Drag | None:
        """A Gaussian's centre comes before a point, and a point before a line."""
        document, plot, drawing = self.document, self.view.plot, self.view.drawing
        if self.tool != MOVE or not drawing or not document.is_current:
            return None
        if centre := GaussianDrag.at(document, plot, drawing, place, centres=True):
            return centre
        if (found := self._row_at(place)) is not None:
            return PointDrag(document, found, partial(self.cells_at, drawing.plane.columns))
        outline = GaussianDrag.at(document, plot, drawing, place, centres=False)
        return outline or BoundaryDrag.at(document, plot, drawing, place)

    def click(self, place: Place) -> bool:
        """Whether the click was an edit's."""
        workspace, scene, tool = self.document.workspace, self.document.scene, self.tool
        if tool is None or tool == MOVE:
            return False
        if not (workspace and scene and scene.plane and scene.survey.target):
            return False
        table, labelled = workspace.table, {scene.survey.target: self.label.value}
        if tool == ADD:
            cells = self.cells_at(scene.plane.columns, place) | labelled
            table = with_cells(table, table.row_count, cells)
        elif (found := self._row_at(place)) is None:
            return True
        elif tool == RELABEL:
            table = with_cells(table, found, labelled)
        else:
            table = without_rows(table, np.array([found]))
        name = N_("Add a point") if tool == ADD else _TOOL_NAMES[tool]
        self.document.apply(workspace.edited(table), name)
        return True
