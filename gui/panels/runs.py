"""The Runs tab: pinned runs and races, the comparison of models, and sweeps."""

from dataclasses import replace
from functools import partial

from engine import wording
from engine.language import N_, _
from engine.race import race
from engine.run import THE_END
from engine.views.scene import Scene
from engine.views.trace import cost_now, run_name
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
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.grids, self.hint = GridRow(titled=False), Line("muted")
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
    rows = []
    for fit in (scene.fit, *scene.pinned):
        if fit is None:
            rows.append([_("cannot be fitted"), *[""] * 6])
            continue
        name = (
            _("{run} (open)").format(run=run_name(fit.run))
            if fit is scene.fit
            else run_name(fit.run, scene.fit.run)
        )
        *_others, passes, seconds = fit.trace[:, fit.state.iteration].tolist()
        outcome = _(wording.OUTCOMES[fit.outcome]) if fit.is_final else ""
        figures = [
            f"{fit.state.iteration:,}",
            f"{passes:,.0f}",
            wording.number(1000 * seconds, 2),
            wording.number(cost_now(fit), 7),
        ]
        rows.append([name, *figures, wording.percent(fit.train.accuracy), outcome])
    return Grid(
        _("Runs"),
        [_("run"), _("iteration"), _("passes"), _("ms"), _("cost"), _("accuracy"), _("outcome")],
        rows,
    )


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
