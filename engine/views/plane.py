"""The two axes that rows and a boundary are drawn on, when they are features of the table."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import EVERY_ROW, Floats, Integers, Rows
from engine.data.encoder import Cells, Encoder
from engine.data.table import Column, Table, date_label
from engine.data.terms import CategoryInput, Input, Term
from engine.fit import Fit
from engine.language import _
from engine.wording import number

Bounds = tuple[float, float, float, float]
"""Left, right, bottom and top."""

_PADDING = 0.06
_DODGE = 0.36  # Of the gap between two levels, shared out among the classes.
_MOST_COUNTED_ROWS = 20_000
_MOST_BARE_CLASSES = 20


class Axis(NamedTuple):
    label: str
    levels: tuple[str, ...] = ()
    """A category's levels, which stand at 0, 1, 2…"""
    is_date: bool = False

    def text(self, value: float) -> str:
        if self.levels:
            return self.levels[int(np.clip(round(value), 0, len(self.levels) - 1))]
        return date_label(round(value)) if self.is_date and abs(value) < 1e6 else number(value)


class Plane:
    """Where each row stands. On its own it has points, and nothing to draw a model with."""

    caption = ""
    is_curve = False
    """With one feature, height is the model's output, and each class has a lane."""
    columns: tuple[str, ...] = ()
    """The number columns that a place on the plane stands for, if it can be typed into a table."""

    def __init__(
        self,
        axes: tuple[Axis, Axis],
        classes: tuple[str, ...],
        rows: Integers,
        labels: Integers,
        x: Floats,
        y: Floats,
    ) -> None:
        self.axes, self.classes = axes, classes
        self.rows, self.labels, self.x, self.y = rows, labels, x, y
        self.training_count = len(rows)
        """The rows after this many are test rows."""

    def terms(self, encoder: Encoder, x: Floats, y: Floats) -> Floats:
        """What a model with this encoder sees at these places."""
        raise NotImplementedError

    def locate(self, table: Table, rows: Rows = EVERY_ROW) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def placing(self, encoder: Encoder) -> Floats | None:
        """The matrix that takes terms to (x, y), where that is a linear map."""
        return None

    @cached_property
    def bounds(self) -> Bounds:
        return (*_span(self.x, self.axes[0]), *_span(self.y, self.axes[1]))

    @cached_property
    def places(self) -> Integers:
        """For each table row up to the last one drawn, its place among the points, or −1."""
        places = np.full(int(self.rows.max(initial=0)) + 1, -1, dtype=np.int32)
        places[self.rows] = np.arange(len(self.rows))
        return places

    def places_of(self, rows: Integers) -> Integers:
        if not len(rows):
            return rows
        places = self.places.take(rows[rows < len(self.places)])
        return places.compress(places >= 0)

    @cached_property
    def piles(self) -> tuple[Floats, Floats, Integers]:
        """The places where several rows coincide, with their numbers."""
        few = slice(None) if len(self.x) <= _MOST_COUNTED_ROWS else slice(0)
        spots, counts = np.unique(self.x[few] + 1j * self.y[few], return_counts=True)
        return spots.real[counts > 1], spots.imag[counts > 1], counts[counts > 1]


def _span(values: Floats, axis: Axis) -> tuple[float, float]:
    if axis.levels:
        return -0.5, len(axis.levels) - 0.5
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 10.0)
    room = (high - low) * _PADDING or abs(low) / 10 or 1.0
    return low - room, high + room


def terms_of(encoder: Encoder, cells: Cells) -> Floats:
    terms = np.empty((len(encoder.terms) + 1, len(cells[0])))
    encoder.fill(terms, cells)
    return terms


def shown_rows(fit: Fit) -> tuple[Integers, Integers]:
    """The training rows and then the test rows, with their classes."""
    selection = fit.run.selection
    if not len(selection.test):
        return selection.train_rows, fit.run.problem.labels
    rows = np.concatenate([selection.train_rows, fit.run.problem.test[0]])
    return rows, selection.labels[rows]


