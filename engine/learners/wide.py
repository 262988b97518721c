"""Newton's method where terms outnumber rows, so that the Hessian is too large to form.

Under an L2 penalty Λ it is Λ + X·C·Xᵀ, with C each row's curvature. The step d is then fixed by
one number for each row, v = C·Xᵀd, and those solve a system with only as many unknowns as rows:

    (C⁻¹ + K)·v = d₀ − XᵀΛ⁻¹g,   Σv = −g₀,   d = −Λ⁻¹(g + X·v),   where K = XᵀΛ⁻¹X.

The intercept d₀ has no penalty, so it stands apart, and Λ⁻¹ counts it as zero.
"""

from functools import cached_property, reduce
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.data.design import weighted_gram
from engine.learners.losses import LogLoss, SquaredLoss
from engine.learners.objectives import LinearObjective
from engine.optimize.auto import Auto
from engine.optimize.cholesky import factorise, solve
from engine.optimize.objective import State
from engine.parallel import each

_TERMS_AT_ONCE = 640
_LEAST_PENALTY = 1e-12
"""Beside the loss's curvature. Under this, g + X·v would lose too many of its digits."""


def is_wide(objective: LinearObjective) -> bool:
    return (
        objective.size == objective.design.width > objective.row_count
        and objective.hessian_price > 0
        and isinstance(objective.loss, LogLoss | SquaredLoss)
        and objective.l1 is None
        and objective.l2 is not None
        and bool(objective.l2[1:].min() > _LEAST_PENALTY * objective.size)
    )


class WideNewton(Auto):
    objective: LinearObjective

    @cached_property
    def _slack(self) -> Floats:
        """Λ⁻¹."""
        assert self.objective.l2 is not None
        return np.append(0, 1 / self.objective.l2[1:])

    @cached_property
    def _kernel(self) -> Floats:
        blocks = [block for block, _rows in self.objective.design.blocks]

        def share(start: int) -> Floats:
            some = slice(start, start + _TERMS_AT_ONCE)
            return weighted_gram(np.hstack([block[some] for block in blocks]).T, self._slack[some])

        return reduce(np.add, each(share, range(0, self.objective.size, _TERMS_AT_ONCE)))

    def _fresh_direction(self, state: State) -> tuple[Floats, float, dict[str, Any]]:
        objective, design, gradient = self.objective, self.objective.design, state.gradient
        scores, drift = map(design.scores, (state.weights, self._slack * gradient))
        curvatures = objective.loss(scores, objective.targets, with_curvature=True).curvatures
        assert curvatures is not None
        if objective.row_weights is not None:
            curvatures = curvatures * objective.row_weights
        # A row's curvature can be zero, so invert it as √C·(I + √C·K·√C)⁻¹·√C.
        roots = np.sqrt(curvatures / objective.row_count)
        system = self._kernel * roots * roots[:, None]
        system.flat[:: len(system) + 1] += 1
        root, damping = factorise(system)
        per_intercept, rest = (roots * solve(root, roots * side) for side in (1, drift))
        intercept = (rest.sum() - gradient[0]) / per_intercept.sum()
        pulls = intercept * per_intercept - rest
        direction = -self._slack * (gradient + design.weighted_sum(pulls))
        direction[0] = intercept
        return direction, -float(gradient.dot(direction)), {"damping": damping}
