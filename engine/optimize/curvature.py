"""Optimizers that learn or compute how the cost curves, and so need no rate."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.language import N_
from engine.optimize.cholesky import factorise, solve
from engine.optimize.line_search import Found, backtrack, strong_wolfe
from engine.optimize.objective import Optimizer, State, Status


class LineSearcher(Optimizer):
    """Chooses a direction d, then searches along it for a length t."""

    shows = {
        "gradient": "∂J/∂θ",
        "direction": N_("direction d"),
        "change": "t·d",
        "length": N_("step length t"),
        "trials": N_("line-search trials"),
    }

    def advanced(
        self,
        state: State,
        direction: Floats,
        found: Found,
        status: Status = Status.MOVING,
        **notes: Any,
    ) -> State:
        return state.moved(
            found.weights,
            found.point,
            status,
            gradient=state.gradient,
            direction=direction,
            change=found.weights - state.weights,
            length=found.length,
            trials=found.trials,
            **notes,
        )

    def downhill(self, state: State, flatness: float = 0.1) -> State:
        """With nothing learnt yet, or when what was learnt misleads, follow the gradient."""
        steepness = float(np.linalg.norm(state.gradient))
        found = steepness and strong_wolfe(
            self.objective, state, -state.gradient, 1 / steepness, flatness
        )
        return self.advanced(state, -state.gradient, found) if found else state.marked(Status.STUCK)


class ConjugateGradient(LineSearcher):
    label = N_("Conjugate gradient")
    rule = "d ← −∂J/∂θ + β·d,   θ ← θ + t·d"
    shows = {**LineSearcher.shows, "beta": "β"}

    def step(self, state: State, rate: float) -> State:
        if not state.notes:
            return self.downhill(state)
        gradient, earlier = state.gradient, state.notes["gradient"]
        # Polak–Ribière
        beta = max(0.0, float(gradient.dot(gradient - earlier) / earlier.dot(earlier)))
        direction = beta * state.notes["direction"] - gradient
        # Expect the same fall.
        length = float(earlier.dot(state.notes["change"]) / gradient.dot(direction))
        found = strong_wolfe(self.objective, state, direction, length, flatness=0.1)
        return self.advanced(state, direction, found, beta=beta) if found else self.downhill(state)


class Bfgs(LineSearcher):
    label = "BFGS"
    rule = "d ← −B·∂J/∂θ,   θ ← θ + t·d,   B ≈ H⁻¹"
    shows = {**LineSearcher.shows, "bend": N_("curvature along the last move")}

    def step(self, state: State, rate: float) -> State:
        move, turn = last_move_and_turn(state)
        if (bend := move.dot(turn)) <= 0:
            return self.downhill(state)
        inverse = state.notes.get("inverse")
        if inverse is None:
            inverse = np.eye(len(move)) * (bend / turn.dot(turn))
        # The least change to B that makes it map the gradient's turn onto the move that caused it.
        mapped = inverse.dot(turn)
        half = np.outer(move, (1 + turn.dot(mapped) / bend) / 2 * move - mapped) / bend
        inverse = inverse + half + half.T
        direction = -inverse.dot(state.gradient)
        found = strong_wolfe(self.objective, state, direction, 1.0, flatness=0.9)
        if not found:
            return self.downhill(state)
        return self.advanced(state, direction, found, inverse=inverse, bend=bend / move.dot(move))


class Lbfgs(LineSearcher):
    label = "L-BFGS"
    rule, shows = Bfgs.rule, Bfgs.shows
    MEMORY = 10

    def step(self, state: State, rate: float) -> State:
        moves, turns = remembered(state, self.MEMORY)
        if not len(moves):
            return self.downhill(state)
        scale = moves[-1].dot(turns[-1]) / turns[-1].dot(turns[-1])
        direction = -corrected(state.gradient, moves, turns, lambda vector: scale * vector)
        found = strong_wolfe(self.objective, state, direction, 1.0, flatness=0.9)
        if not found:
            return self.downhill(state)
        bend = moves[-1].dot(turns[-1]) / moves[-1].dot(moves[-1])
        return self.advanced(state, direction, found, moves=moves, turns=turns, bend=bend)


class Newton(LineSearcher):
    label = N_("Newton's method")
    rule = "d ← −H⁻¹·∂J/∂θ,   θ ← θ + t·d"
    shows = {"gradient": "∂J/∂θ", "diagonal": "∂²J/∂θ²", **LineSearcher.shows}

    def step(self, state: State, rate: float) -> State:
        hessian = self.hessian_at(state)
        root, _damping = factorise(hessian)
        direction = -solve(root, state.gradient)
        found = backtrack(
            self.objective, state, direction, -float(state.gradient.dot(direction)), False
        )
        if found and found.point.cost < state.cost:
            return self.advanced(state, direction, found, diagonal=hessian.diagonal().copy())
        return self.downhill(state)

    def hessian_at(self, state: State) -> Floats:
        hessian: Floats | None = state.notes.get("next_hessian")
        if hessian is None:
            hessian = self.objective.evaluate(state.weights, with_hessian=True).hessian
        assert hessian is not None
        return hessian


def last_move_and_turn(state: State) -> tuple[Floats, Floats]:
    """How the weights last moved, and how that turned the gradient."""
    if "change" not in state.notes:
        return np.zeros_like(state.weights), np.zeros_like(state.weights)
    return state.notes["change"], state.gradient - state.notes["gradient"]


def remembered(state: State, most: int) -> tuple[Floats, Floats]:
    """The latest moves and turns, one to a line, leaving out any that found no upward curve."""
    nothing = np.empty((0, len(state.weights)))
    moves, turns = state.notes.get("moves", nothing), state.notes.get("turns", nothing)
    move, turn = last_move_and_turn(state)
    if move.dot(turn) <= 0:
        return moves, turns
    return np.concatenate([moves[1 - most :], [move]]), np.concatenate([turns[1 - most :], [turn]])


def updated(hessian: Floats, move: Floats, turn: Floats) -> Floats:
    """BFGS's correction to H itself, after which it maps the move onto the gradient's turn."""
    expected = hessian.dot(move)
    bend, expected_bend = move.dot(turn), move.dot(expected)
    if not (bend > 0 and expected_bend > 0):
        return hessian
    both = np.array([turn, expected])
    mended: Floats = hessian + (both.T / [bend, -expected_bend]).dot(both)
    return mended


def corrected(
    gradient: Floats, moves: Floats, turns: Floats, first_guess: Callable[[Floats], Floats]
) -> Floats:
    """H⁻¹·gradient by L-BFGS's two loops: a guess at H⁻¹, corrected by what the moves showed."""
    pairs = list(zip(moves, turns, np.vecdot(moves, turns), strict=True))
    shares = []
    for move, turn, bend in reversed(pairs):
        shares.append(move.dot(gradient) / bend)
        gradient = gradient - shares[-1] * turn
    result = first_guess(gradient)
    for (move, turn, bend), share in zip(pairs, reversed(shares), strict=True):
        result = result + (share - turn.dot(result) / bend) * move
    return result
