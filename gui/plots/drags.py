"""What follows the pointer during a drag. Letting go makes one step that can be undone."""

from collections.abc import Callable, Mapping

import numpy as np

from engine.arrays import Floats
from engine.data.edits import with_cells
from engine.fit import Fit
from engine.language import N_
from engine.learners.gaussian import GaussianScorer
from engine.views.surface import ellipse
from engine.workspace import Workspace
from gui.document import Document
from gui.plots.base import REACH, Place, Plot
from gui.plots.drawing import Drawing


def _shows_every_term(drawing: Drawing, fit: Fit) -> bool:
    return fit.model.encoder.names[1:] == list(drawing.plane.columns)


class _Drag:
    at_optimum = False

    def __init__(self, document: Document, name: str) -> None:
        assert document.workspace
        self.document, self.origin, self._name = document, document.workspace, name
        self._latest: Workspace | None = None

    def moved_to(self, place: Place) -> Workspace:
        raise NotImplementedError

    def move(self, place: Place) -> None:
        self._latest = self.moved_to(place)
        self.document.preview(self._latest, self.at_optimum)

    def finish(self) -> None:
        if self._latest:
            self.document.apply(self._latest, self._name)


class PointDrag(_Drag):
    at_optimum = True

    def __init__(
        self, document: Document, row: int, cells_at: Callable[[Place], Mapping[str, float]]
    ) -> None:
        super().__init__(document, N_("Move a point"))
        self._row, self._cells_at = row, cells_at

    def moved_to(self, place: Place) -> Workspace:
        return self.origin.edited(with_cells(self.origin.table, self._row, self._cells_at(place)))


class BoundaryDrag(_Drag):
    """Its middle slides the line, and either end turns it about the middle."""

    def __init__(
        self, document: Document, fit: Fit, plot: Plot, line: Floats, place: Place
    ) -> None:
        super().__init__(document, N_("Move the boundary"))
        parameters = fit.model.theta()
        assert parameters
        left, right, bottom, top = plot.bounds
        self._scale = np.array([right - left, top - bottom])
        self._slopes, self._cut = parameters[1][0, 1:], fit.model.cut
        self._middle, self._grabbed = (line[:, 0] + line[:, -1]) / 2, np.array(place)
        length = np.linalg.norm((line[:, 0] - line[:, -1]) / self._scale)
        self._turns = (
            len(self._slopes) == 2
            and np.linalg.norm((self._grabbed - self._middle) / self._scale) > length / 6
        )

    @staticmethod
    def at(document: Document, plot: Plot, drawing: Drawing, place: Place) -> "BoundaryDrag | None":
        fit, surface = document.fit, drawing.surface
        if not (fit and fit.run.kind.loss and len(fit.model.classes) == 2):
            return None
        if not (_shows_every_term(drawing, fit) and surface and surface.boundary.size):
            return None
        line = surface.boundary[:, ~np.isnan(surface.boundary[0])]
        near = (
            plot.pixels_between(place, *np.linspace(line[:, 0], line[:, -1], 300).T).min() < REACH
        )
        return BoundaryDrag(document, fit, plot, line, place) if near else None

    def moved_to(self, place: Place) -> Workspace:
        slopes, through = self._slopes, np.array(place)
        if self._turns:
            before, after = (
                complex(*(each - self._middle) / self._scale) for each in (self._grabbed, through)
            )
            turned = complex(*slopes * self._scale) * np.exp(1j * np.angle(after / before))
            slopes, through = np.array([turned.real, turned.imag]) / self._scale, self._middle
        slopes = np.array([float(f"{slope:.4g}") for slope in slopes])
        start = [float(f"{self._cut - slopes.dot(through[: len(slopes)]):.10g}"), *slopes.tolist()]
        return self.origin.changed(None, start=start, poor_guess=False).at(0)


class GaussianDrag(_Drag):
    """The centre moves a mean. The ellipse stretches and turns to stay under the pointer."""

    def __init__(
        self, document: Document, drawing: Drawing, shared: bool, which: int, grabbed: Place | None
    ) -> None:
        super().__init__(document, N_("Move a Gaussian"))
        self._means = np.array([mean for mean, _covariance in drawing.bells])
        self._covariances = np.array(
            [covariance for _mean, covariance in drawing.bells][: 1 if shared else None]
        )
        self._which, self._grabbed = which, grabbed

    @staticmethod
    def at(
        document: Document, plot: Plot, drawing: Drawing, place: Place, centres: bool
    ) -> "GaussianDrag | None":
        fit = document.fit
        if not (fit and _shows_every_term(drawing, fit)):
            return None
        if not isinstance(scorer := fit.model.scorer, GaussianScorer):
            return None
        for which, bell in enumerate(drawing.bells):
            handles = np.hstack([ellipse(*bell, size) for size in ((0,) if centres else (1, 2))])
            if plot.pixels_between(place, *handles).min() < REACH:
                return GaussianDrag(
                    document,
                    drawing,
                    len(scorer.covariances) == 1,
                    which,
                    None if centres else place,
                )
        return None

    def moved_to(self, place: Place) -> Workspace:
        means, covariances = self._means.copy(), self._covariances.copy()
        if self._grabbed is None:
            means[self._which] = place
        else:
            own, mean = self._which % len(covariances), means[self._which]
            before, after = self._grabbed - mean, place - mean
            dual = np.linalg.solve(covariances[own], before)
            stretch = np.eye(2) + np.outer(after - before, dual) / before.dot(dual)
            if abs(np.linalg.det(stretch)) > 0.02:  # Any flatter, and it would have no inverse.
                covariances[own] = stretch @ covariances[own] @ stretch.T
        return self.origin.changed(
            None, gaussians=[*means.ravel().tolist(), *covariances.ravel().tolist()]
        )
