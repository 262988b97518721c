"""Lines, markers and images that a plot keeps from frame to frame."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPen

from engine.views.plane import Bounds
from engine.views.surface import NO_LINES, Lines
from gui.plots.base import Plot


class Curves:
    """As many lines as are wanted, drawn with items that are kept from frame to frame."""

    def __init__(self, plot: Plot, depth: float = 0) -> None:
        self._plot, self._depth = plot, depth
        self.items: list[Any] = []

    def draw(self, lines: Sequence[tuple[Lines, QPen]]) -> None:
        while len(self.items) < len(lines):
            self.items.append(self._plot.add(pg.PlotCurveItem(), self._depth))
        for place, item in enumerate(self.items):
            points, line_pen = lines[place] if place < len(lines) else (NO_LINES, None)
            item.setVisible(bool(points.size))
            if points.size:
                item.setData(points[0], points[1], pen=line_pen, connect="finite")


class Marks:
    """Groups of markers. Each group has one style: a brush for each point would be slow."""

    def __init__(self, plot: Plot, depth: float = 0) -> None:
        self._plot, self._depth = plot, depth
        self.items: list[Any] = []

    def draw(self, groups: Sequence[tuple[Any, ...]]) -> None:
        """Each group is its x, its y and its style."""
        while len(self.items) < len(groups):
            self.items.append(self._plot.add(pg.ScatterPlotItem(), self._depth))
        for place, item in enumerate(self.items):
            x, y, style = groups[place] if place < len(groups) else ((), (), {})
            item.setVisible(len(x) > 0)
            if len(x):
                item.setData(x=x, y=y, **style)


class Picture:
    """An image laid over a stretch of the plot."""

    def __init__(self, plot: Plot, depth: float, smooth: bool = True) -> None:
        self.item = plot.add(_SmoothImage() if smooth else pg.ImageItem(), depth)

    def draw(self, pixels: Any, bounds: Bounds, at_corners: bool = True) -> None:
        """With `at_corners`, the outer pixels' centres lie on the bounds, like a grid's."""
        left, right, bottom, top = bounds
        if at_corners:
            half_x, half_y = (
                (right - left) / (pixels.shape[1] - 1) / 2,
                (top - bottom) / (pixels.shape[0] - 1) / 2,
            )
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
