"""Opens lessons, and seats their panel above the settings for as long as one is open."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray

from engine.lessons.lesson import shipped
from engine.lessons.loading import load_lesson
from engine.lessons.stage import Stage
from gui.layouts import DOWN, splitter
from gui.panels.lesson import LessonPanel, Progress
from gui.part import Part

if TYPE_CHECKING:
    from gui.controller import Controller

_WIDTH = 350
_HEIGHTS = [395, 270]


class Teaching(Part):
    def __init__(self, controller: "Controller") -> None:
        super().__init__(controller)
        self._bench = controller.workbench
        self._sides = self._bench.splitters["sides"]
        self._usual_sides: QByteArray | None = None
        """How the window was divided before the panel was seated."""
        self.panel = LessonPanel(self._bench)
        self.panel.setMinimumSize(_WIDTH, 200)
        self._column = splitter(DOWN, self.panel)
        self._column.setParent(self._bench)
        self._column.hide()

        self.panel.close_asked.connect(self.close)
        self.panel.own_table_asked.connect(controller.opening.ask)
        self.panel.next_lesson_asked.connect(self.open)
        self.panel.ended.connect(self._forget_pins)
        controller.document.opened.connect(self._after_opening)

    def open(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        opening = self._controller.opening

        def begin(stage: Stage) -> None:
            if opening.adopt(stage.start.situation.workspace):
                self._seat()
                self.panel.begin(stage, sequel=dict(pairwise(shipped().values())).get(path))
                then()

        opening.start(partial(load_lesson, path), begin)

    @property
    def progress(self) -> Progress | None:
        return self.panel.progress if self.panel.stages else None

    def resume(self, progress: Progress) -> None:
        self._seat()
        self.panel.resume(progress)

    def _seat(self) -> None:
        if self._usual_sides is None:
            self._usual_sides = self._sides.saveState()
            self._column.addWidget(self._bench.settings)
            self._sides.insertWidget(0, self._column)
            self._column.show()
            self._column.setSizes(_HEIGHTS)
            self._sides.setSizes([_WIDTH, self._sides.width() - _WIDTH])

    def close(self) -> None:
        if self._usual_sides is not None:
            self.panel.stop()
            self._column.setParent(self._bench)
            self._sides.insertWidget(0, self._bench.settings)
            self._sides.restoreState(self._usual_sides)
            self._usual_sides = None

    def _after_opening(self) -> None:
        """The closing invitation stays beside the table that the learner takes it up on."""
        if self.panel.stages and self.panel.stage.is_ending:
            self.panel.forget_earlier_steps()
        else:
            self.close()

    def _forget_pins(self) -> None:
        """The runs that a finished lesson had pinned are not work to be saved."""
        saving, stage = self._controller.saving, self.panel.stage
        workspace = stage.start.situation.workspace
        if not saving.path and workspace.table is stage.opening.table:
            saving.start_from(workspace, None)
