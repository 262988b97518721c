"""What the controller's parts have in common."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

if TYPE_CHECKING:
    from gui.controller import Controller


class Part(QObject):
    """It does one kind of the window's work, and reaches the others through the controller."""

    def __init__(self, controller: "Controller") -> None:
        super().__init__(controller)
        self._controller = controller
        self._window, self._document = controller.window, controller.document
