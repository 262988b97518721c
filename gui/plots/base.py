"""A themed plot that reports clicks and drags in the data's own units."""

from collections.abc import Callable
from html import escape
from typing import Any, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame

from engine.arrays import Floats
from engine.views.plane import Axis, Bounds
from gui.plots.ink import pen, solid_width
from gui.plots.ruler import Ruler
from gui.theme import theme
from gui.widgets import described, label

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major")

Place = tuple[float, float]
REACH = 9
"""How many pixels away the pointer may be from what it picks up."""


class Drag(Protocol):
    def move(self, place: Place) -> None: ...

    def finish(self) -> None: ...


class Plot(pg.PlotWidget):
    clicked = Signal(float, float)
    pointed = Signal(object)
    moved = Signal()
    """The user panned, zoomed or resized it."""

    _is_ringed = False
    """Whether the keyboard brought the focus here."""

    def __init__(self, name: str, help: str, zooms: bool = False) -> None:
        self.rulers = (Ruler("bottom"), Ruler("left"))
        super().__init__(
            axisItems=dict(zip(("bottom", "left"), self.rulers, strict=True)), enableMenu=False
        )
        described(self, name, help)
        self.setToolTip("")  # It would cover the plot; the card's title carries it.
        self.box = self.getViewBox()
        self.box.disableAutoRange()
        self.box.setMouseEnabled(zooms, zooms)
        self.box.sigRangeChangedManually.connect(self.moved)
        self.box.sigResized.connect(self.moved)
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(0, 6, 10, 2)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(140, 70)
        for ruler in self.rulers:
            ruler.enableAutoSIPrefix(False)
            ruler.setStyle(
                tickLength=3,
                tickTextOffset=3,
                hideOverlappingLabels=ruler.orientation == "bottom" and 30,
            )
        self.grab_at: Callable[[Place], Drag | None] | None = None
        self.home: Bounds | None = None
        self._zooms = zooms
        self._drag: Drag | None = None
        self._pressed_at: QPointF | None = None
        self.readout = label(role="readout")
        self.readout.setParent(self)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self._recolour()
        self._refont()
        theme.changed.connect(self._recolour)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._refont()

    def _refont(self) -> None:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.92)
        for ruler in self.rulers:
            ruler.use_font(font)

    def _recolour(self) -> None:
        self.setBackground(theme.colours.card)
        for ruler in self.rulers:
            ruler.setPen(pen(theme.colours.border))
            ruler.setTextPen(pen(theme.colours.muted))

    def add(self, item: Any, depth: float = 0) -> Any:
        item.setZValue(depth)
        self.box.addItem(item, ignoreBounds=True)
        return item

    def name_axes(self, *axes: Axis | str) -> None:
        for ruler, axis in zip(self.rulers, axes, strict=True):
            axis = Axis(axis) if isinstance(axis, str) else axis
            if axis != ruler.axis:
                ruler.axis = axis
                ruler.setLabel(escape(axis.label[:60]))

    @property
    def bounds(self) -> Bounds:
        (left, right), (bottom, top) = self.box.viewRange()
        return left, right, bottom, top

    def frame(self, bounds: Bounds) -> None:
        if bounds != self.home or bounds != self.bounds:
            self.home = bounds
            self.box.setRange(xRange=bounds[:2], yRange=bounds[2:], padding=0)

    def pixels_between(self, place: Place, x: Floats, y: Floats) -> Floats:
        left, right, bottom, top = self.bounds
        across, up = self.box.width() / (right - left), self.box.height() / (top - bottom)
        distances: Floats = np.hypot((x - place[0]) * across, (y - place[1]) * up)
        return distances

    def read_out(self, text: str) -> None:
        self.readout.setText(text)
        self.readout.adjustSize()
        self.readout.move(int(self.box.x()) + 4, 8)
        self.readout.setVisible(bool(text))

    def _place_of(self, event: QMouseEvent) -> Place | None:
        spot = self.mapToScene(event.position().toPoint())
        place = self.box.mapSceneToView(spot)
        return (
            (place.x(), place.y())
            if self._drag or self.box.sceneBoundingRect().contains(spot)
            else None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_of(event) if event.button() == Qt.MouseButton.LeftButton else None
        self._pressed_at = event.position() if place else None
        self.pointed.emit(None)
        self._drag = self.grab_at(place) if place and self.grab_at else None
        if not self._drag:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._place_of(event)
        if self._pressed_at and (event.position() - self._pressed_at).manhattanLength() > 3:
            self._pressed_at = None
        if not self._drag:
            super().mouseMoveEvent(event)
            self.pointed.emit(None if event.buttons() else place)
        elif place and not self._pressed_at:
            self._drag.move(place)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag:
            drag.finish()
        else:
            super().mouseReleaseEvent(event)
        if self._pressed_at and (place := self._place_of(event)):
            self.clicked.emit(*place)
        self._pressed_at = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.grab_at:
            self.mousePressEvent(event)
        else:
            self.go_home()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed.emit(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._is_ringed = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._is_ringed = False
        self.viewport().update()

    def drawForeground(self, painter: QPainter, _area: QRectF) -> None:
        if self._is_ringed:
            painter.setPen(solid_width(pen(theme.colours.accent, 2)))
            painter.drawRect(self.sceneRect().adjusted(1, 1, -1, -1))

    def go_home(self) -> None:
        self.pointed.emit(None)
        if self.home:
            self.frame(self.home)
            self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        factor = {"+": 0.8, "=": 0.8, "-": 1.25}.get(event.text())
        if self._zooms and factor:
            self.box.scaleBy((factor, factor))
            self.moved.emit()
        elif event.text() == "0":
            self.go_home()
        else:
            event.ignore()
