"""Rosenblatt's perceptron: find the next misclassified row, and move the boundary towards it.

Where no line separates the classes it never settles, so it pockets the best weights it has seen.
"""

from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Floats, Mask
from engine.language import N_
from engine.learners.objectives import LinearObjective
from engine.optimize.objective import Optimizer, State, Status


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
        return self._surveyed(0, weights, {"row": -1, "fewest": np.inf})

    def step(self, state: State, rate: float) -> State:
        row = state.notes["next"]
        terms, target = (
            self.objective.design.rows(np.array([row]))[:, 0],
            float(self.objective.targets[row]),
        )
        change = rate * target * terms
        notes = {
            **state.notes,
            "before": state.weights,
            "row": row,
            "terms": terms,
            "target": target,
            "change": change,
            "rate": rate,
        }
        return self._surveyed(state.iteration + 1, state.weights + change, notes)

    def finish(self, state: State) -> State:
        if state.notes["errors"] <= state.notes["fewest"]:
            return state
        notes = {"row": -1, "fewest": np.inf, "before": state.weights}
        best = self._surveyed(state.iteration, state.notes["pocket"], notes)
        del best.notes["row"]
        return best

    @cached_property
    def _positive(self) -> Mask:
        return self.objective.targets > 0

    def _surveyed(self, iteration: int, weights: Floats, notes: dict[str, Any]) -> State:
        targets, count = self.objective.targets, self.objective.row_count
        failing = np.empty(count, dtype=bool)

        def sums(block: Floats, rows: slice) -> tuple[int, Floats]:
            scores, own = weights.dot(block), targets[rows]
            errors = np.count_nonzero((scores >= 0) != self._positive[rows])
            scores *= own
            # A row on the boundary is moved off it too.
            np.less_equal(scores, 0, out=failing[rows])
            return int(errors), block.dot(np.multiply(own, failing[rows], out=scores))

        errors, pull = self.objective.design.total(sums)
        notes["errors"] = errors / count
        if notes["errors"] < notes["fewest"]:
            notes["fewest"], notes["pocket"] = notes["errors"], weights
        after = (notes["row"] + 1) % count
        following = after + int(failing[after:].argmax())
        notes["next"] = following if failing[following] else int(failing.argmax())
        gradient = pull / -count
        status = Status.MOVING if failing[notes["next"]] else Status.ARRIVED
        return State(iteration, weights, abs(float(gradient.dot(weights))), gradient, notes, status)
