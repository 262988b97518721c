"""A fitted model. The plot, the table, the export and `predict` all use this one object."""

import math
from typing import NamedTuple

import msgspec
import numpy as np

from engine.arrays import EVERY_ROW, Floats, Integers, Rows
from engine.data.design import Design
from engine.data.encoder import Encoder
from engine.data.forms import block_maker
from engine.data.problem import scorable
from engine.data.table import Column, Table
from engine.data.terms import CategoryInput
from engine.finding import Refusal
from engine.language import N_, _
from engine.learners.learner import Scorer
from engine.learners.multiclass import pairs
from engine.parallel import each

_CELLS_AT_ONCE = 1_400_000


class Prediction(NamedTuple):
    classes: Integers
    """Each row's position among the model's classes, or −1 where it cannot be scored."""
    figures: Floats
    """Of shape (classes, rows): probabilities if there are any, else scores. NaN if unscored."""
    notes: dict[int, str]
    """By row, why it cannot be scored."""


class Model(msgspec.Struct, frozen=True):
    target: str
    classes: tuple[str, ...]
    encoder: Encoder
    scorer: Scorer
    threshold: float = 0.5

    @property
    def cut(self) -> float:
        """The score at which, of two classes, the positive one is first predicted."""
        if self.threshold in (0, 1):
            return math.inf if self.threshold else -math.inf
        return math.log(self.threshold / (1 - self.threshold))

    @property
    def is_blank(self) -> bool:
        """Whether every weight is zero, so that there is no boundary and no error to speak of."""
        return self.scorer.linear_weights is not None and not self.scorer.linear_weights.any()

    def scores(self, design: Design) -> Floats:
        scores: Floats = design.joined(self.scorer.scores_of)
        return scores

    def decide(self, scores: Floats) -> Integers:
        return (scores >= self.cut).view(np.int8) if scores.ndim == 1 else scores.argmax(axis=0)

    def figures(self, scores: Floats) -> Floats:
        if self.scorer.probabilistic:
            return self.scorer.probabilities(scores)
        return np.array([0 - scores, scores]) if scores.ndim == 1 else scores

    @property
    def figure_names(self) -> list[str]:
        return [("p_" if self.scorer.probabilistic else "score_") + label for label in self.classes]

    def theta(self) -> tuple[list[str], Floats] | None:
        """The terms, and a line of parameters in the file's units for each linear score."""
        if (weights := self.scorer.linear_weights) is None:
            return None
        return self.encoder.file_units.names, self.encoder.file_units.theta(weights)

    def line_names(self) -> list[str]:
        """What each linear score stands for."""
        scheme = self.scorer.scheme
        if scheme == "ovo":
            versus = _("{second} vs {first}")
            return [
                versus.format(first=self.classes[a], second=self.classes[b])
                for a, b in pairs(len(self.classes))
            ]
        if scheme == "codes":
            return [_("class number")]
        return list(self.classes[1:] if len(self.classes) == 2 else self.classes)

    def columns_in(self, table: Table) -> list[Column]:
        """The model's inputs, found by name."""
        found = {source.column: table.find(source.column) for source in self.encoder.inputs}
        if absent := [name for name, column in found.items() if column is None]:
            raise Refusal(
                N_(
                    "The model needs {absent}, which {file} does not have. Its columns are {names}."
                ),
                absent=absent,
                file=[table.name],
                names=table.names,
            )
        columns = [column for column in found.values() if column]
        for source, column in zip(self.encoder.inputs, columns, strict=True):
            if not isinstance(source, CategoryInput) and column.kind != source.kind:
                raise Refusal(
                    N_("{name} holds another type of value than it did when the model was fitted."),
                    name=[column.name],
                    setting="types",
                )
        return columns

    def predict(self, table: Table, rows: Rows = EVERY_ROW) -> Prediction:
        columns = self.columns_in(table)
        cells = self.encoder.cells(columns, rows)
        count, width = len(cells[0]), len(self.encoder.terms) + 1
        classes, figures = np.empty(count, dtype=np.int32), np.empty((len(self.classes), count))
        silent, block_of = self.encoder.silent_inputs, block_maker(self.encoder, cells)

        def score(span: slice) -> Integers:
            scores = self.scorer.scores_of(block_of(span))
            classes[span], figures[:, span] = self.decide(scores), self.figures(scores)
            known = np.isfinite(figures[:, span]).all(axis=0)
            if silent:
                known &= scorable(self.encoder, [values[span] for values in cells], silent)
            return int(span.start) + np.flatnonzero(~known)

        stride = max(256, _CELLS_AT_ONCE // max(width, len(self.classes)))
        spans = [slice(start, start + stride) for start in range(0, max(count, 1), stride)]
        with np.errstate(all="ignore"):
            failed = np.concatenate(each(score, spans))
        classes[failed], figures[:, failed] = -1, np.nan
        numbers = range(table.row_count)[rows] if isinstance(rows, slice) else rows
        notes = {
            place: self.encoder.why_unscorable(
                columns, [values[place] for values in cells], int(numbers[place])
            )
            for place in failed.tolist()
        }
        return Prediction(classes, figures, notes)
