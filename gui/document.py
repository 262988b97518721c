"""Holds the current workspace, has it worked out off the window's thread, and signals changes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine.finding import Finding, Refusal, Remedy
from engine.fit import Fit
from engine.language import N_, _
from engine.recipe import SETTINGS
from engine.run import THE_END
from engine.settings import Stage
from engine.views.scene import Request, Scene, Studio
from engine.workspace import Workspace
from gui.rereading import read_again
from gui.selection import Selection
from gui.undo import UndoStack, is_same_work
from gui.view import Frame, View, Views, filled
from gui.worker import Job, Workers

_SLOW_TO_FIT = 300_000  # Cells. Such a table is shown before it is fitted.
_RACING_SECONDS, _PLAYING_SECONDS = 0.2, 0.006
"""How long the worker steps between two pictures."""
_NO_FILE = Finding(
    "refusal",
    N_("This table no longer comes from a file, so it cannot be read again. Open the file anew."),
)
_CANCELLED = Finding(
    "cancelled",
    N_("The fit was cancelled. Change a setting, or try again."),
    remedy=Remedy(N_("Try again"), {}),
)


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
        self.undo_stack = UndoStack(self)
        self.undo_stack.swapped.connect(self._swap)
        self.workers.refused.connect(self.refused)
        self.views = Views()
        self.workspace: Workspace | None = None
        self.scene: Scene | None = None
        """What is on screen. It trails the workspace while the worker is busy."""
        self.axes: tuple[str, ...] | None = None
        self.playing = False
        self._settled: Workspace | None = None
        """While a drag previews changes: the workspace that it began from."""
        self._at_optimum = False
        self._studio = Studio()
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
    def is_dragging(self) -> bool:
        return self._settled is not None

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
        self._swap(workspace)

    def take_over_from(self, other: "Document", workspace: Workspace) -> None:
        """Open another window's work, with its undo history, axes and picked rows."""
        self.open(workspace)
        self.undo_stack.copy_from(other.undo_stack)
        self.choose_axes(other.axes)
        self.selection.pick(other.selection.rows)

    def change(self, **changes: Any) -> None:
        """Change settings, as one step that can be undone."""
        if not (workspace := self._with(changes)):
            return
        name = SETTINGS[next(iter(changes))].label if changes else ""
        if self.workspace and workspace.recipe.outdates(self.workspace.recipe) is Stage.READING:
            self._read_again(workspace, name)
        else:
            self.apply(workspace, name)

    def remedy(self, **changes: Any) -> None:
        """Like `change`, but a switch to the exact solver shows its answer at once."""
        if changes.get("optimizer") == "auto" and (workspace := self._with(changes)):
            self.apply(workspace.at(THE_END), N_("Remedy"))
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
            self._request(interrupt=False)
            return None

    def _read_again(self, workspace: Workspace, name: str) -> None:
        if workspace.source is None:
            self.refused.emit(_NO_FILE)
        else:
            work = partial(read_again, workspace, workspace.source)
            self.workers.reading.replace(Job(work, partial(self.apply, name=name), _("Reading…")))

    def apply(self, workspace: Workspace, name: str) -> None:
        """Make it the workspace, as one step that can be undone. Its name comes from `N_`."""
        before, self._settled = self._settled or self.workspace, None
        assert before
        if is_same_work(before, workspace):
            self._swap(workspace)
        else:
            self.undo_stack.record(before, workspace, name)

    def preview(self, workspace: Workspace, at_optimum: bool = False) -> None:
        """Show a change in the middle of a drag. `apply` ends the drag as one step."""
        self._settled = self._settled or self.workspace
        self.workspace, self._at_optimum = workspace, at_optimum
        self._request(interrupt=False)

    def _swap(self, workspace: Workspace) -> None:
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
            self.views.want(views)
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
        self.views.outdate(views)
        orders = self.views.orders()
        racing = workspace.iteration == THE_END
        request = Request(
            workspace,
            self.axes,
            self.playing or self.is_dragging,
            self._at_optimum,
            _RACING_SECONDS if racing else _PLAYING_SECONDS,
        )
        shows_table_first = self._is_slow_to_show(workspace)

        def frames() -> Iterator[Frame]:
            if shows_table_first:
                yield filled(replace(self._studio.surveyed(workspace), arrived=False), orders)
            yield filled(self._studio.scene(request), orders)

        job = Job(
            frames, lambda frame: self._show(job, *frame), _("Fitting…"), self._give_up, self._stop
        )
        self._latest = job
        self.workers.scenes.replace(job, let_running_finish=not interrupt)

    def _is_slow_to_show(self, workspace: Workspace) -> bool:
        table = workspace.table
        is_new = not self.scene or self.scene.workspace.table is not table
        is_large = table.row_count * len(table.columns) > _SLOW_TO_FIT
        return is_new and is_large and workspace.source is not None

    def _show(self, job: Job, scene: Scene, results: dict[View, Any]) -> None:
        self.scene = scene
        if job is self._latest and (scene.fit or scene.refusal):
            assert self.workspace
            self._latest = None
            self.views.mark_served()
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
            self._give_up(_CANCELLED)

    def _give_up(self, finding: Finding) -> None:
        workspace = self.workspace
        assert workspace
        orders = self.views.orders_without_a_fit()
        job = Job(
            lambda: filled(replace(self._studio.surveyed(workspace), refusal=finding), orders),
            lambda frame: self._show(job, *frame),
        )
        self._latest = job
        self.workers.scenes.replace(job)
