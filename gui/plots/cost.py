"""The cost, iteration by iteration."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.fit import Fit
from engine.history import PASSES, SECONDS
from engine.language import _
from engine.views.plane import Bounds
from engine.views.scene import Scene
from engine.views.surface import Lines
from engine.views.trace import (
    ITERATIONS,
    Trace,
    cost_now,
    counts_errors,
    horizon,
    run_names,
    test_trace,
    trace_of,
)
from engine.wording import number
from gui.document import Document
from gui.layouts import card, row
from gui.plots.ink import DASHED, DOTTED, marker, pen
from gui.plots.items import Curves, Group, Marks, Stroke
from gui.plots.legend import Key
from gui.plots.ruler import round_step
from gui.plots.view import PlotView
from gui.theme import theme
from gui.view import Order
from gui.widgets import Choice, Line, heading, label, toggle

_RIVALS_IN_A_RACE = 5


class _Costs(NamedTuple):
    own: Trace | None
    """None for a generative model among descents, which its far larger cost would flatten."""
    pinned: list[Trace | None]
    test: Lines | None
    best: float | None
    measure: int
    is_log: bool
    is_race: bool
    """Rivals differ a thousandfold in effort, so on a log scale both axes are."""


class CostView(PlotView):
    def __init__(self, document: Document) -> None:
        super().__init__(
            document,
            _("Cost"),
            _(
                "The cost J at each iteration. The dotted line is its minimum. Click to go to an "
                "iteration."
            ),
        )
        self.name, self.value = Line("muted"), Line("muted", right=True)
        self.measures = {ITERATIONS: _("iteration"), PASSES: _("passes"), SECONDS: _("seconds")}
        self.measure = Choice(
            _("Horizontal axis"),
            _("Compare runs by iterations, by passes over the data, or by time."),
            self.measures,
        )
        self.log = toggle(
            _("Log"), _("Show the distance from the minimum on a log scale."), self.refresh
        )
        self.lines, self.marks = Curves(self.plot), Marks(self.plot, 5)
        remark = _("This model is solved in closed form, so there is no descent to watch.")
        self.closed_form = label(remark, "muted", wrap=True)
        self.closed_form.hide()
        header = row(
            heading(self.title, self.help),
            self.log,
            self.measure,
            (self.name, 3),
            (self.value, 2),
        )
        self.setLayout(row(card(header, self.legend, self.closed_form, (self.plot, 1))))
        self.measure.chosen.connect(self.refresh)
        document.opened.connect(self._choose_scale)
        self.plot.getPlotItem().layout.setContentsMargins(0, 6, 18, 2)  # For "20,000" at the end.
        self._iteration: int | None = None

    @property
    def captions(self) -> list[str]:
        if self._iteration is None:
            return [self.value.text()]
        return [_("Iteration {at:,}").format(at=self._iteration) + " · " + self.value.text()]

    def _choose_scale(self) -> None:
        """A project may hold a race."""
        workspace = self.document.workspace
        self.log.setChecked(bool(workspace and len(workspace.pinned) >= _RIVALS_IN_A_RACE))

    def show_logs(self) -> None:
        self.log.setChecked(True)
        self.refresh()

    def iteration_at(self, x: float) -> int | None:
        if self.measure.isHidden():
            return round(x)
        if self.measure.value != ITERATIONS:
            return None
        return round(10**x if self.log.isChecked() else x)

    def order(self) -> Order:
        return partial(_costs, chosen=self.measure.value, is_log=self.log.isChecked())

    def present(self, scene: Scene, costs: _Costs) -> None:
        fit = scene.fit
        assert fit
        steps = fit.run.learner.optimizer is not None
        symbol = _("0-1 loss") if counts_errors(fit) else "J"
        self.value.say(f"{symbol} = {number(cost_now(fit), 5, padded=True)}")
        self.value.setMinimumWidth(self.value.natural_width)
        self._iteration = fit.state.iteration if steps else None
        self.measure.setVisible(bool(scene.pinned))
        self.log.setVisible(steps)
        self.closed_form.setVisible(not steps and not scene.pinned)
        self._set_axes(fit, costs)
        self._draw(fit, scene.pinned, costs)

    def _set_axes(self, fit: Fit, costs: _Costs) -> None:
        name = _("0-1 loss") if counts_errors(fit) else _("cost J")
        self.plot.name_axes(
            self.measures[costs.measure], _("J − minimum") if costs.is_log else name
        )
        across, up = self.plot.rulers
        across.count_in_powers(costs.is_race)
        across.finest = costs.is_race or costs.measure != SECONDS
        up.count_in_powers(costs.is_log)
        self.plot.frame(self._bounds(fit, costs))

    def _draw(self, fit: Fit, pinned: Sequence[Fit | None], costs: _Costs) -> None:
        colours = theme.colours
        lines, marks = self._guides(fit, costs), []
        own_name, *names = run_names(fit, pinned)
        keys = [Key(own_name, colours.accent)] if costs.own else []
        for place, (name, trace) in enumerate(zip(names, costs.pinned, strict=True)):
            if trace:
                lines += _strokes(trace, colours.of_run(place))
                marks.append(_dot(trace, colours.of_run(place), 7))
                keys.append(Key(name, colours.of_run(place)))
        if costs.own:
            lines += _strokes(costs.own, colours.accent)
            marks.append(_dot(costs.own, colours.accent, 10))
        if costs.test is not None:
            lines.append((costs.test, pen(colours.warning, 1.5, DASHED)))
            keys.append(Key(_("test rows"), colours.warning, style=DASHED))
        self.lines.draw(lines)
        self.marks.draw(marks)
        self.legend.show_keys(keys)
        is_alone = costs.own is not None and len(keys) == 1
        self.legend.setVisible(not is_alone)
        self.name.say(own_name if is_alone or not costs.own else "")

    def _guides(self, fit: Fit, costs: _Costs) -> list[Stroke]:
        """The minimum, and each iteration at which the rate was changed."""
        (left, right, bottom, top), colours = self.plot.bounds, theme.colours
        lines = []
        if costs.best is not None:
            level = np.array([[left, right], [costs.best] * 2])
            lines.append((level, pen(colours.text, 1.3, DOTTED, 0.55)))
        if costs.measure == ITERATIONS and not costs.is_race:
            for since, _rate in fit.run.recipe.rate_changes:
                upright = np.array([[since, since], [bottom, top]])
                lines.append((upright, pen(colours.faint, 1, DASHED)))
        return lines

    @staticmethod
    def _bounds(fit: Fit, costs: _Costs) -> Bounds:
        traces = filter(None, [costs.own, *costs.pinned])
        x, y = np.hstack(
            [line for each in traces for line in (each.past, each.future, np.c_[list(each.now)])]
        )
        right = (
            max(horizon(fit), x.max(), 1)
            if costs.measure == ITERATIONS
            else round_step(x.max() or 1)
        )
        heights = [y.min(), y.max(), *([] if costs.best is None else [costs.best])]
        # An overfit's test cost may soar; the training cost must stay legible.
        if costs.test is not None:
            heights += [costs.test[1].min(), min(costs.test[1].max(), 3 * y.max())]
        low, high = min(heights), max(heights)
        # Round limits stand still from frame to frame.
        step = 1 if costs.is_log else round_step((high - low) / 10 or abs(high) / 10 or 0.1)
        low, high = math.floor(low / step) * step, math.ceil(high / step) * step
        if costs.is_race:
            return (
                x.min() - 0.1,
                max(math.ceil(x.max()), x.min()) + 0.1,
                low - step / 2,
                high + step / 2,
            )
        return -0.02 * right, 1.02 * right, low - step / 2, high + step / 2


def _costs(scene: Scene, chosen: int, is_log: bool) -> _Costs:
    fit, measure = scene.fit, chosen if scene.pinned else ITERATIONS
    assert fit
    is_race = is_log and bool(scene.pinned)
    pinned = [
        trace_of(each, measure, is_log, is_race) if each and each.run.learner.optimizer else None
        for each in scene.pinned
    ]
    is_shown = fit.run.kind.loss is not None or not any(pinned)
    return _Costs(
        own=trace_of(fit, measure, is_log, is_race) if is_shown else None,
        pinned=pinned,
        test=None if is_log or measure != ITERATIONS else test_trace(fit),
        best=fit.goal.state.cost if fit.goal and is_shown and not is_log else None,
        measure=measure,
        is_log=is_log,
        is_race=is_race,
    )


def _strokes(trace: Trace, colour: str) -> list[Stroke]:
    return [
        (trace.future, pen(colour, _width(trace.future), opacity=0.3)),
        (trace.past, pen(colour, _width(trace.past))),
    ]


def _dot(trace: Trace, colour: str, size: float) -> Group:
    return [trace.now[0]], [trace.now[1]], marker(colour, size=size)


def _width(line: Lines) -> float:
    """A wide pen takes fifty times as long over a curve that zigzags."""
    return 1 if np.count_nonzero(np.diff(line[1]) > 0) > 20 else 2
