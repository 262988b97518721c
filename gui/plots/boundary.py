"""The decision boundary over the points, with the fitted formula."""

from functools import partial

import numpy as np

from engine import wording
from engine.data.table import Table
from engine.fit import Fit
from engine.language import _
from engine.model import Model
from engine.views.plane import Plane
from engine.views.scene import Scene
from gui.document import Document
from gui.layouts import card, row
from gui.plots import overlays
from gui.plots.base import Place
from gui.plots.boundary_options import BoundaryOptions
from gui.plots.drawing import Draughtsman, Drawing, Viewport
from gui.plots.editing import Editor
from gui.plots.formula import Formula
from gui.plots.items import Curves, Marks, Picture
from gui.plots.points import Points
from gui.plots.view import PlotView
from gui.theme import theme
from gui.view import Order
from gui.widgets import Line, heading


class BoundaryView(PlotView):
    needs_fit = False
    always = True

    def __init__(self, document: Document) -> None:
        help = _(
            "Shading shows how sure the model is; dashed lines mark 0.1 and 0.9, or an SVM's "
            "margins. Drag to pan, scroll or press + and − to zoom, double-click or press 0 to "
            "go back."
        )
        super().__init__(document, _("Decision boundary"), help, zooms=True)
        self.drawing: Drawing | None = None
        self.shows_truth = False
        self._generated: Table | None = None
        self._draughtsman = Draughtsman()
        self._plane_framed: Plane | None = None
        plot = self.plot
        self.shading, self.points = Picture(plot, 0), Points(plot)
        self.lines = Curves(plot, 5)
        self.rings = Marks(plot, 11)
        self.highlights = Marks(plot, 13)
        self.generated = Marks(plot, 9)
        self.editor = Editor(document, self)

        self.formula, self.accuracy = Formula(), Line("title", right=True)
        self.options = BoundaryOptions(document)
        header = row(heading(self.title, help), (self.legend, 1), self.editor.switch)
        self._footer = row((self.formula, 1), self.accuracy)
        self.setLayout(row(card(header, self.editor, (plot, 1), self.options, self._footer)))

        self.options.shade.chosen.connect(self.refresh)
        plot.moved.connect(self.refresh)
        plot.clicked.connect(self._click)
        plot.pointed.connect(self._point)
        document.selection.changed.connect(self._highlight)
        document.opened.connect(self.reframe)

    @property
    def captions(self) -> list[str]:
        return [self.formula.line.text(), self.accuracy.text(), *self.options.captions]

    def stack_the_footer(self, stacked: bool) -> None:
        """In large type, the formula needs a line to itself."""
        ways = self._footer.Direction
        self._footer.setDirection(ways.TopToBottom if stacked else ways.LeftToRight)

    def reframe(self) -> None:
        self._plane_framed = None

    def order(self) -> Order:
        viewport = Viewport(
            plane=self._plane_framed,
            bounds=self.plot.bounds,
            size=(int(self.plot.box.width()), int(self.plot.box.height())),
            shade=self.options.shading,
            truth=self.shows_truth,
            editing=self.editor.tool is not None,
            colours=theme.colours,
        )
        return partial(self._draughtsman.draw, viewport=viewport)

    def present(self, scene: Scene, drawing: Drawing | None) -> None:
        earlier, self.drawing = self.drawing, drawing
        self.editor.present(scene)
        if not drawing:
            return
        plane, fit = drawing.plane, scene.fit
        self._plane_framed = plane
        self.plot.name_axes(*plane.axes)
        if drawing.is_reframed:
            self.plot.frame(drawing.bounds)
        self.plot.home = plane.bounds
        self.points.draw(plane, drawing.points, drawing.bounds, drawing.piles)
        if drawing.surface:
            self.shading.draw(drawing.shading, drawing.bounds)
        else:
            self.shading.clear()
        self.lines.draw(overlays.strokes(drawing))
        self.rings.draw(overlays.rings(drawing))
        self.legend.show_keys(overlays.keys(drawing, self._generated is not None))
        if not earlier or earlier.plane is not plane:
            self._highlight()
            self.show_generated(self._generated)
        self._describe(fit, drawing)
        self.options.present(fit, plane)
        if self.plot.readout.isVisible():
            self._read_out(self.document.selection.place)

    def _describe(self, fit: Fit | None, drawing: Drawing) -> None:
        if not fit:
            self.formula.say(_("Add points of two classes to see a boundary."))
        elif drawing.is_blank:
            self.formula.say(_no_boundary(fit.model), "prompt")
        elif drawing.formula:
            self.formula.show_model(drawing.formula)
        self.accuracy.say(_accuracy(*drawing.accuracies) if fit and not drawing.is_blank else "")
        self.accuracy.setMinimumWidth(self.accuracy.natural_width)

    def _click(self, x: float, y: float) -> None:
        if self.drawing and not self.editor.click((x, y)):
            self.document.selection.pick(self.drawing.plane.rows[self.points.at((x, y))[:1]])

    def _highlight(self) -> None:
        if self.drawing:
            rows = self.document.selection.rows
            self.highlights.draw([overlays.highlights(self.drawing.plane, rows)])

    def show_generated(self, table: Table | None) -> None:
        changed, self._generated = table is not self._generated, table
        fit, drawing = self.document.fit, self.drawing
        self.generated.draw(
            overlays.crosses(drawing.plane, fit.model, table) if table and drawing and fit else []
        )
        if changed:
            self.refresh()

    def _point(self, place: Place | None) -> None:
        self.document.selection.point_at(place)
        self._read_out(place)

    def _read_out(self, place: Place | None) -> None:
        fit, drawing = self.document.fit, self.drawing
        if place and fit and drawing and drawing.surface:
            self.plot.read_out(_answer_at(place, fit.model, drawing.plane))
        else:
            self.plot.read_out("")


def _no_boundary(model: Model) -> str:
    if not model.scorer.probabilistic:
        return _("At θ = 0 there is no boundary: every score is 0. Press Step.")
    text = _("At θ = 0 there is no boundary: every probability is {chance}. Press Step.")
    return text.format(chance=wording.number(1 / len(model.classes), 2))


def _accuracy(train: float, test: float | None = None) -> str:
    if test is None:
        return _("{share} of training rows").format(share=wording.percent(train))
    template = _("{train} training · {test} test")
    return template.format(train=wording.percent(train), test=wording.percent(test))


def _answer_at(place: Place, model: Model, plane: Plane) -> str:
    with np.errstate(all="ignore"):
        terms = plane.terms(model.encoder, np.array(place[:1]), np.array(place[1:]))
        scores = model.scorer.scores(terms)
        shown = 1 if scores.ndim == 1 else int(model.decide(scores)[0])
        figure = float(model.figures(scores)[shown, 0])
    template = (
        _("P({label}) = {figure:.3f} at {place}")
        if model.scorer.probabilistic
        else _("score for {label} = {figure:.3f} at {place}")
    )
    axes = plane.axes[:1] if plane.is_curve else plane.axes
    where = ", ".join(axis.text(value) for axis, value in zip(axes, place, strict=False))
    return template.format(label=model.classes[shown], figure=figure, place=f"({where})")
