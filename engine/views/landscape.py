"""The cost as a surface over two parameters, with the true optimum at its lowest point."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.data.collinearity import LEAST_OWN_VARIANCE
from engine.fit import Fit
from engine.language import _
from engine.learners.linear import LinearLearner
from engine.progress import checkpoint
from engine.run import Run
from engine.views.plane import Bounds
from engine.views.sampled_cost import SampledCost
from engine.views.surface import Lines, traced
from engine.wording import term_labels

MOST_MINIMISED = 8
"""Up to this many parameters, the cost is minimised over those that are not on an axis."""
_ROW_STAGES = (1000, 10_000, 100_000)
_MOST_WORK = 5e8
_MOST_PATH_STEPS = 200
_MOST_PARTS, _MOST_WEIGHTS = 15, 1000
_FINE = 161
_LEVELS = 12


@dataclass(frozen=True)
class Landscape:
    bounds: Bounds
    heights: Floats
    """Of shape (lines, columns), from 0 at the lowest cost to 1 at the highest."""
    contours: Lines
    labels: tuple[str, str]
    caption: str
    origin: Floats
    axes: Floats
    """Of shape (2, weights): a place is axes·(w − origin)."""
    weights: Floats
    """Of shape (lines, columns, weights), on the coarse grid that the costs were computed on."""
    costs: Floats
    optimum: Floats | None
    is_minimised: bool
    """Whether the axes are parameters, and not a plane that was cut through them all."""

    def place(self, weights: Floats) -> Floats:
        places: Floats = self.axes.dot((np.atleast_2d(weights) - self.origin).T)
        return places

    def weights_at(self, x: float, y: float) -> Floats:
        left, right, bottom, top = self.bounds
        last = len(self.weights) - 1
        line, column = (
            int(np.clip(round(share * last), 0, last))
            for share in ((y - bottom) / (top - bottom), (x - left) / (right - left))
        )
        nearest = self.weights[line, column]
        exact: Floats = nearest + (np.array([x, y]) - self.place(nearest)[:, 0]).dot(self.axes)
        return exact


def has_landscape(run: Run) -> bool:
    learner = run.learner
    if not isinstance(learner, LinearLearner) or not run.has_goal:
        return False
    return len(learner.objectives) <= _MOST_PARTS and learner.objectives[0].size <= _MOST_WEIGHTS


def weights_in(run: Run, other: Fit) -> Floats | None:
    """Another fit's parameters as this run's working weights, if it has no term that this lacks."""
    ours, lines = run.problem.encoder, other.model.scorer.linear_weights
    if lines is None or other.model.classes != run.selection.classes:
        return None
    if other.model.encoder == ours:
        return lines.ravel()
    (names, theta), own_names = other.model.theta() or ([], lines), ours.file_units.names
    if not set(names) <= set(own_names):
        return None
    spread = np.zeros((len(lines), len(own_names)))
    spread[:, [own_names.index(name) for name in names]] = theta
    return np.linalg.lstsq(ours.file_units.to_terms.T, spread.T)[0].T.ravel()


def path_of(fit: Fit, run: Run) -> Floats | None:
    """The weights that a fit went through, one line a step, as another run would write them."""
    states = [
        state for state in fit.run.history.checkpoints if state.iteration < fit.state.iteration
    ]
    early = min(len(states), _MOST_PATH_STEPS // 2)
    states = [*states[:early], *states[early :: 1 + len(states) // _MOST_PATH_STEPS], fit.state]
    if (
        fit.run.problem.encoder == run.problem.encoder
        and fit.run.selection.classes == run.selection.classes
        and len(fit.state.weights)
    ):
        return np.array([state.weights for state in states])
    steps = [
        weights_in(run, Fit(fit.run, state))
        for state in [*states[: -1 : 1 + len(states) // 40], fit.state]
    ]
    return None if steps[0] is None else np.array(steps)


class _Cut(NamedTuple):
    """The plane through the weights that a landscape lies over."""

    origin: Floats
    axes: Floats
    labels: tuple[str, str]
    caption: str
    is_minimised: bool
    free: list[int]
    """The weights that the cost is minimised over."""


def landscapes(fit: Fit, chosen: tuple[int, int] | None = None) -> Iterator[Landscape]:
    """Ever more exact ones, for as long as that is affordable."""
    run, learner = fit.run, fit.run.learner
    assert isinstance(learner, LinearLearner) and fit.goal
    optimum = weights_in(run, fit.goal)
    assert optimum is not None
    is_a_valley = bool(fit.goal.run.problem.dropped) and not run.problem.dropped
    if is_a_valley:
        optimum = _nearest_alike(run, optimum)
    if _can_minimise(learner, len(optimum)):
        cut = _along_parameters(run, len(optimum), chosen)
    else:
        cut = _along_journey(run, optimum)
    bounds = _bounds(run, cut, optimum, learner.objectives[0].convex)
    count = 21 if cut.free or len(learner.objectives) > 3 else 41
    for most_rows in _ROW_STAGES:
        cost = SampledCost(learner.objectives, most_rows, optimum)
        work = sum(part.row_count * part.size for part in cost.parts) * count**2
        if work > _MOST_WORK and most_rows > _ROW_STAGES[0]:
            return
        weights, costs = _surveyed(cost, cut, bounds, count)
        captions = [cut.caption]
        if cost.is_sample:
            captions.append(_("From a sample of {rows:,} rows.").format(rows=most_rows))
        if run.runaways:
            captions.append(_("There is no lowest point."))
        elif is_a_valley:
            captions.append(_("Terms are redundant, so + is one of many lowest points."))
        yield Landscape(
            bounds,
            *_relief(costs, bounds),
            cut.labels,
            " ".join(captions),
            cut.origin,
            cut.axes,
            weights,
            costs,
            None if run.runaways else optimum,
            cut.is_minimised,
        )
        if not cost.is_sample:
            return


def _nearest_alike(run: Run, optimum: Floats) -> Floats:
    """Of all the weights with the same scores, the nearest to the start. Descent ends there."""
    design = run.problem.design
    lines = optimum.reshape(-1, design.width)
    sizes = np.sqrt(design.mean_squares) + (design.mean_squares == 0)
    spreads, directions = np.linalg.eigh(design.gram / sizes / sizes[:, None])
    free = np.linalg.qr(directions[:, spreads < LEAST_OWN_VARIANCE] / sizes[:, None])[0]
    start = run.history.checkpoints[0].weights.reshape(lines.shape)
    nearest: Floats = lines + (start - lines).dot(free).dot(free.T)
    return nearest.ravel()


def _can_minimise(learner: LinearLearner, size: int) -> bool:
    if len(learner.objectives) > 1 or learner.scheme == "softmax" or size > MOST_MINIMISED:
        return False
    objective = learner.objectives[0]
    return size == 2 or (objective.convex and objective.loss.smooth and objective.l1 is None)


def _along_parameters(run: Run, size: int, chosen: tuple[int, int] | None) -> _Cut:
    usual = (0, 1) if size == 2 else (1, 2)
    pair = chosen if chosen and max(chosen) < size else usual
    free = [place for place in range(size) if place not in pair]
    prime = "θ" if run.problem.scaling == "none" else "θ′"
    across, up = (f"{prime} {term_labels(run.problem.encoder.names)[place]}" for place in pair)
    if free:
        caption = _("Minimised over the other parameters.")
    else:
        caption = _("The whole cost: there are only two parameters.")
    return _Cut(np.zeros(size), np.eye(size)[list(pair)], (across, up), caption, True, free)


def _along_journey(run: Run, optimum: Floats) -> _Cut:
    first = run.measured(run.history.checkpoints[0])
    axes = _plane_through(first.weights, optimum, first.gradient)
    labels = _("from start to optimum"), _("sideways")
    caption = _("A plane through the start, the first step and the optimum.")
    return _Cut(optimum, axes, labels, caption, False, [])


def _bounds(run: Run, cut: _Cut, optimum: Floats, is_convex: bool) -> Bounds:
    """With room around the start, the optimum and, where the axes are parameters, zero."""
    landmarks = [run.history.checkpoints[0].weights, optimum]
    if cut.is_minimised:
        landmarks.append(np.zeros_like(optimum))
    places = cut.axes.dot((np.array(landmarks) - cut.origin).T)
    reach, is_scaled = np.ptp(places, axis=1), run.problem.scaling != "none"
    if is_scaled or not cut.is_minimised:  # The axes share a unit.
        reach = np.maximum(reach, 0.6 * reach.max())
    reach = np.where(reach > 0, reach, 1.0) * (0.45 if is_convex else 1.3)
    if is_scaled and not is_convex:
        reach = np.maximum(reach, 9)  # Far enough out to see the plateaus.
    low, high = places.min(axis=1) - reach, places.max(axis=1) + reach
    return float(low[0]), float(high[0]), float(low[1]), float(high[1])


def _surveyed(cost: SampledCost, cut: _Cut, bounds: Bounds, count: int) -> tuple[Floats, Floats]:
    """The weights and the cost at each place of a square grid."""
    x, y = np.linspace(*bounds[:2], count), np.linspace(*bounds[2:], count)
    weights = cut.origin + x[None, :, None] * cut.axes[0] + y[:, None, None] * cut.axes[1]
    costs = np.empty((count, count))
    for place in np.ndindex(count, count):
        checkpoint()
        if not cut.free:
            costs[place] = cost(weights[place]).cost
            continue
        line, column = place
        if line or column:  # Start from the neighbour's answer.
            neighbour = weights[line, column - 1] if column else weights[line - 1, 0]
            weights[line, column, cut.free] = neighbour[cut.free]
        weights[place], costs[place] = cost.minimised(weights[place], cut.free)
    return weights, costs


def _plane_through(start: Floats, optimum: Floats, gradient: Floats) -> Floats:
    """Two unit directions at right angles: along the journey, and where the first step strays."""
    axes: list[Floats] = []
    for direction in (
        optimum - start,
        -gradient,
        np.arange(len(start), dtype=float),
        np.ones(len(start)),
    ):
        left = direction - sum(direction.dot(axis) * axis for axis in axes)
        if (length := np.linalg.norm(left)) > 1e-6 * np.linalg.norm(direction) and len(axes) < 2:
            axes.append(left / length)
    return np.array(axes)


def _relief(costs: Floats, bounds: Bounds) -> tuple[Floats, Lines]:
    """Smooth heights and their contours. The square root spaces a bowl's contours evenly."""
    costs = np.nan_to_num(costs, nan=np.inf, posinf=costs[np.isfinite(costs)].max())
    coarse, fine = np.linspace(0, 1, len(costs)), np.linspace(0, 1, _FINE)
    smoothing = _spline_basis(fine, coarse).dot(np.linalg.inv(_spline_basis(coarse, coarse)))
    logs = smoothing.dot(np.log(costs - costs.min() + 0.05 * (np.ptp(costs) or 1))).dot(smoothing.T)
    heights = np.sqrt((logs - logs.min()) / (np.ptp(logs) or 1))
    x, y = np.linspace(*bounds[:2], _FINE), np.linspace(*bounds[2:], _FINE)
    return heights, traced(heights, np.linspace(0, 1, _LEVELS + 2)[1:-1], x, y)


def _spline_basis(places: Floats, knots: Floats) -> Floats:
    return abs(places[:, None] - knots) ** 3
