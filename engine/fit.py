"""A run at one iteration: its model, its verdict, and what it makes of the rows."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.design import Design
from engine.data.table import Table
from engine.model import Model
from engine.once import once
from engine.optimize.objective import State, Status
from engine.recipe import Recipe
from engine.run import THE_END, Run

Outcome = Literal["converged", "stopped", "separable", "diverged"]


class Scored:
    """Rows whose classes are known, as a model sees them."""

    def __init__(self, model: Model, rows: Integers, labels: Integers, scores: Floats) -> None:
        self.model, self.rows, self.labels, self.scores = model, rows, labels, scores

    @once
    def predicted(self) -> Integers:
        return self.model.decide(self.scores)

    @once
    def figures(self) -> Floats:
        return self.model.figures(self.scores)

    @once
    def confusion(self) -> Integers:
        """A line for each true class, and a column for each predicted one."""
        count = len(self.model.classes)
        return np.bincount(self.labels * count + self.predicted, minlength=count**2).reshape(
            count, count
        )

    @once
    def right(self) -> int:
        return int(np.count_nonzero(self.predicted == self.labels))

    @property
    def accuracy(self) -> float:
        return self.right / len(self.labels)


class Fit:
    def __init__(self, run: Run, state: State) -> None:
        self.run, self.state = run, state
        self.trace = run.history.trace
        """Every iteration that the run had reached when this was taken."""
        self.ending = run.history.ending

    @property
    def is_final(self) -> bool:
        return self.state is self.ending

    @once
    def model(self) -> Model:
        run = self.run
        scorer = run.learner.scorer(self.state)
        return Model(
            run.selection.target.name,
            run.selection.classes,
            run.problem.encoder,
            scorer,
            run.recipe.threshold,
        )

    @once
    def measured(self) -> State:
        return self.run.measured(self.state)

    @property
    def gradient(self) -> Floats:
        return self.measured.gradient

    @once
    def outcome(self) -> Outcome:
        if self.run.has_diverged(self.state):
            return "diverged"
        if self.run.runaways:
            return "separable"
        return "converged" if self.state.status is Status.ARRIVED else "stopped"

    @once
    def goal(self) -> "Fit | None":
        """The finished, exact fit of the same cost."""
        return Fit(self.run.goal, self.run.goal.seek(THE_END)) if self.run.has_goal else None

    @once
    def train(self) -> Scored:
        return self._scored(
            self.run.selection.train_rows, self.run.problem.labels, self.run.problem.design
        )

    @once
    def test(self) -> Scored | None:
        if not len(self.run.selection.test):
            return None
        rows, design = self.run.problem.test
        return self._scored(rows, self.run.selection.labels[rows], design) if len(rows) else None

    def _scored(self, rows: Integers, labels: Integers, design: Design) -> Scored:
        with np.errstate(all="ignore"):
            return Scored(self.model, rows, labels, self.model.scores(design))

    def both(self) -> Iterator[Scored]:
        yield self.train
        if self.test:
            yield self.test

    @property
    def recipe(self) -> Recipe:
        """The settings that lead to exactly this state."""
        recipe, iteration = self.run.recipe, self.state.iteration
        if not self.is_final:
            recipe = recipe.changed(
                iterations=iteration,
                keep="last" if "pocket" in (self.state.parts or [self.state])[0].notes else "best",
            )
        return recipe.changed(
            rate_changes=[
                change for change in recipe.rate_changes if change[0] < iteration or self.is_final
            ]
        )


class _AfterALeap(Fit):
    def __init__(self, run: Run, state: State) -> None:
        self.run, self.state, self.ending = run, state, state

    @once
    def trace(self) -> Floats:  # type: ignore[override]
        self.run.seek(THE_END)
        return self.run.history.trace


def end_of(run: Run) -> Fit:
    """For a caller that will not step through the run."""
    return _AfterALeap(run, state) if (state := run.leap()) else Fit(run, run.seek(THE_END))


def finished(table: Table, recipe: Recipe) -> Fit:
    return end_of(Run(table, recipe))
