"""The decision boundary over the points, with the fitted formula."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QPen

from engine import wording
from engine.arrays import Integers
from engine.data.table import Table
from engine.fit import Fit
from engine.language import _
from engine.views.estimates import log_likelihood
from engine.views.plane import Plane
from engine.views.scene import Scene
from engine.views.surface import EVIDENCE, POSTERIOR, Lines, ellipse, joined
from gui.document import Document, Order
from gui.layouts import card, holder, row
from gui.plots.base import Place
from gui.plots.drawing import MOST_RINGS, Draughtsman, Drawing, Viewport
from gui.plots.editing import Editor
from gui.plots.ink import DASHED, DOTTED, marker, pen
from gui.plots.items import Curves, Marks, Picture
from gui.plots.legend import Key, class_keys
from gui.plots.points import Points, marker_size
from gui.plots.view import PlotView
from gui.theme import theme
from gui.widgets import Choice, Line, heading, styled

_MOST_HIGHLIGHTS, _MOST_GENERATED = 2000, 5000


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

        self.formula, self.accuracy, self.caption = Line(), Line("title", right=True), Line("muted")
        self.aside = Line("muted")
        self.across = Choice(
            _("Horizontal axis"),
            _(
                "Choose two features to see the boundary in the file's units, with the rest held "
                "fixed."
            ),
            shortest=10,
        )
        self.up = Choice(_("Vertical axis"), _("The second feature to plot."), shortest=10)
        self.shade = Choice(
            _("Shading"),
            _("Shade the posterior, one class's density, or the density of all rows."),
            shortest=10,
        )
        self.options = holder(row((self.aside, 1), self.across, self.up, self.shade, spacing=4))
        header = row(
            heading(self.title, help),
            (self.legend, 1),
            self.editor.switch,
        )
        self.setLayout(
            row(
                card(
                    header,
                    self.editor,
                    (plot, 1),
                    self.caption,
                    self.options,
                    row((self.formula, 1), self.accuracy),
                )
            )
        )

        for box in (self.across, self.up):
            box.chosen.connect(self._choose_axes)
        self.shade.chosen.connect(self.refresh)
        plot.moved.connect(self.refresh)
        plot.clicked.connect(self._click)
        plot.pointed.connect(self._point)
        document.selection.changed.connect(self._highlight)
        document.opened.connect(self.reframe)

    @property
    def captions(self) -> list[str]:
        return [self.formula.text(), self.accuracy.text(), self.caption.text(), self.aside.text()]

    def reframe(self) -> None:
        self._plane_framed = None

    def order(self) -> Order:
        size = (int(self.plot.box.width()), int(self.plot.box.height()))
        shade = POSTERIOR if self.shade.value is None else self.shade.value
        return partial(
            self._draughtsman.draw,
            viewport=Viewport(
                self._plane_framed,
                self.plot.bounds,
                size,
                shade,
                self.shows_truth,
                self.editor.tool is not None,
                theme.colours,
            ),
        )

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
        self.lines.draw(self._lines(drawing))
        self.rings.draw(self._marks(drawing))
        self.legend.show_keys(self._keys(drawing))
        if not earlier or earlier.plane is not plane:
            self._highlight()
            self.show_generated(self._generated)
        self._describe(scene, drawing)
        self._offer_options(fit, plane)
        if self.plot.readout and self.plot.readout.isVisible():
            self._read_out(self.document.selection.place)

    def _lines(self, drawing: Drawing) -> list[tuple[Lines, QPen]]:
        colours, surface = theme.colours, drawing.surface
        if not surface:
            return []
        lines = [
            (surface.contours, pen(colours.faint, 1, DASHED)),
            (
                drawing.goal,
                pen(colours.text, 1.5, DOTTED, 0.55 if len(drawing.plane.classes) < 5 else 0.25),
            ),
        ]
        lines.append((drawing.truth, pen(colours.warning, 1.5, DASHED)))
        lines += [
            (outline, pen(colours.of_run(place), 1.5))
            for place, outline in enumerate(drawing.pinned)
        ]
        for place, bell in enumerate(drawing.bells):
            lines.append(
                (
                    joined(ellipse(*bell, size) for size in (1, 2)[: 1 + (len(drawing.bells) < 5)]),
                    pen(colours.of_class(place), 1.4),
                )
            )
        lines.append(
            (
                surface.boundary,
                pen(
                    colours.text,
                    1 if surface.curves else 2 if len(drawing.plane.classes) < 5 else 1.2,
                ),
            )
        )
        for place, curve in enumerate(surface.curves):
            lines.append(
                (
                    curve,
                    pen(colours.text if len(surface.curves) == 1 else colours.of_class(place), 2.2),
                )
            )
        return lines

    def _marks(self, drawing: Drawing) -> list[Any]:
        plane, colours = drawing.plane, theme.colours
        size = marker_size(len(plane.x))

        def at(places: Integers, style: dict[str, Any]) -> Any:
            spots = (
                np.unique(plane.x[places] + 1j * plane.y[places])
                if len(places) <= MOST_RINGS
                else np.empty(0)
            )
            return spots.real, spots.imag, style

        # Many rings must not blot out the points that they are about.
        crowd = min(len(drawing.wrong) / 150, 1)
        means = [
            ([mean[0]], [mean[1]], marker(colours.of_class(place), "+", 18))
            for place, (mean, _spread) in enumerate(drawing.bells)
        ]
        return [
            at(
                drawing.wrong,
                {
                    **marker(colours.text, "o", size + (8 if crowd < 0.5 else 5), hollow=True),
                    "pen": pen(colours.text, 1, opacity=round(0.75 - 0.4 * crowd, 1)),
                },
            ),
            at(
                drawing.supporting,
                {**marker(colours.muted, "s", size + 5, hollow=True), "pen": pen(colours.muted)},
            ),
            at(
                drawing.corrected,
                {
                    **marker(colours.warning, "o", size + 16, hollow=True),
                    "pen": pen(colours.warning, 2.5),
                },
            ),
            *means,
        ]

    def _keys(self, drawing: Drawing) -> list[Key]:
        plane, colours = drawing.plane, theme.colours
        extras = [
            (
                drawing.points is None and plane.training_count < len(plane.x),
                Key(_("test row"), colours.faint, "t1", True),
            ),
            (
                drawing.surface and len(drawing.wrong) <= MOST_RINGS,
                Key(_("misclassified"), colours.text, "o", True),
            ),
            (
                0 < len(drawing.supporting) <= MOST_RINGS,
                Key(_("support vector"), colours.muted, "s", True),
            ),
            (len(drawing.corrected), Key(_("this update"), colours.warning, "o", True)),
            (self._generated, Key(_("generated"), colours.muted, "x")),
            (drawing.goal.size, Key(_("optimum"), colours.text, style=DOTTED)),
            (drawing.truth.size, Key(_("true boundary"), colours.warning, style=DASHED)),
        ]
        return class_keys(plane.classes) + [key for shown, key in extras if shown]

    def _describe(self, scene: Scene, drawing: Drawing) -> None:
        if not (fit := scene.fit):
            self.formula.say(_("Add points of two classes to see a boundary."))
            self.accuracy.say("")
            return
        model, accuracy = fit.model, wording.percent(fit.train.accuracy)
        formula = wording.formula(model)
        verdict = _("{share} of training rows").format(share=accuracy)
        if drawing.is_blank:
            blank = _("At θ = 0 there is no boundary: every score is 0. Press Step.")
            if model.scorer.probabilistic:
                blank = _(
                    "At θ = 0 there is no boundary: every probability is {chance}. Press Step."
                )
            formula, verdict = blank.format(chance=wording.number(1 / len(model.classes), 2)), ""
        elif fit.test:
            verdict = _("{train} training · {test} test").format(
                train=accuracy, test=wording.percent(fit.test.accuracy)
            )

        styled(self.formula, "prompt" if drawing.is_blank else "").say(formula)
        self.accuracy.say(verdict)
        self.accuracy.setMinimumWidth(self.accuracy.fontMetrics().horizontalAdvance(verdict) + 4)

    def _offer_options(self, fit: Fit | None, plane: Plane) -> None:
        names = [each.column for each in fit.model.encoder.inputs] if fit else []
        chosen = [axis.label for axis in plane.axes if self.document.axes and axis.label in names]
        self.across.offer({None: _("All features"), **{name: name for name in names}})
        self.across.select(chosen[0] if chosen else None)
        self.up.offer({name: name for name in names if name not in chosen[:1]})
        self.up.select(chosen[-1] if chosen else None)
        is_generative = bool(fit and fit.run.kind.generative)
        densities = {place: f"P(x | {name})" for place, name in enumerate(plane.classes)}
        self.shade.offer(
            {POSTERIOR: _("Posterior"), EVIDENCE: "P(x)", **densities} if is_generative else {}
        )
        likelihood = (
            _("Log-likelihood {value}.").format(value=wording.number(log_likelihood(fit), 6))
            if fit and is_generative
            else ""
        )
        needs_own_line = bool(plane.caption and (chosen or likelihood))
        self.caption.say(plane.caption if needs_own_line else "")
        self.caption.setVisible(needs_own_line)
        self.aside.say(likelihood if needs_own_line else likelihood or plane.caption)
        self.across.setVisible(len(names) > 2)
        self.up.setVisible(len(names) > 2 and bool(chosen))
        self.shade.setVisible(is_generative)
        self.options.setVisible(len(names) > 2 or is_generative)

    def _choose_axes(self) -> None:
        first = self.across.value
        others = [
            name for name in (self.up.value, *self.across.choices) if name not in (None, first)
        ]
        self.document.choose_axes(None if first is None else (first, others[0]))

    def _click(self, x: float, y: float) -> None:
        if self.drawing and not self.editor.click((x, y)):
            self.document.selection.pick(self.drawing.plane.rows[self.points.at((x, y))[:1]])

    def _highlight(self) -> None:
        if self.drawing:
            plane = self.drawing.plane
            places = plane.places_of(self.document.selection.rows)[:_MOST_HIGHLIGHTS]
            style = {
                **marker(theme.colours.accent, "o", 22 if len(places) < 5 else 14, hollow=True),
                "pen": pen(theme.colours.accent, 2.5),
            }
            self.highlights.draw([(plane.x[places], plane.y[places], style)])

    def show_generated(self, table: Table | None) -> None:
        changed, self._generated, groups = table is not self._generated, table, []
        fit = self.document.fit
        if (
            table
            and self.drawing
            and fit
            and all(table.find(each.column) for each in fit.model.encoder.inputs)
        ):
            some = slice(None, None, 1 + table.row_count // _MOST_GENERATED)
            x, y = self.drawing.plane.locate(table, some)
            target = table.columns[-2]
            for code, name in enumerate(target.levels):
                if name in fit.model.classes:
                    place, own = fit.model.classes.index(name), target.values[some] == code
                    height = (
                        np.full(own.sum(), place / (len(fit.model.classes) - 1) * 0.9 + 0.05)
                        if self.drawing.plane.is_curve
                        else y[own]
                    )
                    groups.append((x[own], height, marker(theme.colours.of_class(place), "x", 7)))
        self.generated.draw(groups)
        if changed:
            self.refresh()

    def _point(self, place: Place | None) -> None:
        self.document.selection.point_at(place)
        self._read_out(place)

    def _read_out(self, place: Place | None) -> None:
        fit, drawing = self.document.fit, self.drawing
        if not (place and fit and drawing and drawing.surface):
            self.plot.read_out("")
            return
        model, plane = fit.model, drawing.plane
        with np.errstate(all="ignore"):
            scores = model.scorer.scores(
                plane.terms(model.encoder, np.array(place[:1]), np.array(place[1:]))
            )
            shown = 1 if scores.ndim == 1 else int(model.decide(scores)[0])
            figure = float(model.figures(scores)[shown, 0])
        template = (
            _("P({label}) = {figure:.3f} at {place}")
            if model.scorer.probabilistic
            else _("score for {label} = {figure:.3f} at {place}")
        )
        where = ", ".join(
            axis.text(value)
            for axis, value in zip(plane.axes[: 2 - plane.is_curve], place, strict=False)
        )
        self.plot.read_out(
            template.format(label=model.classes[shown], figure=figure, place=f"({where})")
        )
