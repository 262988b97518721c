"""The fast exact solver: Newton's method, spending as little as it can on Hessians.

On a small table every step has a fresh Hessian. On a large one, the first step solves an eighth
of the rows the same way and borrows their answer and their Hessian. With too many terms for that,
it is a run of plain L-BFGS. From there L-BFGS corrects the Hessian from step to step, and it is
recomputed only when progress slows.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.language import N_
from engine.optimize.cholesky import factorise, solve
from engine.optimize.curvature import (
    Lbfgs,
    LineSearcher,
    Newton,
    corrected,
    last_move_and_turn,
    remembered,
    updated,
)
from engine.optimize.line_search import Found, backtrack, strong_wolfe
from engine.optimize.objective import Objective, Options, Point, State, Status
from engine.optimize.proximal import lasso_minimum
from engine.progress import checkpoint

SLOW = 0.2
"""Progress is slow when a step leaves this share of the Newton decrement."""
MEMORY = 20
ROUGH_AGES = (2, 6, 18, 54, 162)
"""While a true Hessian is not yet paid for, a rough one is taken at these ages."""
_CAUTION = 0.3
OLDEST_HESSIAN = 400
_STEPS_TO_FINISH = 50
"""About how many slow steps the last digits take. A Hessian that costs less is a better buy."""
MOST_SAMPLE_STEPS = 40
ROWS_A_WEIGHT = 150
_NEAR_ENOUGH = 1e-6
CURVES_UPWARD = 1e-8
"""More damping than this means that the cost curves downwards somewhere: no minimum."""
_STEPS_ON_AN_EVEN_CURVE = 3
"""A sample solved this soon curves much as at zeros, where a rough Hessian is exact."""
_SHORT_REACH = 0.3
"""While no score moves by more than this, no row's curvature changes much."""
_NO_PROGRESS, _MOST_CRAWLS = 0.9, 30
_NOTHING = 1e-25
"""A decrement that rounding alone leaves, as at a perfect fit."""
CARRIED = ("curvature", "damping", "age", "spent")


class Heading(NamedTuple):
    direction: Floats
    decrement: float
    """gᵀH⁻¹g: twice the cost that the Hessian expects is still to lose."""
    notes: dict[str, Any]


