"""A run's cost, cheap enough to be worked out all over a landscape."""

import numpy as np

from engine.arrays import Floats
from engine.learners.objectives import LinearObjective
from engine.optimize.cholesky import factorise, solve
from engine.optimize.objective import Point


class SampledCost:
    """The run's cost on at most so many rows, tilted to agree with the real one at the optimum."""

    def __init__(self, objectives: list[LinearObjective], most_rows: int, optimum: Floats) -> None:
        self.parts, self.tilt, self.lift = objectives, np.zeros_like(optimum), 0.0
        self.is_sample = max(each.row_count for each in objectives) > most_rows
        if self.is_sample:
            whole, random = self(optimum), np.random.default_rng(0)
            self.parts = [
                each.on_rows(np.sort(random.permutation(each.row_count)[:most_rows]))
                for each in objectives
            ]
            part = self(optimum)
            self.tilt = whole.gradient - part.gradient
            self.lift = whole.cost - part.cost - float(self.tilt.dot(optimum))

    def __call__(self, weights: Floats, with_hessian: bool = False) -> Point:
        if len(self.parts) == 1:
            point = self.parts[0].evaluate(weights, with_hessian)
        else:
            points = [
                part.evaluate(own)
                for part, own in zip(self.parts, weights.reshape(len(self.parts), -1), strict=True)
            ]
            point = Point(
                sum(each.cost for each in points) / len(points),
                np.concatenate([each.gradient for each in points]) / len(points),
            )
        if not self.lift:
            return point
        return Point(
            point.cost + float(self.tilt.dot(weights)) + self.lift,
            point.gradient + self.tilt,
            point.hessian,
        )

    def minimised(self, weights: Floats, free: list[int]) -> tuple[Floats, float]:
        """Newton's method on the free weights alone."""
        point, length = self(weights, with_hessian=True), 1.0
        for _step in range(30):
            assert point.hessian is not None
            move = np.zeros_like(weights)
            root = factorise(point.hessian.take(free, 0).take(free, 1))[0]
            move[free] = -solve(root, point.gradient.take(free))
            if (gain := -float(point.gradient.dot(move)) / 2) < 2e-3 * abs(point.cost):
                return weights + move, point.cost - gain
            trial = self(weights + length * move, with_hessian=True)
            if trial.cost < point.cost:
                weights, point, length = weights + length * move, trial, min(1.0, 4 * length)
            else:
                length /= 8
        return weights, point.cost
