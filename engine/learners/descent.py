"""One optimizer on one cost, and the judgement of when it has arrived."""

import math
from collections.abc import Callable

import numpy as np

from engine.arrays import Floats
from engine.learners.objectives import LinearObjective
from engine.learners.perceptron import Perceptron
from engine.learners.separation import free_directions
from engine.once import once
from engine.optimize.auto import CURVES_UPWARD, Auto
from engine.optimize.cholesky import factorise, solve
from engine.optimize.objective import Optimizer, State, Status
from engine.optimize.sweeping import Sweeping

_CLOSE, _CLOSE_WITH_A_CORNER = 5e-9, 5e-7
_LOOK_EVERY = 10
_FAR = 10


class Descent:
    def __init__(
        self, optimizer: Optimizer, objective: LinearObjective, optimum: Callable[[], State] | None
    ) -> None:
        """Without an optimum to compare with, the optimizer is trusted to know when it is done."""
        self.optimizer, self.objective, self._optimum = optimizer, objective, optimum

    def start(self, weights: Floats) -> State:
        return self._judged(self.optimizer.start(weights))

    def start_near(self, neighbour: LinearObjective, ending: State) -> State:
        """The two costs differ only in their penalties, so no row need be read."""
        weights, cost = ending.weights, ending.cost
        if ending.is_foreseen:
            weights, cost = ending.notes["before"], cost + ending.notes["decrement"] / 2
        theirs, their_pull = neighbour.penalty(weights)
        ours, our_pull = self.objective.penalty(weights)
        cost, gradient = cost - theirs + ours, ending.gradient - their_pull + our_pull
        if type(self.optimizer) is not Auto or "curvature" not in ending.notes:
            return State(0, weights, cost, gradient)
        self.optimizer = Sweeping(self.objective, self.optimizer.options)
        l2 = self.objective.l2
        stiffening = None if l2 is None or neighbour.l2 is None else l2 - neighbour.l2
        return State(0, weights, cost, gradient, self.optimizer.carried_over(ending, stiffening))

    def step(self, state: State, rate: float) -> State:
        if state.status:
            return state
        if not state.iteration and (first := self._unusual_first_step(state)):
            return self._judged(first)
        return self._judged(self.optimizer.step(state, rate))

    def _unusual_first_step(self, state: State) -> State | None:
        return self.optimizer.shortcut(state) or self._from_afar(state)

    def _from_afar(self, state: State) -> State | None:
        """Far out, the cost has no curvature to steer by. An exact solver goes to zeros first."""
        if self._optimum or "curvature" in state.notes or not state.weights.any():
            return None
        if isinstance(self.optimizer, Perceptron) or not self.objective.convex:
            return None
        zeros = np.zeros_like(state.weights)
        point = self.objective.evaluate(zeros)
        return state.moved(zeros, point) if state.cost > _FAR * point.cost else None

    def _judged(self, state: State) -> State:
        if self._optimum and self._has_arrived(state):
            state = state.marked(Status.ARRIVED)
        if state.status is Status.ARRIVED and not self.objective.convex and self._on_plateau(state):
            return state.marked(Status.STUCK)
        return state

    def _has_arrived(self, state: State) -> bool:
        if not self.objective.convex:
            return state.cost < self.objective.vanishing_cost or self._at_local_minimum(state)
        return state.cost <= self._cost_to_reach

    @once
    def _cost_to_reach(self) -> float:
        assert self._optimum
        optimum = self._optimum()
        if optimum.status is not Status.ARRIVED:
            return -math.inf
        if optimum.cost < self.objective.vanishing_cost:
            return self.objective.vanishing_cost
        return (
            optimum.cost * (1 + (_CLOSE if self.objective.loss.smooth else _CLOSE_WITH_A_CORNER))
            + 1e-20
        )

    def _at_local_minimum(self, state: State) -> bool:
        """Whether the cost curves upwards all round, and a Newton step would gain little."""
        if state.status is Status.MOVING and state.iteration % _LOOK_EVERY:
            return False
        hessian = self.objective.evaluate(state.weights, with_hessian=True).hessian
        assert hessian is not None
        root, damping = factorise(hessian)
        return (
            damping < CURVES_UPWARD
            and state.gradient.dot(solve(root, state.gradient)) < _CLOSE * state.cost
        )

    def _on_plateau(self, state: State) -> bool:
        """Whether the cost is only flat here because the sigmoid is, for nearly every row."""
        objective = self.objective
        if not objective.may_run_away or state.cost < objective.vanishing_cost:
            return False
        free = free_directions(objective, state.weights)
        return free is not None and any(abs(objective.margins(way)).max() > 1e-4 for way in free.T)
