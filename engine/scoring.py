"""Applying a saved model to another table."""

import numpy as np

from engine.arrays import EVERY_ROW, Integers
from engine.data.forms import design_of
from engine.data.labels import positions_among, sorted_labels
from engine.data.problem import scorable
from engine.data.table import Table
from engine.data.terms import CategoryInput
from engine.finding import Refusal
from engine.fit import Scored
from engine.language import N_
from engine.model import Model


def score_labelled(model: Model, table: Table) -> tuple[Scored, dict[str, int]]:
    """The rows that have a class and can be scored, and how many others there are by reason."""
    columns = model.columns_in(table)
    labels = _labels_in(table, model)
    cells = model.encoder.cells(columns, EVERY_ROW)
    known = scorable(model.encoder, cells)
    rows = np.flatnonzero((labels >= 0) & known)
    with np.errstate(all="ignore"):
        scores = model.scores(design_of(model.encoder, [values[rows] for values in cells]))
    finite = np.isfinite(np.atleast_2d(scores)).all(axis=0)
    if not finite.any():
        raise Refusal(
            N_("No row of {file} has both a class and every feature that the model needs."),
            file=[table.name],
        )
    unusable = np.flatnonzero((labels >= 0) & ~known)
    unseen = np.zeros(len(unusable), dtype=bool)
    for source, column, values in zip(model.encoder.inputs, columns, cells, strict=True):
        if isinstance(source, CategoryInput):
            unseen |= (values[unusable] < 0) & (column.as_text.values[unusable] >= 0)
    left_out = {
        N_("Without a class: {count:,}."): np.count_nonzero(labels < 0),
        N_("With a level that the model has never seen: {count:,}."): np.count_nonzero(unseen),
        N_(
            "With an empty cell: {count:,}. A model fitted with empty cells filled can score these."
        ): np.count_nonzero(~unseen),
        N_("With numbers too large to score: {count:,}."): np.count_nonzero(~finite),
    }
    scored = Scored(model, rows[finite], labels[rows[finite]], scores[..., finite])
    return scored, {reason: int(count) for reason, count in left_out.items()}


def _labels_in(table: Table, model: Model) -> Integers:
    """Each row's position among the model's classes, or −1 where it has none."""
    if (found := table.find(model.target)) is None:
        raise Refusal(
            N_(
                "{file} has no column {target} to compare the predictions with. Its columns are "
                "{names}."
            ),
            file=[table.name],
            target=[model.target],
            names=table.names,
        )
    target = found.as_text
    places = positions_among(model.classes, target.levels)
    if strangers := [
        level for level, place in zip(target.levels, places, strict=True) if place < 0
    ]:
        raise Refusal(
            N_(
                "{target} holds {strangers}, which the model does not know. Its classes are "
                "{classes}. Correct or remove those rows."
            ),
            target=[model.target],
            strangers=sorted_labels(strangers),
            classes=model.classes,
        )
    labels: Integers = np.array([*places, -1])[target.values]
    return labels
