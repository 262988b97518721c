"""A model drawn over a plane: its regions, its boundary, and its Gaussians."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import contourpy
import numpy as np

from engine.arrays import Floats, Integers
from engine.data.blocks import Block
from engine.learners.generative import GenerativeScorer
from engine.learners.multiclass import LinearScorer
from engine.model import Model
from engine.synthetic import SOURCES, Draw
from engine.views.plane import Bounds, Plane

Lines = Floats
"""Of shape (2, points): x and y, with NaN between one line and the next."""

POSTERIOR, EVIDENCE = -1, -2
"""What to shade, besides the density of the class at a given position."""
NO_LINES: Lines = np.empty((2, 0))
LOG_ODDS_OF_NINE_TENTHS = float(np.log(9))
_WORK = 900_000
_HALVINGS = 5
_COARSEST, _ENOUGH_FOR_A_LINE, _FINEST = 30, 64, 130


@dataclass
class Surface:
    bounds: Bounds
    winners: Integers
    """Of shape (lines, columns), bottom first: the class to tint each cell with, or −1 for none."""
    strength: Floats
    """From 0 to 1."""
    boundary: Lines
    contours: Lines
    """Where the probability is 0.1 and 0.9, or where an SVM's margins lie."""
    curves: list[Lines] = field(default_factory=list)
    """With one feature: the model's output, one curve in all or one for each class."""


