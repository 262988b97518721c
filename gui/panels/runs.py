"""The Runs tab: pinned runs and races, the comparison of models, and sweeps."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from engine import wording
from engine.fit import Fit
from engine.language import N_, _
from engine.race import race
from engine.run import THE_END
from engine.views.scene import Scene
from engine.views.trace import cost_now, run_names
from engine.wording import Grid
from engine.workspace import KeptRun
from gui.document import Document
from gui.layouts import STRETCH, Tabs, column, holder, row
from gui.panels.comparison import Comparison
from gui.panels.grids import GridRow
from gui.plots.sweep import SweepView
from gui.view import Order, View
from gui.widgets import Line, button
from gui.worker import Job


class PinnedRuns(View):
    raced = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.grids, self.hint = GridRow(titled=False, widest_column=380), Line("muted")
        self.race = button(
            _("Race every optimizer"),
            _("Run each optimizer from the same start, and pin them all."),
            self._race,
        )
        self.reopen = button(
            _("Open"), _("Go back to the selected run's table and settings."), self._reopen
        )
        self.unpin = button(_("Unpin"), _("Take the selected run off the plots."), self._unpin)
        self.clear = button(
            _("Unpin all"), _("Take every pinned run off the plots."), partial(self._keep, ())
        )
        controls = row(self.race, self.reopen, self.unpin, self.clear, (self.hint, 1))
        self.setLayout(row(holder(column(controls, (self.grids, 1), spacing=2))))
        self._chosen = -1
        self.grids.picked.connect(self._choose)

    def _choose(self, _grid: int, line: int, _column: int) -> None:
        self._chosen = line - 1
        self.refresh()

    def _keep(self, pinned: tuple[KeptRun, ...]) -> None:
        if self.document.workspace:
            self._chosen = -1
            self.document.apply(replace(self.document.workspace, pinned=pinned), N_("Unpin"))

    def _unpin(self) -> None:
        if workspace := self.document.workspace:
            self._keep(
                tuple(each for place, each in enumerate(workspace.pinned) if place != self._chosen)
            )

    def _reopen(self) -> None:
        if (workspace := self.document.workspace) and 0 <= self._chosen < len(workspace.pinned):
            kept = workspace.pinned[self._chosen]
            source = workspace.source if kept.table is workspace.table else None
            self.document.apply(
                replace(
                    workspace, table=kept.table, recipe=kept.recipe, source=source, saved_run=kept
                ),
                N_("Open a pinned run"),
            )

    def _race(self) -> None:
        if not (fit := self.document.fit):
            return

        def finished(rivals: tuple[KeptRun, ...]) -> None:
            workspace = self.document.workspace
            if workspace and workspace.table is fit.run.table:
                self.document.apply(
                    replace(workspace, pinned=rivals, iteration=THE_END), N_("Race")
                )
                self.raced.emit()

        self.document.workers.studies.queue(Job(partial(race, fit.run), finished, _("Racing…")))

    def order(self) -> Order:
        return _standings

    def present(self, scene: Scene, grid: Grid) -> None:
        assert scene.fit
        self.grids.show_grids([grid])
        self.race.setVisible(len(scene.fit.run.kind.optimizers) > 1)
        self.clear.setVisible(bool(scene.pinned))
        for each in (self.reopen, self.unpin):
            each.setVisible(0 <= self._chosen < len(scene.pinned))
        self.hint.say(
            "" if scene.pinned else _("Pin a run, then change a setting to see both at once.")
        )


def _standings(scene: Scene) -> Grid:
    assert scene.fit
    fits, names = (scene.fit, *scene.pinned), run_names(scene.fit, scene.pinned)
    names[0] = _("{run} (open)").format(run=names[0])
    has_test = any(fit and fit.test for fit in fits)
    accuracies = [_("training"), _("test")] if has_test else [_("accuracy")]
    headings = [
        _("run"),
        _("iteration"),
        _("passes"),
        _("ms"),
        _("cost"),
        *accuracies,
        _("outcome"),
    ]
    rows = [
        [name, *(_figures(fit, has_test) if fit else [""] * (len(headings) - 1))]
        for name, fit in zip(names, fits, strict=True)
    ]
    return Grid(_("Runs"), headings, rows)


def _figures(fit: Fit, with_test: bool) -> list[str]:
    *_others, passes, seconds = fit.trace[:, fit.state.iteration].tolist()
    scored = [fit.train, fit.test] if with_test else [fit.train]
    return [
        f"{fit.state.iteration:,}",
        f"{passes:,.0f}",
        wording.number(1000 * seconds, 2),
        wording.number(cost_now(fit), 7),
        *(wording.percent(each.accuracy) if each else "–" for each in scored),
        _(wording.OUTCOMES[fit.outcome]) if fit.is_final else _("unfinished"),
    ]


class RunsPanel(Tabs):
    def __init__(self, document: Document) -> None:
        self.pinned = PinnedRuns(document)
        self.comparison = Comparison(document)
        self.sweep = SweepView(document)
        pages = [
            (_("Pinned"), _("Runs kept on the plots."), self.pinned),
            (_("Models"), _("Every model, cross-validated."), self.comparison),
            (_("Sweep"), _("Try a range of penalties or degrees."), self.sweep),
        ]
        super().__init__(_("Runs"), pages, STRETCH, role="segments")
