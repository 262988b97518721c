"""The rows on a plane: markers while they are few, and one image when they are many."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsItem

from engine.arrays import Floats, Integers
from engine.views.plane import Bounds, Plane
from gui.plots.base import REACH, Place, Plot
from gui.plots.ink import class_marker, rgb
from gui.plots.items import Group, Marks, Picture
from gui.theme import Colours, theme

MOST_MARKERS = 20_000
_MOST_PILE_LABELS, _ROOM_FOR_A_COUNT = 60, 20
_PIXELS_A_CELL = 2


def marker_size(count: int) -> float:
    return 9 if count <= 200 else 7.5 if count <= 1000 else 5 if count <= 5000 else 3.5


class Raster:
    """Counts the rows in each pixel. It is used on the worker's thread."""

    def __init__(self) -> None:
        self._made: tuple[Any, Any] = (None, None)

    def of(self, plane: Plane, bounds: Bounds, size: tuple[int, int], colours: Colours) -> Any:
        if len(plane.x) <= MOST_MARKERS:
            return None
        if self._made[0] != (key := (plane, bounds, size, colours)):
            self._made = key, _rasterised(plane, bounds, size, colours)
        return self._made[1]


def _rasterised(plane: Plane, bounds: Bounds, size: tuple[int, int], colours: Colours) -> Any:
    across, up = (max(2, pixels // _PIXELS_A_CELL) for pixels in size)
    kinds = min(len(plane.classes), len(colours.classes))
    counts = np.zeros(kinds * (up + 2) * (across + 2), dtype=np.float32)
    for start in range(0, len(plane.x), 1_000_000):
        part = slice(start, start + 1_000_000)
        # Rows out of view fall into a margin of one cell, which is cut off afterwards.
        cells = (
            plane.labels[part] % kinds if kinds < len(plane.classes) else plane.labels[part]
        ).astype(np.intp)
        for values, (low, high), count in (
            (plane.y, bounds[2:], up),
            (plane.x, bounds[:2], across),
        ):
            steps = (values[part] - low) * (count / (high - low)) + 1
            cells *= count + 2
            cells += np.clip(steps, 0, count + 1, out=steps).astype(np.intp)
        counts += np.bincount(cells, minlength=len(counts))
    grid = counts.reshape(kinds, up + 2, across + 2)[:, 1:-1, 1:-1]
    if plane.is_curve or any(axis.levels for axis in plane.axes):  # Thin lanes need thickening.
        for axis in (1, 2):
            grid = np.roll(grid, -1, axis) + grid + np.roll(grid, 1, axis)
    totals = grid.sum(axis=0)
    inks = np.array([rgb(colour) for colour in colours.classes[:kinds]])
    pixels = np.empty((up, across, 4), dtype=np.uint8)
    pixels[..., :3] = np.tensordot(grid, inks, (0, 0)) / np.maximum(totals, 1)[..., None]
    pixels[..., 3] = (totals > 0) * (120 + 135 * np.log1p(totals) / np.log1p(max(totals.max(), 1)))
    return pixels


def _markers(plane: Plane) -> list[Group]:
    """Test rows are hollow, and rare classes lie on top."""
    size, is_test = marker_size(len(plane.x)), np.arange(len(plane.x)) >= plane.training_count
    groups = []
    for place in np.argsort(-np.bincount(plane.labels), kind="stable").tolist():
        for hollow in (True, False) if is_test.any() else (False,):
            own = (plane.labels == place) & (is_test == hollow)
            groups.append((plane.x[own], plane.y[own], class_marker(place, size - hollow, hollow)))
    return groups


class Points:
    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.plane: Plane | None = None
        self._marks, self._picture = Marks(plot, 10), Picture(plot, 2, smooth=False)
        self._counts: list[Any] = []
        self._colours: Colours | None = None
        self._pixels: Any = None
        self._piles_seen: Any = None

    def draw(
        self, plane: Plane, pixels: Any, bounds: Bounds, piles: tuple[Floats, Floats, Integers]
    ) -> None:
        if pixels is None:
            self._picture.clear()
        elif pixels is not self._pixels:
            self._picture.draw(pixels, bounds, at_corners=False)
        self._pixels = pixels
        if (seen := (plane, bounds, self.plot.size(), theme.colours)) != self._piles_seen:
            self._piles_seen = seen
            self._count_piles(*piles)
        if plane is self.plane and theme.colours is self._colours:
            return
        self.plane, self._colours = plane, theme.colours
        groups = _markers(plane) if pixels is None else []
        self._marks.draw(groups)
        cache = QGraphicsItem.CacheMode
        for item in self._marks.items:
            item.setCacheMode(
                cache.DeviceCoordinateCache
                if len(plane.x) > 1500 and len(groups) < 9
                else cache.NoCache
            )

    def _count_piles(self, x: Floats, y: Floats, counts: Integers) -> None:
        tallest: list[int] = []
        for pile in np.argsort(-counts, kind="stable")[:_MOST_PILE_LABELS].tolist():
            gaps = self.plot.pixels_between((x[pile], y[pile]), x[tallest], y[tallest])
            if gaps.min(initial=np.inf) > _ROOM_FOR_A_COUNT:
                tallest.append(pile)
        font = self.plot.font()
        font.setPointSizeF(font.pointSizeF() * 0.85)
        while len(self._counts) < len(tallest):
            self._counts.append(self.plot.add(pg.TextItem(anchor=(-0.15, 1)), 12))
            self._counts[-1].setFont(font)
        for place, item in enumerate(self._counts):
            item.setVisible(place < len(tallest))
            if place < len(tallest):
                item.setText(f"{counts[tallest[place]]}", theme.colours.muted)
                item.setPos(x[tallest[place]], y[tallest[place]])

    def at(self, place: Place) -> Integers:
        """The points under the pointer: the nearest, with any that coincide with it."""
        if not self.plane or not len(self.plane.x):
            return np.empty(0, dtype=np.intp)
        distances = self.plot.pixels_between(place, self.plane.x, self.plane.y)
        return np.flatnonzero(distances <= min(distances.min(), REACH))
