"""The rows that the user has picked, and the place that the pointer is over."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.arrays import Integers


class Selection(QObject):
    changed = Signal()
    pointed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: Integers = np.empty(0, dtype=np.intp)
        self.title = ""
        """What the rows have in common, when they were picked as a group."""
        self.place: tuple[float, float] | None = None

    @property
    def row(self) -> int | None:
        return int(self.rows[0]) if len(self.rows) else None

    def pick(self, rows: Integers | list[int], title: str = "") -> None:
        self.rows, self.title = np.asarray(rows, dtype=np.intp), title
        self.changed.emit()

    def clear(self) -> None:
        self.pick([])

    def point_at(self, place: tuple[float, float] | None) -> None:
        self.place = place
        self.pointed.emit()
