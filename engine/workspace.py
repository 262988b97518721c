"""What is open. It is an immutable value: undo swaps it, and a project saves it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.data.reading import Pasted, read_table
from engine.data.table import Table
from engine.fit import Fit
from engine.history import History
from engine.optimize.objective import Status
from engine.recipe import DEFAULTS, Recipe
from engine.run import THE_END, Run
from engine.samples import Sample
from engine.settings import Stage
from engine.synthetic import Draw, usual_draw

ON_OPENING = DEFAULTS.changed(optimizer="gd")
"""The window's defaults are the commands', except that it starts on gradient descent."""


@dataclass(frozen=True, eq=False)
class KeptRun:
    """A run without the bulk of its terms, which can be made again."""

    table: Table
    recipe: Recipe
    history: History

    @staticmethod
    def of(run: Run) -> "KeptRun":
        return KeptRun(run.table, run.asked, run.history)

    def is_of(self, table: Table, recipe: Recipe) -> bool:
        return self.table is table and self.recipe == recipe

    def resumed(self, earlier: Run | None = None) -> Run:
        run = Run(self.table, self.recipe, earlier)
        if self.history.latest.weights.shape == run.history.latest.weights.shape:
            run.history = self.history
        return run


@dataclass(frozen=True, eq=False)
class Workspace:
    table: Table
    recipe: Recipe = ON_OPENING
    iteration: int = 0
    """The one to show. Past the run's end, it means the end."""
    source: Path | Pasted | None = None
    """What the table was read from, for as long as it has not been edited."""
    pinned: tuple[KeptRun, ...] = ()
    draw: Draw | None = None
    """How the table was generated, if it is a synthetic sample."""
    saved_run: KeptRun | None = None
    """The iterations that a project came with."""

    @staticmethod
    def read(source: Path | Pasted, recipe: Recipe = ON_OPENING) -> "Workspace":
        return Workspace(read_table(source, recipe), recipe, source=source)

    @staticmethod
    def of_sample(sample: Sample) -> "Workspace":
        return replace(
            Workspace.read(sample.path, ON_OPENING.changed(**sample.settings)),
            draw=usual_draw(sample.file),
        )

    def at(self, iteration: int) -> "Workspace":
        return replace(self, iteration=iteration)

    def changed(self, shown: Fit | None, **changes: Any) -> "Workspace":
        """With new settings, given the fit that is on show.

        A new rate continues from this iteration, and a new threshold refits nothing. Anything
        else starts a new run, which goes to its end if the last one had.
        """
        if changes.keys() == {"rate"} and shown and self._is_under_way(shown):
            return self._with_rate_from(shown, changes["rate"])
        recipe = self.recipe.changed(**changes)
        if "rate" not in changes and recipe.outdates(self.recipe) >= Stage.DECISIONS:
            return replace(self, recipe=recipe)
        if "gaussians" not in changes:  # They were set for the model and the features as they were.
            recipe = recipe.reset("gaussians")
        if changes.keys() != {"iterations"}:
            recipe = recipe.changed(
                rate=changes.get("rate", recipe.rate_at(THE_END)), rate_changes=()
            )
        return replace(self, recipe=recipe)._restarted()

    def edited(self, table: Table) -> "Workspace":
        return replace(self, table=table, source=None)._restarted()

    def _restarted(self) -> "Workspace":
        return self.at(THE_END if self.iteration == THE_END else 0)

    def _is_under_way(self, shown: Fit) -> bool:
        is_ours = shown.run.asked.outdates(self.recipe) >= Stage.LATER_STEPS
        return is_ours and shown.state.iteration > 0 and shown.state.status is not Status.ARRIVED

    def _with_rate_from(self, shown: Fit, rate: float | None) -> "Workspace":
        now = shown.state.iteration
        earlier = [change for change in self.recipe.rate_changes if change[0] < now]
        rate_changes = [*earlier, (now, rate or shown.run.learner.safe_rate())]
        return replace(self, recipe=self.recipe.changed(rate_changes=rate_changes), iteration=now)
