"""Every model, cross-validated on the same folds."""

from functools import partial

from engine import wording
from engine.comparison import DEFAULT_FOLDS, Candidate, cross_validate, every_model
from engine.language import N_, _
from engine.learners.catalog import MODELS
from engine.views.scene import Scene
from engine.wording import Grid
from gui.document import Document
from gui.layouts import column, row
from gui.panels.grids import GridRow
from gui.panels.study import Study
from gui.view import View
from gui.widgets import Counter, Line, label


class Comparison(View):
    always = True
    needs_fit = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.folds = Counter(
            _("Folds"),
            _("The training rows are dealt into this many folds, and each is held out in turn."),
            2,
            10**9,
            DEFAULT_FOLDS,
        )
        self.study = Study(
            document,
            N_("Compare models"),
            _("Cross-validate every model on the same folds."),
            self.start,
            self._draw,
        )
        self.grids, self.hint = GridRow(titled=False), Line("muted")
        self.standings: list[Candidate] = []
        self.setLayout(
            column(
                row(self.study.switch, label(_("Folds")), self.folds, (self.hint, 1)),
                (self.grids, 1),
                spacing=2,
            )
        )
        self.grids.picked.connect(self._open)

    def start(self) -> None:
        if fit := self.document.fit:
            run = fit.run
            folds = min(self.folds.value(), run.problem.design.row_count)
            work = partial(cross_validate, run.selection, run.asked, every_model(run.asked), folds)
            self.study.begin(work, _("Comparing…"), ("model", "multiclass"))

    def _draw(self, standings: list[Candidate] | None) -> None:
        self.standings = sorted(
            standings or [],
            key=lambda each: -each.accuracy if each.validation and not each.reason else 1,
        )
        if self.standings:
            self.grids.show_grids([_ranking(self.standings)])
            self.hint.say(
                _("Click a line to open that model. Test rows and the threshold took no part.")
            )
        else:
            self.grids.show_grids([])
            self.hint.say("")

    def _open(self, _grid: int, line: int, _column: int) -> None:
        self.study.adopt(self.standings[line])

    def present(self, scene: Scene, _result: None) -> None:
        self.study.present(scene)


def _ranking(standings: list[Candidate]) -> Grid:
    rows = []
    for each in standings:
        figures = ["", ""]
        if each.validation and not each.reason:
            figures = [wording.percent(each.accuracy), "± " + wording.percent(each.spread)]
        name = _(MODELS[each.changes["model"]].label)
        rows.append([name, *figures, each.reason or str(len(each.validation))])
    headings = [_("model"), _("held-out accuracy"), _("spread"), _("folds done")]
    return Grid(_("Compare models"), headings, rows)
