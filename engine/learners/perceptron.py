"""Rosenblatt's perceptron: find the next misclassified row, and move the boundary towards it.

Where no line separates the classes it never settles, so it pockets the best weights it has seen.
An update needs only the next mistake, but judging it needs every row. So the rule is followed
some way ahead, and one pass over the rows judges all of those weights. Where only the end is
wanted, it is followed all the way, and only the pocket is looked for.
"""

from typing import Any

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.blocks import Block
from engine.language import N_
from engine.learners.errors import fewest_errors, misclassified
from engine.learners.objectives import LinearObjective
from engine.optimize.objective import Optimizer, State, Status
from engine.progress import checkpoint

_MOST_AHEAD, _LONGEST_LEAP = 16, 1000
_FIRST_LOOK = 64
_NEXT_ROW, _ERRORS, _GRADIENT = 0, 1, slice(2, None)
"""The columns of a verdict on one set of weights."""
_NO_ROW = -1
_SAFE_SIZE = 1e50
"""Larger weights may overflow on the way, which only stepping would notice."""


class Perceptron(Optimizer):
    label = N_("Perceptron rule")
    rule = "θ ← θ + α·t·x"
    shows = {
        "terms": "x",
        "change": "α·t·x",
        "row": N_("misclassified row"),
        "target": "t",
        "errors": N_("0-1 loss"),
    }
    settings = frozenset({"rate", "keep"})
    needs_smooth = False
    objective: LinearObjective

    def start(self, weights: Floats) -> State:
        verdicts = self._verdicts([weights], [self._next_mistake(weights, _NO_ROW)])
        return _state(0, weights, verdicts, {"row": _NO_ROW, "fewest": np.inf})

    def step(self, state: State, rate: float) -> State:
        row = state.notes["next"]
        terms, target = self.objective.design.row(row), float(self.objective.targets[row])
        change = rate * target * terms
        weights, verdicts = state.weights + change, state.notes.get("ahead", ())
        if not len(verdicts) or rate != state.notes["rate"]:
            count = min(state.iteration + 4, _MOST_AHEAD)
            course = self._course(weights, self._next_mistake(weights, row), rate, count)
            verdicts = self._verdicts(*course)
        notes = {"row": row, "terms": terms, "target": target, "change": change, "rate": rate}
        notes = {**state.notes, **notes, "before": state.weights}
        return _state(state.iteration + 1, weights, verdicts, notes)

    def finish(self, state: State) -> State:
        if state.notes["errors"] <= state.notes["fewest"]:
            return state
        best = self.start(state.notes["pocket"])
        notes = {**best.notes, "before": state.weights}
        del notes["row"]
        return State(state.iteration, best.weights, best.cost, best.gradient, notes, best.status)

    def leap(self, start: State, rate: float, limit: int, keeps_best: bool) -> State | None:
        """Where `limit` steps and `finish` would end."""
        weights, row, iteration = start.weights, start.notes["next"], 0
        design, targets, pocket = self.objective.design, self.objective.targets, weights
        while iteration < limit and row != _NO_ROW:
            count = min(limit - iteration, _LONGEST_LEAP)
            course, mistakes = self._course(weights, row, rate, count + 1)
            weights, row, iteration = course[-1], mistakes[-1], iteration + len(course) - 1
            if not abs(weights).max() < _SAFE_SIZE:
                return None
            if keeps_best and row != _NO_ROW:
                # The last weights win a tie, and otherwise the earliest do.
                rivals = [weights] * (iteration == limit) + [pocket, *course[1:]]
                pocket = rivals[fewest_errors(design, targets, np.array(rivals))]
        if keeps_best and row != _NO_ROW:
            weights, row = pocket, self._next_mistake(pocket, _NO_ROW)
        return _state(iteration, weights, self._verdicts([weights], [row]), {"fewest": np.inf})

    def _course(
        self, weights: Floats, mistake: int, rate: float, count: int
    ) -> tuple[list[Floats], list[int]]:
        """These weights and those that follow, each with the row that it gets wrong next."""
        design, targets = self.objective.design, self.objective.targets
        course, mistakes = [weights], [mistake]
        while len(course) < count and (row := mistakes[-1]) != _NO_ROW:
            checkpoint()
            course.append(course[-1] + rate * float(targets[row]) * design.row(row))
            mistakes.append(self._next_mistake(course[-1], row))
        return course, mistakes

    def _next_mistake(self, weights: Floats, after: int) -> int:
        """In file order, going round. A row on the boundary is moved off it too."""
        for block, rows in self.objective.design.stretches(after + 1, _FIRST_LOOK):
            failing = block.scores(weights) * self.objective.targets[rows] <= 0
            if failing[first := int(failing.argmax())]:
                return int(rows.start) + first
        return _NO_ROW

    def _verdicts(self, course: list[Floats], mistakes: list[int]) -> Floats:
        lines, count = np.array(course), self.objective.row_count
        if mistakes == [_NO_ROW]:  # The search has just seen that every row is right.
            return np.column_stack([mistakes, [0], np.zeros_like(lines)])

        def sums(block: Block, rows: slice) -> tuple[Integers, Floats]:
            scores, targets = block.scores(lines), self.objective.targets[rows]
            wrong = misclassified(scores, targets)
            errors = np.array([np.count_nonzero(line) for line in wrong])
            failing = np.logical_or(wrong, scores == 0, out=wrong)
            return errors, block.weighted_sum(np.multiply(failing, targets, out=scores))

        errors, pulls = self.objective.design.total(sums)
        return np.column_stack([mistakes, errors / count, pulls / -count])


def _state(iteration: int, weights: Floats, verdicts: Floats, notes: dict[str, Any]) -> State:
    """The first verdict is on these weights. The rest wait for the steps to come."""
    verdict = verdicts[0]
    errors, gradient = verdict.item(_ERRORS), verdict[_GRADIENT]
    notes.update(next=int(verdict.item(_NEXT_ROW)), errors=errors, ahead=verdicts[1:])
    if errors < notes["fewest"]:
        notes["fewest"], notes["pocket"] = errors, weights
    status = Status.ARRIVED if notes["next"] == _NO_ROW else Status.MOVING
    return State(iteration, weights, abs(float(gradient.dot(weights))), gradient, notes, status)
