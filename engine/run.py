"""A table, a recipe, and the iterations that follow from them. It steps, seeks and forks."""

import math
import threading
import time
from functools import partial

import numpy as np

from engine.data.problem import Problem
from engine.data.selection import select
from engine.data.table import Table
from engine.history import History
from engine.learners.catalog import MODELS, is_exact
from engine.learners.learner import Task
from engine.learners.separation import Runaway
from engine.learners.suitability import harmonised
from engine.limits import MOST_ITERATIONS
from engine.once import once
from engine.optimize.objective import State, Status
from engine.preparation import Preparation
from engine.progress import checkpoint
from engine.recipe import STEPPING, Recipe
from engine.settings import Stage

THE_END = MOST_ITERATIONS
WORK_BUDGET = 2_000_000_000
"""Terms × rows that a run may visit when no iteration limit is given."""
FEWEST_ITERATIONS, MOST_UNASKED_ITERATIONS = 500, 100_000
MOST_EXACT_ITERATIONS = 2000
"""An exact solver needs dozens. One that goes on this long is only wading through rounding."""
PATIENCE = 200
"""How long the cost may be above its start before a run without a limit is given up."""


class Run:
    table: Table
    asked: Recipe

    def __init__(
        self,
        table: Table,
        recipe: Recipe,
        earlier: "Run | None" = None,
        preparation: Preparation | None = None,
        neighbour: "Run | None" = None,
    ) -> None:
        """Whatever of the earlier run's work still holds is taken over. It is left as it was.

        Where only the end matters, a neighbour that differs just in its penalty gives a head start.
        """
        if earlier and earlier.table is table and recipe.outdates(earlier.asked) > Stage.FEATURES:
            preparation = earlier.preparation
        else:
            earlier = None
        self.table, self.asked = table, recipe
        self.preparation: Preparation = preparation or Preparation(select(table, recipe))
        self.selection = self.preparation.selection
        self.recipe = harmonised(recipe, len(self.selection.classes))
        """The settings in force."""
        self.kind = MODELS[recipe.model]
        self._lock = threading.RLock()
        self._exact_recipe = self.recipe.reset(*STEPPING)
        self.has_goal = is_exact(self._exact_recipe)
        """Whether the cost has an optimum that an exact solver can find."""
        self._goal: Run | None = self._other_goal(earlier) if self.has_goal else None
        with np.errstate(all="ignore"):
            self.problem: Problem = self.preparation.problem(self.recipe)
            self.learner = self.kind.learner(
                Task(self.problem, self.recipe, partial(_end_of, self._goal))
            )
            self.history: History = self._inherited(earlier) or History(self._start(neighbour))

    def _other_goal(self, earlier: "Run | None") -> "Run | None":
        """The run that finds this cost's optimum, unless this is that run."""
        if earlier and earlier._exact_recipe == self._exact_recipe:
            return earlier.goal
        if self.recipe.reset("threshold") == self._exact_recipe:
            return None
        return Run(self.table, self._exact_recipe, preparation=self.preparation)

    def _start(self, neighbour: "Run | None") -> State:
        if neighbour and neighbour.problem is self.problem and self.goal is self and self.has_goal:
            ending, changes = neighbour.history.ending, self.recipe.differences(neighbour.recipe)
            penalties = changes.keys() <= {"l1", "l2"} and all(
                value and getattr(neighbour.recipe, name) for name, value in changes.items()
            )
            if penalties and ending and ending.status is Status.ARRIVED:
                return self.learner.start_near(neighbour.learner, ending)
        return self.learner.start()

    def _inherited(self, earlier: "Run | None") -> History | None:
        if earlier is None:
            return None
        changes = self.recipe.differences(earlier.recipe).keys() - {"threshold"}
        if not changes:
            self._lock = earlier._lock
            return earlier.history
        if not changes <= {"rate_changes", "iterations"}:
            return None
        differing = set(self.recipe.rate_changes) ^ set(earlier.recipe.rate_changes)
        parting = min(
            [self.limit, earlier.history.latest.iteration, *(since for since, _rate in differing)]
        )
        with earlier._lock:
            return earlier.history.until(earlier._replayed(parting))

    @once
    def limit(self) -> int:
        if self.recipe.iterations is not None:
            return self.recipe.iterations
        affordable = min(WORK_BUDGET // self.learner.work_a_step, MOST_UNASKED_ITERATIONS)
        if not self.has_goal:  # It may never settle, and more steps seldom find better weights.
            affordable //= 10
        elif is_exact(self.recipe):
            affordable = min(affordable, MOST_EXACT_ITERATIONS)
        return min(self._last_rate_change + max(affordable, FEWEST_ITERATIONS), MOST_ITERATIONS)

    @once
    def _last_rate_change(self) -> int:
        return max((since for since, _rate in self.recipe.rate_changes), default=0)

    @once
    def takes_rate(self) -> bool:
        return self.learner.optimizer is not None and "rate" in self.learner.optimizer.settings

    def rate_at(self, iteration: int) -> float:
        return self.recipe.rate_at(iteration) or self.learner.safe_rate()

    def seek(self, iteration: int, deadline: float = math.inf) -> State:
        """The state at this iteration or, if it comes first, at the run's end.

        New iterations are computed until the deadline, a `time.perf_counter` reading.
        """
        with self._lock, np.errstate(all="ignore"):
            history = self.history
            self._end_if_due()
            while history.ending is None and history.latest.iteration < iteration:
                began = time.perf_counter()
                self._advance(began)
                if began > deadline:
                    break
            if history.ending is not None and iteration >= history.ending.iteration:
                return history.ending
            return self._replayed(iteration)

    def leap(self) -> State | None:
        """The state at the end, if the learner has a quicker way there. The history is left."""
        if self.recipe.rate_changes or self.history.latest.status:
            return None
        with np.errstate(all="ignore"):
            return self.learner.leap(self.history.checkpoints[0], self.rate_at(0), self.limit)

    def measured(self, state: State) -> State:
        with np.errstate(all="ignore"):
            return self.learner.measured(state)

    def _replayed(self, iteration: int) -> State:
        state = self.history.nearest(iteration)
        while state.iteration < min(iteration, self.history.latest.iteration):
            checkpoint()
            state = self.learner.step(state, self.rate_at(state.iteration))
            self.history.recent.append(state)
        return state

    def _advance(self, began: float) -> None:
        history = self.history
        before = history.latest
        checkpoint(before.iteration / self.limit if self.takes_rate else None)
        state = self.learner.step(before, self.rate_at(before.iteration))
        if state.iteration == before.iteration:
            history.ending = state
        elif not abs(state.cost) < 1e250 or not math.isfinite(
            state.gradient.dot(state.gradient) + state.weights.dot(state.weights)
        ):
            history.ending = before.marked(Status.OVERFLOWED)
        else:
            history.append(state, self.learner.passes(state), time.perf_counter() - began)
            self._end_if_due()

    def _end_if_due(self) -> None:
        state = self.history.latest
        if self.history.ending is not None:
            return
        if state.status:
            self.history.ending = state
        elif state.iteration >= self.limit:
            self.history.ending = (
                self.learner.finish(state) if self.recipe.keep == "best" else state
            )
        elif (
            self.recipe.iterations is None
            and state.iteration >= self._last_rate_change + PATIENCE
            and self.has_diverged(state)
        ):
            self.history.ending = state

    def has_diverged(self, state: State) -> bool:
        if state.status is Status.OVERFLOWED:
            return True
        return (
            self.takes_rate
            and self.has_goal
            and state.cost > self.history.checkpoints[0].cost
            and not state.status
        )

    @property
    def goal(self) -> "Run":
        """The same cost under the exact solver, from zeros, and without a limit."""
        return self._goal or self

    @once
    def runaways(self) -> dict[int, Runaway]:
        """By part, where the cost has no minimum because the classes are separable."""
        if not self.has_goal:
            return {}
        if self._goal:
            return self._goal.runaways
        with np.errstate(all="ignore"):
            return self.learner.runaways(self.seek(THE_END))


def _end_of(run: Run | None) -> State:
    assert run
    return run.seek(THE_END)
