"""Widgets generated from the settings' declarations."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFormLayout, QLabel, QWidget

from engine.data.labels import is_number, number_label
from engine.finding import Finding
from engine.language import N_, _
from engine.recipe import SETTINGS
from engine.settings import Setting
from gui.document import Document
from gui.layouts import row
from gui.widgets import Choice, Counter, Slider, TextBox, checkbox, described, label, tooltip

LABEL_WIDTH = 92


def typed_number(text: str) -> float | None:
    """As people type one: with a decimal comma or a proper minus sign, too. "1,000" is unclear."""
    text = text.strip().replace("−", "-")
    whole, comma, rest = text.partition(",")
    if comma and (len(rest) != 3 or whole.lstrip("+-") in ("", "0")):
        text = f"{whole}.{rest}"
    return float(text) if is_number(text) else None


class Field(QWidget):
    """Edits one setting. Its signals tell only of what the user does."""

    edited = Signal(object)
    dragged = Signal(object)
    refused = Signal(object)
    spans = False
    """Whether it names itself, and takes the whole width."""

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting, self.name, self.help = setting, _(setting.label), _(setting.help)

    def hold(self, main: QWidget, *others: Any) -> None:
        self.setLayout(row(*others, main))
        self.setFocusProxy(main)

    def show_value(self, value: Any, automatic: Any = None) -> None:
        """`automatic` is what a value of None comes to."""
        raise NotImplementedError


class SwitchField(Field):
    spans = True

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.box = checkbox(self.name, self.help)
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))
        self.hold(self.box)

    def show_value(self, value: Any, automatic: Any = None) -> None:
        self.box.setChecked(value)


class ChoiceField(Field):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.box = Choice(self.name, self.help)
        self.offer(setting.choices)
        self.box.chosen.connect(self.edited)
        self.hold(self.box)

    def offer(self, choices: Mapping[str, str]) -> None:
        self.box.offer({value: _(text) for value, text in choices.items()})

    def show_value(self, value: Any, automatic: Any = None) -> None:
        self.box.select(value if value in self.box.choices else automatic)


class CountField(Field):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.box = Counter(
            self.name, self.help, int(setting.minimum or 0), int(setting.maximum or 2**31)
        )
        self.box.valueChanged.connect(lambda count: self.edited.emit(count))
        self.hold(self.box)

    def show_value(self, value: Any, automatic: Any = None) -> None:
        self.box.show_count(value)


class TypedField(Field):
    """Left empty, it goes back to its default."""

    def __init__(self, setting: Setting, *before: Any) -> None:
        super().__init__(setting)
        self.box = described(TextBox(), self.name, self.help)
        self.box.editingFinished.connect(self._finish)
        self.hold(self.box, *before)

    def _finish(self) -> None:
        if not self.box.isModified():
            return
        self.box.setModified(False)
        text = self.box.text().strip()
        if (value := self.parsed(text) if text else self.setting.default) is None and text:
            template = N_("{name} must be a number such as 3 or 0.25, and {text} is not.")
            self.refused.emit(
                Finding("refusal", template, {"name": self.name, "text": [text]}, serious=True)
            )
        else:
            self.edited.emit(value)

    def parsed(self, text: str) -> Any:
        setting = self.setting
        if setting.item is str:
            return tuple(text.replace(";", " ").split())
        if setting.item is float:
            spaced = ";" in text or " " in text
            words = (
                text.strip("()[]").replace(";", " ").split()
                if spaced
                else text.strip("()[]").split(",")
            )
            numbers = [typed_number(word.rstrip(",")) for word in words]
            return None if None in numbers else tuple(numbers)
        number = typed_number(text.replace(",", "") if setting.holds is int else text)
        return (
            int(number)
            if setting.holds is int and number is not None and number.is_integer()
            else number
        )

    def show_value(self, value: Any, automatic: Any = None) -> None:
        self.box.setPlaceholderText("" if automatic is None else _spelled(automatic))
        is_being_typed = self.box.hasFocus() and self.box.isModified()
        if not is_being_typed and self.box.text() != _spelled(value):
            self.box.setText(_spelled(value))
            self.box.setCursorPosition(0)


def _spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return "  ".join(map(_spelled, value))
    return "" if value is None else number_label(value) if isinstance(value, float) else str(value)


def _round_values(setting: Setting) -> list[float]:
    """Hundredths for a share, and otherwise 1s and 3s over eight powers of ten."""
    assert setting.maximum is not None
    if setting.maximum <= 1:
        return [share / 100 for share in range(1, min(round(setting.maximum * 100) + 1, 100))]
    lowest = -5 if setting.minimum else -3
    values = [float(f"{digit}e{power}") for power in range(lowest, lowest + 8) for digit in (1, 3)]
    return values if setting.minimum else [0.0, *values]


class NumberField(TypedField):
    """A slider over round values, beside a box that takes any."""

    def __init__(self, setting: Setting) -> None:
        self.slider = Slider(_(setting.label), _(setting.help))
        super().__init__(setting, (self.slider, 1))
        self.stops = _round_values(setting)
        self.slider.setRange(0, len(self.stops) - 1)
        self.slider.setPageStep(1 + len(self.stops) // 25)
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("0.0003") + 18)
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.slider.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # The box has its arrow keys.
        for key, by in ((Qt.Key.Key_Up, 1), (Qt.Key.Key_Down, -1)):
            arrow = QShortcut(
                QKeySequence(key), self.box, context=Qt.ShortcutContext.WidgetShortcut
            )
            arrow.activated.connect(partial(self._slide_by, by))
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self._slid)

    def _slide_by(self, stops: int) -> None:
        self.slider.setValue(self.slider.value() + stops)

    def _slid(self) -> None:
        value = self.stops[self.slider.value()]
        self.box.setText(_spelled(value))
        (self.dragged if self.slider.isSliderDown() else self.edited).emit(value)

    def show_value(self, value: Any, automatic: Any = None) -> None:
        if not self.slider.isSliderDown():
            super().show_value(value, automatic)
            shown = next(each for each in (value, automatic, 0) if each is not None)
            with QSignalBlocker(self.slider):
                self.slider.setValue(int(abs(np.array(self.stops) - shown).argmin()))


def field_for(setting: Setting) -> Field:
    if setting.holds is bool:
        return SwitchField(setting)
    if setting.holds is str:
        return ChoiceField(setting)
    if setting.holds is int and setting.default is not None:
        return CountField(setting)
    return NumberField(setting) if setting.holds is float else TypedField(setting)


def field_driving(document: Document, name: str) -> Field:
    """A setting's field that stands outside any form, and acts on the open workspace at once."""
    field = field_for(SETTINGS[name])
    field.edited.connect(lambda value: document.change(**{name: value}))
    field.dragged.connect(lambda value: document.try_out(**{name: value}))
    field.refused.connect(document.refused)
    return field


