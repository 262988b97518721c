"""The cost over two parameters, with each run's path on it."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.fit import Fit
from engine.language import _
from engine.recipe import STEPPING
from engine.views.landscape import MOST_MINIMISED, Landscape, has_landscape, landscapes, path_of
from engine.views.scene import Scene
from engine.views.trace import run_names
from gui.document import Document
from gui.layouts import column, row
from gui.plots.ink import marker, pen, rgb
from gui.plots.items import Curves, Group, Marks, Picture, Stroke
from gui.plots.legend import Key
from gui.plots.view import PlotView
from gui.theme import theme
from gui.view import Order
from gui.widgets import Choice, Line
from gui.worker import Job

_MOST_DOTS = 40
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _pairs_among(count: int) -> dict[tuple[int, int], str]:
    """Those with the intercept come last."""
    pairs = combinations(range(count if count <= MOST_MINIMISED else 0), 2)
    return {
        pair: "θ{}, θ{}".format(*pair).translate(_SUBSCRIPTS)
        for pair in sorted(pairs, key=lambda pair: pair[0] == 0)
    }


def _paths_on(landscape: Landscape, paths: list[Floats | None]) -> tuple[list[Stroke], list[Group]]:
    """The open run's path is the last."""
    colours, lines, marks = theme.colours, [], []
    if landscape.optimum is not None:
        x, y = landscape.place(landscape.optimum)
        marks.append((x, y, marker(colours.text, "+", 12)))
    for place, path in enumerate(paths):
        if path is not None and path.shape[1] == len(landscape.origin):
            colour = colours.accent if place == len(paths) - 1 else colours.of_run(place)
            x, y = points = np.clip(landscape.place(path), -1e6, 1e6)
            lines.append((points, pen(colour, 1.5 if len(path) < 100 else 1)))
            marks.append((x[:_MOST_DOTS], y[:_MOST_DOTS], marker(colour, size=4)))
            marks.append((x[-1:], y[-1:], marker(colour, size=9)))
    return lines, marks


class LandscapeView(PlotView):
    def __init__(self, document: Document) -> None:
        super().__init__(
            document,
            _("Landscape"),
            _(
                "The cost for every value of two parameters, more heavily shaded where it is "
                "higher. Click to start a run from there."
            ),
        )
        self.landscape: Landscape | None = None
        self._subject: Any = None
        self._paths: list[Floats | None] = []
        self.relief, self.contours = Picture(self.plot, 0), Curves(self.plot, 1)
        self.lines, self.marks = Curves(self.plot, 5), Marks(self.plot, 6)
        self.caption = Line("muted")
        self.pair = Choice(_("Parameters"), _("The two parameters on the axes."), shortest=7)
        self.setLayout(column((self.plot, 1), row((self.caption, 1), self.pair), spacing=0))
        self.pair.chosen.connect(self.refresh)
        document.opened.connect(lambda: self.pair.offer({}))
        self.plot.clicked.connect(self._start_at)
        theme.changed.connect(self._draw_relief)

    @property
    def captions(self) -> list[str]:
        return [self.caption.text()]

    @staticmethod
    def suits(fit: Fit) -> bool:
        return has_landscape(fit.run)

    def order(self) -> Order:
        def paths(scene: Scene) -> list[Floats | None]:
            fit = scene.fit
            return (
                [path_of(each, fit.run) if each else None for each in (*scene.pinned, fit)]
                if fit and self.suits(fit)
                else []
            )

        return paths

    def present(self, scene: Scene, paths: list[Floats | None]) -> None:
        if not paths or not scene.fit:
            return
        run, self._paths = scene.fit.run, paths
        self._name_paths(run_names(scene.fit, scene.pinned))
        if (pairs := _pairs_among(len(scene.fit.state.weights))) != self.pair.choices:
            self.pair.offer({})  # Other parameters start from the usual pair.
            self.pair.offer(pairs)
        cost = (run.problem, run.recipe.reset(*STEPPING), self.pair.value)
        start = run.history.checkpoints[0].weights
        is_another_cost = not self._subject or self._subject[0] != cost
        if is_another_cost and self.landscape and self.document.is_dragging:
            return  # The next frame would outdate a new one. It waits for the end of the drag.
        if is_another_cost or not self._still_covers(start):
            self._subject = cost, start
            self.landscape = None
            self.document.workers.landscape.replace(
                Job(partial(landscapes, scene.fit, self.pair.value), self._show)
            )
            self._draw_relief()
        self._draw_paths()

    def _name_paths(self, names: list[str]) -> None:
        """For a saved figure. On screen, the cost plot's legend serves for both."""
        own, *pinned = names
        keys = [
            Key(name, theme.colours.of_run(place))
            for place, name in enumerate(pinned)
            if self._paths[place] is not None
        ]
        self.legend.show_keys([Key(own, theme.colours.accent), *keys] if keys else [])

    def _still_covers(self, start: Floats) -> bool:
        if np.array_equal(start, self._subject[1]):
            return True
        if not self.landscape or not self.landscape.is_minimised:
            return False
        (x,), (y,) = self.landscape.place(start)
        left, right, bottom, top = self.landscape.bounds
        return bool(left <= x <= right and bottom <= y <= top)

    def _show(self, landscape: Landscape) -> None:
        self.landscape = landscape
        self.plot.name_axes(*landscape.labels)
        self.plot.frame(landscape.bounds)
        self.caption.say(landscape.caption)
        self.pair.setVisible(landscape.is_minimised and len(self.pair.choices) > 1)
        self._draw_relief()
        self._draw_paths()

    def _draw_relief(self) -> None:
        landscape, colours = self.landscape, theme.colours
        self.contours.draw(
            [(landscape.contours, pen(colours.faint, 1, opacity=0.8))] if landscape else []
        )
        if landscape:
            low, high = rgb(colours.card), rgb(colours.faint)
            self.relief.draw(
                (low + (high - low) * 0.6 * landscape.heights[..., None] ** 2).astype(np.uint8),
                landscape.bounds,
            )
        else:
            self.relief.clear()

    def _draw_paths(self) -> None:
        lines, marks = _paths_on(self.landscape, self._paths) if self.landscape else ([], [])
        self.lines.draw(lines)
        self.marks.draw(marks)

    def _start_at(self, x: float, y: float) -> None:
        workspace, fit = self.document.workspace, self.document.fit
        if self.landscape and workspace and fit and self.document.is_current:
            encoder = fit.run.problem.encoder
            weights = self.landscape.weights_at(x, y).reshape(-1, len(encoder.terms) + 1)
            names, theta = encoder.file_units.names, encoder.file_units.theta(weights)
            known = [dict(zip(names, line, strict=True)) for line in theta.tolist()]
            start = [
                line.get(name, 0.0) for line in known for name in fit.run.problem.all_term_names
            ]
            self.document.change(start=start, poor_guess=False)
