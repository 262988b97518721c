"""The table that R prints for a logistic regression, where it is valid."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from engine.fit import Fit
from engine.language import _
from engine.learners.linear import LinearLearner
from engine.learners.losses import LogLoss
from engine.learners.objectives import LinearObjective
from engine.optimize.objective import Status

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    term: str
    value: float
    error: float | None
    """The standard error, or None for a term that grows without limit."""

    def wald(self) -> tuple[float, float, float, float, float]:
        """z, its two-sided p, the odds ratio, and the ends of the ratio's 95% interval."""
        assert self.error is not None
        z = self.value / self.error
        with np.errstate(over="ignore"):
            odds, low, high = np.exp(self.value + Z_95 * self.error * np.array([0, -1, 1])).tolist()
        return z, math.erfc(abs(z) / math.sqrt(2)), odds, low, high


class Deviance(NamedTuple):
    residual: float
    null: float
    """Of the model that has only an intercept."""
    parameters: int

    @property
    def aic(self) -> float:
        return self.residual + 2 * self.parameters

    @property
    def mcfadden(self) -> float:
        return 1 - self.residual / self.null

    def likelihood_ratio(self) -> tuple[float, int, float]:
        """χ², its degrees of freedom, and p."""
        from scipy.special import chdtrc

        statistic = max(self.null - self.residual, 0.0)
        return statistic, self.parameters - 1, float(chdtrc(self.parameters - 1, statistic))


class Inference(NamedTuple):
    estimates: list[Estimate]
    deviance: Deviance | None
    """Absent under Firth's correction, which does not maximise the likelihood."""


def why_no_inference(fit: Fit) -> str | None:
    run, recipe = fit.run, fit.run.recipe
    if not isinstance(run.kind.loss, LogLoss) or len(run.selection.classes) > 2:
        return _("Standard errors and p-values are given for two-class logistic regression.")
    if recipe.l1 or recipe.l2:
        return _(
            "No standard errors or p-values: the penalty shrinks the estimates, so they would be "
            "wrong."
        )
    if recipe.balance:
        return _("No standard errors or p-values: with class weights they would be wrong.")
    if any(runaway.free is None for runaway in run.runaways.values()):
        return _(
            "No standard errors or p-values: the classes are completely separable, so no "
            "estimate exists."
        )
    if fit.state.status is not Status.ARRIVED:
        return _("No standard errors or p-values yet: they hold only at the minimum.")
    if run.goal.problem.encoder.names != run.problem.encoder.names:
        return _(
            "No standard errors or p-values: some terms are redundant, so these parameters are "
            "not unique."
        )
    return None


_inferred: WeakKeyDictionary[Fit, Inference | None] = WeakKeyDictionary()


def infer(fit: Fit) -> Inference | None:
    if fit not in _inferred:  # The file, the summary and the report each ask.
        _inferred[fit] = _worked_out(fit)
    return _inferred[fit]


def _worked_out(fit: Fit) -> Inference | None:
    if why_no_inference(fit):
        return None
    exact, parameters = fit.goal, fit.model.theta()
    assert exact and parameters and isinstance(exact.run.learner, LinearLearner)
    objective = exact.run.learner.objectives[0]
    plain = LinearObjective(objective.design, objective.targets, objective.loss)
    cost, _gradient, information = plain.evaluate(exact.state.weights, with_hessian=True)
    assert information is not None
    to_terms = exact.model.encoder.file_units.to_terms
    sizes = abs(to_terms).max(axis=0)
    to_terms = to_terms / sizes  # So that squares of extreme units cannot overflow.

    unbounded = np.zeros(len(sizes), dtype=bool)
    if (runaway := exact.run.runaways.get(0)) and runaway.free is not None:
        # The other rows say nothing in the free directions, so only terms clear of them are known.
        unbounded = abs(runaway.free.T.dot(to_terms)).max(axis=0) > 1e-6
        information = information + runaway.free.dot(runaway.free.T)
    variances = np.vecdot(to_terms.T, np.linalg.solve(information * plain.row_count, to_terms).T)
    errors = (np.sqrt(abs(variances)) * sizes).tolist()
    names, theta = parameters
    estimates = [
        Estimate(name, value, None if lost else error)
        for name, value, error, lost in zip(
            names, theta[0].tolist(), errors, unbounded, strict=True
        )
    ]
    counts = fit.run.problem.class_sizes
    null = -2 * float(counts.dot(np.log(counts / counts.sum())))
    return Inference(
        estimates,
        None if fit.run.recipe.firth else Deviance(2 * cost * plain.row_count, null, plain.size),
    )
