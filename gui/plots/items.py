"""Lines, markers and images that a plot keeps from frame to frame."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen

from engine.views.plane import Bounds
from engine.views.surface import Lines
from gui.plots.base import Plot
from gui.plots.ink import Style, at_scale, draw_marker, solid_width

Stroke = tuple[Lines, QPen]
Group = tuple[Any, Any, Style]
"""Markers of one style, after their x and their y."""


class _FillsTheView:
    """Claims the whole view, which is far cheaper than working out its own extent every frame."""

    def boundingRect(self: Any) -> QRectF:
        box = self.getViewBox()
        extent: QRectF = box.viewRect() if isinstance(box, pg.ViewBox) else QRectF()
        return extent


class _Scatter(_FillsTheView, pg.ScatterPlotItem):
    _marker: Style
    _ratio = 1.0

    def mouseClickEvent(self, event: Any) -> None:
        event.ignore()  # pyqtgraph would make an object of every point to find the one clicked.

    def updateSpots(self, spots: Any = None) -> None:
        """All look alike, so pyqtgraph need look up only the first one's picture."""
        spots = self.data if spots is None else spots
        super().updateSpots(spots[:1])
        spots["sourceRect"] = spots["sourceRect"][:1]

    def show_markers(self, x: Any, y: Any, style: Style) -> None:
        self._marker = style
        self.setData(x=x, y=y, **style._replace(pen=at_scale(style.pen, self._ratio))._asdict())

    def paint(self, painter: QPainter, *details: Any) -> None:
        if self._exportOpts:
            self._paint_shapes(painter)
            return
        # pyqtgraph enlarges a marker for a dense screen, but not the width of its outline.
        if (ratio := self.getViewWidget().devicePixelRatioF()) != self._ratio:
            self._ratio = ratio
            self.setPen(at_scale(self._marker.pen, ratio))
        super().paint(painter, *details)

    def _paint_shapes(self, painter: QPainter) -> None:
        to_pixels = painter.transform()
        painter.resetTransform()
        for x, y in zip(*self.getData(), strict=True):
            spot = to_pixels.map(QPointF(x, y))
            draw_marker(painter, spot.x(), spot.y(), self._marker)


class _Strokes(_FillsTheView, pg.GraphicsObject):
    strokes: Sequence[tuple[QPainterPath, QPen]] = ()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_details: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # Mapped to pixels first, as Qt loses precision over tiny or far-off units.
        to_pixels = painter.transform()
        painter.resetTransform()
        for path, line_pen in self.strokes:
            is_hairline = line_pen.widthF() <= 1 and path.elementCount() > 500  # Far quicker so.
            painter.strokePath(
                to_pixels.map(path), line_pen if is_hairline else solid_width(line_pen)
            )


def _path_through(points: Lines) -> QPainterPath:
    """pyqtgraph's own way of leaving gaps is several times slower."""
    x, y = np.asarray(points, dtype=float)
    is_real = np.isfinite(x + y)
    joins_the_next = np.append(is_real[1:], False)[is_real]
    path: QPainterPath = pg.arrayToQPath(x[is_real], y[is_real], joins_the_next, finiteCheck=False)
    return path


class Curves:
    def __init__(self, plot: Plot, depth: float = 0) -> None:
        self._item = plot.add(_Strokes(), depth)
        self.lines: list[Stroke] = []

    def draw(self, lines: Sequence[Stroke]) -> None:
        self.lines = [(points, line_pen) for points, line_pen in lines if points.size]
        self._item.strokes = [(_path_through(points), line_pen) for points, line_pen in self.lines]
        self._item.update()


class Marks:
    """Groups of markers. Each group has one style: a brush for each point would be slow."""

    def __init__(self, plot: Plot, depth: float = 0) -> None:
        self._plot, self._depth = plot, depth
        self.items: list[Any] = []
        self._drawn: dict[int, tuple[Any, ...]] = {}

    def draw(self, groups: Sequence[Group]) -> None:
        while len(self.items) < len(groups):
            self.items.append(self._plot.add(_Scatter(), self._depth))
        for item in self.items[len(groups) :]:
            item.hide()
        for place, (x, y, style) in enumerate(groups):
            self.items[place].setVisible(len(x) > 0)
            drawn = (np.asarray(x).tobytes(), np.asarray(y).tobytes(), style)
            if len(x) and drawn != self._drawn.get(place):
                self._drawn[place] = drawn
                self.items[place].show_markers(x, y, style)


class Picture:
    """An image laid over a stretch of the plot."""

    def __init__(self, plot: Plot, depth: float, smooth: bool = True) -> None:
        self.item = plot.add(_SmoothImage() if smooth else pg.ImageItem(), depth)

    def draw(self, pixels: Any, bounds: Bounds, at_corners: bool = True) -> None:
        """With `at_corners`, the outer pixels' centres lie on the bounds, like a grid's."""
        left, right, bottom, top = bounds
        if at_corners:
            half_x = (right - left) / (pixels.shape[1] - 1) / 2
            half_y = (top - bottom) / (pixels.shape[0] - 1) / 2
            left, right, bottom, top = left - half_x, right + half_x, bottom - half_y, top + half_y
        self.item.setImage(pixels, autoLevels=False, levels=None)
        self.item.setRect(QRectF(left, bottom, right - left, top - bottom))
        self.item.show()

    def clear(self) -> None:
        self.item.hide()


class _SmoothImage(pg.ImageItem):
    def paint(self, painter: Any, *rest: Any) -> None:
        painter.setRenderHint(painter.RenderHint.SmoothPixmapTransform)
        super().paint(painter, *rest)
