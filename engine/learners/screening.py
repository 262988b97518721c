"""The exact solver under L1 with many terms, most of whose weights end at zero.

Each step solves the problem on just the terms that are in use and those that pull hardest. When
no other term pulls harder than its penalty, that is the minimum of the whole.
"""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Integers
from engine.learners.objectives import LinearObjective
from engine.optimize.auto import Auto
from engine.optimize.objective import Optimizer, State, Status

_MANY_TERMS, _FEWEST_ENTERING = 400, 50
_MOST_OF_THEM = 2 / 3
_MOST_STEPS = 500
_SLACK = 1e-9


def is_worth_screening(objective: LinearObjective) -> bool:
    return objective.l1 is not None and objective.design.width > _MANY_TERMS


class Screening(Optimizer):
    label, rule, settings = Auto.label, Auto.rule, Auto.settings
    shows = {"change": "t·d"}
    objective: LinearObjective

    def step(self, state: State, rate: float) -> State:
        objective, width = self.objective, self.objective.design.width
        assert objective.l1 is not None
        terms = self._in_play(state)
        places = (np.arange(0, objective.size, width)[:, None] + terms).ravel()
        smaller = replace(
            objective,
            design=objective.design.on_terms(terms.tolist()),
            l1=objective.l1[places],
            l2=None if objective.l2 is None else objective.l2[places],
        )
        solver = Auto(smaller, self.options)
        found = solver.solved(solver.start(state.weights[places]), _MOST_STEPS)
        weights = np.zeros(objective.size)
        weights[places] = found.weights
        point = objective.evaluate(weights)
        is_whole = not (np.delete(self._excess_pulls(point.gradient), terms) > 0).any()
        status = (found.status or Status.STUCK) if is_whole else Status.MOVING
        return state.moved(weights, point, status, change=weights - state.weights)

    def _in_play(self, state: State) -> Integers:
        used = abs(state.weights).reshape(-1, self.objective.design.width).max(axis=0) > 0
        used[0] = True
        pulls = np.where(used, 0, self._excess_pulls(state.gradient))
        entering = pulls.argsort()[-max(_FEWEST_ENTERING, int(used.sum())) :]
        used[entering[pulls[entering] > 0]] = True
        if used.mean() > _MOST_OF_THEM and len(used) < self.objective.row_count:
            used[:] = True  # Several more steps on most of the terms cost more than one on all.
        return np.flatnonzero(used)

    def _excess_pulls(self, gradient: Floats) -> Floats:
        """By term, how far its steepest slope is beyond its penalty."""
        assert self.objective.l1 is not None
        excess = abs(gradient) - self.objective.l1 * (1 + _SLACK)
        steepest: Floats = excess.reshape(-1, self.objective.design.width).max(axis=0)
        return steepest
