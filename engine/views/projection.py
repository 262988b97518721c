"""Axes for more than two features: a fixed plane through the space of terms."""

import numpy as np

from engine.arrays import EVERY_ROW, Floats, Integers, Rows
from engine.data.design import Design
from engine.data.encoder import Encoder
from engine.data.table import Table
from engine.fit import Fit, finished
from engine.language import _
from engine.recipe import STEPPING
from engine.views.plane import Axis, FeaturePlane, Plane, shown_rows, terms_of

_SAMPLE_CELLS = 1_000_000
_QUICK_RUN = 300_000


def plane_for(fit: Fit, chosen: tuple[str, ...] | None) -> Plane:
    names = tuple(source.column for source in fit.model.encoder.inputs)
    if len(names) <= 2:
        return FeaturePlane(fit, names)
    if chosen and set(chosen) <= set(names):
        return FeaturePlane(fit, chosen)
    return Projection(fit)


class Projection(Plane):
    """The finished fit's score against the most spread that remains, or two discriminants.

    A place on the plane stands for the average row that would be drawn there.
    """

    def __init__(self, fit: Fit) -> None:
        final = _finished_fit(fit)
        problem, model = final.run.problem, final.model
        self._table, self._encoder = fit.run.table, model.encoder
        size = max(500, _SAMPLE_CELLS // problem.design.width)
        places = np.arange(problem.design.row_count)
        if len(places) > size:
            places = np.sort(np.random.default_rng(0).choice(places, size, replace=False))
        self._sample = fit.run.selection.train_rows[places]
        terms = problem.design.rows(places)
        self._placing, across, up, caption = _choose_axes(final, terms, problem.labels[places])
        self.caption = caption.format(count=len(model.encoder.inputs))
        self._sample_places = self._placing.dot(terms)
        self._bases: dict[int, tuple[Encoder, Floats]] = {}

        designs = [problem.design, *([problem.test[1]] if len(fit.run.selection.test) else [])]
        x, y = np.hstack([design.scores(self._placing) for design in designs])
        super().__init__((across, up), model.classes, *shown_rows(final), x, y)
        self.training_count = problem.design.row_count

    def terms(self, encoder: Encoder, x: Floats, y: Floats) -> Floats:
        if id(encoder) not in self._bases:
            known = np.vstack([np.ones(len(self._sample)), self._sample_places])
            terms = np.nan_to_num(_encoded(encoder, self._table, self._sample))
            self._bases[id(encoder)] = encoder, terms.dot(np.linalg.pinv(known))
        at_places: Floats = self._bases[id(encoder)][1].dot([np.ones(len(x)), x, y])
        return at_places

    def locate(self, table: Table, rows: Rows = EVERY_ROW) -> tuple[Floats, Floats]:
        x, y = self._placing.dot(_encoded(self._encoder, table, rows))
        return x, y

    def placing(self, encoder: Encoder) -> Floats | None:
        return self._placing if encoder == self._encoder else None


def _encoded(encoder: Encoder, table: Table, rows: Rows) -> Floats:
    columns = [table.column(source.column) for source in encoder.inputs]
    return terms_of(encoder, encoder.cells(columns, rows))


def _choose_axes(final: Fit, terms: Floats, labels: Integers) -> tuple[Floats, Axis, Axis, str]:
    """The matrix that takes terms to (x, y), the two axes, and the caption's template."""
    means, spreads = terms.mean(axis=1), terms.std(axis=1)
    spreads[spreads <= 1e-9 * abs(means)] = np.inf
    # A rare term may hardly vary in these few rows.
    spreads = np.maximum(spreads, _least_spreads(final.run.problem.design))
    plain = (terms - means[:, None]) / spreads[:, None]

    def as_line(direction: Floats) -> Floats:
        line: Floats = direction / spreads
        line[0] -= line.dot(means)
        return line

    lines = final.model.scorer.linear_weights
    if lines is not None and len(lines) == 1 and lines[0, 1:].any() and final.is_final:
        across, label, directions = lines[0], _("the finished fit's score"), []
        caption = _("All {count} features. The finished boundary is exact here.")
    else:
        directions = _discriminants(plain, labels)
        across, label = as_line(directions[0]), _("first discriminant")
        caption = _("A slice through {count} features. Rings mark the full model's errors.")
    if len(directions) > 1:
        up, up_label = directions[1], _("second discriminant")
    else:
        up, up_label = _most_remaining_spread(plain, across.dot(terms)), _("most remaining spread")
    return np.array([across, as_line(up)]), Axis(label), Axis(up_label), caption


def _least_spreads(design: Design) -> Floats:
    """Each term's deviation over all the rows, less what rounding may have added."""
    means, squares = np.array(design.line_sums()) / design.row_count
    spreads: Floats = np.sqrt(np.maximum(squares * (1 - 1e-9) - means**2, 0))
    return spreads


def _finished_fit(fit: Fit) -> Fit:
    if fit.goal is None and fit.run.learner.work_a_step < _QUICK_RUN:
        return finished(fit.run.table, fit.run.recipe.reset(*STEPPING))
    return fit.goal or Fit(fit.run, fit.run.seek(0))


def _discriminants(plain: Floats, labels: Integers) -> list[Floats]:
    """Fisher's directions: where the classes' means lie furthest apart for the spread within."""
    present, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    means = plain.dot(labels[:, None] == np.arange(len(present))) / sizes
    within = plain - means[:, labels]
    # With few rows a term, unchecked directions would part just these rows and scatter the rest.
    ridge = min(len(plain) / len(labels), 1) ** 2 + 1e-6
    scatter = within.dot(within.T) / len(labels) + ridge * np.eye(len(plain))
    offsets = means * np.sqrt(sizes / len(labels))
    candidates = np.linalg.solve(scatter, offsets)
    strengths, mixes = np.linalg.eigh(offsets.T.dot(candidates))
    directions = [
        candidates.dot(mix) / np.sqrt(strength)
        for strength, mix in zip(strengths[::-1], mixes.T[::-1], strict=True)
        if strength > 1e-9
    ]
    signed = [direction * np.sign(direction.dot(means[:, -1]) or 1) for direction in directions[:2]]
    return signed or [np.eye(len(plain))[1]]


def _most_remaining_spread(plain: Floats, across: Floats) -> Floats:
    """The first principal direction of what the horizontal axis leaves unexplained."""
    across = across - across.mean()
    explained = plain.dot(across) / (across.dot(across) or 1)
    remaining = plain - np.outer(explained, across)
    direction = np.linspace(1, 2, len(plain))
    for _round in range(40):  # Power iteration.
        direction = remaining.dot(direction.dot(remaining))
        direction /= np.linalg.norm(direction) or 1
    return direction
