"""What shows the scene, and which views are owed a newer one."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.views.scene import Scene

if TYPE_CHECKING:
    from gui.document import Document

Order = Callable[[Scene], Any]
Orders = dict["View", Order | None]
Frame = tuple[Scene, dict["View", Any]]


class View(QWidget):
    """Something that shows the scene. It is only brought up to date while it can be seen."""

    needs_fit = True
    always = False
    """Whether it is kept up to date while out of sight, too."""
    _blanked = False

    def __init__(self, document: "Document") -> None:
        super().__init__()
        self.document = document
        document.views.add(self)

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


class SettingsView(View):
    """Controls for settings, which are slow to fill and so remember what they were filled from."""

    needs_fit = False
    always = True

    def __init__(self, document: "Document") -> None:
        super().__init__(document)
        self._shown: tuple[Any, ...] | None = None
        # A control may be given a value that is undone or refused before any scene has it.
        document.changed.connect(self._forget_shown)
        document.refused.connect(self._forget_shown)

    def _forget_shown(self) -> None:
        self._shown = None


class Views:
    def __init__(self) -> None:
        self._all: list[View] = []
        self._stale: set[View] = set()
        self._wanted: set[View] = set()

    def add(self, view: View) -> None:
        self._all.append(view)

    def outdate(self, views: Iterable[View] | None = None) -> None:
        """These, or else all of them."""
        self._stale.update(self._all if views is None else views)

    def want(self, views: Iterable[View]) -> None:
        """For the next scene, even if they are out of sight."""
        self._wanted.update(views)

    def mark_served(self) -> None:
        self._stale.clear()
        self._wanted.clear()

    def orders(self) -> Orders:
        return {
            view: view.order()
            for view in self._all
            if view in self._stale and (view.always or view in self._wanted or view.isVisible())
        }

    def orders_without_a_fit(self) -> Orders:
        return {view: view.order() for view in self._all if not view.needs_fit}


def filled(scene: Scene, orders: Orders) -> Frame:
    """On the worker's thread."""
    with np.errstate(all="ignore"):
        return scene, {
            view: order(scene) if order else None
            for view, order in orders.items()
            if scene.fit or not view.needs_fit
        }
