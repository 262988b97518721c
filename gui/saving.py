"""Saving the project, asking before unsaved work is lost, and recovering it after a crash."""

import uuid
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QLockFile, Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from engine.data.table import Table
from engine.files import refuse_overwriting
from engine.language import _
from engine.project import SUFFIX, load_project, save_project
from engine.workspace import KeptRun, Workspace
from gui.folders import ask_to_save, data_folder
from gui.part import Part
from gui.undo import is_same_work
from gui.window import NAME
from gui.worker import Job

if TYPE_CHECKING:
    from gui.controller import Controller

RECOVERY_DELAY_MS = 2000
_CELLS_WORTH_A_COPY = 2_000_000
_Answer = QMessageBox.StandardButton


def recovery_folder() -> Path:
    return data_folder() / "recovery"


class Saving(Part):
    def __init__(self, controller: "Controller") -> None:
        super().__init__(controller)
        self.path: Path | None = None
        self._saved: Workspace | None = None
        self.exported_table: Table | None = None
        self._recovery = recovery_folder() / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_for(self._recovery)
        self.timer = QTimer(self, singleShot=True, interval=RECOVERY_DELAY_MS)
        self.timer.timeout.connect(self.keep_recovery)
        self._window.erred.connect(self.keep_recovery)
        self._document.changed.connect(lambda: self.timer.isActive() or self.timer.start())

    def take_over_from(self, other: "Saving") -> None:
        """From the window whose place this one takes, which can then close without a question."""
        self.start_from(other._saved, other.path)
        self.exported_table = other.exported_table
        if other._document.workspace:
            other._saved = other._snapshot()
            self._document.take_over_from(other._document, other._saved)

    def start_from(self, workspace: Workspace | None, path: Path | None) -> None:
        self._saved, self.path = workspace, path

    @property
    def _has_changed(self) -> bool:
        now, saved = self._document.workspace, self._saved
        return bool(now and not (saved and is_same_work(now, saved)))

    @property
    def has_unsaved_work(self) -> bool:
        """Edits, pinned runs and changes to a project count. Trying settings on a file does not."""
        now, saved = self._document.workspace, self._saved
        if not now or not self._has_changed:
            return False
        edited = (
            now.source is None
            and now.table is not self.exported_table
            and not (saved and saved.table is now.table)
        )
        return bool(edited or now.pinned or self.path or not saved)

    def may_discard(self) -> bool:
        if not self.has_unsaved_work:
            return True
        answer = _ask_to_keep(self._window)
        if answer == _Answer.Save:
            self.save()
            lane, waiting = self._document.workers.writing, QEventLoop()
            lane.idle.connect(waiting.quit)
            if lane.jobs:
                waiting.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            return not self.has_unsaved_work
        return answer == _Answer.Discard

    def _snapshot(self) -> Workspace:
        workspace, fit = self._document.workspace, self._document.fit
        assert workspace
        if not fit or not self._document.is_current:
            return workspace
        return replace(
            workspace,
            saved_run=KeptRun.of(fit.run),
            iteration=workspace.iteration if fit.is_final else fit.state.iteration,
        )

    def save(self, ask: bool = False) -> None:
        self._controller.playback.pause()
        if not self._document.workspace:
            return
        name = Path(self._document.workspace.table.name).stem
        path = (
            ask_to_save(
                self._window, _("Save the project"), name, {SUFFIX: _("Boundary Lab project")}
            )
            if ask or not self.path
            else self.path
        )
        if not path:
            return
        workspace, opened_as, source = self._snapshot(), self._saved, self._controller.opening.file

        def write() -> None:
            refuse_overwriting(path, source)
            save_project(workspace, path)

        def written(_nothing: None) -> None:
            if self._saved is opened_as:  # Another file may have been opened meanwhile.
                self.start_from(workspace, path)
                self._window.name_after(path.name)
                self.timer.start()
            self._window.notice.say(_("Saved {file}.").format(file=path.name), topic="export")

        self._document.workers.writing.queue(Job(write, written, _("Saving…")))

    def keep_recovery(self) -> None:
        workspace, lane = self._document.workspace, self._document.workers.writing
        small = (
            workspace
            and workspace.table.row_count * len(workspace.table.columns) < _CELLS_WORTH_A_COPY
        )
        if self.has_unsaved_work or (small and self._has_changed):
            with suppress(OSError):  # The save then says why it cannot be done.
                self._recovery.parent.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)
            lane.queue(Job(partial(save_project, self._snapshot(), self._recovery)))
        elif self._lock.isLocked():
            lane.queue(Job(partial(self._recovery.unlink, missing_ok=True)))

    def forget_recovery(self) -> None:
        self.timer.stop()
        if self._lock.isLocked():
            self._recovery.unlink(missing_ok=True)
            self._lock.unlock()

    def offer_recovery(self) -> None:
        """A copy whose lock can be taken was left by a window that is gone."""
        for path in sorted(
            recovery_folder().glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime
        ):
            lock = _lock_for(path)
            if path != self._recovery and lock.tryLock(0):
                lock.unlock()
                actions = [
                    (_("Recover it"), partial(self._recover, path)),
                    (_("Discard it"), partial(path.unlink, missing_ok=True)),
                ]
                self._window.notice.say(
                    _("Boundary Lab was closed before your work was saved."),
                    actions,
                    topic="recovery",
                )
                return

    def _recover(self, path: Path) -> None:
        def take_over() -> None:
            self._saved = None
            self._lock.tryLock(0)
            path.replace(self._recovery)

        self._controller.opening.load(partial(load_project, path), take_over)


def _ask_to_keep(window: QWidget) -> int:
    text = _("Save your work as a project first?")
    question = QMessageBox(QMessageBox.Icon.Question, NAME, text, parent=window)
    question.setTextFormat(Qt.TextFormat.PlainText)
    question.setInformativeText(_("Your edits, pinned runs and settings will be lost otherwise."))
    question.addButton(_Answer.Save).setText(_("Save"))
    question.addButton(_Answer.Discard).setText(_("Don't save"))
    question.addButton(_Answer.Cancel).setText(_("Cancel"))
    answer = question.exec()
    question.deleteLater()
    return answer


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Stale only when its process is gone, however old it is.
    return lock