class Auto(Newton):
    label = N_("Automatic (fast, exact)")
    shows = {
        **LineSearcher.shows,
        "decrement": N_("Newton decrement"),
        "sample": N_("rows solved first"),
        "warm_up": N_("passes of L-BFGS first"),
    }
    settings = frozenset({"l1", "firth"})

    def __init__(self, objective: Objective, options: Options, good_enough: float = 0.0) -> None:
        super().__init__(objective, options)
        self.good_enough = good_enough
        self.always_fresh = objective.hessian_price < 1
        # A Hessian far larger than its rows is not kept: one-vs-one may have thousands of them.
        self._looks_ahead = self.always_fresh and objective.size <= 2 * objective.row_count

    def start(self, weights: Floats) -> State:
        known = self.objective.cost_at_zeros if self._is_cold(weights) else None
        if known and self.objective.sample():  # Then the first step has no use for the gradient.
            return State(0, weights, known, np.zeros_like(weights), {"trials": 0})
        cost, gradient, hessian = self.objective.evaluate(weights, self._looks_ahead)
        return State(
            0, weights, cost, gradient, {} if hessian is None else {"next_hessian": hessian}
        )

    def step(self, state: State, rate: float) -> State:
        if not state.iteration and self._is_cold(state.weights):
            if warmed := self._from_sample(state):
                return warmed
            state = self.measured(state)
            if warmed := self._warmed_up(state):
                return warmed
        previous = state.notes.get("decrement", math.inf)
        heading = direction, decrement, notes = self._heading(state, previous)
        is_last = self._is_last_step(state.cost, heading, previous)
        if self._needs_no_trial(state, heading, previous, is_last):
            foreseen = Point(state.cost - decrement / 2, state.gradient)
            found = Found(1.0, state.weights + direction, foreseen, trials=0)
            status, kept = self._ending(notes), {} if self.always_fresh else notes
            return self.advanced(state, direction, found, status, decrement=decrement, **kept)

        length = 1.0 if state.iteration else self.objective.first_stride(state.weights, decrement)
        return self._tried(state, heading, length, is_last)

    def passes(self, state: State) -> float:
        return float(state.notes.get("warm_up", super().passes(state)))

    def _tried(self, state: State, heading: Heading, length: float, is_last: bool) -> State:
        direction, decrement, notes = heading
        found = backtrack(self.objective, state, direction, decrement, self._looks_ahead, length)
        if not found:
            return state.marked(Status.ARRIVED) if decrement <= _NOTHING else self.downhill(state)
        further = self._further(state, direction, decrement, found)
        found, crawls = further or found, state.notes.get("crawls", 0)
        if found.point.cost < self.objective.vanishing_cost:
            status = Status.ARRIVED
        elif is_last and not further:
            status = self._ending(notes)
        else:
            # Terms that are alike to the last digit leave a slope that no step can follow far.
            previous = state.notes.get("decrement", math.inf)
            crawls += not notes["age"] and _NO_PROGRESS * previous < decrement < 1e-9 * state.cost
            status = Status.STUCK if crawls > _MOST_CRAWLS else Status.MOVING
        if self.always_fresh:
            notes = {"next_hessian": found.point.hessian} if self._looks_ahead else {}
        return self.advanced(
            state, direction, found, status, decrement=decrement, crawls=crawls, **notes
        )

    def _ending(self, notes: dict[str, Any]) -> Status:
        curves_down = notes["damping"] >= CURVES_UPWARD and not self.objective.convex
        return Status.STUCK if curves_down else Status.ARRIVED

    def _needs_no_trial(
        self, state: State, heading: Heading, previous: float, is_last: bool
    ) -> bool:
        """Whether this step ends the run, and the Hessian foresees its cost well enough."""
        direction, decrement, notes = heading
        if not 0 < decrement < state.cost / 10:
            return False
        if not is_last or self.good_enough:
            return is_last
        # No standardised row is longer than √(rows·size), so this bounds how far any score moves.
        reach = math.sqrt(direction.dot(direction) * self.objective.row_count * len(direction))
        return reach < _SHORT_REACH and (not notes["age"] or decrement < 1e-11 * state.cost)

    def _heading(self, state: State, previous: float) -> Heading:
        """By the Hessian in hand while it makes good progress, and else by a new one."""
        if self.always_fresh:
            return self._fresh_direction(state)
        if "curvature" not in state.notes:
            rough = None if state.weights.any() else self.objective.rough_hessian(state.weights)
            return self._direction(
                state, self._prepared(self.hessian_at(state) if rough is None else rough)
            )
        stale = self._stale_direction(state)
        if 0 <= stale.decrement <= SLOW * previous and state.notes.get("length", 1) >= 1:
            return stale
        age, price = stale.notes["age"], self.objective.hessian_price
        paid_for = stale.notes["spent"] >= min(price, OLDEST_HESSIAN)
        nearly_there = stale.decrement < 1e-13 * state.cost and price < _STEPS_TO_FINISH
        if paid_for or nearly_there or stale.decrement < 0:
            return self._fresh_direction(state)
        if age not in ROUGH_AGES or (rough := self.objective.rough_hessian(state.weights)) is None:
            return stale
        if 2 * self.objective.size > self.objective.row_count:
            # With so few rows a class, its block is nearly flat, and it would leap far too far.
            rough += _CAUTION * np.linalg.norm(state.gradient) * np.eye(rough.shape[-1])
        kept = {name: stale.notes[name] for name in ("age", "spent")}
        return self._direction(state, self._prepared(rough) | kept)

    def _further(
        self, state: State, direction: Floats, decrement: float, found: Found
    ) -> Found | None:
        """A step that leaves most of its slope was cut short by curvature that soon fades, as
        one huge value's does. The decrement then understates what is left, so search on."""
        if self.objective.l1 is not None or not self.objective.convex or found.length != 1:
            return None
        if decrement < 1e-14 * state.cost or -found.point.gradient.dot(direction) < decrement / 2:
            return None
        further = strong_wolfe(self.objective, state, direction, 4.0, flatness=0.1)
        gain = found.point.cost - further.point.cost if further else 0
        return further if gain > 1e-14 * state.cost else None

    def _is_last_step(self, cost: float, heading: Heading, previous: float) -> bool:
        decrement, fresh = heading.decrement, not heading.notes["age"]
        if decrement <= max(self.good_enough, 1e-19 * cost, _NOTHING):
            return True
        if decrement > 1e-9 * cost or not (fresh or previous < math.inf):
            return False
        ratio = decrement / previous if previous else 1.0
        only_rounding_left = decrement < (1e-11 if ratio > _NO_PROGRESS else 1e-14) * cost
        left_afterwards = decrement * ratio
        return (fresh and only_rounding_left) or (ratio <= SLOW and left_afterwards < 1e-15 * cost)

    def _fresh_direction(self, state: State) -> Heading:
        return self._direction(state, self._prepared(self.hessian_at(state)))

    def _stale_direction(self, state: State) -> Heading:
        notes = {name: state.notes[name] for name in CARRIED}
        notes["age"] += 1
        notes["spent"] += state.notes.get("trials", 1)
        if self.objective.l1 is None:
            notes["moves"], notes["turns"] = remembered(state, MEMORY)
        else:
            notes["curvature"] = updated(notes["curvature"], *last_move_and_turn(state))
        return self._direction(state, notes)

    def _prepared(self, hessian: Floats) -> dict[str, Any]:
        """The Hessian in the form that each step needs: whole under L1, else as its root."""
        curvature, damping = factorise(hessian) if self.objective.l1 is None else (hessian, 0.0)
        return {"curvature": curvature, "damping": damping, "age": 0, "spent": 0}

    def _direction(self, state: State, notes: dict[str, Any]) -> Heading:
        gradient, weights, l1 = state.gradient, state.weights, self.objective.l1
        direction: Floats
        if l1 is not None:
            goal = lasso_minimum(notes["curvature"], gradient, weights, l1)
            direction = goal - weights
            fall = gradient.dot(direction) + l1.dot(abs(goal) - abs(weights))
            return Heading(direction, -float(fall), notes)
        root = notes["curvature"]
        if len(moves := notes.get("moves", ())):
            # Curvature fades as the rows grow sure, so an old Hessian is scaled down to match.
            turns = notes["turns"]
            faded = max(1.0, moves[-1].dot(turns[-1]) / turns[-1].dot(solve(root, turns[-1])))
            direction = -corrected(gradient, moves, turns, lambda rest: faded * solve(root, rest))
        else:
            direction = -solve(root, gradient)
        return Heading(direction, -float(gradient.dot(direction)), notes)

    def _is_plenty(self, sample: Objective) -> bool:
        """The Hessian of a small sample is rough enough to cost more steps than a true one does."""
        return sample.row_count * self.objective.hessian_price > ROWS_A_WEIGHT * sample.size

    def _is_cold(self, weights: Floats) -> bool:
        return not self.always_fresh and not weights.any()

    def _from_sample(self, state: State) -> State | None:
        sample = self.objective.sample()
        if sample is None:
            return None
        # The sample's own optimum is off by about size/rows, so solving it closer is wasted.
        solver = Auto(sample, self.options, good_enough=sample.size / sample.row_count)
        rough = solver.solved(solver.start(state.weights), MOST_SAMPLE_STEPS)
        if rough.status is not Status.ARRIVED or rough.cost < sample.vanishing_cost:
            return None
        point = self.objective.evaluate(rough.weights, with_hessian=not self._is_plenty(sample))
        if not point.cost < state.cost or not np.isfinite(point.gradient).all():
            return None
        hessian = point.hessian
        if hessian is None and rough.iteration <= _STEPS_ON_AN_EVEN_CURVE:
            hessian = sample.rough_hessian(rough.weights)
        notes = self._prepared(solver.hessian_at(rough) if hessian is None else hessian)
        return state.moved(rough.weights, point, sample=sample.row_count, **notes)

    def _warmed_up(self, state: State) -> State | None:
        """Plain L-BFGS for the price of a Hessian, which is then taken where that ends."""
        objective = self.objective
        solver, rough, passes = Lbfgs(objective, self.options), state, 0.0
        while passes < objective.warm_up_passes and rough.cost >= objective.vanishing_cost:
            checkpoint()
            before, rough = rough, solver.step(rough, 1.0)
            passes += solver.passes(rough)
            if before.cost - rough.cost <= _NEAR_ENOUGH * before.cost:
                break
        if not rough.iteration:
            return None
        point = Point(rough.cost, rough.gradient)
        if rough.cost < objective.vanishing_cost:
            return state.moved(rough.weights, point, Status.ARRIVED, warm_up=passes)
        hessian = objective.rough_hessian(rough.weights)
        notes = self._prepared(self.hessian_at(rough) if hessian is None else hessian)
        return state.moved(rough.weights, point, warm_up=passes, **notes)