class FeaturePlane(Plane):
    """One or two features vary. The rest are held at their mean or commonest level."""

    def __init__(self, fit: Fit, names: tuple[str, ...]) -> None:
        selection, encoder = fit.run.selection, fit.model.encoder
        self._table, self._train = selection.table, selection.train_rows
        self._inputs = [encoder.inputs[encoder.input_places[name]] for name in names]
        self._held: dict[str, Column] = {}
        self._examples = {
            each.column: self._level_examples(each)
            for each in self._inputs
            if isinstance(each, CategoryInput)
        }
        self.is_curve = len(names) == 1
        rows, labels = shown_rows(fit)
        axes = [
            Axis(each.column, getattr(each, "levels", ()), each.kind == "date")
            for each in self._inputs
        ]
        x, y = self.locate(self._table, rows)
        if self.is_curve:
            self.lanes, label = _lanes(fit)
            axes.append(Axis(label))
            y = self.lanes[labels]
        # Side by side on a level, or one class would hide the other.
        dodge = (labels / (len(selection.classes) - 1) - 0.5) * _DODGE if self._examples else 0
        x, y = (x + dodge, y) if axes[0].levels else (x, y + dodge)
        super().__init__((axes[0], axes[1]), selection.classes, rows, labels, x, y)
        self.training_count = len(self._train)
        if not self._examples and len(names) == len(encoder.inputs):
            self.columns = names
        if held := [each for each in encoder.inputs if each.column not in names]:
            values = ", ".join(f"{each.column} = {self._held_text(each)}" for each in held[:50])
            self.caption = _("Held at {values}. Rings mark the full model's errors.").format(
                values=values
            )

    @cached_property
    def bounds(self) -> Bounds:
        left, right, bottom, top = super().bounds
        if self.is_curve and self.lanes[0] != 0:  # A score runs on past the lanes.
            return left, right, self.lanes.min() - 1.2, self.lanes.max() + 1.2
        return left, right, bottom, top

    def _level_examples(self, source: CategoryInput) -> Integers:
        """A training row for each level."""
        examples = np.zeros(len(source.levels), dtype=np.intp)
        examples[source.cells(self._table.column(source.column), self._train)] = self._train
        return examples

    def _held_at(self, source: Input) -> Column:
        """A column of one cell."""
        if source.column not in self._held:
            column = self._table.column(source.column)
            cells = source.cells(column, self._train)
            if isinstance(source, CategoryInput):
                commonest = np.bincount(cells[cells >= 0]).argmax()
                value = column.values[self._train[cells == commonest][:1]]
            else:
                value = np.array([np.nanmean(cells)])
            self._held[source.column] = Column(column.name, column.kind, value, column.levels)
        return self._held[source.column]

    def _held_text(self, source: Input) -> str:
        held = self._held_at(source)
        return number(held.values[0]) if held.kind == "number" else held.text(0) or _("(missing)")

    def terms(self, encoder: Encoder, x: Floats, y: Floats) -> Floats:
        moving = dict(zip((each.column for each in self._inputs), (x, y), strict=False))
        cells: Cells = []
        for source in encoder.inputs:
            column = self._table.column(source.column)
            if source.column in self._examples:
                at_levels = source.cells(column, self._examples[source.column])
                cells.append(
                    at_levels.take(np.rint(moving[source.column]).astype(int), mode="clip")
                )
            elif source.column in moving and isinstance(source, CategoryInput):
                raise LookupError(source.column)
            elif source.column in moving:
                cells.append(moving[source.column])
            else:
                cells.append(np.repeat(source.cells(self._held_at(source), EVERY_ROW), len(x)))
        return terms_of(encoder, cells)

    def locate(self, table: Table, rows: Rows = EVERY_ROW) -> tuple[Floats, Floats]:
        places = [
            np.asarray(each.cells(table.column(each.column), rows), dtype=float)
            for each in self._inputs
        ]
        return places[0], places[-1]

    def placing(self, encoder: Encoder) -> Floats | None:
        if self._examples or self.is_curve:
            return None
        lines = [feature_line(encoder, each.column) for each in self._inputs]
        return None if any(line is None for line in lines) else np.array(lines)


def feature_line(encoder: Encoder, column: str) -> Floats | None:
    """The weights that take terms back to one number column, in the file's units."""
    source = encoder.inputs[encoder.input_places[column]]
    own: list[tuple[int, Term]] = [
        each for each in enumerate(encoder.terms, 1) if each[1].factors == (column,)
    ]
    if isinstance(source, CategoryInput) or not own:
        return None
    [(place, term)] = own
    line = np.zeros(len(encoder.terms) + 1)
    line[0] = source.mean + term.mean * source.deviation
    line[place] = term.deviation * source.deviation
    return line


def _lanes(fit: Fit) -> tuple[Floats, str]:
    """The height of each class's points under a curve, and what the height means."""
    scorer, classes = fit.model.scorer, fit.model.classes
    if codes := scorer.codes:
        return np.array(codes, dtype=float), _("class number")
    if scorer.probabilistic:
        return np.linspace(0, 1, len(classes)), f"P({classes[1]})" if len(classes) == 2 else _(
            "probability"
        )
    if scorer.scheme == "ovo":
        return np.arange(len(classes), dtype=float), _("votes")
    return np.linspace(-1, 1, len(classes)), _("score")


def bare_plane(table: Table, target: str | None, features: tuple[str, ...] | None) -> Plane | None:
    """Just the points, for a drawing that does not have two classes yet."""
    found = [table.find(name) for name in (target or "", *(features or ()))]
    columns = [column for column in found if column]
    if not len(found) == len(columns) == 3:
        return None
    labelled, across, up = columns
    if across.kind != "number" or up.kind != "number":
        return None
    labels, x, y = labelled.as_text, across.values, up.values
    if len(labels.levels) > _MOST_BARE_CLASSES:
        return None
    rows = np.flatnonzero((labels.values >= 0) & np.isfinite(x + y))
    axes = Axis(across.name), Axis(up.name)
    plane = Plane(axes, labels.levels, rows, labels.values[rows], x[rows], y[rows])
    plane.columns = (across.name, up.name)
    return plane
