"""Training and validation error, and the weights, over a range of penalties or degrees."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.comparison import Candidate, best_of, cross_validate, every_value, weight_paths
from engine.language import _
from engine.learners.suitability import offered
from engine.recipe import SETTINGS
from engine.views.scene import Scene
from engine.wording import number, percent
from gui.document import Document, View
from gui.layouts import column, row
from gui.panels.study import Study
from gui.plots.ink import DASHED, DOTTED, marker, pen
from gui.plots.items import Curves, Marks
from gui.plots.legend import Key
from gui.plots.view import PlotView
from gui.theme import theme
from gui.widgets import Choice, Line, button

_MOST_PATHS, _NAMED_PATHS = 60, 6


class _Sweep(NamedTuple):
    setting: str
    standings: list[Candidate]
    paths: dict[str, list[float]] | None = None


class _Chart(PlotView):
    def __init__(self, document: Document, title: str, help: str) -> None:
        super().__init__(document, title, help)
        self.lines, self.marks = Curves(self.plot), Marks(self.plot, 5)
        self.setLayout(column(self.legend, (self.plot, 1), spacing=0))
        self.hide()

    def present(self, scene: Scene, result: None) -> None:
        pass

    def frame(self, setting: str, x: np.ndarray, heights: np.ndarray, name: str) -> None:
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
            _("Sweep"),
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
                None,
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
                for standings in cross_validate(run.selection, run.asked, standings):  # noqa: B020
                    yield _Sweep(setting, standings)
                yield _Sweep(setting, standings, weight_paths(run, standings))

            self.study.begin(work, _("Sweeping…"), (setting,))

    def _apply(self) -> None:
        if self.sweep and (best := best_of(self.sweep.standings)):
            self.study.adopt(best)

    def _redraw(self) -> None:
        self._draw(self.sweep)

    def _draw(self, sweep: _Sweep | None) -> None:
        self.sweep, colours = sweep, theme.colours
        best = best_of(sweep.standings) if sweep else None
        self.errors.setVisible(bool(best))
        self.paths.setVisible(bool(best and sweep and sweep.paths))
        self.apply.setVisible(bool(best and sweep and sweep.paths is not None))
        self.verdict.say(
            next((each.reason for each in sweep.standings if each.reason), "") if sweep else ""
        )
        if not sweep or not best:
            return
        setting, standings = sweep.setting, sweep.standings
        values = np.array([each.changes[setting] for each in standings], dtype=float)
        x = values if setting == "degree" else np.log10(values)
        training = np.array(
            [100 * (1 - np.mean(each.training)) if each.training else np.nan for each in standings]
        )
        validation = np.array([100 * (1 - each.accuracy) for each in standings])
        at = standings.index(best)
        self.errors.frame(setting, x, np.concatenate([training, validation]), _("error, %"))
        self.errors.lines.draw(
            [
                (np.array([x, training]), pen(colours.accent, 2)),
                (np.array([x, validation]), pen(colours.warning, 2, DASHED)),
            ]
        )
        self.errors.marks.draw([([x[at]], [validation[at]], marker(colours.warning, size=10))])
        self.errors.legend.show_keys(
            [
                Key(_("training"), colours.accent),
                Key(_("validation"), colours.warning, style=DASHED),
            ]
        )
        self.apply.setText(
            (_("Use degree {value}") if setting == "degree" else _("Use λ = {value}")).format(
                value=number(values[at])
            )
        )
        self.verdict.say(
            _("The lowest validation error is {error}.").format(error=percent(1 - best.accuracy))
        )
        if sweep.paths is None:
            unfinished = _("Unfinished: only {done} of the folds have been tried.")
            self.verdict.say(unfinished.format(done=len(best.validation)))
        if sweep.paths:
            largest = sorted(
                sweep.paths.items(), key=lambda path: -np.nan_to_num(abs(path[1][at]))
            )[:_MOST_PATHS]
            inks = [
                colours.of_class(place) if place < _NAMED_PATHS else colours.faint
                for place in range(len(largest))
            ]
            heights = np.array([path for _name, path in largest])
            self.paths.frame(setting, x, heights, _("weight"))
            chosen = (
                np.array([[x[at]] * 2, self.paths.plot.bounds[2:]]),
                pen(colours.muted, 1, DOTTED),
            )
            self.paths.lines.draw(
                [
                    chosen,
                    *(
                        (np.array([x, path]), pen(ink, 1.4))
                        for path, ink in zip(heights[::-1], inks[::-1], strict=True)
                    ),
                ]
            )
            self.paths.legend.show_keys(
                [
                    Key(name, ink)
                    for (name, _path), ink in zip(largest[:_NAMED_PATHS], inks, strict=False)
                ]
            )

    def present(self, scene: Scene, _result: None) -> None:
        self.study.present(scene)
        if scene.fit:
            on_offer = offered(
                scene.workspace.recipe.reset("optimizer"), len(scene.fit.model.classes)
            )
            self.setting.offer(
                {
                    name: _(SETTINGS[name].label)
                    for name in ("l2", "l1", "degree")
                    if name in on_offer
                }
            )
            self.study.switch.setEnabled(bool(self.setting.choices))
            self.setting.setVisible(bool(self.setting.choices))
            if not self.setting.choices:
                self.verdict.say(_("This model has no penalty or degree to sweep."))
