"""Undo and redo, as swaps of whole workspaces."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.language import _
from engine.workspace import Workspace

_MOST_STEPS = 200


def is_same_work(one: Workspace, other: Workspace) -> bool:
    """Moving along the timeline is no change."""
    return (one.table, one.recipe, one.pinned) == (other.table, other.recipe, other.pinned)


class _Swap(QUndoCommand):
    def __init__(
        self, swap: Callable[[Workspace], None], before: Workspace, after: Workspace, name: str
    ) -> None:
        super().__init__(_(name))
        self._swap, self.before, self.after, self.name = swap, before, after, name

    def undo(self) -> None:
        self._swap(self.before)

    def redo(self) -> None:
        self._swap(self.after)


class UndoStack(QUndoStack):
    swapped = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setUndoLimit(_MOST_STEPS)
        self._is_copying = False

    def record(self, before: Workspace, after: Workspace, name: str) -> None:
        """The name is untranslated, so that it can follow a switch of language."""
        self.push(_Swap(self._swap, before, after, name))

    def copy_from(self, other: "UndoStack") -> None:
        """Qt carries out each step as it is pushed, which here must swap nothing."""
        self._is_copying = True
        for step in map(other.command, range(other.count())):
            assert isinstance(step, _Swap)
            self.record(step.before, step.after, step.name)
        self.setIndex(other.index())
        self._is_copying = False

    def _swap(self, workspace: Workspace) -> None:
        if not self._is_copying:
            self.swapped.emit(workspace)
