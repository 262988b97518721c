"""Each gradient against the slope of its cost, and each Hessian against that of its gradient."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from tests.engine.support import fit, named, overlapping, standardised, table_of, textbook_cost

EXTRAS = [{}, {"l2": 3.0}, {"balance": True}, {"l2": 0.5, "balance": True, "scale": False}]
COSTS = [
    *({"classes": 3, "model": "logistic", **extra} for extra in EXTRAS),
    *(
        {"classes": 2, "model": model, **extra}
        for model in ("logistic", "squared-sigmoid", "least-squares", "svm")
        for extra in EXTRAS
    ),
]


def uneven(classes, rows=90):
    x, y = overlapping(rows, 3, classes)
    y[: rows // 4] = 0
    return x, y


def objective_of(x, y, **settings):
    result = fit(table_of(x, y), iterations=0, **settings)
    objective = result.run.learner.objectives[0]
    return objective, np.random.default_rng(1).normal(size=objective.size)


def slopes(function, at):
    return (approx_fprime(at, function, 1e-6) + approx_fprime(at, function, -1e-6)) / 2


@pytest.mark.parametrize("case", [*COSTS, {"classes": 2, "firth": True}], ids=named)
def test_derivatives_are_the_numerical_ones(case):
    settings = dict(case)
    objective, weights = objective_of(*uneven(settings.pop("classes")), **settings)
    gradient = slopes(lambda at: objective.evaluate(at).cost, weights)
    assert objective.evaluate(weights).gradient == pytest.approx(gradient, abs=1e-8)
    for place in (weights, 0 * weights) if objective.loss.smooth else ():
        hessian = slopes(lambda at: objective.evaluate(at).gradient, place)
        assert objective.evaluate(place, True).hessian == pytest.approx(hessian, abs=1e-8)
        if "firth" not in case:  # It never takes a rate.
            assert np.linalg.eigvalsh(hessian).max() <= objective.steepest_curvature() + 1e-7


@pytest.mark.parametrize("rows", [90, 40_000], ids=["one block", "several blocks"])
@pytest.mark.parametrize("case", [each for each in COSTS if "scale" not in each], ids=named)
def test_the_cost_is_the_textbooks(case, rows):
    settings = dict(case)
    x, y = uneven(settings.pop("classes"), rows)
    settings.setdefault("l2", float(settings["model"] == "svm"))
    objective, weights = objective_of(x, y, **settings)
    cost, gradient = textbook_cost(standardised(x), y, **settings)[0](weights)
    assert objective.evaluate(weights).cost == pytest.approx(cost, rel=1e-12)
    assert objective.evaluate(weights).gradient == pytest.approx(gradient, abs=1e-12)


@pytest.mark.parametrize("classes", [2, 3])
def test_log_loss_is_exact_where_probabilities_round_to_zero(classes):
    x, y = uneven(classes)
    objective, weights = objective_of(x, y)
    cost, gradient = textbook_cost(standardised(x), y)[0](1e5 * weights)
    assert objective.evaluate(1e5 * weights).cost == pytest.approx(cost, rel=1e-12)
    assert objective.evaluate(1e5 * weights).gradient == pytest.approx(gradient, abs=1e-12)
