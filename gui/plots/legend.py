"""A legend that flows over as many lines as it needs, up to a few."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.language import _
from gui.plots.ink import draw_marker, marker, pen, solid_width, symbol_of
from gui.theme import theme
from gui.widgets import tooltip

_MOST_LINES, _GAP, _LONGEST_NAME = 4, 10, 210


class Key(NamedTuple):
    name: str
    colour: str
    symbol: str | None = None
    """None for a line."""
    hollow: bool = False
    style: Qt.PenStyle = Qt.PenStyle.SolidLine


def class_keys(classes: Sequence[str]) -> list[Key]:
    return [
        Key(name, theme.colours.of_class(place), symbol_of(place))
        for place, name in enumerate(classes)
    ]


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: list[Key] = []
        self.setAccessibleName(_("Legend"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_keys(self, keys: list[Key]) -> None:
        if keys != self.keys:
            self.keys = keys
            names = ", ".join(key.name for key in keys)
            self.setToolTip(tooltip(names))
            self.setAccessibleDescription(names)
            self._fit()
            self.update()

    def line_count(self, width: int) -> int:
        return len(self._lines(width))

    def _fit(self) -> None:
        self.setFixedHeight(self.line_count(self.width()) * self.fontMetrics().height())

    def resizeEvent(self, _event: object) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def sizeHint(self) -> QSize:
        return QSize(60, self.fontMetrics().height())

    def _width_of(self, key: Key) -> int:
        return (
            (15 if key.symbol else 22)
            + min(self.fontMetrics().horizontalAdvance(key.name), _LONGEST_NAME)
            + _GAP
        )

    def _lines(self, width: int) -> list[list[Key]]:
        lines: list[list[Key]] = [[]]
        for key in self.keys:
            if lines[-1] and sum(map(self._width_of, [*lines[-1], key])) > width + _GAP:
                if len(lines) == _MOST_LINES:
                    lines[-1][-1] = Key(
                        _("{count:,} more").format(count=len(self.keys) - sum(map(len, lines)) + 1),
                        theme.colours.card,
                        "o",
                    )
                    break
                lines.append([])
            lines[-1].append(key)
        return lines

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_onto(painter, self.width())

    def paint_onto(self, painter: QPainter, width: int) -> None:
        metrics = self.fontMetrics()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, line in enumerate(self._lines(width)):
            x = max(0, width + _GAP - sum(map(self._width_of, line)))
            middle = (place + 0.5) * metrics.height()
            for key in line:
                if key.symbol:
                    draw_marker(
                        painter, x + 6, middle, marker(key.colour, key.symbol, 10, key.hollow)
                    )
                else:
                    thickness = 2 if key.style == Qt.PenStyle.SolidLine else 1.3
                    painter.setPen(solid_width(pen(key.colour, thickness, key.style)))
                    painter.drawLine(QPointF(x + 1, middle), QPointF(x + 17, middle))
                painter.setPen(QColor(theme.colours.muted))
                name = metrics.elidedText(key.name, Qt.TextElideMode.ElideRight, _LONGEST_NAME)
                painter.drawText(
                    QPointF(
                        x + (15 if key.symbol else 22),
                        middle + metrics.ascent() - metrics.height() / 2,
                    ),
                    name,
                )
                x += self._width_of(key)