class Sheet:
    """A grid of places on a plane. It keeps their terms, which are the same at every iteration."""

    def __init__(
        self, plane: Plane, bounds: Bounds, model: Model, most_across: int = _FINEST
    ) -> None:
        self.plane, self.bounds, self.encoder = plane, bounds, model.encoder
        across = min(_cells_across(model), most_across)
        self.x = np.linspace(*bounds[:2], 500 if plane.is_curve else across)
        self.y = np.linspace(*bounds[2:], 2 if plane.is_curve else across * 3 // 4)
        self.shape = (len(self.y), len(self.x))
        self._places = np.tile(self.x, len(self.y)), np.repeat(self.y, len(self.x))
        self.terms = plane.terms(model.encoder, *self._places)

    def contours(self, heights: Floats, levels: Iterable[float]) -> Lines:
        """Where the heights cross these levels."""
        return self._placed(self._crossings(heights, levels))

    def zeros_of(self, many: Floats) -> list[Lines]:
        """Where each line of heights is 0. They are traced at once, stacked with gaps between."""
        gaps = np.full((len(many), len(self.x)), np.nan)
        across, up = self._crossings(np.hstack([many, gaps]), [0])
        owners, up = np.divmod(up + 0.5, len(self.y) + 1)
        owners = np.where(np.isnan(owners), np.roll(owners, 1), owners)  # A gap ends its line.
        lines = self._placed(np.array([across, up - 0.5]))
        return [lines[:, owners == place] for place in range(len(many))]

    def _crossings(self, heights: Floats, levels: Iterable[float]) -> Lines:
        """The same, counted in cells, so that the axes' units cannot cost precision."""
        return traced(heights.reshape(-1, len(self.x)), levels)

    def _placed(self, cells: Lines) -> Lines:
        return np.array(
            [
                axis[0] + steps * (axis[1] - axis[0])
                for axis, steps in zip((self.x, self.y), cells, strict=True)
            ]
        )

    def boundary(self, model: Model, scores: Floats) -> Lines:
        if scores.ndim == 1 and not any(axis.levels for axis in self.plane.axes):
            return self.contours(scores, [model.cut]) if np.ptp(scores) else NO_LINES
        # Votes and levels jump, so no smooth contour fits. Narrow down each crossing instead.
        winners = model.decide(scores)
        present = np.flatnonzero(np.bincount(winners))
        middles = joined(
            self._crossings((winners == each).astype(float), [0.5]) for each in present[1:]
        )
        real = ~np.isnan(middles[0])
        if not real.any():
            return NO_LINES
        near, far = np.floor(middles[:, real]), np.ceil(middles[:, real])
        own = winners.reshape(self.shape)[near[1].astype(int), near[0].astype(int)]
        for _halving in range(_HALVINGS):
            middle = (near + far) / 2
            terms = self.plane.terms(self.encoder, *self._placed(middle))
            same = model.decide(model.scorer.scores(terms)) == own
            near, far = np.where(same, middle, near), np.where(same, far, middle)
        middles[:, real] = (near + far) / 2
        return self._placed(middles)

    def surface(self, model: Model, shade: int = POSTERIOR) -> Surface:
        scorer = model.scorer
        scores = scorer.scores(self.terms)
        winners, contours = model.decide(scores), NO_LINES
        margin = scorer.margin
        if scores.ndim == 1:
            strength = abs(np.tanh((scores - model.cut) / (2 if scorer.probabilistic else 1.5)))
            if level := LOG_ODDS_OF_NINE_TENTHS if scorer.probabilistic else margin:
                contours = self.contours(scores, [-level, level])
        elif isinstance(scorer, LinearScorer) and scorer.scheme == "ovo":
            strength = np.full(len(winners), 0.7 if scorer.weights.any() else 0)
        else:
            best = scores.max(axis=0)
            is_winner = np.arange(len(scores))[:, None] == winners
            runner_up = np.where(is_winner, -np.inf, scores).max(axis=0)
            strength = np.tanh((best - runner_up) * (0.7 if scorer.probabilistic else 4))
        if shade != POSTERIOR and isinstance(scorer, GenerativeScorer):
            logs = scorer.log_densities(Block(self.terms))
            height = (
                np.logaddexp.reduce(logs + np.log(scorer.priors)[:, None])
                if shade == EVIDENCE
                else logs[shade]
            )
            winners, strength = np.full(len(height), max(shade, -1)), np.exp(height - height.max())
            contours = self.contours(strength, [0.1, 0.4, 0.7])
        surface = Surface(
            self.bounds,
            winners.reshape(self.shape),
            np.nan_to_num(strength).reshape(self.shape),
            self.boundary(model, scores),
            contours,
        )
        if self.plane.is_curve:
            surface.curves = self.curves(model, scores)
        return surface

    def curves(self, model: Model, scores: Floats) -> list[Lines]:
        if model.scorer.codes:
            assert isinstance(model.scorer, LinearScorer)
            heights = model.scorer.weights.dot(self.terms)
        else:
            heights = model.figures(scores)[1 if scores.ndim == 1 else 0 :]
        return [np.array([self.x, np.clip(height[: len(self.x)], -1e3, 1e3)]) for height in heights]

    def true_boundary(self, draw: Draw) -> Lines:
        source = SOURCES[draw.file]
        if not source.truth or source.axes != self.plane.columns:
            return NO_LINES
        heights = source.truth(*self._places, draw.noise)
        return joined(self.zeros_of(np.atleast_2d(heights)))

    def outline(self, model: Model) -> Lines:
        """What to draw of a model that is only there for comparison."""
        scores = model.scorer.scores(self.terms)
        return (
            joined(self.curves(model, scores))
            if self.plane.is_curve
            else self.boundary(model, scores)
        )


def _cells_across(model: Model) -> int:
    """As many as can be scored for every frame."""
    lines, width = model.scorer.linear_weights, len(model.encoder.terms) + 1
    work_a_cell = width * len(model.classes) if lines is None else width + 2 * len(lines)
    finest = _ENOUGH_FOR_A_LINE if width == 3 and len(model.classes) == 2 else _FINEST
    return int(np.clip(np.sqrt(_WORK / work_a_cell), _COARSEST, finest))


def traced(
    heights: Floats, levels: Iterable[float], x: Floats | None = None, y: Floats | None = None
) -> Lines:
    """Where a grid of heights crosses these levels: counted in cells, unless `x` and `y` say."""
    tracer = contourpy.contour_generator(x, y, heights, line_type="ChunkCombinedNan")
    found = [tracer.lines(level)[0][0] for level in levels if np.isfinite(level)]
    return joined(np.asarray(points).T for points in found if points is not None)


def joined(lines: Iterable[Lines]) -> Lines:
    gap = np.full((2, 1), np.nan)
    return np.hstack([NO_LINES, *(piece for line in lines if line.size for piece in (line, gap))])


def bells(model: Model, plane: Plane) -> list[tuple[Floats, Floats]]:
    """Each class's mean and covariance as seen on the plane, if the model has such."""
    if (
        not isinstance(model.scorer, GenerativeScorer)
        or (placing := plane.placing(model.encoder)) is None
    ):
        return []
    moments = map(model.scorer.ellipse_of, range(len(model.classes)))
    slopes = placing[:, 1:]
    return [
        (placing[:, 0] + slopes.dot(mean), slopes.dot(covariance).dot(slopes.T))
        for mean, covariance in moments
    ]


def ellipse(mean: Floats, covariance: Floats, deviations: float) -> Lines:
    turn = np.linspace(0, 2 * np.pi, 90)
    spreads = np.sqrt(covariance.diagonal())
    lean = np.arcsin(np.clip(covariance[0, 1] / (spreads.prod() or 1), -1, 1))
    unit = np.array([np.cos(turn), np.sin(turn + lean)])
    points: Lines = mean[:, None] + deviations * spreads[:, None] * unit
    return points
