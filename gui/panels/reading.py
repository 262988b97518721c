"""How to read a file: every guess can be overridden, over a live preview."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from engine.data.reading import Pasted, read_table, sheet_names
from engine.data.table import Table
from engine.file_options import FileOptions
from engine.finding import Finding, Refusal
from engine.language import _, pgettext
from engine.recipe import Recipe
from engine.settings import settings_of
from gui.forms import ChoiceField, Form
from gui.layouts import STRETCH, card, column, row, scrolling
from gui.panels.notice import Message, remedies
from gui.panels.rows import RowsView
from gui.widgets import Choice, button, label
from gui.worker import Job, Lane

_PREVIEW_ROWS = 200
_OPTIONS = settings_of(FileOptions)
_ONLY_FOR_TEXT = ("encoding", "separator", "quote")


def reading_link(action: Callable[[], object]) -> QPushButton:
    return button(pgettext("verb", "change"), _("Change how the file is read."), action, "link")


class ReadingDialog(QDialog):
    chosen = Signal(object)
    """The recipe, with the reading options as they were left."""

    def __init__(self, parent: QWidget, lane: Lane, source: Path | Pasted, recipe: Recipe) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("How to read the table"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._lane, self._source, self.recipe = lane, source, recipe
        self._table: Table | None = None
        self.form = Form([name for name in _OPTIONS if name != "types"], label_width=150)
        self.column = Choice(
            _("Column"), _("The column whose type to set. A click in the preview chooses it too.")
        )
        self.kind = Choice(_("Type"), _(_OPTIONS["types"].help))
        self.form.add(self.column, _("Column"))
        self.form.add(self.kind, _("Its type"))
        self.preview = RowsView(
            _("Preview"), _("The first rows, as these options read them."), lane
        )
        self.message = Message()
        self.preview.header.sectionClicked.disconnect()
        self.message.hide()
        self.done_button = button(
            _("Read the table"),
            _("Read the whole file with these options."),
            self._finish,
            "primary",
        )
        self._lay_out()
        self.resize(1000, 560)

        self.form.edited.connect(lambda name, value: self._change(**{name: value}))
        self.form.refused.connect(self._complain)
        self.column.chosen.connect(self._show_kind)
        self.kind.chosen.connect(self._set_kind)
        self.preview.clicked.connect(lambda index: self._pick_column(index.column()))
        self.preview.header.sectionClicked.connect(self._pick_column)
        self.finished.connect(lane.cancel)
        self._change()

    def _lay_out(self) -> None:
        reset = button(
            _("Guess everything"),
            _("Take back every override."),
            lambda: self._change(**{name: each.default for name, each in _OPTIONS.items()}),
        )
        options = scrolling(column(self.form, STRETCH, margins=(0, 0, 6, 0)))
        options.setFixedWidth(380)
        buttons = row(
            reset,
            STRETCH,
            button(_("Cancel"), _("Leave the table as it is."), self.reject),
            self.done_button,
        )
        preview = card(label(_("Preview"), "title"), self.message, (self.preview, 1))
        self.setLayout(column((row(options, (preview, 1)), 1), buttons, margins=12))

    def _change(self, **changes: Any) -> None:
        try:
            self.recipe = self.recipe.changed(**changes)
        except Refusal as refusal:
            self._complain(refusal.finding)
            return
        self._lane.replace(
            Job(
                partial(_previewed, self._source, self.recipe),
                lambda result: self._show(*result),
                refused=self._complain,
            )
        )

    def _complain(self, finding: Finding) -> None:
        self.message.say(finding.message, remedies(finding, self._change), serious=True)

    def _show(self, table: Table | Finding, sheets: list[str]) -> None:
        self._table = table if isinstance(table, Table) else None
        self.done_button.setEnabled(self._table is not None)
        self.preview.setVisible(self._table is not None)
        if isinstance(table, Finding):
            self._complain(table)
        else:
            self.preview.show_table(table)
            self.column.offer_names(table.names)
            self._show_kind()
            self.message.say(" ".join(each.message for each in table.findings))
            self.message.setVisible(bool(table.findings))
        self._show_options(sheets)

    def _show_options(self, sheets: list[str]) -> None:
        for name, field in self.form.fields.items():
            guess = getattr(self._table.read_as, name) if self._table else None
            if isinstance(field, ChoiceField):
                choices = (
                    {each: each for each in sheets}
                    if name == "sheet"
                    else {key: _(text) for key, text in field.setting.choices.items()}
                )
                guessed = (
                    _("Guessed: {choice}").format(choice=choices[guess])
                    if guess in choices and getattr(self.recipe, name) is None
                    else _("Guess")
                )
                field.box.offer({None: guessed, **choices})
            field.show_value(getattr(self.recipe, name), guess if isinstance(guess, int) else None)
            self.form.offer(
                field, bool(sheets) if name == "sheet" else not (sheets and name in _ONLY_FOR_TEXT)
            )

    def _pick_column(self, place: int) -> None:
        self.column.setCurrentIndex(place)
        self._show_kind()

    def _show_kind(self) -> None:
        if self._table and (found := self._table.find(self.column.value or "")):
            kinds = {"number": _("number"), "date": _("date"), "text": _("text")}
            chosen = self.recipe.types.get(found.name)
            self.kind.offer(
                {
                    None: _("Guess")
                    if chosen
                    else _("Guessed: {choice}").format(choice=kinds[found.kind]),
                    **kinds,
                }
            )
            self.kind.select(chosen)

    def _set_kind(self, kind: str | None) -> None:
        types = {**self.recipe.types, self.column.value: kind}
        self._change(types={name: each for name, each in types.items() if each})

    def _finish(self) -> None:
        self.accept()
        self.chosen.emit(self.recipe)


def _previewed(source: Path | Pasted, recipe: Recipe) -> tuple[Table | Finding, list[str]]:
    sheets = sheet_names(source) if isinstance(source, Path) else []
    try:
        return read_table(source, recipe, most_rows=_PREVIEW_ROWS), sheets
    except Refusal as refusal:
        return refusal.finding, sheets
