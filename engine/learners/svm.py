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
from engine.optimize.cholesky import factorise, solve
from engine.optimize.objective import Optimizer, State, Status

GAP = 2e-7
_SHORT_OF_THE_EDGE = 0.995


class InteriorPoint(Optimizer):
    label = N_("Automatic (fast, exact)")
    rule = "α·s = β·ξ = μ,   μ → 0"
    shows = {"change": N_("change"), "length": N_("step length t"), "gap": N_("duality gap")}
    needs_smooth = False
    objective: LinearObjective

    def step(self, state: State, rate: float) -> State:
        objective = self.objective
        design, targets, count = objective.design, objective.targets, objective.row_count
        assert objective.l2 is not None
        stiffness = objective.l2 * count
        begun = "inside" in state.notes
        inside: Floats = state.notes["inside"] if begun else self._first_guess(state.weights)
        duals, slacks = inside[:2], inside[2:]  # (α, β) and (s, ξ)
        products, ratios = duals * slacks, slacks / duals
        influence = 1 / (ratios[0] + ratios[1])
        system = design.weighted_gram(influence)
        diagonal_of(system)[:] += stiffness
        root = factorise(system)[0]
        imbalance = design.weighted_sum(targets * duals[0]) - stiffness * state.weights
        signed_influence = targets * influence

        def newton(wanted: Floats) -> tuple[Floats, Floats, float]:
            """The move that changes each product by `dual × wanted`, and how much of it fits."""
            push = wanted[0] - wanted[1]
            change = solve(root, imbalance + design.weighted_sum(signed_influence * push))
            move = np.empty_like(inside)
            move[0] = influence * push - signed_influence * design.scores(change)
            np.negative(move[0], out=move[1])
            np.subtract(wanted, ratios * move[:2], out=move[2:])
            return (
                change,
                move,
                min(1.0, _SHORT_OF_THE_EDGE / max(-float((move / inside).min()), 1e-9)),
            )

        # Mehrotra's way: see how far a step straight for μ = 0 gets, and aim accordingly.
        _change, probe, length = newton(-slacks)
        mean, second_order = float(products.sum()) / (2 * count), probe[:2] * probe[2:]
        reached = max(0.0, 1 - length + length**2 * float(second_order.sum()) / (2 * count * mean))
        # That aim can circle for ever. After a setback, only halve μ, which evens the products out.
        aim = mean / 2 if state.notes.get("setback") else mean * reached**3 - second_order
        change, move, length = newton(aim / duals - slacks)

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

    def _first_guess(self, weights: Floats) -> Floats:
        margins = self.objective.margins(weights)
        caps = (
            np.ones(len(margins))
            if self.objective.row_weights is None
            else self.objective.row_weights
        )
        hinges = np.maximum(1 - margins, 0) + 1
        return np.array([caps * 0.3, caps * 0.7, margins + hinges - 1, hinges])
