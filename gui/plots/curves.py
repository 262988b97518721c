"""ROC, precision against recall, and calibration, for training and test rows."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from engine.fit import Scored
from engine.language import _
from engine.metrics import Curves as Judged
from engine.metrics import curves
from engine.views.scene import Scene
from gui.document import Document
from gui.layouts import STRETCH, column, row
from gui.plots.ink import DASHED, DOTTED, marker, pen
from gui.plots.legend import Key
from gui.plots.view import Chart
from gui.theme import theme
from gui.view import Order, View
from gui.widgets import Choice, heading


class _Verdict(NamedTuple):
    """On one set of rows: the curves, and where the model as it stands lies on them."""

    curves: Judged
    false_alarms: float
    recall: float
    precision: float


_Verdicts = list[_Verdict | None]
"""For the training rows and any test rows."""


def _verdict(scored: Scored, found: Judged | None, place: int) -> _Verdict | None:
    if not found:
        return None
    hits = scored.confusion[place, place]
    called, actual = scored.confusion[:, place].sum(), scored.confusion[place].sum()
    false_alarms = (called - hits) / (len(scored.rows) - actual)
    return _Verdict(found, false_alarms, hits / actual, hits / called if called else 1.0)


class _Curve(Chart):
    def __init__(
        self, document: Document, title: str, help: str, axes: tuple[str, str], diagonal: bool
    ) -> None:
        super().__init__(document, title, help)
        self._diagonal = diagonal
        self.plot.name_axes(*axes)
        self.plot.frame((-0.03, 1.03, -0.04, 1.04))
        self.setLayout(column(heading(title, help), (self.plot, 1), spacing=0))

    def draw(self, verdicts: _Verdicts, pick: Callable[[_Verdict], tuple[Any, Any]]) -> None:
        """`pick` gives the curve and its dots, each as its x and its y."""
        colours = theme.colours
        lines = [(np.array([[0.0, 1], [0, 1]]), pen(colours.faint, 1, DOTTED))] * self._diagonal
        marks = []
        pens = (pen(colours.accent, 1.6), pen(colours.warning, 1.6, DASHED))
        for verdict, line_pen in zip(verdicts, pens, strict=False):
            curve, dots = pick(verdict) if verdict else (None, None)
            if curve and dots:
                lines.append((np.array(curve), line_pen))
                marks.append((dots[0], dots[1], marker(line_pen.color().name(), size=7)))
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
            diagonal=True,
        )
        self.precision = _Curve(
            document,
            _("Precision and recall"),
            _("Finding more of a class costs precision. The dot is the model as it stands."),
            (_("recall"), _("precision")),
            diagonal=False,
        )
        self.calibration = _Curve(
            document,
            _("Calibration"),
            _("Honest probabilities lie on the diagonal."),
            (_("probability"), _("observed")),
            diagonal=True,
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
        return partial(self._judge, chosen=self.label.value)

    def _judge(self, scene: Scene, chosen: str | None) -> tuple[str, _Verdicts] | None:
        fit = scene.fit
        assert fit
        classes = fit.model.classes
        place = (
            classes.index(chosen) if chosen in classes and len(classes) > 2 else len(classes) - 1
        )
        key = (fit.run.history, fit.state.iteration, place)  # A new threshold moves only the dots.
        if self._found[0] != key:
            if scene.moving and fit.run.table.row_count > 100_000:
                return None
            self._found = key, [curves(scored, place) for scored in fit.both()]
        sets = zip(fit.both(), self._found[1], strict=True)
        return classes[place], [_verdict(scored, found, place) for scored, found in sets]

    def present(self, scene: Scene, judged: tuple[str, _Verdicts] | None) -> None:
        if not judged or not scene.fit:
            return
        (name, verdicts), classes, colours = judged, scene.fit.model.classes, theme.colours
        self.label.offer_names(classes if len(classes) > 2 else [name])
        self.label.select(name)
        self.label.setVisible(len(classes) > 2)
        keys = [Key(_("training"), colours.accent), Key(_("test"), colours.warning, style=DASHED)]
        for each in (self.roc, self.precision, self.calibration):
            each.legend.show_keys(keys[: len(verdicts)])
        self.roc.draw(verdicts, lambda its: (its.curves.roc, ([its.false_alarms], [its.recall])))
        self.precision.draw(
            verdicts, lambda its: (its.curves.precision_recall, ([its.recall], [its.precision]))
        )
        self.calibration.setVisible(scene.fit.model.scorer.probabilistic)
        self.calibration.draw(verdicts, lambda its: (its.curves.calibration,) * 2)