class Form(QWidget):
    """Labelled rows, each of which can be hidden. A row that is named by a setting edits it."""

    edited = Signal(str, object)
    dragged = Signal(str, object)
    refused = Signal(object)

    def __init__(self, names: Iterable[str] = (), label_width: int = LABEL_WIDTH) -> None:
        super().__init__()
        self._label_width = label_width
        self.fields: dict[str, Field] = {}
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setSpacing(6)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in names:
            self.add_setting(name)

    def add_setting(self, name: str, spans: bool = False) -> Field:
        field = self.fields[name] = field_for(SETTINGS[name])
        field.edited.connect(lambda value: self.edited.emit(name, value))
        field.dragged.connect(lambda value: self.dragged.emit(name, value))
        field.refused.connect(self.refused)
        self.add(field, None if spans or field.spans else field.name)
        return field

    def add(self, widget: QWidget, name: str | None = None) -> None:
        if name is None:
            self.rows.addRow(widget)
            return
        title = label(name, wrap=True)
        title.setFixedWidth(self._label_width)
        title.setMinimumHeight(24)
        title.setToolTip((widget.focusProxy() or widget).toolTip())
        self.rows.addRow(title, widget)

    def offer(self, widget: QWidget, offered: bool) -> None:
        if self.rows.isRowVisible(widget) != offered:
            self.rows.setRowVisible(widget, offered)

    def choice(self, name: str) -> ChoiceField:
        field = self.fields[name]
        assert isinstance(field, ChoiceField)
        return field

    def drive(self, document: Document) -> "Form":
        """Make the rows act on the open workspace at once."""
        self.edited.connect(lambda name, value: document.change(**{name: value}))
        self.dragged.connect(lambda name, value: document.try_out(**{name: value}))
        self.refused.connect(document.refused)
        return self

    def retitle(self, widget: QWidget, name: str, help: str) -> None:
        title = self.rows.labelForField(widget)
        assert isinstance(title, QLabel)
        title.setText(name)
        title.setToolTip(tooltip(help))
