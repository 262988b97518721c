"""Problems and news, in place and in plain words, with buttons that act on them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from engine.finding import Finding
from engine.language import _
from gui.layouts import STRETCH, empty, row
from gui.widgets import button, label, styled, symbol_button, tooltip

Action = tuple[str, Callable[[], object]]
_LONGEST = 420


def remedies(finding: Finding, change: Callable[..., Any]) -> list[Action]:
    return [(text, partial(change, **changes)) for text, changes in finding.remedies]


class Message(QFrame):
    def __init__(self, closable: bool = False, stacked: bool = False) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons, self._closable = row(), closable
        self.topic: object = None
        """What the message is about, for whoever may want to withdraw it."""
        layout = row((self.text, 1), self.buttons, margins=(12, 6, 8, 6), spacing=10)
        if stacked:  # In a narrow place, the buttons go under the text.
            layout.removeItem(self.buttons)
            layout.setDirection(layout.Direction.TopToBottom)
            layout.setSpacing(4)
            layout.addLayout(row(self.buttons, STRETCH))
        if closable:
            dismiss = symbol_button("×", _("Dismiss"), _("Dismiss this message."), self.hide)
            layout.addWidget(dismiss)
        self.setLayout(layout)

    def say(
        self, text: str, actions: Sequence[Action] = (), serious: bool = False, topic: object = None
    ) -> None:
        self.topic = topic
        self.text.setText(text if len(text) <= _LONGEST else text[:_LONGEST] + "…")
        self.text.setToolTip(tooltip(text) if len(text) > _LONGEST else "")
        styled(self, "warning" if serious else "notice")
        empty(self.buttons)
        for title, action in actions:
            self.buttons.addWidget(
                button(
                    title if len(title) < 40 else title[:38] + "…",
                    title,
                    partial(self._act, action),
                )
            )
        self.show()

    def _act(self, action: Callable[[], object]) -> None:
        if self._closable:
            self.hide()
        action()

    def withdraw(self, *topics: object) -> None:
        if self.topic in topics:
            self.topic = None
            self.hide()
