"""The fitted formula on one line, with a link to all of it when that line is too short."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QSizePolicy, QWidget

from engine import wording
from engine.language import _
from engine.model import Model
from gui.layouts import STRETCH, column, row
from gui.widgets import Line, button, described, styled

_TERMS_ON_THE_LINE = 12


class Wording(NamedTuple):
    """Made on the worker's thread, as many terms take long to put in the file's units."""

    model: Model
    text: str
    has_more_terms: bool

    @staticmethod
    def of(model: Model) -> "Wording":
        text = wording.formula(model, _TERMS_ON_THE_LINE)
        return Wording(model, text, "+ …" in text)


class Formula(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._model: Model | None = None
        self._has_more_terms = False
        self.line = Line()
        self.link = button(_("Show all"), _("Read or copy the whole formula."), self._open, "link")
        # Its coming and going must not resize the plot above it.
        self.link.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.link.hide()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(row((self.line, 1), self.link, spacing=0))

    def say(self, text: str, role: str = "") -> None:
        """In place of a formula."""
        self._model, self._has_more_terms = None, False
        self._show(text, role)

    def show_model(self, worded: Wording) -> None:
        self._model, text, self._has_more_terms = worded
        self._show(text, "")

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._offer_link()

    def _show(self, text: str, role: str) -> None:
        styled(self.line, role).say(text)
        self._offer_link()

    def _offer_link(self) -> None:
        self.link.setVisible(self._has_more_terms or self.line.natural_width > self.width())

    def _open(self) -> None:
        model = self._model
        text = wording.formula(model, len(model.encoder.names)) if model else self.line.text()
        WholeFormula(self.window(), text).open()


class WholeFormula(QDialog):
    def __init__(self, parent: QWidget, text: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Formula"))
        self.text = described(QPlainTextEdit(text, readOnly=True), _("Formula"), "")
        copy = button(_("Copy"), _("Copy the formula."), self._copy)
        close = button(_("Close"), _("Close this box."), self.accept)
        self.setLayout(column((self.text, 1), row(STRETCH, copy, close), margins=12))
        self.resize(640, 240)

    def _copy(self) -> None:
        self.text.selectAll()
        self.text.copy()
