"""The exact solver along a sweep of λ, where each fit begins with the last one's Hessian.

A sweep wants accuracies, not the weights' last digits, so it stops as soon as it has converged.
"""

import math
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.optimize.auto import CARRIED, SLOW, Auto, Heading
from engine.optimize.cholesky import factorise
from engine.optimize.objective import State

_LEEWAY, _SLIGHT = 1e-8, 1e-3
"""How near to the minimum the costs must be, and what counts as a slight change."""
_FAR = 1e-5
"""Of the cost. A new penalty that leaves more to lose has outdated the Hessian too."""


class Sweeping(Auto):
    def carried_over(self, ending: State, stiffening: Floats | None) -> dict[str, Any]:
        """The notes to begin with, having ended there under another penalty. The stiffening is
        what the change adds to the Hessian's diagonal."""
        notes = {name: ending.notes[name] for name in CARRIED}
        root, is_tall = notes["curvature"], self.objective.size**2 < 30 * self.objective.row_count
        if stiffening is not None and is_tall and root.ndim == 2 and self.objective.l1 is None:
            notes["curvature"] = factorise(root.T.dot(root) + np.diag(stiffening))[0]
        return notes

    def _needs_no_trial(
        self, state: State, heading: Heading, previous: float, is_last: bool
    ) -> bool:
        decrement = heading.decrement
        if 0 < decrement < state.cost / 10:
            # A Hessian from another penalty holds while the change is slight beside the weights.
            is_slight = decrement < _SLIGHT * abs(state.gradient.dot(state.weights))
            ratio = decrement / previous if previous < math.inf else SLOW if is_slight else 1.0
            if ratio <= SLOW and decrement * math.sqrt(ratio) < _LEEWAY * state.cost:
                return True
        return super()._needs_no_trial(state, heading, previous, is_last)

    def _stale_direction(self, state: State) -> Heading:
        stale = super()._stale_direction(state)
        is_far = not state.iteration and stale.decrement > _FAR * state.cost
        sample = self.objective.sample() if is_far and self.objective.hessian_price < 4 else None
        if sample is None or not self._is_plenty(sample):
            return stale
        hessian = sample.evaluate(state.weights, with_hessian=True).hessian
        assert hessian is not None
        return self._direction(state, self._prepared(hessian))
