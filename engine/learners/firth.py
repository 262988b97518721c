"""Firth's correction: log loss less ½·log det I(θ), where I is the Fisher information.

The information vanishes as the weights run off, so the minimum is always finite.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.data.blocks import Block, weighted_gram
from engine.learners.losses import sigmoid
from engine.learners.objectives import LinearObjective
from engine.once import once
from engine.optimize.objective import Point
from engine.roots import solve_triangular

_EXACT_HESSIAN_WORK = 3e9


@dataclass(frozen=True, eq=False)
class FirthObjective(LinearObjective):
    @property
    def may_run_away(self) -> bool:
        return False

    @property
    def warm_up_passes(self) -> int:
        return 0  # Each pass takes a Hessian anyway.

    def sample(self) -> None:
        return None

    @once
    def _most_information(self) -> float:
        """log det I at θ = 0. Measuring from it keeps the cost positive and free of units."""
        return float(np.linalg.slogdet(self.design.gram / 4)[1])

    def mean_loss(self, weights: Floats, with_hessian: bool) -> Point:
        cost, gradient, information = super().mean_loss(weights, with_hessian=True)
        assert information is not None
        try:
            root = np.linalg.cholesky(information)
        except np.linalg.LinAlgError:
            return Point(np.inf, gradient, information)
        count, size = self.row_count, self.size
        whitening = solve_triangular(root, np.eye(size), lower=True) / np.sqrt(count)
        exact = with_hessian and count * size**3 < _EXACT_HESSIAN_WORK

        def sums(block: Block, _rows: slice) -> tuple[Any, ...]:
            terms = block.terms
            scores = weights.dot(terms)
            chances = sigmoid(scores)
            variances, white = chances * sigmoid(-scores), whitening.dot(terms)
            leverages = variances * np.einsum("ij,ij->j", white, white)
            pull = terms.dot(leverages * (chances - 0.5))
            if not exact:  # The usual stand-in for the correction's curvature; L-BFGS refines it.
                return pull, weighted_gram(terms, leverages * variances) if with_hessian else 0, 0
            tilted = terms * (variances * (1 - 2 * chances))
            turning = np.array([(white * line).dot(white.T).ravel() for line in tilted])
            return pull, weighted_gram(terms, leverages * (3 * variances - 0.5)), turning

        pull, curvature, turning = self.design.total(sums)
        if exact:
            curvature += turning.dot(turning.T) / 2
        lost = self._most_information - 2 * float(np.log(root.diagonal()).sum())
        return Point(
            cost + lost / (2 * count),
            gradient + pull / count,
            information + curvature / count if with_hessian else None,
        )
