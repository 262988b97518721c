"""Rows, columns, cards and tabs."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from gui.widgets import described, styled, tooltip

STRETCH = None
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, with its stretch if it has one, or `STRETCH` for a gap that grows."""
Margins = int | tuple[int, int, int, int]
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


def row(*items: Item, margins: Margins = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margins, spacing)


def column(*items: Item, margins: Margins = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margins, spacing)


def _box(
    direction: QBoxLayout.Direction, items: Iterable[Item], margins: Margins, spacing: int
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    layout.setSpacing(spacing)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def holder(layout: QLayout, role: str = "") -> QFrame:
    frame = styled(QFrame(), role)
    frame.setLayout(layout)
    return frame


def card(*items: Item) -> QFrame:
    return holder(column(*items, margins=(10, 7, 10, 7), spacing=3), "card")


def drop_target(lines: list[QLabel], *buttons: QWidget) -> QFrame:
    for line in lines:
        line.setAlignment(Qt.AlignmentFlag.AlignCenter)
    choices = row(STRETCH, *buttons, STRETCH, margins=6)
    return holder(column(STRETCH, *lines, choices, STRETCH, margins=12), "drop")


def splitter(direction: Qt.Orientation, *parts: QWidget) -> QSplitter:
    made = QSplitter(direction, childrenCollapsible=False, handleWidth=7)
    for part in parts:
        made.addWidget(part)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    page = QWidget()
    page.setObjectName("page")
    page.setLayout(layout)
    area = QScrollArea()
    area.setWidget(page)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Tabs(QWidget):
    """A bar and its pages, with room beside the bar. A page can be offered or withdrawn."""

    def __init__(
        self, name: str, pages: Iterable[tuple[str, str, QWidget]], *beside: Item, role: str = ""
    ) -> None:
        super().__init__()
        self.bar, self.stack = styled(described(QTabBar(), name, name), role), QStackedWidget()
        self.stack.setMinimumSize(160, 60)  # Or a page out of sight would set it.
        self.bar.setDrawBase(False)
        self.bar.setExpanding(False)
        self.bar.setUsesScrollButtons(False)
        for title, help, page in pages:
            self.bar.setTabToolTip(self.bar.addTab(title), tooltip(help))
            self.stack.addWidget(page)
        self.bar.currentChanged.connect(self.stack.setCurrentIndex)
        self.setLayout(column(row(self.bar, *(beside or [STRETCH])), (self.stack, 1), spacing=4))

    @property
    def page(self) -> QWidget | None:
        return self.stack.currentWidget()

    def open(self, page: QWidget) -> None:
        self.bar.setCurrentIndex(self.stack.indexOf(page))

    def offer(self, page: QWidget, offered: bool) -> None:
        if self.offers(page) != offered:
            self.bar.setTabVisible(self.stack.indexOf(page), offered)
            self.bar.updateGeometry()

    def offers(self, page: QWidget) -> bool:
        return self.bar.isTabVisible(self.stack.indexOf(page))
