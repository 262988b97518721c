"""The digits of "This step", worked again from the textbook's formulas."""

import numpy as np
import pytest
from scipy.special import expit

from engine.data.table import Column, Table
from engine.fit import Fit
from engine.recipe import DEFAULTS
from engine.run import Run
from engine.views.step import explain_step

RANDOM = np.random.default_rng(3)
CELLS = RANDOM.normal([5, -2], [2, 3], (40, 2))
Y = (CELLS @ [0.8, 0.4] + RANDOM.normal(0, 1.5, 40) > 3).astype(float)
TABLE = Table(tuple(map(Column.of_numbers, ("a", "b", "y"), (*CELLS.T, Y))))
X = np.column_stack([np.ones(40), (CELLS - CELLS.mean(0)) / CELLS.std(0)])


def gradient(theta, rows=slice(None)):
    return X[rows].T @ (expit(X[rows] @ theta) - Y[rows]) / len(Y[rows])


def shown(iteration, by_row=False, **settings):
    run = Run(TABLE, DEFAULTS.changed(**settings))
    step = explain_step(Fit(run, run.seek(iteration)), by_row=by_row)
    [grid] = step.grids
    cells = np.array(
        [[float(cell.replace("−", "-") or "nan") for cell in row[1:]] for row in grid.rows]
    )
    singles = dict(each.split(" = ") for each in step.remark.split(" · ") if " = " in each)
    columns = dict(zip(grid.headings[1:], cells.T, strict=True))
    return (
        columns
        | {"names": [row[0] for row in grid.rows]}
        | {name: float(text.replace("−", "-")) for name, text in singles.items()}
    )


def agrees(expected):
    return pytest.approx(expected, rel=2e-4, abs=2e-6)


def test_gradient_descent_with_a_penalty_and_a_summed_gradient():
    step = shown(3, optimizer="gd", rate=0.01, gradient="sum", l2=2)
    theta = np.zeros(3)
    for _step in range(3):
        before, slope = theta, 40 * gradient(theta) + 2 * theta * [0, 1, 1]
        theta = theta - 0.01 * slope
    assert (step["before"], step["∂J/∂θ′"], step["after"]) == (
        agrees(before),
        agrees(slope),
        agrees(theta),
    )


def test_the_means_and_deviations_are_at_hand():
    run = Run(TABLE, DEFAULTS)
    rows = explain_step(Fit(run, run.seek(0))).scaling.rows
    found = np.array([[float(cell.replace("−", "-")) for cell in row[1:]] for row in rows])
    assert agrees(np.array([CELLS.mean(0), CELLS.std(0)])) == found.T


def test_sgd_uses_the_rows_that_it_lists():
    settings = {"optimizer": "sgd", "rate": 0.5, "batch_size": 7}
    step, rows = shown(4, **settings), shown(4, by_row=True, **settings)
    batch = [int(name) - 1 for name in rows["names"]]
    assert len(batch) == 7 and step["batch ∂J/∂θ′"] == agrees(gradient(step["before"], batch))
    chances = expit(X[batch] @ step["before"])
    assert rows["h(x) − y"] == agrees(chances - Y[batch])
    assert rows["loss"] == agrees(-np.log(np.where(Y[batch], chances, 1 - chances)))


def test_momentum():
    theta, velocity = np.zeros(3), np.zeros(3)
    for _step in range(4):
        velocity = 0.9 * velocity + gradient(theta)
        theta = theta - 0.2 * velocity
    step = shown(4, optimizer="momentum", rate=0.2)
    assert (step["velocity v"], step["after"]) == (agrees(velocity), agrees(theta))


def test_adam():
    theta, first, second = np.zeros((3, 3))
    for count in range(1, 5):
        first, second = (
            0.9 * first + 0.1 * gradient(theta),
            0.999 * second + 0.001 * gradient(theta) ** 2,
        )
        mean, spread = first / (1 - 0.9**count), np.sqrt(second / (1 - 0.999**count))
        theta = theta - 0.1 * mean / (spread + 1e-8)
    step = shown(4, optimizer="adam", rate=0.1)
    assert (step["mean m̂"], step["spread √v̂"], step["after"]) == (
        agrees(mean),
        agrees(spread),
        agrees(theta),
    )


def test_conjugate_gradient():
    first, second = shown(1, optimizer="cg"), shown(2, optimizer="cg")
    old, new = gradient(np.zeros(3)), gradient(first["after"])
    beta = max(0, new @ (new - old) / (old @ old))
    assert (second["β"], second["direction d"]) == (agrees(beta), agrees(-new - beta * old))
    assert second["after"] == agrees(
        first["after"] + second["step length t"] * second["direction d"]
    )


@pytest.mark.parametrize("optimizer", ["bfgs", "lbfgs"])
def test_bfgs_and_its_limited_form(optimizer):
    move = shown(1, optimizer=optimizer)["after"]
    turn = gradient(move) - gradient(np.zeros(3))
    shear = np.eye(3) - np.outer(move, turn) / (move @ turn)
    inverse = shear @ shear.T * (move @ turn) / (turn @ turn) + np.outer(move, move) / (move @ turn)
    step = shown(2, optimizer=optimizer)
    assert step["direction d"] == agrees(-inverse @ gradient(move))
    assert step["curvature along the last move"] == agrees(move @ turn / (move @ move))


@pytest.mark.parametrize("optimizer", ["newton", "auto"])
def test_newton(optimizer):
    step = shown(2, optimizer=optimizer)
    chances = expit(X @ step["before"])
    hessian = X.T @ (X * (chances * (1 - chances))[:, None]) / 40
    assert step["direction d"] == agrees(-np.linalg.solve(hessian, gradient(step["before"])))
    assert optimizer == "auto" or step["∂²J/∂θ′²"] == agrees(hessian.diagonal())


def test_the_perceptron_names_the_row_behind_its_update():
    step = shown(5, model="perceptron")
    row = int(step["misclassified row"]) - 1
    sign = 2 * Y[row] - 1
    assert sign * X[row] @ step["before"] <= 0 and step["after"] == agrees(
        step["before"] + sign * X[row]
    )


def test_a_feature_called_z_keeps_its_column_beside_the_score():
    three = np.arange(40) % 3
    table = Table(tuple(map(Column.of_numbers, ("z", "b", "kind"), (*CELLS.T, three))))
    run = Run(table, DEFAULTS.changed(target="kind", multiclass="softmax", optimizer="gd"))
    [grid] = explain_step(Fit(run, run.seek(1)), by_row=True).grids
    assert grid.headings[:5] == ["row", "z", "b", "y", "z"]
    assert [float(row[1].replace("−", "-")) for row in grid.rows] == agrees(X[:, 1])
