"""A workspace worked out as far as the screen needs, reusing what the last one left."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from engine.finding import Finding, Refusal
from engine.fit import Fit
from engine.recipe import ROUTE, STEPPING
from engine.run import THE_END, Run
from engine.settings import Stage
from engine.views.plane import Plane, bare_plane
from engine.views.projection import plane_for
from engine.views.survey import Survey, survey
from engine.workspace import KeptRun, Workspace

Made = TypeVar("Made")


@dataclass(frozen=True, eq=False)
class Scene:
    workspace: Workspace
    survey: Survey
    fit: Fit | None = None
    refusal: Finding | None = None
    plane: Plane | None = None
    pinned: tuple[Fit | None, ...] = ()
    moving: bool = False
    """Whether another scene follows at once, so that slow figures may wait."""
    arrived: bool = True
    """Whether the run reached the iteration that was asked for."""


@dataclass(frozen=True)
class Request:
    workspace: Workspace
    axes: tuple[str, ...] | None = None
    moving: bool = False
    at_optimum: bool = False
    """Show the exact fit in place of the chosen optimizer's, as while a point is dragged."""
    seconds: float = 0.03
    """How long new iterations may be computed for."""


class Studio:
    """It keeps the last run, plane and survey. Only one thread may use it."""

    def __init__(self) -> None:
        self._run: Run | None = None
        self._fit: Fit | None = None
        self._pinned: dict[KeptRun, Run] = {}
        self._kept: dict[str, tuple[Any, Any]] = {}

    def surveyed(self, workspace: Workspace) -> Scene:
        """The scene before anything is fitted."""
        table, recipe = workspace.table, workspace.recipe
        key = (table, recipe.target, recipe.classes, recipe.features, recipe.categorical)
        return Scene(workspace, self._remembered("survey", key, lambda: survey(table, recipe)))

    def scene(self, request: Request) -> Scene:
        workspace = request.workspace
        found = self.surveyed(workspace).survey
        try:
            with np.errstate(all="ignore"):
                fit = self._fit_for(request)
                run = fit.run
                key = (run.selection, run.recipe.reset(*STEPPING), request.axes)
                plane = self._remembered("plane", key, lambda: plane_for(fit, request.axes))
                pinned = self._pinned_fits(workspace, fit)
        except Refusal as refusal:
            features = tuple(offer.column.name for offer in found.offers if offer.used)
            bare = (
                bare_plane(workspace.table, found.target, features)
                if workspace.source is None
                else None
            )
            return Scene(workspace, found, refusal=refusal.finding, plane=bare)
        arrived = fit.is_final or fit.state.iteration >= workspace.iteration
        moving = not arrived or (
            request.moving
            and (request.at_optimum or not fit.is_final or run.table.row_count > 20_000)
        )
        return Scene(workspace, found, fit, None, plane, pinned, moving, arrived)

    def _remembered(self, name: str, key: object, make: Callable[[], Made]) -> Made:
        if name not in self._kept or self._kept[name][0] != key:
            self._kept.pop(name, None)
            self._kept[name] = key, make()
        return cast(Made, self._kept[name][1])

    def _fit_for(self, request: Request) -> Fit:
        workspace, run = request.workspace, self._run
        recipe = workspace.recipe.reset(*ROUTE) if request.at_optimum else workspace.recipe
        if run and (
            run.table is not workspace.table or recipe.outdates(run.asked) <= Stage.FEATURES
        ):
            run = self._run = self._fit = None  # Free its terms before the next ones are made.
        if run is None or run.asked != recipe:
            saved = workspace.saved_run
            if saved and saved.is_of(workspace.table, recipe):
                run = self._run = saved.resumed(run)
            else:
                run = self._run = Run(workspace.table, recipe, run)
        state = run.seek(
            THE_END if request.at_optimum else workspace.iteration,
            time.perf_counter() + request.seconds,
        )
        if not (
            self._fit
            and self._fit.run is run
            and self._fit.state is state
            and self._fit.ending is run.history.ending
        ):
            self._fit = Fit(run, state)
        return self._fit

    def _pinned_fits(self, workspace: Workspace, fit: Fit) -> tuple[Fit | None, ...]:
        """Each at the same iteration or, once the open run has ended, as far as it has got."""
        runs = {}
        for kept in workspace.pinned:
            with suppress(Refusal):
                runs[kept] = self._pinned.get(kept) or kept.resumed(fit.run)
        self._pinned = runs

        def at_timeline(run: Run) -> Fit:
            iteration = run.history.latest.iteration if fit.is_final else fit.state.iteration
            return Fit(run, run.seek(iteration, time.perf_counter() + 0.02))

        return tuple(at_timeline(runs[kept]) if kept in runs else None for kept in workspace.pinned)
