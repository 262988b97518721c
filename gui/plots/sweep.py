"""Training and validation error, and the weights, over a range of penalties or degrees."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.comparison import Candidate, best_of, cross_validate, every_value, weight_paths
from engine.language import N_, _
from engine.learners.suitability import offered
from engine.recipe import SETTINGS
from engine.views.scene import Scene
from engine.wording import number, percent
from gui.document import Document
from gui.layouts import STRETCH, column, row
from gui.panels.study import Study
from gui.plots.ink import DASHED, DOTTED, marker, pen
from gui.plots.legend import Key
from gui.plots.view import Chart
from gui.theme import theme
from gui.view import View
from gui.widgets import Choice, Line, button

_MOST_PATHS, _NAMED_PATHS = 60, 6


class _Sweep(NamedTuple):
    setting: str
    standings: list[Candidate]
    paths: dict[str, list[float]] | None = None

    @property
    def x(self) -> Floats:
        """Penalties are spaced by their powers of ten."""
        values = np.array([each.changes[self.setting] for each in self.standings], dtype=float)
        return values if self.setting == "degree" else np.log10(values)


class _Chart(Chart):
    def __init__(self, document: Document, title: str, help: str) -> None:
        super().__init__(document, title, help)
        self.setLayout(column(self.legend, (self.plot, 1), spacing=0))
        self.hide()

    def frame(self, setting: str, x: Floats, heights: Floats, name: str) -> None:
        self.plot.name_axes(_(SETTINGS[setting].label), name)
        self.plot.rulers[0].count_in_powers(setting != "degree")
        self.plot.rulers[0].finest = 1
        low, high = float(np.nanmin(heights)), float(np.nanmax(heights))
        room = (high - low) * 0.08 or 0.1
        self.plot.frame((x.min() - 0.2, x.max() + 0.2, low - room, high + room))


class SweepView(View):
    always = True
    needs_fit = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setting = Choice(
            _("Setting"), _("The setting to try a range of values for."), shortest=12
        )
        self.study = Study(
            document,
            N_("Sweep"),
            _("Cross-validate each value on the training rows."),
            self.start,
            self._draw,
        )
        self.apply = button(
            _("Use the best value"),
            _("Use the value with the lowest validation error."),
            self._apply,
        )
        self.verdict = Line("muted")
        self.errors = _Chart(
            document, _("Sweep: error"), _("Training and validation error for each value.")
        )
        self.paths = _Chart(
            document, _("Sweep: weights"), _("Each term's working weight for each value.")
        )
        self.sweep: _Sweep | None = None
        charts = row((self.errors, 1), (self.paths, 1))
        self.setLayout(
            column(
                row(self.study.switch, self.setting, self.apply, (self.verdict, 1)),
                (charts, 100),
                STRETCH,
                spacing=2,
            )
        )
        self.apply.hide()
        theme.changed.connect(self._redraw)

    def start(self) -> None:
        if (fit := self.document.fit) and (setting := self.setting.value):
            run = fit.run

            def work() -> Iterator[_Sweep]:
                standings = every_value(run, setting)
                sweep = cross_validate(run.selection, run.asked, standings, with_training=True)
                for standings in sweep:
                    yield _Sweep(setting, standings)
                yield _Sweep(setting, standings, weight_paths(run, standings))

            self.study.begin(work, _("Sweeping…"), (setting,))

    def _apply(self) -> None:
        if self.sweep and (best := best_of(self.sweep.standings)):
            self.study.adopt(best)

    def _redraw(self) -> None:
        self._draw(self.sweep)

    def _draw(self, sweep: _Sweep | None) -> None:
        self.sweep = sweep
        best = best_of(sweep.standings) if sweep else None
        self.errors.setVisible(bool(best))
        self.paths.setVisible(bool(best and sweep and sweep.paths))
        self.apply.setVisible(bool(best and sweep and sweep.paths is not None))
        self.verdict.say(
            next((each.reason for each in sweep.standings if each.reason), "") if sweep else ""
        )
        if sweep and best:
            self._describe(sweep, best)
            self._draw_errors(sweep, sweep.standings.index(best))
            if sweep.paths:
                self._draw_paths(sweep, sweep.paths, sweep.standings.index(best))

    def _describe(self, sweep: _Sweep, best: Candidate) -> None:
        use = _("Use degree {value}") if sweep.setting == "degree" else _("Use λ = {value}")
        self.apply.setText(use.format(value=number(float(best.changes[sweep.setting]))))
        if sweep.paths is None:
            unfinished = _("Unfinished: only {done} of the folds have been tried.")
            self.verdict.say(unfinished.format(done=len(best.validation)))
        else:
            lowest = _("The lowest validation error is {error}.")
            self.verdict.say(lowest.format(error=percent(1 - best.accuracy)))

    def _draw_errors(self, sweep: _Sweep, best: int) -> None:
        x, chart, colours = sweep.x, self.errors, theme.colours
        training = [
            100 * (1 - np.mean(each.training)) if each.training else np.nan
            for each in sweep.standings
        ]
        validation = [100 * (1 - each.accuracy) for each in sweep.standings]
        chart.frame(sweep.setting, x, np.array([training, validation]), _("error, %"))
        chart.lines.draw(
            [
                (np.array([x, training]), pen(colours.accent, 2)),
                (np.array([x, validation]), pen(colours.warning, 2, DASHED)),
            ]
        )
        chart.marks.draw([([x[best]], [validation[best]], marker(colours.warning, size=10))])
        chart.legend.show_keys(
            [
                Key(_("training"), colours.accent),
                Key(_("validation"), colours.warning, style=DASHED),
            ]
        )

    def _draw_paths(self, sweep: _Sweep, paths: dict[str, list[float]], best: int) -> None:
        """The weights that are largest at the best value are named, and lie on top."""
        x, chart, colours = sweep.x, self.paths, theme.colours
        names = sorted(paths, key=lambda name: -np.nan_to_num(abs(paths[name][best])))[:_MOST_PATHS]
        inks = {name: colours.of_class(place) for place, name in enumerate(names[:_NAMED_PATHS])}
        chart.frame(sweep.setting, x, np.array([paths[name] for name in names]), _("weight"))
        lines = [(np.array([[x[best]] * 2, chart.plot.bounds[2:]]), pen(colours.muted, 1, DOTTED))]
        for name in reversed(names):
            lines.append((np.array([x, paths[name]]), pen(inks.get(name, colours.faint), 1.4)))
        chart.lines.draw(lines)
        chart.legend.show_keys([Key(name, ink) for name, ink in inks.items()])

    def present(self, scene: Scene, _result: None) -> None:
        self.study.present(scene)
        if scene.fit:
            on_offer = offered(
                scene.workspace.recipe.reset("optimizer"), len(scene.fit.model.classes)
            )
            names = [name for name in ("l2", "l1", "degree") if name in on_offer]
            if len(self.setting.choices) == 1 < len(names):  # The only one was nobody's choice.
                self.setting.offer({})
            self.setting.offer({name: _(SETTINGS[name].label) for name in names})
            self.study.switch.setEnabled(bool(self.setting.choices))
            self.setting.setVisible(bool(self.setting.choices))
            if not self.setting.choices:
                self.verdict.say(_("This model has no penalty or degree to sweep."))
