"""Every optimizer against scipy's minimum, and the promise that each outcome makes."""

from functools import cache

import numpy as np
import pytest

from engine.history import COST
from engine.optimize import OPTIMIZERS
from engine.run import MOST_EXACT_ITERATIONS
from tests.engine.support import (
    fit,
    found,
    lowest_cost,
    named,
    overlapping,
    standardised,
    table_of,
    textbook_cost,
    theta,
    with_ones,
)

PROBLEMS = {
    "plain": (2, {}),
    "penalised": (2, {"l2": 5.0, "balance": True}),
    "file units": (2, {"l2": 5.0, "scale": False}),
    "least squares": (2, {"model": "least-squares"}),
    "squared sigmoid": (2, {"model": "squared-sigmoid", "l2": 0.1}),
    "softmax": (3, {"l2": 1.0}),
}
X, Y = overlapping()
TABLE = table_of(X, Y)


@cache
def problem(name):
    classes, settings = PROBLEMS[name]
    x, y = overlapping(classes=classes)
    rest = {key: value for key, value in settings.items() if key != "scale"}
    best = lowest_cost(x if "scale" in settings else standardised(x), y, **rest)
    return table_of(x, y), settings, best


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_reaches_the_minimum(optimizer, name):
    table, settings, best = problem(name)
    if optimizer == "sgd":
        result = fit(table, optimizer=optimizer, iterations=1500, **settings)
        assert best <= result.state.cost < 1.03 * best
    else:
        result = fit(table, optimizer=optimizer, **settings)
        assert result.outcome == "converged"
        assert result.state.cost == pytest.approx(best, rel=1e-8)


@pytest.mark.parametrize(("gradient", "factor"), [("mean", 1), ("sum", len(Y))])
def test_gradient_descent_takes_the_lectures_steps(gradient, factor):
    design, expected = with_ones(X), np.array([0.5, -0.1, 0.2, 0.0])
    settings = {"scale": False, "rate": 0.001, "gradient": gradient, "start": expected.tolist()}
    for _ in range(3):
        errors = 1 / (1 + np.exp(-design @ expected)) - Y
        expected = expected - 0.001 * factor * errors @ design / len(Y)
    result = fit(TABLE, optimizer="gd", iterations=3, **settings)
    assert theta(result) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("model", ["logistic", "least-squares", "squared-sigmoid"])
@pytest.mark.parametrize("scale", [True, False])
def test_the_automatic_rate_never_raises_the_cost(model, scale):
    run = fit(table_of(X * 30, Y), model=model, optimizer="gd", scale=scale, iterations=100).run
    assert (np.diff(run.history.trace[COST]) <= 0).all()
    assert f"{run.rate_at(0):.6e}".startswith(("1.000000", "3.000000"))


@pytest.mark.parametrize("model", ["logistic", "least-squares", "svm"])
@pytest.mark.parametrize("distance", [10, 1e4, 1e100])
def test_the_exact_solver_arrives_from_any_start(model, distance):
    result = fit(TABLE, model=model, start=[distance, -distance, distance, distance])
    assert result.outcome == "converged"
    assert result.state.cost == pytest.approx(fit(TABLE, model=model).state.cost, rel=1e-6)


def test_a_stopped_run_says_so_and_reports_its_own_cost():
    result = fit(TABLE, optimizer="gd", iterations=3)
    assert (result.outcome, result.state.iteration) == ("stopped", 3)
    assert "stopped" in found(result)
    assert result.state.cost == pytest.approx(textbook_cost(X, Y)[0](theta(result))[0])


@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "gd", "rate": 1000.0},
        {"optimizer": "momentum", "rate": 1000.0},
        {"optimizer": "sgd", "rate": 1000.0},
        {"optimizer": "gd", "rate": 1e15, "model": "least-squares"},
        {"optimizer": "gd", "rate": 1.0, "l2": 1e5},
    ],
    ids=named,
)
def test_a_diverged_run_stays_finite_and_names_a_safe_rate(settings):
    result = fit(TABLE, **settings)
    assert result.outcome == "diverged"
    assert np.isfinite(theta(result)).all()
    assert result.trace[COST][0] < result.state.cost < np.inf
    calmed = fit(TABLE, **settings | found(result)["diverged"].remedy.changes, iterations=300)
    assert calmed.state.cost < calmed.trace[COST][0]


def test_a_plateau_is_not_called_a_minimum():
    result = fit(TABLE, model="squared-sigmoid", start=[500, 0, 0, 0])
    assert result.outcome == "stopped"
    assert fit(TABLE, **found(result)["stuck"].remedy.changes).outcome == "converged"


def test_the_exact_solver_gives_up_where_rounding_hides_the_minimum():
    x, y = overlapping(300, 2)
    table, settings = table_of(x + 2000, y), {"degree": 6, "l2": 1.0, "scale": False}
    result = fit(table, **settings)
    assert result.outcome == "stopped"
    assert result.state.iteration <= MOST_EXACT_ITERATIONS
    assert fit(table, **settings | found(result)["stuck"].remedy.changes).outcome == "converged"
