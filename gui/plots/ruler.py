"""A plot's axis."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QFont, QFontMetrics

from engine.views.plane import Axis


class Ruler(pg.AxisItem):
    """An axis that can count in a category's levels, in dates or in powers of ten."""

    axis = Axis("")
    finest = 0.0
    _powers = False
    _line = 14

    def use_font(self, font: QFont) -> None:
        self.setTickFont(font)
        self._line = QFontMetrics(font).height()
        self.label.setFont(font)
        if self.orientation == "bottom":
            self.setHeight(2 * self._line + 5)

    def count_in_powers(self, powers: bool) -> None:
        """Label the value n as 10ⁿ."""
        if powers != self._powers:
            self._powers, self.finest, self.picture = powers, float(powers), None
            self.update()

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if self.axis.levels:
            stride = max(1, math.ceil((high - low) * 30 / max(size, 1)))
            return [(stride, list(range(0, len(self.axis.levels), stride)))]
        spacing = round_step(
            (high - low)
            * self._line
            * (8 if self.axis.is_date else 4 if self.orientation == "bottom" else 2)
            / max(size, 1)
        )
        spacing = max(spacing, self.finest)
        first, last = math.ceil(low / spacing), math.floor(high / spacing)
        return [(spacing, [step * spacing for step in range(first, min(last, first + 50) + 1)])]

    def tickStrings(self, values: Sequence[float], _scale: float, spacing: float) -> list[str]:
        if self.axis.levels or self.axis.is_date:
            return [self.axis.text(value)[:18] for value in values]
        if self._powers:
            return [_power_of_ten(round(value)) for value in values]
        largest = max(map(abs, values), default=0) or 1
        digits = int(
            np.clip(math.floor(math.log10(largest)) - math.floor(math.log10(spacing)) + 1, 1, 12)
        )
        plain = spacing >= 1e-4 and largest < 1e7
        form = f",.{max(0, -math.floor(math.log10(spacing)))}f" if plain else f".{digits}g"
        return [
            format(value, form if largest >= 1e4 else form.lstrip(",")).replace("-", "−")
            for value in values
        ]


def _power_of_ten(power: int) -> str:
    if -2 <= power <= 3:
        return f"{10.0**power:g}"
    return "10" + str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least)) if 0 < least < math.inf else 1.0
    return next((digit * power for digit in (1, 2, 5) if digit * power >= least), 10 * power)
