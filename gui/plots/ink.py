"""Pens, colours and markers."""

from functools import cache
from typing import NamedTuple

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QTransform

from engine.arrays import Floats
from gui.theme import theme

SYMBOLS = ("o", "t1", "s", "d", "t", "p", "star", "h", "t2", "t3", "+", "x")
_NO_BRUSH = QBrush()
DASHED, DOTTED = Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


class Style(NamedTuple):
    """Of a marker."""

    symbol: str
    size: float
    pen: QPen
    brush: QBrush


def symbol_of(place: int) -> str:
    return SYMBOLS[place % len(SYMBOLS)]


@cache  # pyqtgraph draws a marker anew for every brush and pen that it has not seen.
def faded(colour: str, opacity: float) -> QBrush:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return QBrush(made)


@cache
def pen(
    colour: str,
    width: float = 1.0,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
    opacity: float = 1.0,
) -> QPen:
    made = QPen(faded(colour, opacity), width, style)
    made.setCosmetic(True)
    return made


def rgb(colour: str) -> Floats:
    made = QColor(colour)
    return np.array([made.red(), made.green(), made.blue()], dtype=np.float32)


def marker(colour: str, symbol: str = "o", size: float = 8, hollow: bool = False) -> Style:
    if hollow:
        return ring(colour, symbol, size)
    if size > 5:
        return Style(symbol, size, pen(theme.colours.card, 0.8), faded(colour, 1))
    return Style(symbol, size, pen(theme.colours.card, 0, opacity=0), faded(colour, 0.7))


def ring(colour: str, symbol: str, size: float, width: float = 1.3, opacity: float = 1) -> Style:
    return Style(symbol, size, pen(colour, width, opacity=opacity), _NO_BRUSH)


def class_marker(place: int, size: float = 8, hollow: bool = False) -> Style:
    # Triangles and stars cover less of their box than circles do.
    return marker(
        theme.colours.of_class(place),
        symbol_of(place),
        size * (1 if symbol_of(place) in "os" else 1.15),
        hollow,
    )


def draw_marker(painter: QPainter, x: float, y: float, style: Style) -> None:
    """As a shape of its real size, which every SVG viewer draws alike."""
    placing = QTransform.fromTranslate(x, y).scale(style.size, style.size)
    painter.setPen(solid_width(style.pen))
    painter.setBrush(style.brush)
    painter.drawPath(placing.map(Symbols[style.symbol]))


def at_scale(line_pen: QPen, ratio: float) -> QPen:
    """The same pen for a screen with this many pixels to the point."""
    colour = line_pen.color()
    return pen(colour.name(), line_pen.widthF() * ratio, line_pen.style(), colour.alphaF())


def solid_width(line_pen: QPen) -> QPen:
    """The same pen, but one that grows with the screen's or the figure's scale."""
    made = QPen(line_pen)
    made.setCosmetic(False)
    return made
