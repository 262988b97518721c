"""Small widgets in which a user's text stays text, and every control has a name and a tooltip."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyledItemDelegate,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)


def tooltip(text: str) -> str:
    return f"<qt>{escape(text[:1500]).replace(chr(10), '<br>')}</qt>" if text else ""


def described(widget: Widget, name: str, help: str) -> Widget:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tooltip(help))
    return widget


def styled(widget: Widget, role: str) -> Widget:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


def literal(text: str) -> str:
    """For a button or a menu, which would take an ampersand for a shortcut mark."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    return styled(made, role)


def heading(text: str, help: str) -> QLabel:
    return described(label(text, "title"), text, help)


class Line(QLabel):
    """One line of text that changes often. It never moves its neighbours, and elides to fit."""

    def __init__(self, role: str = "", right: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        self.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)
        styled(self, role)

    def say(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setToolTip(tooltip(text))

    @property
    def natural_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(self.text()) + 4

    def sizeHint(self) -> QSize:
        return QSize(10, self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, _event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(
            " ".join(self.text().split("\n")), Qt.TextElideMode.ElideRight, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def button(
    text: str, help: str, action: Callable[[], object] | None = None, role: str = ""
) -> QPushButton:
    made = styled(described(QPushButton(literal(text)), text, help), role)
    made.setAutoDefault(role == "tile")  # Which lets Enter press it.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    if action:
        made.clicked.connect(lambda: action())
    return made


def toggle(text: str, help: str, action: Callable[[], object] | None = None) -> QPushButton:
    """A link that stays down."""
    made = button(text, help, action, "link")
    made.setCheckable(True)
    return made


def symbol_button(symbol: str, name: str, help: str, action: Callable[[], object]) -> QPushButton:
    """A screen reader says its name in place of its symbol."""
    return described(button(symbol, help, action, "link"), name, help)


def checkbox(text: str, help: str) -> QCheckBox:
    return described(QCheckBox(literal(text)), text, help)


class Choice(QComboBox):
    """Values with labels. `chosen` tells only of what the user does."""

    chosen = Signal(object)

    def __init__(
        self, name: str, help: str, choices: Mapping[Any, str] | None = None, shortest: int = 6
    ) -> None:
        super().__init__()
        described(self, name, help)
        self.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToContents
            if choices
            else QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.setMinimumContentsLength(0 if choices else shortest)
        self.setMaxVisibleItems(20)
        self.setItemDelegate(QStyledItemDelegate(self))  # Qt's own ignores the style sheet.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.choices: dict[Any, str] = {}
        self.offer(choices or {})
        self.activated.connect(self._announce)

    def _announce(self) -> None:
        self.chosen.emit(self.value)

    def offer(self, choices: Mapping[Any, str]) -> None:
        if list(choices.items()) != list(self.choices.items()):
            kept = self.value
            self.choices = dict(choices)
            self.clear()
            self.addItems(list(choices.values()))
            if kept in choices:
                self.select(kept)

    def offer_names(self, names: Iterable[str]) -> None:
        self.offer({name: name for name in names})

    @property
    def value(self) -> Any:
        return (
            list(self.choices)[self.currentIndex()]
            if 0 <= self.currentIndex() < len(self.choices)
            else None
        )

    def select(self, value: Any) -> None:
        self.setCurrentIndex(list(self.choices).index(value) if value in self.choices else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a setting must not change it.


class Slider(QSlider):
    def __init__(self, name: str, help: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        described(self, name, help)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _is_for_the_window(event: QEvent, box: QLineEdit | None) -> bool:
    """Once a value is entered, Ctrl+Z should take back the change and not just its text."""
    keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
    if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
        return False
    if event.key() == Qt.Key.Key_E and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
        return True  # It exports. On Linux, a box would take it for End.
    return any(map(event.matches, keys)) and not (box and box.isModified())


class TextBox(QLineEdit):
    def event(self, event: QEvent) -> bool:
        return not _is_for_the_window(event, self) and super().event(event)


class Counter(QSpinBox):
    def __init__(self, name: str, help: str, lowest: int, highest: int, value: int = 0) -> None:
        super().__init__()
        described(self, name, help)
        self.setRange(lowest, min(highest, 2**31 - 1))
        self.setValue(value)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_count(self, count: int) -> None:
        """Without telling of it, as the user did not do it."""
        if count != self.value():
            with QSignalBlocker(self):
                self.setValue(min(count, self.maximum()))

    def event(self, event: QEvent) -> bool:
        return not _is_for_the_window(event, None) and super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
