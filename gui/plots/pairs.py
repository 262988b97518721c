"""One-vs-one: each pair's boundary, and each pair's vote at the place under the pointer."""

import numpy as np

from engine.fit import Fit
from engine.language import _
from engine.learners.multiclass import LinearScorer, pairs
from engine.views.estimates import vote_grid
from engine.views.scene import Scene
from engine.views.surface import Lines, Sheet, joined
from gui.document import Document
from gui.layouts import column, row
from gui.panels.grids import GridView
from gui.plots.ink import DASHED, class_marker, marker, pen
from gui.plots.items import Curves, Marks
from gui.plots.view import PlotView
from gui.theme import theme
from gui.view import Order
from gui.widgets import Line

_MOST_POINTS, _MOST_PAIRS_AT_ONCE, _MOST_CLASSES = 400, 10, 20


class PairsView(PlotView):
    def __init__(self, document: Document) -> None:
        super().__init__(
            document,
            _("Pairs"),
            _(
                "Each line is one pair's boundary, dashed in its two colours. Point at either "
                "plot to see the votes."
            ),
        )
        self.lines = Curves(self.plot, 5)
        self.points = Marks(self.plot)
        self.cursor_mark = Marks(self.plot, 9)
        self.verdict, self.votes = Line(), GridView()
        for side in ("left", "bottom"):
            self.plot.getPlotItem().hideAxis(side)
        self.setLayout(column(row((self.plot, 1), self.votes), self.verdict, spacing=2))
        self._boundaries: list[Lines] = []
        self._sheet: Sheet | None = None
        self._plane_shown: object = None
        self.plot.pointed.connect(document.selection.point_at)
        document.selection.pointed.connect(self._count_votes)
        document.selection.changed.connect(self._count_votes)

    @property
    def captions(self) -> list[str]:
        return [self.verdict.text()]

    @staticmethod
    def suits(fit: Fit) -> bool:
        scorer = fit.model.scorer
        votes = isinstance(scorer, LinearScorer) and scorer.scheme == "ovo"
        return votes and len(fit.model.classes) <= _MOST_CLASSES

    def order(self) -> Order:
        return self._pair_boundaries

    def _pair_boundaries(self, scene: Scene) -> list[Lines]:
        if not (scene.fit and scene.plane and self.suits(scene.fit)):
            return []
        model, sheet = scene.fit.model, self._sheet
        if not sheet or sheet.plane is not scene.plane or sheet.encoder is not model.encoder:
            is_straight = scene.fit.run.recipe.degree == 1 and not any(
                axis.levels for axis in scene.plane.axes
            )
            sheet = self._sheet = Sheet(
                scene.plane, scene.plane.bounds, model, 4 if is_straight else 32
            )
        assert model.scorer.linear_weights is not None
        return sheet.zeros_of(model.scorer.linear_weights.dot(sheet.terms))

    def present(self, scene: Scene, boundaries: list[Lines]) -> None:
        self._boundaries, plane = boundaries, scene.plane
        if boundaries and plane and self._plane_shown != (plane, theme.colours):
            self._plane_shown = plane, theme.colours
            some = slice(None, None, 1 + len(plane.x) // _MOST_POINTS)
            x, y, labels = plane.x[some], plane.y[some], plane.labels[some]
            self.plot.frame(plane.bounds)
            self.points.draw(
                [
                    (x[labels == place], y[labels == place], class_marker(place, 4))
                    for place in range(len(plane.classes))
                ]
            )
        self._count_votes()

    def _count_votes(self) -> None:
        scene, selection, colours = self.document.scene, self.document.selection, theme.colours
        if not (
            self.isVisible()
            and self._boundaries
            and scene
            and scene.fit
            and scene.plane
            and self.suits(scene.fit)
        ):
            return
        model, plane = scene.fit.model, scene.plane
        left, right, bottom, top = plane.bounds
        picked = plane.places_of(selection.rows[:1])
        x, y = selection.place or (
            (plane.x[picked[0]], plane.y[picked[0]])
            if len(picked)
            else ((left + right) / 2, (bottom + top) / 2)
        )
        terms = plane.terms(model.encoder, np.array([x]), np.array([y]))
        grid = vote_grid(model, terms)
        self.votes.show_grid(grid)
        self.votes.setFixedWidth(min(self.votes.natural_width, self.width() * 3 // 5))
        self.verdict.say(grid.title)
        self.cursor_mark.draw([([x], [y], marker(colours.text, "+", 14))])
        self._draw_boundaries(len(model.classes), int(model.scorer.scores(terms).argmax()))

    def _draw_boundaries(self, class_count: int, winner: int) -> None:
        colours = theme.colours
        contests = list(zip(pairs(class_count), self._boundaries, strict=False))
        lit = [
            each for each in contests if winner in each[0] or len(contests) <= _MOST_PAIRS_AT_ONCE
        ]
        lines = [
            (joined(line for pair, line in contests if winner not in pair), pen(colours.border))
        ]
        for (first, second), line in lit:
            lines += [
                (line, pen(colours.of_class(first), 1.6)),
                (line, pen(colours.of_class(second), 1.6, DASHED)),
            ]
        self.lines.draw(lines)
