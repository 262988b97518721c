"""The exact solvers where terms far outnumber rows, so that the Hessian is too large to form.

Under an L2 penalty Λ, the best weights are a mixture of the rows: w = Λ⁻¹X·a. Their scores are K·a
and their penalty is ½aᵀK·a, where K = XᵀΛ⁻¹X. With K = RᵀR and u = R·a, those are Rᵀu and ½uᵀu:
the same problem on the terms R, of which there are only as many as rows.
"""

import math
from dataclasses import replace
from functools import reduce

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.blocks import weighted_gram
from engine.data.design import Design
from engine.learners.objectives import LinearObjective
from engine.learners.svm import InteriorPoint
from engine.optimize.auto import Auto
from engine.optimize.cholesky import factorise
from engine.optimize.objective import Optimizer, State, Status
from engine.parallel import each
from engine.roots import solve_triangular

_TERMS_AT_ONCE = 1300
_MOST_STEPS = 500
_SAME_COST = 1e-9


def is_wide(objective: LinearObjective) -> bool:
    return (
        objective.design.width > 2 * objective.row_count
        and objective.hessian_price > 0
        and objective.l1 is None
        and objective.l2 is not None
        and bool(objective.l2[1 : objective.design.width].all())
    )


class _RowsFirst(Optimizer):
    """The first step solves the smaller problem. Should rounding spoil that, the usual follow."""

    objective: LinearObjective
    plain: type[Optimizer]

    def step(self, state: State, rate: float) -> State:
        objective, design = self.objective, self.objective.design
        if state.weights.any() and (state.iteration or not objective.convex):
            return super().step(state, rate)
        assert objective.l2 is not None
        penalties, line_count = objective.l2[1 : design.width], objective.size // design.width
        unit = penalties.min() / design.width  # Keeps the new terms near 1 in size.
        slack = np.append(0, unit / penalties)  # The intercept stays a term of its own.
        root = factorise(_kernel(design, slack))[0]
        smaller = replace(
            objective,
            design=Design.of(np.vstack([np.ones(len(root)), root])),
            l2=np.tile(np.append(0, np.full(len(root), unit)), line_count),
        )
        solver = self.plain(smaller, self.options)
        found = solver.solved(solver.start(np.zeros(smaller.size)), _MOST_STEPS)

        lines = found.weights.reshape(line_count, -1)
        mixtures = solve_triangular(root, lines[:, 1:].T).T
        weights = design.weighted_sum(mixtures) * slack
        weights[:, 0] = lines[:, 0]
        point = objective.evaluate(weights.ravel())
        if not point.cost <= state.cost:
            return super().step(state, rate)
        arrived = found.status is Status.ARRIVED and point.cost <= found.cost * (1 + _SAME_COST)
        return state.moved(weights.ravel(), point, Status.ARRIVED if arrived else Status.MOVING)


class WideAuto(_RowsFirst, Auto):
    plain = Auto


class WideInteriorPoint(_RowsFirst, InteriorPoint):
    plain = InteriorPoint


def _kernel(design: Design, slack: Floats) -> Floats:
    def share(some: Integers) -> Floats:
        return weighted_gram(design.lines(some).T, slack[some])

    count = 2 * math.ceil(design.width / _TERMS_AT_ONCE / 2)
    return reduce(np.add, each(share, np.array_split(np.arange(design.width), count)))
