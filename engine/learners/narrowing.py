"""The exact SVM on a large table, where only the few rows near the margin decide the answer.

The first step minimises a hinge with its corner rounded off, which shows where the margin will be.
Each later step keeps the rows near it, and lumps those on each side into one row, their mean. A
mean's hinge is at most the mean of the hinges, so that small problem's minimum is a floor under
the real one. When the real cost comes down to the floor, it has arrived.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Floats, Mask
from engine.data.blocks import Block
from engine.learners.losses import HingeLoss, LogLoss, Loss, RowCosts
from engine.learners.objectives import LinearObjective
from engine.learners.svm import GAP, InteriorPoint
from engine.once import once
from engine.optimize.auto import Auto
from engine.optimize.objective import State, Status

_ROUNDINGS = (0.6, 0.25, 0.1)
_ROUGH = 1e-5
_MOST_ROUGH_STEPS, _MOST_EXACT_STEPS = 40, 200
_NEAR_SHARE, _NEAR_A_TERM, _FEWEST_NEAR = 0.02, 15, 300
_WIDENING = 3


@dataclass(frozen=True)
class RoundedHinge(Loss):
    """τ·log(1 + e^((1 − tz)/τ)), which becomes the hinge as τ → 0."""

    rounding: float

    def __call__(self, scores: Floats, targets: Floats, with_curvature: bool = False) -> RowCosts:
        beyond = (scores - HingeLoss.margin * targets) / self.rounding
        losses, slopes, curvatures = LogLoss()(beyond, targets, with_curvature)
        return RowCosts(
            losses * self.rounding,
            slopes,
            None if curvatures is None else curvatures / self.rounding,
        )


def _first_count(objective: LinearObjective) -> int:
    return max(int(_NEAR_SHARE * objective.row_count), _NEAR_A_TERM * objective.size, _FEWEST_NEAR)


def is_tall(objective: LinearObjective) -> bool:
    return objective.row_count > 10 * _first_count(objective)


class Narrowing(InteriorPoint):
    shows = {**InteriorPoint.shows, "sample": Auto.shows["sample"]}

    def step(self, state: State, rate: float) -> State:
        if "wanted" not in state.notes and "inside" not in state.notes:
            return self._roughly(state)
        count = int(state.notes.get("wanted", self.objective.row_count))
        if 2 * count > self.objective.row_count:  # The margin is crowded, so nothing is saved.
            return super().step(state, rate)
        shortfalls = HingeLoss.margin - self.objective.margins(state.weights)
        near = np.zeros(len(shortfalls), dtype=bool)
        near[(abs(shortfalls) / self._lengths).argpartition(count)[:count]] = True
        small = InteriorPoint(self._lumped(near, shortfalls > 0), self.options)
        exact = small.solved(small.start(state.weights), _MOST_EXACT_STEPS)
        point = self.objective.evaluate(exact.weights)
        notes = {"sample": count, "wanted": _WIDENING * count}
        if exact.status is Status.ARRIVED:
            gap = point.cost - exact.cost + exact.notes["gap"]
            if gap < 2 * GAP * point.cost:
                change = exact.weights - state.weights
                return state.moved(
                    exact.weights, point, Status.ARRIVED, change=change, gap=gap, **notes
                )
        return self._better_of(state, exact.weights, **notes)

    @once
    def _lengths(self) -> Floats:
        """A row with a rare level or a huge value is long, and a small turn moves it far."""

        def squares(block: Block) -> Any:
            return np.einsum("ij,ij->j", terms := block.terms, terms)

        lengths: Floats = np.sqrt(self.objective.design.joined(squares))
        return lengths

    def _roughly(self, state: State) -> State:
        weights = state.weights
        # Newton's method overshoots a sharp corner from afar, unless a sample brings it near.
        for rounding in _ROUNDINGS[-1:] if self.objective.sample() else _ROUNDINGS:
            solver = Auto(
                replace(self.objective, loss=RoundedHinge(rounding)), self.options, _ROUGH
            )
            weights = solver.solved(solver.start(weights), _MOST_ROUGH_STEPS).weights
        return self._better_of(state, weights, wanted=_first_count(self.objective))

    def _better_of(self, state: State, weights: Floats, **notes: int) -> State:
        point = self.objective.evaluate(weights)
        if not point.cost < state.cost:
            weights, point = state.weights, point._replace(cost=state.cost, gradient=state.gradient)
        return state.moved(weights, point, Status.MOVING, change=weights - state.weights, **notes)

    def _lumped(self, near: Mask, short: Mask) -> LinearObjective:
        """The near rows, and each side's mean t·x with the target 1. Its cost compares."""
        objective, rows = self.objective, np.flatnonzero(near)
        shares = np.ones(len(near)) if objective.row_weights is None else objective.row_weights
        sides = [side for side in (~near & short, ~near & ~short) if side.any()]
        sizes = np.array([shares.dot(side) for side in sides])
        sums = [objective.design.weighted_sum(objective.targets * shares * side) for side in sides]
        design = objective.design.on_rows(rows).followed_by(np.transpose(sums) / sizes)
        return replace(
            objective,
            design=design,
            targets=np.append(objective.targets[rows], np.ones(len(sizes))),
            row_weights=np.append(shares[rows], sizes) * (design.row_count / objective.row_count),
        )
