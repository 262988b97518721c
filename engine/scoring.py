"""Applying a saved model to another table."""

import numpy as np

from engine.data.labels import positions_among, sorted_labels
from engine.data.problem import scorable
from engine.data.table import Table
from engine.finding import Refusal
from engine.fit import Scored
from engine.language import N_
from engine.model import Model


def score_labelled(model: Model, table: Table) -> Scored:
    """The rows that have a class and can be scored."""
    columns = model.columns_in(table)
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
    labels = np.array([*places, -1])[target.values]
    cells = model.encoder.cells(columns, slice(None))
    rows = np.flatnonzero((labels >= 0) & scorable(model.encoder, cells))
    with np.errstate(all="ignore"):
        scores = model.scores(model.encoder.design([values[rows] for values in cells]))
    finite = np.isfinite(np.atleast_2d(scores)).all(axis=0)
    if not finite.any():
        raise Refusal(
            N_("No row of {file} has both a class and every feature that the model needs."),
            file=[table.name],
        )
    return Scored(model, rows[finite], labels[rows[finite]], scores[..., finite])
