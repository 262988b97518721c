"""One row, typed in, and a model's answer to it."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.data.edits import with_cells
from engine.data.table import Column, Table
from engine.data.terms import CategoryInput, Input
from engine.finding import Refusal
from engine.language import _
from engine.model import Model
from gui.forms import Form, typed_number
from gui.layouts import column, empty
from gui.widgets import Choice, described, label

_MOST_BOXES, _MOST_CLASSES = 200, 4


class TypedRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.answer = label(role="title", wrap=True)
        """For the owner to place, where scrolling through the boxes does not hide it."""
        self.boxes: dict[str, QLineEdit | Choice] = {}
        self._model: Model | None = None
        self._form_place = column()
        self.setLayout(self._form_place)

    def use(self, model: Model) -> None:
        self._model = model
        inputs = model.encoder.inputs if len(model.encoder.inputs) <= _MOST_BOXES else ()
        self.boxes = {each.column: self._box_for(each) for each in inputs}
        form = Form(label_width=130)
        for title, box in self.boxes.items():
            form.add(box, title)
        empty(self._form_place)
        self._form_place.addWidget(form)
        self._reply()

    def _box_for(self, source: Input) -> QLineEdit | Choice:
        help = _("This row's {name}.").format(name=source.column)
        if isinstance(source, CategoryInput):
            choice = Choice(source.column, help)
            choice.offer_names(source.levels)
            choice.chosen.connect(self._reply)
            return choice
        box = described(QLineEdit(), source.column, help)
        box.setPlaceholderText("2024-12-31" if source.kind == "date" else _("a number"))
        box.textEdited.connect(self._reply)
        return box

    def _reply(self) -> None:
        assert self._model
        cells = {name: _cell_in(box) for name, box in self.boxes.items()}
        self.answer.setText(_answer(self._model, cells) if cells else "")


def _cell_in(box: QLineEdit | Choice) -> str | float:
    if isinstance(box, Choice):
        return str(box.value)
    number = typed_number(box.text())
    return box.text() if number is None else number


def _empty_column(source: Input) -> Column:
    if isinstance(source, CategoryInput):
        return Column.of_texts(source.column, [])
    return Column(source.column, source.kind, np.empty(0))


def _answer(model: Model, cells: dict[str, str | float]) -> str:
    blank = Table(tuple(map(_empty_column, model.encoder.inputs)))
    try:
        prediction = model.predict(with_cells(blank, 0, cells))
    except Refusal as refusal:
        return str(refusal)
    if prediction.notes:
        return _("Fill in every feature to get a prediction.")
    ranked = sorted(
        zip(prediction.figures[:, 0].tolist(), model.classes, strict=True), reverse=True
    )
    template = (
        "P({label}) = {figure:.3f}"
        if model.scorer.probabilistic
        else _("score for {label} = {figure:.3f}")
    )
    verdict = _("Prediction: {label}").format(label=model.classes[prediction.classes[0]])
    lines = [template.format(label=name, figure=figure) for figure, name in ranked[:_MOST_CLASSES]]
    return "\n".join([verdict, *lines])
