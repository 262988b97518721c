"""The cost as a surface over two parameters, with the true optimum at its lowest point."""

from collections.abc import Iterator
from dataclasses import dataclass

import contourpy
import numpy as np

from engine.arrays import Floats
from engine.fit import Fit
from engine.language import _
from engine.learners.linear import LinearLearner
from engine.learners.objectives import LinearObjective
from engine.optimize.cholesky import factorise, solve
from engine.optimize.objective import Point
from engine.progress import checkpoint
from engine.run import Run
from engine.views.plane import Bounds
from engine.views.surface import Lines, joined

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
    (names, theta), (own_names, to_terms) = other.model.theta() or ([], lines), ours.in_file_units
    if not set(names) <= set(own_names):
        return None
    spread = np.zeros((len(lines), len(own_names)))
    spread[:, [own_names.index(name) for name in names]] = theta
    return np.linalg.lstsq(to_terms.T, spread.T)[0].T.ravel()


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


class _Cost:
    """The run's cost on at most so many rows, tilted to agree with the real one at the optimum."""

    def __init__(self, objectives: list[LinearObjective], most_rows: int, optimum: Floats) -> None:
        self.parts, self.tilt, self.lift = objectives, np.zeros_like(optimum), 0.0
        self.is_sample = max(each.row_count for each in objectives) > most_rows
        if self.is_sample:
            whole, random = self(optimum), np.random.default_rng(0)
            self.parts = [
                each.on_rows(np.sort(random.permutation(each.row_count)[:most_rows]))
                for each in objectives
            ]
            part = self(optimum)
            self.tilt = whole.gradient - part.gradient
            self.lift = whole.cost - part.cost - float(self.tilt.dot(optimum))

    def __call__(self, weights: Floats, with_hessian: bool = False) -> Point:
        if len(self.parts) == 1:
            point = self.parts[0].evaluate(weights, with_hessian)
        else:
            points = [
                part.evaluate(own)
                for part, own in zip(self.parts, weights.reshape(len(self.parts), -1), strict=True)
            ]
            point = Point(
                sum(each.cost for each in points) / len(points),
                np.concatenate([each.gradient for each in points]) / len(points),
            )
        if not self.lift:
            return point
        return Point(
            point.cost + float(self.tilt.dot(weights)) + self.lift,
            point.gradient + self.tilt,
            point.hessian,
        )

    def minimised(self, weights: Floats, free: list[int]) -> tuple[Floats, float]:
        """Newton's method on the free weights alone."""
        point, length = self(weights, with_hessian=True), 1.0
        for _step in range(30):
            assert point.hessian is not None
            move = np.zeros_like(weights)
            move[free] = -solve(
                factorise(point.hessian.take(free, 0).take(free, 1))[0], point.gradient.take(free)
            )
            if (gain := -float(point.gradient.dot(move)) / 2) < 2e-3 * abs(point.cost):
                return weights + move, point.cost - gain
            trial = self(weights + length * move, with_hessian=True)
            if trial.cost < point.cost:
                weights, point, length = weights + length * move, trial, min(1.0, 4 * length)
            else:
                length /= 8
        return weights, point.cost


def landscapes(fit: Fit, chosen: tuple[int, int] | None = None) -> Iterator[Landscape]:
    """Ever more exact ones, for as long as that is affordable."""
    run, learner = fit.run, fit.run.learner
    assert isinstance(learner, LinearLearner) and fit.goal
    first = run.history.checkpoints[0]
    optimum = weights_in(run, fit.goal)
    assert optimum is not None
    size, objective = len(optimum), learner.objectives[0]
    minimises = (
        len(learner.objectives) == 1 and learner.scheme != "softmax" and size <= MOST_MINIMISED
    )
    minimises &= size == 2 or (objective.convex and objective.loss.smooth and objective.l1 is None)
    origin: Floats
    axes: Floats
    if minimises:
        pair = chosen if chosen and max(chosen) < size else (0, 1) if size == 2 else (1, 2)
        origin, axes, free = (
            np.zeros(size),
            np.eye(size)[list(pair)],
            [place for place in range(size) if place not in pair],
        )
        prime = "θ" if run.problem.scaling == "none" else "θ′"
        labels = [f"{prime} {run.problem.encoder.names[place]}" for place in pair]
        caption = (
            _("Minimised over the other parameters.")
            if free
            else _("The whole cost: there are only two parameters.")
        )
    else:
        origin, axes, free = optimum, _plane_through(first.weights, optimum, first.gradient), []
        labels = [_("from start to optimum"), _("sideways")]
        caption = _("A plane through the start, the first step and the optimum.")

    ends = axes.dot(
        (np.array([first.weights, optimum, *([0 * optimum] if minimises else [])]) - origin).T
    )
    reach = np.maximum(
        np.ptp(ends, axis=1),
        0.6 * np.ptp(ends, axis=1).max() if run.problem.scaling != "none" or not minimises else 0,
    )
    reach = np.where(reach > 0, reach, 1.0) * (0.45 if objective.convex else 1.3)
    if not objective.convex and run.problem.scaling != "none":
        reach = np.maximum(reach, 9)  # Far enough out to see the plateaus.
    low, high = ends.min(axis=1) - reach, ends.max(axis=1) + reach
    count = 21 if free or len(learner.objectives) > 3 else 41
    x, y = np.linspace(low, high, count).T

    for most_rows in _ROW_STAGES:
        cost = _Cost(learner.objectives, most_rows, optimum)
        work = sum(part.row_count * part.size for part in cost.parts) * count**2
        if work > _MOST_WORK and most_rows > _ROW_STAGES[0]:
            return
        weights = origin + x[None, :, None] * axes[0] + y[:, None, None] * axes[1]
        costs = np.empty((count, count))
        for line, column in np.ndindex(count, count):
            checkpoint()
            if free:  # Start from the neighbour's answer.
                neighbour = (
                    weights[line, column - 1]
                    if column
                    else weights[line - 1, 0]
                    if line
                    else 0 * optimum
                )
                weights[line, column, free] = neighbour[free]
                weights[line, column], costs[line, column] = cost.minimised(
                    weights[line, column], free
                )
            else:
                costs[line, column] = cost(weights[line, column]).cost
        said = caption + (
            " " + _("From a sample of {rows:,} rows.").format(rows=most_rows)
            if cost.is_sample
            else ""
        )
        if run.runaways:
            said += " " + _("There is no lowest point.")
        bounds = (float(low[0]), float(high[0]), float(low[1]), float(high[1]))
        yield Landscape(
            bounds,
            *_relief(costs, bounds),
            (labels[0], labels[1]),
            said,
            origin,
            axes,
            weights,
            costs,
            None if run.runaways else optimum,
            minimises,
        )
        if not cost.is_sample:
            return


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
    tracer = contourpy.contour_generator(
        np.linspace(*bounds[:2], _FINE),
        np.linspace(*bounds[2:], _FINE),
        heights,
        line_type="ChunkCombinedNan",
    )
    found = [tracer.lines(level)[0][0] for level in np.linspace(0, 1, _LEVELS + 2)[1:-1]]
    return heights, joined(np.asarray(points).T for points in found if points is not None)


def _spline_basis(places: Floats, knots: Floats) -> Floats:
    return abs(places[:, None] - knots) ** 3
