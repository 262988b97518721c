"""The Predict page: score a dropped table or one typed row with a model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QSplitter, QWidget

from engine import wording
from engine.data.edits import with_cells
from engine.data.encoder import CategoryInput, Input
from engine.data.reading import Pasted, read_table, reading_line
from engine.data.table import Column, Table
from engine.finding import Finding, Refusal
from engine.language import _, pgettext
from engine.metrics import measure
from engine.model_file import ModelFile
from engine.recipe import DEFAULTS, Recipe
from engine.scoring import score_labelled
from engine.wording import Grid
from gui.forms import Form, typed_number
from gui.layouts import STRETCH, card, column, empty, holder, row, scrolling
from gui.panels.grids import GridRow
from gui.panels.rows import RowsView
from gui.widgets import Choice, Line, button, described, label
from gui.worker import Job, Workers

_MOST_TYPED = 200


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
        self.document: ModelFile | None = None
        self.scores: Scores | None = None
        self.name = ""
        self.about, self.answer = label(role="muted", wrap=True), label(role="title", wrap=True)
        self.boxes: dict[str, QLineEdit | Choice] = {}
        self._form_place = column()
        self.back = button(
            pgettext("leave a page", "‹ Back"), _("Leave this page."), self.left.emit
        )
        typing = scrolling(
            column(
                label(_("Type one row"), "section"),
                self._form_place,
                label(_("Model"), "section"),
                self.about,
                STRETCH,
                margins=(0, 0, 6, 0),
                spacing=10,
            )
        )
        side = card(row(self.back, (label(_("Predict"), "title"), 1)), (typing, 1), self.answer)
        side.setFixedWidth(340)

        choose = button(
            _("Choose a table…"),
            _("A table with the model's feature columns."),
            self.open_asked.emit,
            "primary",
        )
        lines = [
            label(_("Drop a table to score"), "hero"),
            label(
                _(
                    "Columns are matched by name. If it has the target too, you get the model's "
                    "metrics on it."
                ),
                "muted",
                wrap=True,
            ),
        ]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.target = holder(
            column(STRETCH, *lines, row(STRETCH, choose, STRETCH), STRETCH, margins=20), "drop"
        )
        self.line, self.remark = Line("muted"), label(role="muted", wrap=True)
        self.view = RowsView(
            _("Predictions"),
            _("Each row with the model's answer. Click a heading to sort."),
            workers.sorting,
        )
        self.grids = GridRow()
        self.save = button(
            _("Save predictions…"),
            _("Write the rows and their predictions as CSV."),
            self.save_asked.emit,
            "primary",
        )
        change = button(
            pgettext("verb", "change"),
            _("Change how the file is read."),
            self.reading_asked.emit,
            "link",
        )
        another = button(
            _("Another table…"),
            _("Score another table. You can also drop one here."),
            self.open_asked.emit,
        )
        self.results = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.results.addWidget(
            card(row((self.line, 1), change, another, self.save), self.remark, (self.view, 1))
        )
        self.metrics = card((self.grids, 1))
        self.results.addWidget(self.metrics)
        self.results.setSizes([400, 280])
        self.setLayout(row(side, (self.target, 1), (self.results, 1), margins=8, spacing=8))

    def use(self, document: ModelFile, name: str) -> None:
        self.document, self.name = document, name
        training = document.training
        about = _(
            "It predicts {target}. It was fitted on {rows:,} rows of {file}, and gets {accuracy} "
            "of them right."
        )
        facts = about.format(
            target=document.target,
            rows=training.rows,
            file=training.file,
            accuracy=wording.percent(document.metrics.train.accuracy),
        )
        serious = [
            each.message for each in document.findings[:1] if training.outcome != "converged"
        ]
        self.about.setText("\n\n".join([facts, wording.formula(document.model, 6), *serious]))
        empty(self._form_place)
        form = Form(label_width=130)
        inputs = document.preprocessing.inputs
        self.boxes = (
            {each.column: self._box_for(each) for each in inputs}
            if len(inputs) <= _MOST_TYPED
            else {}
        )
        for title, box in self.boxes.items():
            form.add(box, title)
        self._form_place.addWidget(form)
        self._answer()
        self._show(None)

    def _box_for(self, source: Input) -> QLineEdit | Choice:
        help = _("This row's {name}.").format(name=source.column)
        if isinstance(source, CategoryInput):
            choice = Choice(source.column, help)
            choice.offer_names(source.levels)
            choice.chosen.connect(self._answer)
            return choice
        box = described(QLineEdit(), source.column, help)
        box.setPlaceholderText("2024-12-31" if source.kind == "date" else _("a number"))
        box.textEdited.connect(self._answer)
        return box

    def _answer(self) -> None:
        assert self.document
        model, cells = self.document.model, {}
        for name, box in self.boxes.items():
            text = box.value if isinstance(box, Choice) else box.text()
            cells[name] = (
                text
                if isinstance(box, Choice) or (number := typed_number(text)) is None
                else number
            )
        blank = [
            Column.of_texts(each.column, [])
            if isinstance(each, CategoryInput)
            else Column(each.column, each.kind, np.empty(0))
            for each in model.encoder.inputs
        ]
        try:
            prediction = model.predict(with_cells(Table(tuple(blank)), 0, cells))
        except Refusal as refusal:
            self.answer.setText(str(refusal))
            return
        if prediction.notes or not cells:
            self.answer.setText(_("Fill in every feature to get a prediction.") if cells else "")
            return
        ranked = sorted(
            zip(prediction.figures[:, 0].tolist(), model.classes, strict=True), reverse=True
        )[:4]
        template = (
            "P({label}) = {figure:.3f}"
            if model.scorer.probabilistic
            else _("score for {label} = {figure:.3f}")
        )
        lines = [template.format(label=name, figure=figure) for figure, name in ranked]
        self.answer.setText(
            "\n".join(
                [
                    _("Prediction: {label}").format(label=model.classes[prediction.classes[0]]),
                    *lines,
                ]
            )
        )

    def score(
        self,
        source: Path | Pasted,
        reading: Recipe = DEFAULTS,
        refused: Callable[[Finding], object] | None = None,
    ) -> None:
        if document := self.document:
            work = partial(_scored, document, source, reading)
            self._workers.reading.replace(
                Job(
                    work,
                    lambda scores: self._show(scores) if self.document is document else None,
                    _("Scoring…"),
                    refused,
                )
            )

    def _show(self, scores: Scores | None) -> None:
        self.scores = scores
        self.target.setVisible(scores is None)
        self.results.setVisible(scores is not None)
        if scores and self.document:
            self.line.say(f"{scores.table.name} · {reading_line(scores.table)}")
            self.remark.setText(scores.remark)
            self.remark.setVisible(bool(scores.remark))
            self.view.show_table(scores.table, self.document.model)
            self.grids.show_grids(scores.grids)
            self.metrics.setVisible(bool(scores.grids))


def _scored(document: ModelFile, source: Path | Pasted, reading: Recipe) -> Scores:
    table = read_table(source, document.reading(reading), like=document.expected)
    model = document.model
    unscored = len(model.predict(table).notes)
    remarks, grids = [each.message for each in document.relevant(table.findings)][:3], []
    if table.find(model.target):
        try:
            metrics = measure(score_labelled(model, table), document.majority)
            grids = wording.judgement_grids({table.name: metrics}, model.classes)
            remarks.insert(0, wording.scored_rows(metrics.rows, table.row_count))
        except Refusal as refusal:
            remarks.insert(0, _("No metrics: {reason}").format(reason=refusal))
    elif unscored:
        remarks.insert(0, wording.unscored_rows(unscored))
    return Scores(source, reading, table, grids, " ".join(remarks))
