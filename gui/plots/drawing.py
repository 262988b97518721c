"""Works out, on the worker's thread, all that the boundary plot is to draw."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.finding import Refusal
from engine.fit import Fit
from engine.model import Model
from engine.views.plane import Bounds, Plane
from engine.views.scene import Scene
from engine.views.step import corrected_row
from engine.views.surface import NO_LINES, POSTERIOR, Lines, Sheet, Surface, bells
from engine.views.trace import run_names
from gui.plots.formula import Wording
from gui.plots.ink import rgb
from gui.plots.points import Raster
from gui.theme import Colours

_TINT, _DENSITY_TINT = 0.24, 0.55
_NONE: Integers = np.empty(0, dtype=np.intp)


class Viewport(NamedTuple):
    plane: Plane | None
    """The one that the bounds belong to."""
    bounds: Bounds
    size: tuple[int, int]
    shade: int
    truth: bool
    editing: bool
    colours: Colours


@dataclass
class Drawing:
    plane: Plane
    is_reframed: bool
    bounds: Bounds
    points: Any
    piles: tuple[Floats, Floats, Integers]
    shading: Any = None
    surface: Surface | None = None
    is_blank: bool = False
    wrong: Integers = field(default_factory=lambda: _NONE)
    supporting: Integers = field(default_factory=lambda: _NONE)
    corrected: Integers = field(default_factory=lambda: _NONE)
    goal: Lines = field(default_factory=lambda: NO_LINES)
    truth: Lines = field(default_factory=lambda: NO_LINES)
    pinned: list[Lines] = field(default_factory=list)
    run_names: list[str] = field(default_factory=list)
    formula: Wording | None = None
    accuracies: tuple[float, ...] = ()
    """On the training rows, and on the test rows if there are any."""
    bells: list[tuple[Floats, Floats]] = field(default_factory=list)


def _keeps_zoom(viewport: Viewport, plane: Plane) -> bool:
    """It does under the user's hand, and for as long as the points span what they did."""
    earlier = viewport.plane
    if earlier is None or earlier.axes != plane.axes:
        return False
    return (viewport.editing and not plane.is_curve) or earlier.bounds == plane.bounds


class Draughtsman:
    def __init__(self) -> None:
        self._raster = Raster()
        self._sheets: list[Sheet] = []
        self._goal: tuple[Any, Lines] = (None, NO_LINES)

    def draw(self, scene: Scene, viewport: Viewport) -> Drawing | None:
        if not (plane := scene.plane):
            return None
        kept = _keeps_zoom(viewport, plane)
        bounds = viewport.bounds if kept else plane.bounds
        drawing = Drawing(
            plane,
            not kept,
            bounds,
            self._raster.of(plane, bounds, viewport.size, viewport.colours),
            plane.piles,
        )
        self._sheets = [
            sheet for sheet in self._sheets[-4:] if sheet.plane is plane and sheet.bounds == bounds
        ]
        if scene.fit:
            self._add_model(drawing, scene.fit, viewport)
            drawing.pinned = [
                self._outline(drawing, each.model) if each else NO_LINES for each in scene.pinned
            ]
            drawing.run_names = run_names(scene.fit, scene.pinned) if scene.pinned else []
            if viewport.truth and (draw := scene.workspace.draw):
                drawing.truth = self._sheet(drawing, scene.fit.model).true_boundary(draw)
        return drawing

    def _add_model(self, drawing: Drawing, fit: Fit, viewport: Viewport) -> None:
        model, plane = fit.model, drawing.plane
        surface = drawing.surface = self._sheet(drawing, model).surface(
            model, viewport.shade if viewport.shade < len(model.classes) else POSTERIOR
        )
        drawing.shading = _shading(surface, viewport)
        drawing.bells = bells(model, plane)
        drawing.is_blank, drawing.formula = model.is_blank, Wording.of(model)
        drawing.accuracies = tuple(scored.accuracy for scored in fit.both())
        wrong = np.concatenate([scored.predicted != scored.labels for scored in fit.both()])
        if not drawing.is_blank and len(wrong) == len(plane.x):
            drawing.wrong = np.flatnonzero(wrong)
        if not drawing.is_blank:
            drawing.supporting = _support_vectors(fit)
        if (row := corrected_row(fit)) is not None:
            drawing.corrected = plane.places_of(np.array([row]))
        if fit.goal and not (fit.is_final and fit.outcome == "converged"):
            drawing.goal = self._goal_outline(drawing, fit.goal, model)

    def _goal_outline(self, drawing: Drawing, goal: Fit, model: Model) -> Lines:
        """At the threshold of the model on show."""
        key = (goal.run.history, drawing.plane, drawing.bounds, model.threshold)
        if self._goal[0] != key:
            best = goal.model
            best = Model(model.target, model.classes, best.encoder, best.scorer, model.threshold)
            self._goal = key, self._outline(drawing, best)
        return self._goal[1]

    def _sheet(self, drawing: Drawing, model: Model) -> Sheet:
        for sheet in self._sheets:
            if sheet.encoder is model.encoder:
                return sheet
        self._sheets.append(Sheet(drawing.plane, drawing.bounds, model))
        return self._sheets[-1]

    def _outline(self, drawing: Drawing, model: Model) -> Lines:
        with suppress(Refusal, LookupError):  # It was fitted on features that are not here.
            if {each.column for each in model.encoder.inputs} >= set(drawing.plane.columns):
                return self._sheet(drawing, model).outline(model)
        return NO_LINES


def _support_vectors(fit: Fit) -> Integers:
    loss, train = fit.run.kind.loss, fit.train
    if not (loss and loss.margin and train.scores.ndim == 1):
        return _NONE
    return np.flatnonzero(train.scores * (2 * train.labels - 1) <= loss.margin + 1e-4)


def _shading(surface: Surface, viewport: Viewport) -> Any:
    colours = viewport.colours
    inks = np.array([*map(rgb, colours.classes), rgb(colours.muted)])
    paper = rgb(colours.card)
    chosen = inks[np.where(surface.winners < 0, -1, surface.winners % len(colours.classes))]
    tint = _TINT if viewport.shade == POSTERIOR else _DENSITY_TINT
    return (
        paper + (chosen - paper) * (tint * surface.strength[..., None].astype(np.float32))
    ).astype(np.uint8)
