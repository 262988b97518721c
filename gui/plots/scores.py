"""Each row on a curve of its score: the sigmoid, or the loss against the margin."""

import numpy as np

from engine.arrays import Floats, Integers
from engine.fit import Fit
from engine.language import _
from engine.learners.catalog import MODELS
from engine.learners.losses import (
    sigmoid,
)
from engine.views.scene import Scene
from gui.document import Document
from gui.layouts import column, row
from gui.plots.ink import DASHED, class_marker, marker, pen
from gui.plots.items import Curves, Marks
from gui.plots.legend import Key
from gui.plots.ruler import round_step
from gui.plots.view import PlotView
from gui.theme import theme
from gui.view import Order
from gui.widgets import Choice, Line

_MOST_ROWS = 600
_Rows = tuple[Floats, Integers, Integers]
"""Their scores, their labels, and the places among them of those that the user has picked."""
LOSSES = [kind.loss for kind in MODELS.values() if kind.loss]


class _RowsOnACurve(PlotView):
    def __init__(self, document: Document, title: str, help: str) -> None:
        super().__init__(document, title, help)
        self.lines, self.marks = Curves(self.plot), Marks(self.plot, 5)
        self.caption = Line("muted")
        document.selection.changed.connect(self.refresh)

    def order(self) -> Order:
        chosen = self.document.selection.rows[:50]

        def rows(scene: Scene) -> _Rows | None:
            if not (scene.fit and self.suits(scene.fit)):
                return None
            train = scene.fit.train
            picked = np.clip(train.rows.searchsorted(chosen), 0, len(train.rows) - 1)
            picked = picked[train.rows[picked] == chosen]
            places = np.concatenate(
                [picked, np.arange(0, len(train.rows), 1 + len(train.rows) // _MOST_ROWS)]
            )
            return train.scores[places], train.labels[places], np.arange(len(picked))

        return rows

    def draw_rows(self, fit: Fit, x: Floats, y: Floats, labels: Integers, picked: Integers) -> None:
        groups = [
            (x[labels == place], y[labels == place], class_marker(place, 7)) for place in (0, 1)
        ]
        self.marks.draw(
            [*groups, (x[picked], y[picked], marker(theme.colours.accent, size=18, hollow=True))]
        )
        rows = len(fit.train.rows)
        self.caption.say(
            _("{shown:,} of {rows:,} training rows").format(shown=len(x) - len(picked), rows=rows)
        )
        self.caption.setVisible(rows >= _MOST_ROWS)


class SigmoidView(_RowsOnACurve):
    def __init__(self, document: Document) -> None:
        super().__init__(
            document,
            _("Sigmoid"),
            _("Each row's score z becomes a probability g(z) = 1/(1 + e⁻ᶻ)."),
        )
        self.setLayout(column((self.plot, 1), self.caption, spacing=0))

    @staticmethod
    def suits(fit: Fit) -> bool:
        return len(fit.model.classes) == 2 and fit.model.scorer.probabilistic

    def present(self, scene: Scene, rows: _Rows | None) -> None:
        if not rows or not scene.fit:
            return
        (scores, labels, picked), model, colours = rows, scene.fit.model, theme.colours
        reach = round_step(max(5.0, min(float(abs(scores).max()), 50)))
        z = np.linspace(-reach, reach, 161)
        cut = float(np.clip(model.cut, -reach, reach))
        self.plot.name_axes(_("score z"), f"P({model.classes[1]})")
        self.plot.frame((-1.04 * reach, 1.04 * reach, -0.08, 1.08))
        threshold = np.array([[-reach, cut, cut], [model.threshold, model.threshold, 0]])
        self.lines.draw(
            [
                (threshold, pen(colours.faint, 1, DASHED)),
                (np.array([z, sigmoid(z)]), pen(colours.text, 1.5)),
            ]
        )
        self.draw_rows(scene.fit, np.clip(scores, -reach, reach), sigmoid(scores), labels, picked)


class LossView(_RowsOnACurve):
    def __init__(self, document: Document) -> None:
        help = _(
            "What a row costs against its margin t·z. Left of 0 it is misclassified. The 0-1 "
            "loss has no slope to follow."
        )
        super().__init__(document, _("Loss"), help)
        self.choice = Choice(_("Loss"), _("The curve to put the rows on."))
        self.choice.offer(
            {
                None: _("This model's loss"),
                **{place: _(loss.label) for place, loss in enumerate(LOSSES)},
                -1: _("0-1 loss"),
            }
        )
        self.choice.chosen.connect(self.refresh)
        self.setLayout(
            column(self.legend, (self.plot, 1), row((self.caption, 1), (self.choice, 1)), spacing=0)
        )

    @staticmethod
    def suits(fit: Fit) -> bool:
        return len(fit.model.classes) == 2

    def present(self, scene: Scene, rows: _Rows | None) -> None:
        if not rows or not scene.fit:
            return
        (scores, labels, picked), colours = rows, theme.colours
        own = LOSSES.index(scene.fit.run.kind.loss or LOSSES[0])
        chosen = own if self.choice.value is None else self.choice.value

        def height(place: int, margins: Floats) -> Floats:
            return (
                LOSSES[place](margins, np.ones_like(margins)).losses
                if place >= 0
                else (margins < 0).astype(float)
            )

        margins = np.concatenate([np.linspace(-3, -1e-9, 31), np.linspace(0, 5, 51)])
        names = {-1: _("0-1 loss")} | {
            place: _(loss.label)
            for place, loss in enumerate(LOSSES)
            if loss.convex or place == chosen
        }
        inks = {place: colours.of_run(place) if place >= 0 else colours.text for place in names}
        self.plot.name_axes(_("margin t·z"), _("loss"))
        self.plot.frame((-3.1, 5.1, -0.2, 3.3))
        self.lines.draw(
            [
                (
                    np.array([margins, height(place, margins)]),
                    pen(ink, 2.4 if place == chosen else 1.2),
                )
                for place, ink in inks.items()
            ]
        )
        self.legend.show_keys([Key(names[place], ink) for place, ink in inks.items()])
        placed = np.clip(scores * (2 * labels - 1), -3, 5)
        self.draw_rows(scene.fit, placed, height(chosen, placed), labels, picked)
