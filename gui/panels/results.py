"""The Results tab: metrics, parameters, curves, and the reasons behind one row."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal

from engine.diagnostics.remedies import FINISH
from engine.fit import Fit
from engine.language import _
from engine.learners.suitability import offered
from engine.views.results import Page, parameter_page, row_page, summary_page
from engine.views.scene import Scene
from gui.document import Document
from gui.forms import field_driving
from gui.layouts import STRETCH, Tabs, column, holder, row
from gui.panels.generative import GenerativeTools
from gui.panels.grids import GridRow
from gui.plots.curves import CurvesView
from gui.view import Order, View
from gui.widgets import button, label

_QUICK_ROWS = 20_000


class PageView(View):
    def __init__(
        self, document: Document, page_maker: Callable[[], Callable[[Fit, bool], Page]]
    ) -> None:
        """The maker is called on the window's thread, and what it returns on the worker's."""
        super().__init__(document)
        self._page_maker = page_maker
        self.remark, self.grids = label(role="muted", wrap=True), GridRow()
        self.remedy = button(
            _(FINISH.label),
            _("Switch to the exact solver, and go to its answer."),
            lambda: document.remedy(**FINISH.changes),
        )
        self.remedy.hide()
        self.top = row((self.remark, 1), self.remedy)
        self.setLayout(column(self.top, (self.grids, 1), spacing=2))

    def order(self) -> Order:
        make = self._page_maker()
        return lambda scene: (
            scene.fit
            and make(scene.fit, not scene.moving or scene.fit.run.table.row_count < _QUICK_ROWS)
        )

    def present(self, scene: Scene, page: Page) -> None:
        self.remark.setText(page.remark)
        self.remark.setVisible(bool(page.remark))
        self.remedy.setVisible(page.is_unfinished)
        self.grids.show_grids(page.grids)


class ResultsPanel(View):
    rows_picked = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.summary = PageView(document, lambda: summary_page)
        self.parameters = PageView(document, lambda: lambda fit, _unhurried: parameter_page(fit))
        self.curves = CurvesView(document)
        self.row = PageView(document, self._row_maker)
        self.generative = GenerativeTools(document)
        self.threshold = field_driving(document, "threshold")
        self.threshold.setFixedWidth(190)
        self.threshold_row = holder(row(label(self.threshold.name), self.threshold))
        pages = [
            (
                _("Metrics"),
                _("Accuracy and the confusion matrix. Click a count to see its rows."),
                self.summary,
            ),
            (_("Parameters"), _("What was fitted, in the file's units."), self.parameters),
            (_("Curves"), _("ROC, precision against recall, and calibration."), self.curves),
            (_("One row"), _("How the selected row's prediction comes about."), self.row),
            (_("Generate"), _("Draw new rows from the fitted model."), self.generative),
        ]
        self.tabs = Tabs(_("Results"), pages, STRETCH, self.threshold_row, role="segments")
        self.setLayout(row(self.tabs))
        self.parameters.top.addWidget(self.generative.to_logistic)

        self.summary.grids.picked.connect(self._pick_rows)
        document.selection.changed.connect(self.row.refresh)

    def _row_maker(self) -> Callable[[Fit, bool], Page]:
        chosen = self.document.selection.row
        return lambda fit, _unhurried: row_page(fit, chosen)

    def _pick_rows(self, grid: int, actual: int, column: int) -> None:
        fit = self.document.fit
        sets = list(fit.both()) if fit else []
        if fit and 1 <= grid <= len(sets) and column:
            scored, classes = sets[grid - 1], fit.model.classes
            title = (
                _("training, {actual} predicted as {predicted}")
                if grid == 1
                else _("test, {actual} predicted as {predicted}")
            )
            rows = scored.rows[
                np.flatnonzero((scored.labels == actual) & (scored.predicted == column - 1))
            ]
            self.document.selection.pick(
                rows, title.format(actual=classes[actual], predicted=classes[column - 1])
            )
            self.rows_picked.emit()

    def present(self, scene: Scene, _result: None) -> None:
        assert scene.fit
        recipe = scene.fit.run.recipe
        self.threshold_row.setVisible("threshold" in offered(recipe, len(scene.fit.model.classes)))
        self.threshold.show_value(recipe.threshold)
        self.tabs.offer(self.generative, scene.fit.run.kind.generative is not None)
        self.generative.offer_logistic(scene.fit)
