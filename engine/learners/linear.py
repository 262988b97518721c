"""Every model with a linear score: a loss, a penalty, an optimizer and a scheme for the classes."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import starmap
from typing import Any, cast

import numpy as np

from engine.arrays import Rows
from engine.data.design import Design, Joined
from engine.data.selection import class_named
from engine.finding import Refusal, Remedy
from engine.language import N_
from engine.learners.descent import Descent
from engine.learners.firth import FirthObjective
from engine.learners.learner import Learner, Task
from engine.learners.losses import Loss, SquaredLoss
from engine.learners.multiclass import LinearScorer, Part, Scheme, line_count, pairs, parts
from engine.learners.narrowing import Narrowing, is_tall
from engine.learners.objectives import LinearObjective
from engine.learners.perceptron import Perceptron
from engine.learners.screening import Screening, is_worth_screening
from engine.learners.separation import Runaway, find_runaway
from engine.learners.softmax import SoftmaxObjective
from engine.learners.squares import SquaresObjective, normal_equations
from engine.learners.starts import starting_weights
from engine.learners.svm import InteriorPoint
from engine.learners.wide import WideAuto, WideInteriorPoint, is_wide
from engine.once import once
from engine.optimize import OPTIMIZERS
from engine.optimize.objective import Optimizer, Options, State, Status
from engine.parallel import each

_CELLS_WORTH_A_CALL = 20_000
_CELLS_WORTH_SHARING = 100_000
_CELLS_WORTH_A_THREAD = 300_000


class LinearLearner(Learner):
    def __init__(self, task: Task, loss: Loss, exact: type[Optimizer], is_exact: bool) -> None:
        """The recipe has the model's own defaults filled in. `exact` is what `auto` means here."""
        super().__init__(task)
        problem, recipe = self.problem, self.recipe
        self.loss = loss
        self.scheme: Scheme = (
            "binary" if problem.class_count == 2 else cast(Scheme, recipe.multiclass)
        )
        self.codes = self._class_codes() if self.scheme == "codes" else ()
        is_auto = recipe.optimizer == "auto"
        self._is_exact = is_exact
        self.rows, self.objectives = self._parts()
        self.closed_form = (
            is_auto
            and isinstance(loss, SquaredLoss)
            and not (recipe.l1 or recipe.start or recipe.poor_guess)
            and not any(map(is_wide, self.objectives))
        )
        options = Options(recipe.gradient == "sum", recipe.batch_size, recipe.seed)

        def descent(place: int, objective: LinearObjective) -> Descent:
            if is_auto:
                return Descent(_suited(exact, objective)(objective, options), objective, None)
            optimizer = OPTIMIZERS[recipe.optimizer](objective, options)
            return Descent(optimizer, objective, partial(_part_of, task.optimum, place))

        self.descents = list(starmap(descent, enumerate(self.objectives)))
        self.optimizer = None if self.closed_form else self.descents[0].optimizer
        self.work_a_step = sum(
            part.row_count * part.size + _CELLS_WORTH_A_CALL for part in self.objectives
        )

    def _parts(self) -> tuple[list[Rows], list[LinearObjective]]:
        """For each cost to minimise, its rows and its objective."""
        problem, design, count = self.problem, self.problem.design, self.problem.class_count
        # Where the rows' order does not matter, large pairs can share one copy of each class.
        by_class = (
            self.scheme == "ovo"
            and self._is_exact
            and design.row_count * design.width > _CELLS_WORTH_SHARING * count
        )
        split = list(parts(self.scheme, problem.labels, count, self.codes, by_class))
        designs: list[Design]
        if by_class:
            own = design.split(problem.labels, count)
            designs = [Joined(own[first], own[second]) for first, second in pairs(count)]
        else:
            designs = [
                design if isinstance(part.rows, slice) else design.on_rows(part.rows)
                for part in split
            ]
        return [part.rows for part in split], list(map(self._objective, split, designs))

    def _objective(self, part: Part, design: Design) -> LinearObjective:
        problem, recipe = self.problem, self.recipe
        l2 = l1 = row_weights = None
        if recipe.l2 or recipe.l1:
            share = problem.penalised_share
            if self.scheme == "softmax":
                share = np.tile(share, problem.class_count)
            l2 = share * share * (recipe.l2 / design.row_count) if recipe.l2 else None
            l1 = share * (recipe.l1 / design.row_count) if recipe.l1 else None
        if recipe.balance:
            sizes = np.bincount(part.groups)
            row_weights = (design.row_count / len(sizes) / sizes)[part.groups]
        given = design, part.targets, self.loss, l2, l1, row_weights
        if self.scheme == "softmax":
            return SoftmaxObjective(*given, problem.class_count)
        if recipe.firth:
            return FirthObjective(*given)
        from_sums = self._is_exact and not recipe.balance and design.width <= design.row_count
        if from_sums and isinstance(self.loss, SquaredLoss):
            return SquaresObjective(*given)
        return LinearObjective(*given)

    def _class_codes(self) -> tuple[int, ...]:
        selection = self.problem.selection
        named = [
            class_named(label, selection.classes, selection.target.name, "class_order")
            for label in self.recipe.class_order or ()
        ]
        order = list(dict.fromkeys([*named, *selection.classes]))
        return tuple(order.index(label) + 1 for label in selection.classes)

    def start(self) -> State:
        lines = starting_weights(
            self.problem, self.recipe, line_count(self.scheme, self.problem.class_count)
        )
        starts = lines.reshape(len(self.descents), -1)
        if self.closed_form:
            return _together(list(map(normal_equations, self.objectives, starts)))
        state = self._each(Descent.start, starts)
        if not np.isfinite(state.cost):
            raise Refusal(
                N_("The start is so large that its cost cannot be computed."),
                remedy=Remedy(N_("Start from zeros"), {"start": None}),
                setting="start",
            )
        return state

    def start_near(self, neighbour: Learner, ending: State) -> State:
        if self.closed_form or not self.loss.convex:
            return self.start()
        assert isinstance(neighbour, LinearLearner)
        ends = list(zip(neighbour.objectives, ending.parts or [ending], strict=True))
        return self._each(lambda descent, end: descent.start_near(*end), ends)

    def step(self, state: State, rate: float) -> State:
        if not state.parts:
            return self.descents[0].step(state, rate)
        return self._each(lambda descent, part: descent.step(part, rate), state.parts)

    def measured(self, state: State) -> State:
        if not any(part.is_foreseen for part in state.parts or [state]):
            return state
        return self._each(
            lambda descent, part: descent.optimizer.measured(part), state.parts or [state]
        )

    def finish(self, state: State) -> State:
        return self._each(
            lambda descent, part: descent.optimizer.finish(part), state.parts or [state]
        )

    def leap(self, start: State, rate: float, limit: int) -> State | None:
        if not isinstance(self.optimizer, Perceptron):
            return None
        best = self.recipe.keep == "best"
        ends = self._results(
            lambda descent, part: cast(Perceptron, descent.optimizer).leap(part, rate, limit, best),
            start.parts or [start],
        )
        return None if any(end is None for end in ends) else _together(ends)

    def _each(self, advance: Callable[[Descent, Any], State], given: Iterable[Any]) -> State:
        return _together(self._results(advance, given))

    def _results(self, advance: Callable[[Descent, Any], Any], given: Iterable[Any]) -> list[Any]:
        """Advance every part from what is given for it, on threads where the parts are large."""
        work = list(zip(self.descents, given, strict=True))
        if self.work_a_step < _CELLS_WORTH_A_THREAD * len(work):
            return list(starmap(advance, work))
        return each(lambda pair: advance(*pair), work)

    def safe_rate(self) -> float:
        return self._safe_rate

    @once
    def _safe_rate(self) -> float:
        return min(descent.optimizer.safe_rate() for descent in self.descents)

    def scorer(self, state: State) -> LinearScorer:
        weights = state.weights.reshape(-1, self.problem.design.width)
        if self.scheme == "softmax" and self.recipe.optimizer == "auto" and not self.recipe.start:
            # Only differences between classes matter where no penalty acts, so report them centred.
            free = slice(1) if self.recipe.l1 or self.recipe.l2 else slice(None)
            weights = weights.copy()
            weights[:, free] -= weights[:, free].mean(axis=0)
        link = "sigmoid" if self.loss.probabilistic else "none"
        return LinearScorer(self.scheme, weights, cast(Any, link), self.loss.margin, self.codes)

    def runaways(self, state: State) -> dict[int, Runaway]:
        found = {}
        for place, (objective, part) in enumerate(
            zip(self.objectives, state.parts or [state], strict=True)
        ):
            if runaway := find_runaway(objective, part.weights, part.cost):
                rows = np.arange(self.problem.design.row_count)[self.rows[place]]
                found[place] = runaway._replace(rows=np.sort(rows[runaway.rows]))
        return found


def _suited(exact: type[Optimizer], objective: LinearObjective) -> type[Optimizer]:
    """The form of an exact solver that is quickest on a table of this shape."""
    if is_worth_screening(objective):
        return Screening
    if is_wide(objective):
        return WideInteriorPoint if exact is InteriorPoint else WideAuto
    return Narrowing if exact is InteriorPoint and is_tall(objective) else exact


def _part_of(optimum: Callable[[], State], place: int) -> State:
    state = optimum()
    return state.parts[place] if state.parts else state


def _together(states: list[State]) -> State:
    """Several parts as one state, whose cost is the mean of theirs."""
    if len(states) == 1:
        return states[0]
    statuses = {state.status for state in states}
    notes = (
        {"errors": np.mean([state.notes["errors"] for state in states])}
        if "errors" in states[0].notes
        else {}
    )
    return State(
        iteration=max(state.iteration for state in states),
        weights=np.concatenate([state.weights for state in states]),
        cost=sum(state.cost for state in states) / len(states),
        gradient=np.concatenate([state.gradient for state in states]) / len(states),
        notes=notes,
        status=Status.MOVING if Status.MOVING in statuses else max(statuses),
        parts=tuple(states),
    )
