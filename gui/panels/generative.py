"""What only a generative model can do: make new rows, and hand its line to logistic regression."""

from functools import partial

from PySide6.QtCore import Signal

from engine.data.table import Table
from engine.fit import Fit
from engine.generation import generate
from engine.language import N_, _, pgettext
from engine.views.scene import Scene
from gui.document import Document
from gui.layouts import STRETCH, column, row
from gui.panels.rows import RowsView
from gui.view import View
from gui.widgets import Counter, button, label
from gui.worker import Job

_TO_LOGISTIC = N_("Start logistic regression here")


class GenerativeTools(View):
    always = True
    generated = Signal(object)
    save_asked = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table: Table | None = None
        self._source: Fit | None = None
        self.count = Counter(
            pgettext("how many", "Rows"), _("How many rows to draw."), 1, 100_000, 100
        )
        self.seed = Counter(_("Seed"), _("The same seed draws the same rows."), 0, 10**9)
        self.draw = button(
            _("Generate"),
            _(
                "Pick each row's class by the priors, then draw its features from that class's "
                "density."
            ),
            self._generate,
            "primary",
        )
        self.save = button(
            _("Save as CSV…"),
            _("Save the rows, marked as synthetic."),
            lambda: self.save_asked.emit(self.table),
        )
        self.clear = button(
            _("Clear"), _("Take the generated rows off the plot."), partial(self._show, None)
        )
        self.view = RowsView(
            _("Generated rows"),
            _("Synthetic rows. The plot draws them as small crosses."),
            document.workers.preview,
        )
        self.view.rows.rounded = True
        self.to_logistic = button(
            _(_TO_LOGISTIC),
            _("Gradient descent from this w and b. It moves away, as it has another aim."),
            self._start_logistic,
        )
        rows, seed = label(self.count.accessibleName()), label(self.seed.accessibleName())
        controls = row(rows, self.count, seed, self.seed, self.draw, self.save, self.clear, STRETCH)
        self.setLayout(column(controls, (self.view, 100), STRETCH))
        self._show(None)

    def _generate(self) -> None:
        if fit := self.document.fit:
            self._source = fit
            work = partial(generate, fit, self.count.value(), self.seed.value())
            self.document.workers.preview.replace(
                Job(
                    work,
                    lambda table: self._show(table) if self._source is fit else None,
                    _("Generating…"),
                )
            )

    def _show(self, table: Table | None) -> None:
        self.table = table
        for each in (self.save, self.clear, self.view):
            each.setVisible(table is not None)
        if table:
            self.view.show_table(table)
        self.generated.emit(table)

    def offer_logistic(self, fit: Fit) -> None:
        lines = fit.model.scorer.linear_weights
        self.to_logistic.setVisible(
            fit.run.kind.generative is not None and lines is not None and len(lines) == 1
        )

    def _start_logistic(self) -> None:
        workspace, fit = self.document.workspace, self.document.fit
        if workspace and fit and (parameters := fit.model.theta()):
            known = dict(zip(parameters[0], parameters[1][0].tolist(), strict=True))
            start = [known.get(name, 0.0) for name in fit.run.problem.all_term_names]
            changed = workspace.changed(
                None, model="logistic", optimizer="gd", start=start, poor_guess=False, rate=None
            )
            self.document.apply(changed.at(0), _TO_LOGISTIC)

    def present(self, scene: Scene, _result: None) -> None:
        if self._source and scene.fit and scene.fit.run.history is not self._source.run.history:
            self._source = None
            self._show(None)
