"""ROC, precision against recall, and calibration, for training and test rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.language import _
from engine.metrics import Curves as Judged
from engine.metrics import curves
from engine.views.scene import Scene
from gui.document import Document, Order, View
from gui.layouts import STRETCH, column, row
from gui.plots.ink import DASHED, DOTTED, marker, pen
from gui.plots.items import Curves, Marks
from gui.plots.legend import Key
from gui.plots.view import PlotView
from gui.theme import theme
from gui.widgets import Choice, heading

Result = list[tuple[Judged, tuple[float, float, float]] | None]
"""For the training rows and any test rows: the curves, and the model's own false alarm rate,
recall and precision."""


class _Curve(PlotView):
    """It is fed by its parent, which works out all three at once."""

    def __init__(
        self, document: Document, title: str, help: str, axes: tuple[str, str], diagonal: bool
    ) -> None:
        super().__init__(document, title, help)
        self.lines, self.marks, self._diagonal = Curves(self.plot), Marks(self.plot, 5), diagonal
        self.plot.name_axes(*axes)
        self.plot.frame((-0.03, 1.03, -0.04, 1.04))
        self.setLayout(column(heading(title, help), (self.plot, 1), spacing=0))

    def present(self, scene: Scene, result: None) -> None:
        pass

    def draw(
        self, found: Result, pick: Callable[[Judged, tuple[float, float, float]], tuple[Any, Any]]
    ) -> None:
        colours = theme.colours
        lines = [(np.array([[0.0, 1], [0, 1]]), pen(colours.faint, 1, DOTTED))] * self._diagonal
        marks = []
        for each, line_pen in zip(
            found, (pen(colours.accent, 1.6), pen(colours.warning, 1.6, DASHED)), strict=False
        ):
            curve, dots = pick(*each) if each else (None, ())
            if curve:
                lines.append((np.array(curve), line_pen))
                marks.append((*dots, marker(line_pen.color().name(), size=7)))
        self.lines.draw(lines)
        self.marks.draw(marks)


class CurvesView(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.roc = _Curve(
            document,
            "ROC",
            _(
                "Recall against false alarms as the threshold moves. The dot is the model as it "
                "stands."
            ),
            (_("false alarm rate"), _("recall")),
            True,
        )
        self.precision = _Curve(
            document,
            _("Precision and recall"),
            _("Finding more of a class costs precision. The dot is the model as it stands."),
            (_("recall"), _("precision")),
            False,
        )
        self.calibration = _Curve(
            document,
            _("Calibration"),
            _("Honest probabilities lie on the diagonal."),
            (_("probability"), _("observed")),
            True,
        )
        self.label = Choice(_("Class"), _("The class to judge against all the others."), shortest=8)
        self.label.chosen.connect(self.refresh)
        self.roc.legend.setFixedWidth(90)
        self.setLayout(
            row(
                (self.roc, 1),
                (self.precision, 1),
                (self.calibration, 1),
                column(self.label, self.roc.legend, STRETCH),
            )
        )
        self._found: tuple[Any, list[Judged | None]] = (None, [])
        theme.changed.connect(self.refresh)

    def order(self) -> Order:
        chosen = self.label.value

        def judged(scene: Scene) -> tuple[str, Result] | None:
            fit = scene.fit
            assert fit
            classes = fit.model.classes
            place = (
                classes.index(chosen)
                if chosen in classes and len(classes) > 2
                else len(classes) - 1
            )
            # A new threshold moves only the dots.
            key = (
                fit.run.history,
                fit.state.iteration,
                place,
            )
            if self._found[0] != key:
                if scene.moving and fit.run.table.row_count > 100_000:
                    return None
                self._found = key, [curves(scored, place) for scored in fit.both()]
            result: Result = []
            for scored, found in zip(fit.both(), self._found[1], strict=True):
                hits = scored.confusion[place, place]
                called = scored.confusion[:, place].sum()
                actual = scored.confusion[place].sum()
                result.append(
                    found
                    and (
                        found,
                        (
                            (called - hits) / (len(scored.rows) - actual),
                            hits / actual,
                            hits / called,
                        ),
                    )
                )
            return classes[place], result

        return judged

    def present(self, scene: Scene, judged: tuple[str, Result] | None) -> None:
        if not judged or not scene.fit:
            return
        (name, found), classes, colours = judged, scene.fit.model.classes, theme.colours
        self.label.offer({each: each for each in (classes if len(classes) > 2 else [name])})
        self.label.select(name)
        self.label.setVisible(len(classes) > 2)
        keys = [Key(_("training"), colours.accent), Key(_("test"), colours.warning, style=DASHED)][
            : len(found)
        ]
        for each in (self.roc, self.precision, self.calibration):
            each.legend.show_keys(keys)
        self.roc.draw(found, lambda judged, own: (judged.roc, ([own[0]], [own[1]])))
        self.precision.draw(
            found,
            lambda judged, own: (
                judged.precision_recall,
                ([own[1]], [np.nan_to_num(own[2], nan=1)]),
            ),
        )
        self.calibration.setVisible(scene.fit.model.scorer.probabilistic)
        self.calibration.draw(found, lambda judged, _own: (judged.calibration, judged.calibration))
