"""Holds the current workspace, has it worked out off the window's thread, and signals changes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QShowEvent, QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from engine.finding import Finding, Refusal, Remedy
from engine.fit import Fit
from engine.language import N_, _
from engine.recipe import SETTINGS
from engine.run import THE_END
from engine.settings import Stage
from engine.views.scene import Request, Scene, Studio
from engine.workspace import Workspace
from gui.selection import Selection
from gui.worker import Job, Workers

Order = Callable[[Scene], Any]
Frame = tuple[Scene, dict["View", Any]]
_SLOW_TO_FIT = 300_000  # Cells. Such a table is shown before it is fitted.
_UNDO_STEPS = 200
_RACING_SECONDS, _PLAYING_SECONDS = 0.2, 0.006
"""How long the worker steps between two pictures."""


class View(QWidget):
    """Something that shows the scene. It is only brought up to date while it can be seen."""

    needs_fit = True
    always = False
    _blanked = False

    def __init__(self, document: "Document") -> None:
        super().__init__()
        self.document = document
        document.views.append(self)

    def order(self) -> Order | None:
        """What the worker should compute for `present`. It must not touch a widget."""
        return None

    def present(self, scene: Scene, result: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self.document.refresh(self)

    def blank(self, blanked: bool) -> None:
        """Hide what it last showed, while there is no fit for it to belong to."""
        if blanked != self._blanked:
            self._blanked = blanked
            layout = self.layout()
            if layout and (item := layout.itemAt(0)) and (content := item.widget()):
                policy = content.sizePolicy()
                policy.setRetainSizeWhenHidden(True)
                content.setSizePolicy(policy)
                content.setVisible(not blanked)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()


class Document(QObject):
    changed = Signal()
    """The workspace is another one, and not just at another iteration."""
    opened = Signal()
    shown = Signal(object)
    refused = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.workers = Workers(self)
        self.selection = Selection(self)
        self.undo_stack = QUndoStack(self)
        self.undo_stack.setUndoLimit(_UNDO_STEPS)
        self.workers.refused.connect(self.refused)
        self.views: list[View] = []
        self.workspace: Workspace | None = None
        self.scene: Scene | None = None
        """What is on screen. It trails the workspace while the worker is busy."""
        self.axes: tuple[str, ...] | None = None
        self.playing = False
        self._settled: Workspace | None = None
        """While a drag previews changes: the workspace that it began from."""
        self._at_optimum = False
        self._studio = Studio()
        self._stale: set[View] = set()
        self._wanted: set[View] = set()
        self._latest: Job | None = None
        self._waiting: list[Callable[[Fit], object]] = []

    @property
    def fit(self) -> Fit | None:
        return self.scene.fit if self.scene else None

    @property
    def is_current(self) -> bool:
        """Whether the screen shows the workspace's own table and settings."""
        if not (self.scene and self.workspace):
            return False
        shown = self.scene.workspace
        return shown.table is self.workspace.table and shown.recipe == self.workspace.recipe

    @property
    def is_working(self) -> bool:
        return self._latest is not None

    def open(self, workspace: Workspace) -> None:
        self.undo_stack.clear()
        self.axes = self._settled = None
        self._waiting.clear()
        self.workspace = workspace
        self.selection.clear()
        self.opened.emit()
        self.swap(workspace)

    def change(self, **changes: Any) -> None:
        """Change settings, as one step that can be undone."""
        if not (workspace := self._with(changes)):
            return
        text = _(SETTINGS[next(iter(changes))].label) if changes else ""
        if self.workspace and workspace.recipe.outdates(self.workspace.recipe) is Stage.READING:
            self._read_again(workspace, text)
        else:
            self.apply(workspace, text)

    def remedy(self, **changes: Any) -> None:
        """Like `change`, but a switch to the exact solver shows its answer at once."""
        if changes.get("optimizer") == "auto" and (workspace := self._with(changes)):
            self.apply(workspace.at(THE_END), _("Remedy"))
        else:
            self.change(**changes)

    def try_out(self, **changes: Any) -> None:
        if workspace := self._with(changes):
            self.preview(workspace)

    def _with(self, changes: dict[str, Any]) -> Workspace | None:
        try:
            return self.workspace.changed(self.fit, **changes) if self.workspace else None
        except Refusal as refusal:
            self.refused.emit(refusal.finding)
            self.refresh(*self.views)
            return None

    def _read_again(self, workspace: Workspace, text: str) -> None:
        if (source := workspace.source) is None:
            self.refused.emit(
                Finding(
                    "refusal",
                    N_(
                        "This table no longer comes from a file, so it cannot be read again. "
                        "Open the file anew."
                    ),
                )
            )
            return

        def read() -> Workspace:
            fresh = Workspace.read(source, workspace.recipe)
            recipe = fresh.recipe
            if fresh.table.names != workspace.table.names:  # The old names mean nothing now.
                recipe = recipe.reset(
                    *(name for name, each in SETTINGS.items() if each.outdates is Stage.FEATURES)
                )
            return replace(workspace, table=fresh.table, recipe=recipe)

        self.workers.reading.replace(
            Job(read, lambda fresh: self.apply(fresh, text), _("Reading…"))
        )

    def apply(self, workspace: Workspace, text: str) -> None:
        before, self._settled = self._settled or self.workspace, None
        assert before
        if (before.table, before.recipe, before.pinned) == (
            workspace.table,
            workspace.recipe,
            workspace.pinned,
        ):
            self.swap(workspace)
        else:
            self.undo_stack.push(_Swap(self, before, workspace, text))

    def preview(self, workspace: Workspace, at_optimum: bool = False) -> None:
        """Show a change in the middle of a drag. `apply` ends the drag as one step."""
        self._settled = self._settled or self.workspace
        self.workspace, self._at_optimum = workspace, at_optimum
        self._request(interrupt=False)

    def swap(self, workspace: Workspace) -> None:
        if not self.workspace or workspace.table.row_count != self.workspace.table.row_count:
            self.selection.clear()
        self.workspace, self._at_optimum, self._settled = workspace, False, None
        self._request(interrupt=True)
        self.changed.emit()

    def seek(self, iteration: int, interrupt: bool = False) -> None:
        if self.workspace:
            self.workspace = self.workspace.at(min(max(iteration, 0), THE_END))
            self._request(interrupt)

    def choose_axes(self, axes: tuple[str, ...] | None) -> None:
        self.axes = axes
        self._request(interrupt=False)

    def refresh(self, *views: View, even_if_hidden: bool = False) -> None:
        if even_if_hidden:
            self._wanted.update(views)
        self._request(interrupt=False, views=views)

    def when_shown(self, action: Callable[[Fit], object]) -> None:
        """Act on the fit on screen, once the screen has caught up with what was asked."""
        if self._latest:
            self._waiting.append(action)
        elif self.fit:
            action(self.fit)

    def _request(self, interrupt: bool, views: tuple[View, ...] | None = None) -> None:
        if not (workspace := self.workspace):
            return
        self._stale.update(self.views if views is None else views)
        orders = {
            view: view.order()
            for view in self.views
            if view in self._stale and (view.always or view in self._wanted or view.isVisible())
        }
        racing = workspace.iteration == THE_END
        request = Request(
            workspace,
            self.axes,
            self.playing or self._settled is not None,
            self._at_optimum,
            _RACING_SECONDS if racing else _PLAYING_SECONDS,
        )
        is_new = not self.scene or self.scene.workspace.table is not workspace.table
        shows_table_first = (
            is_new
            and workspace.source is not None
            and workspace.table.row_count * len(workspace.table.columns) > _SLOW_TO_FIT
        )

        def frames() -> Iterator[Frame]:
            if shows_table_first:
                yield _filled(replace(self._studio.surveyed(workspace), arrived=False), orders)
            yield _filled(self._studio.scene(request), orders)

        job = Job(
            frames, lambda frame: self._show(job, *frame), _("Fitting…"), self._give_up, self._stop
        )
        self._latest = job
        self.workers.scenes.replace(job, let_running_finish=not interrupt)

    def _show(self, job: Job, scene: Scene, results: dict[View, Any]) -> None:
        self.scene = scene
        if job is self._latest and (scene.fit or scene.refusal):
            assert self.workspace
            self._latest = None
            self._stale.clear()
            self._wanted.clear()
            if not scene.arrived:
                self._request(interrupt=False)  # The worker goes on while this scene is drawn.
            elif scene.fit and scene.fit.is_final and not self._at_optimum:
                self.workspace = self.workspace.at(THE_END)
        for view, result in results.items():
            view.present(scene, result)
        self.shown.emit(scene)
        while self._waiting and not self._latest:
            action = self._waiting.pop(0)
            if scene.fit:
                action(scene.fit)

    def _stop(self) -> None:
        if self.fit and self.is_current:
            self.seek(self.fit.state.iteration, interrupt=True)
        else:
            self._give_up(
                Finding(
                    "cancelled",
                    N_("The fit was cancelled. Change a setting, or try again."),
                    remedy=Remedy(N_("Try again"), {}),
                )
            )

    def _give_up(self, finding: Finding) -> None:
        workspace = self.workspace
        assert workspace
        orders = {view: view.order() for view in self.views if not view.needs_fit}
        job = Job(
            lambda: _filled(replace(self._studio.surveyed(workspace), refusal=finding), orders),
            lambda frame: self._show(job, *frame),
        )
        self._latest = job
        self.workers.scenes.replace(job)


def _filled(scene: Scene, orders: dict[View, Order | None]) -> Frame:
    with np.errstate(all="ignore"):
        return scene, {
            view: order(scene) if order else None
            for view, order in orders.items()
            if scene.fit or not view.needs_fit
        }


class _Swap(QUndoCommand):
    def __init__(self, document: Document, before: Workspace, after: Workspace, text: str) -> None:
        super().__init__(text)
        self._swap, self._before, self._after = document.swap, before, after

    def undo(self) -> None:
        self._swap(self._before)

    def redo(self) -> None:
        self._swap(self._after)
