"""One feature's distribution in each class, as a generative model has it."""

import numpy as np

from engine.data.terms import CategoryInput
from engine.fit import Fit
from engine.language import _
from engine.learners.generative import GenerativeScorer
from engine.views.estimates import level_chances
from engine.views.plane import Axis, feature_line
from engine.views.scene import Scene
from engine.views.surface import Lines, joined
from gui.document import Document
from gui.layouts import column
from gui.plots.ink import class_marker, pen
from gui.plots.items import Curves, Marks
from gui.plots.view import PlotView
from gui.theme import theme
from gui.view import Order
from gui.widgets import Choice

_MOST_CLASSES = 24


class DistributionsView(PlotView):
    def __init__(self, document: Document) -> None:
        super().__init__(
            document,
            _("Distributions"),
            _("How the model takes one feature to be spread within each class."),
        )
        self.feature = Choice(_("Feature"), _("The feature whose distributions are drawn."))
        self.lines, self.marks = Curves(self.plot), Marks(self.plot, 5)
        self.setLayout(column((self.plot, 1), self.feature, spacing=0))
        self.feature.chosen.connect(self.refresh)

    @staticmethod
    def suits(fit: Fit) -> bool:
        return isinstance(fit.model.scorer, GenerativeScorer)

    def order(self) -> Order:
        chosen = self.feature.value
        return lambda scene: (
            scene.fit and self.suits(scene.fit) and _distributions(scene.fit, chosen)
        )

    def present(self, scene: Scene, found: tuple[Axis, list[Lines]] | None) -> None:
        if not found or not scene.fit:
            return
        axis, lines = found
        self.feature.offer_names(_names(scene.fit))
        x = np.hstack(lines)[0]
        self.plot.name_axes(axis, _("probability") if axis.levels else _("density"))
        ends = (-0.5, len(axis.levels) - 0.5) if axis.levels else (np.nanmin(x), np.nanmax(x))
        tallest = sorted(np.nanmax(line[1]) for line in lines)
        self.plot.frame(
            (
                ends[0],
                ends[1],
                0,
                1.1 * min(tallest[-1], 8 * tallest[0]) if not axis.levels else 1.1 * tallest[-1],
            )
        )
        self.lines.draw(
            [
                (line, pen(theme.colours.of_class(place), 3 if axis.levels else 2))
                for place, line in enumerate(lines)
            ]
        )
        tops = [line[:, 1::3] if axis.levels else line[:, [line[1].argmax()]] for line in lines]
        self.marks.draw(
            [(top[0], top[1], class_marker(place, 9)) for place, top in enumerate(tops)]
        )


def _names(fit: Fit) -> list[str]:
    return list(
        dict.fromkeys(term.factors[0] for term in fit.model.encoder.terms if len(term.factors) == 1)
    )


def _distributions(fit: Fit, chosen: str | None) -> tuple[Axis, list[Lines]] | None:
    model, names = fit.model, _names(fit)
    scorer, count = model.scorer, min(len(model.classes), _MOST_CLASSES)
    assert isinstance(scorer, GenerativeScorer)
    source = model.encoder.inputs[
        model.encoder.input_places[chosen if chosen in names else names[0]]
    ]
    if isinstance(source, CategoryInput):
        chances = level_chances(model, source.column)
        offsets = np.linspace(-0.12, 0.12, count) * min(count / 2, 3)
        stems = [
            joined(
                np.array([[level + offset] * 2, [0, shares[place]]])
                for level, shares in enumerate(chances.values())
            )
            for place, offset in enumerate(offsets)
        ]
        return Axis(source.column, tuple(chances)), stems
    line = feature_line(model.encoder, source.column)
    assert line is not None
    moments = [
        (line[0] + line[1:].dot(mean), np.sqrt(line[1:].dot(spread).dot(line[1:])))
        for mean, spread in map(scorer.ellipse_of, range(count))
    ]
    z = np.linspace(-3.6, 3.6, 73)
    bells = [
        np.array([mean + deviation * z, np.exp(-z * z / 2) / (deviation * np.sqrt(2 * np.pi))])
        for mean, deviation in moments
    ]
    return Axis(source.column, is_date=source.kind == "date"), bells
