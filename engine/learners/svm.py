"""The exact soft-margin SVM, by a primal-dual interior-point method.

Minimise Σcᵢξᵢ + ½wᵀΛw where each row has tᵢzᵢ + ξᵢ − 1 = sᵢ, with hinge ξ ≥ 0 and surplus s ≥ 0.
At the optimum the multipliers α and β = c − α satisfy αs = βξ = 0. Each step is Newton's method on
those conditions with a small μ in place of the 0, and μ falls from step to step. The sum of
αs + βξ bounds how far the cost is from its minimum.
"""

import numpy as np

from engine.arrays import Floats, diagonal_of
from engine.language import N_
from engine.learners.objectives import LinearObjective
from engine.learners.support import by_support_vectors, has_room_for_support
from engine.optimize.cholesky import factorise, solve
from engine.optimize.objective import Optimizer, State, Status

GAP = 2e-7
_SHORT_OF_THE_EDGE = 0.995


class _NewtonSystem:
    """The conditions, made linear at one point. `inside` holds α, β, s and ξ, a line each."""

    def __init__(self, objective: LinearObjective, weights: Floats, inside: Floats) -> None:
        assert objective.l2 is not None
        design, targets = objective.design, objective.targets
        stiffness = objective.l2 * objective.row_count
        self._design, self._inside, self._ratios = design, inside, inside[2:] / inside[:2]
        self._influence = 1 / (self._ratios[0] + self._ratios[1])
        self._signed_influence = targets * self._influence
        system = design.weighted_gram(self._influence)
        diagonal_of(system)[:] += stiffness
        self._root = factorise(system)[0]
        self._imbalance = design.weighted_sum(targets * inside[0]) - stiffness * weights

    def move(self, wanted: Floats) -> tuple[Floats, Floats, float]:
        """How the weights and `inside` move to change each product by `dual × wanted`, and the
        share of that move which keeps `inside` positive."""
        design, signed, push = self._design, self._signed_influence, wanted[0] - wanted[1]
        change = solve(self._root, self._imbalance + design.weighted_sum(signed * push))
        move = np.empty_like(self._inside)
        move[0] = self._influence * push - signed * design.scores(change)
        np.negative(move[0], out=move[1])
        np.subtract(wanted, self._ratios * move[:2], out=move[2:])
        steepest_fall = max(-float((move / self._inside).min()), 1e-9)
        return change, move, min(1.0, _SHORT_OF_THE_EDGE / steepest_fall)


class InteriorPoint(Optimizer):
    label = N_("Automatic (fast, exact)")
    rule = "α·s = β·ξ = μ,   μ → 0"
    shows = {"change": N_("change"), "length": N_("step length t"), "gap": N_("duality gap")}
    needs_smooth = False
    objective: LinearObjective

    def step(self, state: State, rate: float) -> State:
        objective, count = self.objective, self.objective.row_count
        begun = "inside" in state.notes
        inside: Floats = state.notes["inside"] if begun else self._first_guess(state.weights)
        duals, slacks = inside[:2], inside[2:]  # (α, β) and (s, ξ)
        system = _NewtonSystem(objective, state.weights, inside)

        # Mehrotra's way: see how far a step straight for μ = 0 gets, and aim accordingly.
        _change, probe, length = system.move(-slacks)
        mean, second_order = float((duals * slacks).sum()) / (2 * count), probe[:2] * probe[2:]
        reached = max(0.0, 1 - length + length**2 * float(second_order.sum()) / (2 * count * mean))
        # That aim can circle for ever. After a setback, only halve μ, which evens the products out.
        aim = mean / 2 if state.notes.get("setback") else mean * reached**3 - second_order
        change, move, length = system.move(aim / duals - slacks)

        weights, inside = state.weights + length * change, inside + length * move
        point = objective.evaluate(weights)
        gap = float(np.vdot(inside[:2], inside[2:])) / count
        unbalanced = state.notes.get("unbalanced", 1.0) * (1 - length)
        status = Status.MOVING
        if gap < GAP * point.cost and unbalanced < GAP:
            status = Status.ARRIVED
        elif not (length > 1e-8 and np.isfinite(point.cost)):
            return state.marked(Status.STUCK)
        return state.moved(
            weights,
            point,
            status,
            change=length * change,
            length=length,
            gap=gap,
            setback=gap > state.notes.get("gap", np.inf),
            unbalanced=unbalanced,
            inside=inside,
        )

    def shortcut(self, state: State) -> State | None:
        if not has_room_for_support(self.objective):
            return None
        if not (found := by_support_vectors(self.objective)):
            return None
        weights, floor = found
        point = self.objective.evaluate(weights)
        if not abs(gap := point.cost - floor) < GAP * point.cost:
            return None
        change = weights - state.weights
        return state.moved(weights, point, Status.ARRIVED, change=change, gap=max(gap, 0.0))

    def _first_guess(self, weights: Floats) -> Floats:
        margins = self.objective.margins(weights)
        caps = (
            np.ones(len(margins))
            if self.objective.row_weights is None
            else self.objective.row_weights
        )
        hinges = np.maximum(1 - margins, 0) + 1
        return np.array([caps * 0.3, caps * 0.7, margins + hinges - 1, hinges])
