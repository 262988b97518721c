"""The Predict page: score a dropped table or one typed row with a model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine import wording
from engine.data.reading import Pasted, read_table, reading_line
from engine.data.table import Table
from engine.finding import Finding, Refusal
from engine.language import _, pgettext
from engine.metrics import measure
from engine.model_file import ModelFile
from engine.recipe import DEFAULTS, Recipe
from engine.scoring import score_labelled
from engine.wording import Grid
from gui.layouts import (
    DOWN,
    STRETCH,
    card,
    column,
    drop_target,
    row,
    scrolling,
    splitter,
)
from gui.panels.grids import GridRow
from gui.panels.notice import Message
from gui.panels.reading import reading_link
from gui.panels.rows import RowsView
from gui.panels.typed_row import TypedRow
from gui.widgets import Line, button, label
from gui.worker import Job, Workers


class Scores(NamedTuple):
    source: Path | Pasted
    reading: Recipe
    table: Table
    grids: list[Grid]
    remark: str


class ApplyPage(QWidget):
    left = Signal()
    open_asked = Signal()
    save_asked = Signal()
    reading_asked = Signal()

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self._workers = workers
        self.model_file: ModelFile | None = None
        self.scores: Scores | None = None
        self.name = ""
        self.about, self.typed = label(role="muted", wrap=True), TypedRow()
        self.back = button(
            pgettext("leave a page", "‹ Back"), _("Leave this page."), self.left.emit
        )
        self.line, self.remark = Line("muted"), label(role="muted", wrap=True)
        self.view = RowsView(
            _("Predictions"),
            _("Each row with the model's answer. Click a heading to sort."),
            workers.sorting,
        )
        self.save = button(
            _("Save predictions…"),
            _("Write the rows and their predictions as CSV."),
            self.save_asked.emit,
            "primary",
        )
        self.grids = GridRow()
        self.metrics = card((self.grids, 1))
        self.target = self._drop_target()
        self.results = splitter(DOWN, self._predictions(), self.metrics)
        self.results.setSizes([400, 280])
        self.warning = Message()
        main = column(self.warning, (self.target, 1), (self.results, 1), spacing=8)
        self.setLayout(row(self._side(), (main, 1), margins=8, spacing=8))

    def _side(self) -> QWidget:
        sections = column(
            label(_("Type one row"), "section"),
            self.typed,
            label(_("Model"), "section"),
            self.about,
            STRETCH,
            margins=(0, 0, 6, 0),
            spacing=10,
        )
        header = row(self.back, (label(_("Predict"), "title"), 1))
        side = card(header, (scrolling(sections), 1), self.typed.answer)
        side.setFixedWidth(340)
        return side

    def _drop_target(self) -> QWidget:
        hint = _(
            "Columns are matched by name. If it has the target too, you get the model's "
            "metrics on it."
        )
        choose = button(
            _("Choose a table…"),
            _("A table with the model's feature columns."),
            self.open_asked.emit,
            "primary",
        )
        lines = [label(_("Drop a table to score"), "hero"), label(hint, "muted", wrap=True)]
        return drop_target(lines, choose)

    def _predictions(self) -> QWidget:
        another = button(
            _("Another table…"),
            _("Score another table. You can also drop one here."),
            self.open_asked.emit,
        )
        header = row((self.line, 1), reading_link(self.reading_asked.emit), another, self.save)
        return card(header, self.remark, (self.view, 1))

    def use(self, model_file: ModelFile, name: str) -> None:
        self.model_file, self.name = model_file, name
        self.about.setText(_about(model_file))
        self.typed.use(model_file.model)
        self.warning.hide()
        if model_file.training.outcome != "converged" and model_file.findings:
            self.warning.say(model_file.findings[0].message, serious=True)
        self._show(None)

    def score(
        self,
        source: Path | Pasted,
        reading: Recipe = DEFAULTS,
        refused: Callable[[Finding], object] | None = None,
    ) -> None:
        if model_file := self.model_file:
            work = partial(_scored, model_file, source, reading)
            self._workers.reading.replace(
                Job(
                    work,
                    lambda scores: self._show(scores) if self.model_file is model_file else None,
                    _("Scoring…"),
                    refused,
                )
            )

    def _show(self, scores: Scores | None) -> None:
        self.scores = scores
        self.target.setVisible(scores is None)
        self.results.setVisible(scores is not None)
        if scores and self.model_file:
            self.line.say(f"{scores.table.name} · {reading_line(scores.table)}")
            self.remark.setText(scores.remark)
            self.remark.setVisible(bool(scores.remark))
            self.view.show_table(scores.table, self.model_file.model)
            self.grids.show_grids(scores.grids)
            self.metrics.setVisible(bool(scores.grids))


def _about(model_file: ModelFile) -> str:
    training = model_file.training
    facts = _(
        "It predicts {target}. It was fitted on {rows:,} rows of {file}, and gets {accuracy} "
        "of them right."
    ).format(
        target=model_file.target,
        rows=training.rows,
        file=training.file,
        accuracy=wording.percent(model_file.metrics.train.accuracy),
    )
    return f"{facts}\n\n{wording.formula(model_file.model, 6)}"


def _scored(model_file: ModelFile, source: Path | Pasted, reading: Recipe) -> Scores:
    table = read_table(source, model_file.reading(reading), like=model_file.expected)
    model = model_file.model
    unscored = len(model.predict(table).notes)
    remarks, grids = [each.message for each in model_file.relevant(table.findings)][:3], []
    if table.find(model.target):
        try:
            scored, left_out = score_labelled(model, table)
            metrics = measure(scored, model_file.majority)
            grids = wording.judgement_grids({table.name: metrics}, model.classes)
            remarks.insert(0, wording.scored_rows(metrics.rows, table.row_count, left_out))
        except Refusal as refusal:
            remarks.insert(0, _("No metrics: {reason}").format(reason=refusal))
    elif unscored:
        remarks.insert(0, wording.unscored_rows(unscored))
    return Scores(source, reading, table, grids, " ".join(remarks))
