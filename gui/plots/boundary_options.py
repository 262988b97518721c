"""Under the boundary plot: what its axes and shading are, and the choice of others."""

from PySide6.QtWidgets import QWidget

from engine.fit import Fit
from engine.language import _
from engine.views.estimates import log_likelihood
from engine.views.plane import Plane
from engine.views.surface import EVIDENCE, POSTERIOR
from engine.wording import number
from gui.document import Document
from gui.layouts import column, row
from gui.widgets import Choice, Line


class BoundaryOptions(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.caption, self.aside = Line("muted"), Line("muted")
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
        choices = row((self.aside, 1), self.across, self.up, self.shade, spacing=4)
        self.setLayout(column(self.caption, choices, spacing=3))
        for box in (self.across, self.up):
            box.chosen.connect(self._choose_axes)

    @property
    def captions(self) -> list[str]:
        return [self.caption.text(), self.aside.text()]

    @property
    def shading(self) -> int:
        return POSTERIOR if self.shade.value is None else int(self.shade.value)

    def present(self, fit: Fit | None, plane: Plane) -> None:
        names = [each.column for each in fit.model.encoder.inputs] if fit else []
        chosen = [axis.label for axis in plane.axes if self._document.axes and axis.label in names]
        generative = fit if fit and fit.run.kind.generative else None
        self._offer_axes(names, chosen)
        self._offer_shadings(generative)
        likelihood = _likelihood(generative) if generative else ""
        needs_own_line = bool(plane.caption and (chosen or likelihood))
        self.caption.say(plane.caption if needs_own_line else "")
        self.caption.setVisible(needs_own_line)
        self.aside.say(likelihood if needs_own_line else likelihood or plane.caption)
        self.setVisible(len(names) > 2 or generative is not None or needs_own_line)

    def _offer_axes(self, names: list[str], chosen: list[str]) -> None:
        self.across.offer({None: _("All features"), **{name: name for name in names}})
        self.across.select(chosen[0] if chosen else None)
        self.across.setVisible(len(names) > 2)
        self.up.offer_names(name for name in names if name not in chosen[:1])
        self.up.select(chosen[-1] if chosen else None)
        self.up.setVisible(len(names) > 2 and bool(chosen))

    def _offer_shadings(self, generative: Fit | None) -> None:
        shadings = {}
        if generative:
            shadings = {POSTERIOR: _("Posterior"), EVIDENCE: "P(x)"}
            for place, name in enumerate(generative.model.classes):
                shadings[place] = f"P(x | {name})"
        self.shade.offer(shadings)
        self.shade.setVisible(bool(shadings))

    def _choose_axes(self) -> None:
        first = self.across.value
        others = [
            name for name in (self.up.value, *self.across.choices) if name not in (None, first)
        ]
        self._document.choose_axes(None if first is None else (first, others[0]))


def _likelihood(fit: Fit) -> str:
    return _("Log-likelihood {value}.").format(value=number(log_likelihood(fit), 6))
