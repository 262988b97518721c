"""The cost over two parameters, with each run's path on it."""

from functools import partial
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.fit import Fit
from engine.language import _
from engine.recipe import STEPPING
from engine.views.landscape import MOST_MINIMISED, Landscape, has_landscape, landscapes, path_of
from engine.views.scene import Scene
from gui.document import Document, Order
from gui.layouts import column, row
from gui.plots.ink import marker, pen, rgb
from gui.plots.items import Curves, Marks, Picture
from gui.plots.view import PlotView
from gui.theme import theme
from gui.widgets import Choice, Line
from gui.worker import Job

_MOST_DOTS = 40


class LandscapeView(PlotView):
    def __init__(self, document: Document) -> None:
        super().__init__(
            document,
            _("Landscape"),
            _(
                "The cost for every value of two parameters, more heavily shaded where it is "
                "higher. Click to "
                "start a run from there."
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
        size = len(scene.fit.state.weights)
        pairs = (
            [(a, b) for a in range(size) for b in range(a + 1, size)]
            if size <= MOST_MINIMISED
            else []
        )
        self.pair.offer(
            {
                pair: "θ{}, θ{}".format(*("₀₁₂₃₄₅₆₇"[place] for place in pair))
                for pair in sorted(pairs, key=lambda pair: not pair[0])
            }
        )
        cost = (run.problem, run.recipe.reset(*STEPPING), self.pair.value)
        start = run.history.checkpoints[0].weights
        if not self._subject or self._subject[0] != cost or not self._still_covers(start):
            self._subject = cost, start
            self.landscape = None
            self.document.workers.landscape.replace(
                Job(partial(landscapes, scene.fit, self.pair.value), self._show)
            )
            self._draw_relief()
        self._draw_paths()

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
        landscape, colours, lines, marks = self.landscape, theme.colours, [], []
        if landscape and landscape.optimum is not None:
            marks.append((*landscape.place(landscape.optimum), marker(colours.text, "+", 12)))
        for place, path in enumerate(self._paths if landscape else []):
            if landscape and path is not None and path.shape[1] == len(landscape.origin):
                colour = colours.accent if place == len(self._paths) - 1 else colours.of_run(place)
                points = np.clip(landscape.place(path), -1e6, 1e6)
                lines.append((points, pen(colour, 1.5 if len(path) < 100 else 1)))
                marks += [
                    (*points[:, :_MOST_DOTS], marker(colour, size=4)),
                    (*points[:, -1:], marker(colour, size=9)),
                ]
        self.lines.draw(lines)
        self.marks.draw(marks)

    def _start_at(self, x: float, y: float) -> None:
        workspace, fit = self.document.workspace, self.document.fit
        if self.landscape and workspace and fit and self.document.is_current:
            encoder = fit.run.problem.encoder
            names, to_terms = encoder.in_file_units
            theta = (
                self.landscape.weights_at(x, y).reshape(-1, len(encoder.terms) + 1).dot(to_terms)
            )
            known = [dict(zip(names, line, strict=True)) for line in theta.tolist()]
            start = [
                line.get(name, 0.0) for line in known for name in fit.run.problem.all_term_names
            ]
            self.document.change(start=start, poor_guess=False)
