"""Ways straight towards a run's end, against the way that takes every step."""

import numpy as np
import pytest
from sklearn.svm import SVC

from engine.fit import Fit
from engine.history import ERROR_RATE, PASSES
from engine.learners import errors, svm
from engine.optimize.objective import Status
from engine.run import THE_END, Run
from tests.engine.support import fit, named, overlapping, standardised, table_of, textbook_cost


def stepped(result):
    run = Run(result.run.table, result.run.asked)
    return Fit(run, run.seek(THE_END))


@pytest.mark.parametrize(
    "settings",
    [
        {"iterations": 0},
        {"iterations": 1},
        {"iterations": 1030},
        {"iterations": 90, "keep": "last"},
        {"iterations": 90, "poor_guess": True, "rate": 0.3},
        {"iterations": 90, "scale": False, "multiclass": "ovr"},
    ],
    ids=named,
)
@pytest.mark.parametrize(("rows", "classes"), [(12, 2), (60, 3), (30_000, 2)])
def test_the_perceptron_leaps_to_where_it_steps(rows, classes, settings):
    x, y = overlapping(rows, 3, classes)
    leapt = fit(table_of(x, y), model="perceptron", **settings)
    assert leapt.run.history.latest.iteration == 0
    plain = stepped(leapt)
    assert leapt.state.weights.tolist() == plain.state.weights.tolist()
    assert leapt.state.cost == pytest.approx(plain.state.cost)
    assert (leapt.state.iteration, leapt.outcome) == (plain.state.iteration, plain.outcome)
    assert leapt.recipe == plain.recipe
    assert leapt.trace[ERROR_RATE].tolist() == plain.trace[ERROR_RATE].tolist()


@pytest.mark.parametrize("seed", range(12))
def test_ties_and_settled_pairs_end_a_leap_as_they_end_the_steps(seed):
    x, y = overlapping(24, 2, 3, seed)
    table = table_of((x + 9 * (y == 0)[:, None]).round(), y)
    leapt = fit(table, model="perceptron", scale=False, iterations=20 + 7 * seed)
    for ours, theirs in zip(leapt.state.parts, stepped(leapt).state.parts, strict=True):
        assert ours.weights.tolist() == theirs.weights.tolist()
        assert (ours.iteration, ours.status) == (theirs.iteration, theirs.status)
        assert ours.gradient == pytest.approx(theirs.gradient)


def test_a_leap_does_not_hide_an_overflow():
    x, y = overlapping()
    result = fit(table_of(x * 1e140, y), model="perceptron", scale=False, rate=1e15)
    assert result.state.status is Status.OVERFLOWED


@pytest.mark.parametrize("seed", range(4))
def test_the_race_for_the_pocket_finds_the_best_of_close_rivals_in_a_sorted_file(seed):
    x, y = overlapping(100_000, 3, seed=seed)
    x, y = x[y.argsort()], np.sort(y)
    result = fit(table_of(x, y))
    [objective], random = result.run.learner.objectives, np.random.default_rng(seed)
    spreads = np.geomspace(1, 0.01, 200)[:, None]
    lines = result.state.weights + spreads * random.normal(size=(200, 4))
    wrong = (lines[:, :1] + lines[:, 1:] @ standardised(x).T >= 0) != y
    assert (
        errors.fewest_errors(objective.design, objective.targets, lines)
        == wrong.sum(axis=1).argmin()
    )


def many_terms(seed=0):
    """Nearly separable, so that a few rows are inside the margin and few are on it."""
    x, y = overlapping(700, 150, seed=seed)
    y[:2] = 1 - y[:2]
    return x, y


@pytest.mark.parametrize("balance", [False, True])
@pytest.mark.parametrize("l2", [10.0, 300.0])
def test_guessed_support_vectors_give_libsvms_answer(l2, balance):
    x, y = many_terms()
    x, y = x[(y == 1) | (np.arange(700) % 2 == 0)], y[(y == 1) | (np.arange(700) % 2 == 0)]
    result = fit(table_of(x, y), model="svm", l2=l2, balance=balance)
    assert (result.outcome, result.state.iteration) == ("converged", 1)
    shares = "balanced" if balance else None
    peer = SVC(kernel="linear", C=1 / l2, tol=1e-9, class_weight=shares).fit(standardised(x), y)
    cost, _size = textbook_cost(standardised(x), y, "svm", l2, balance)
    theirs = np.append(peer.intercept_, peer.coef_)
    assert result.state.weights == pytest.approx(theirs, abs=1e-5)
    assert result.state.cost == pytest.approx(cost(result.state.weights)[0], 1e-9)
    assert result.state.cost <= cost(theirs)[0] * (1 + 1e-9)


def awkward_support():
    x, y = many_terms()
    return {
        "rows twice": (np.vstack([x, x]), np.append(y, y)),
        "rows that contradict": (np.vstack([x, x[:9]]), np.append(y, 1 - y[:9])),
        "columns twice": (np.hstack([x[:, :60], x[:, :60]]), y),
        "one positive row": (x, 1 * (np.arange(len(y)) == 5)),
        "noise": (x, np.arange(len(y)) % 2),
        "heavy tails": (x**5, y),
    }


@pytest.mark.parametrize("settings", [{"l2": 1e-7}, {"l2": 1e5}, {"scale": False}], ids=named)
@pytest.mark.parametrize("name", awkward_support())
def test_guessing_support_vectors_never_changes_the_cost(monkeypatch, name, settings):
    table = table_of(*awkward_support()[name])
    guessed = fit(table, model="svm", **settings)
    monkeypatch.setattr(svm, "has_room_for_support", lambda _objective: False)
    plain = fit(table, model="svm", **settings)
    assert guessed.outcome == plain.outcome == "converged"
    assert guessed.state.cost == pytest.approx(plain.state.cost, 1e-6, 0)


@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {"l2": 1e-3}),
        (2, {"l2": 3000.0, "balance": True}),
        (3, {"l2": 1.0}),
    ],
    ids=named,
)
def test_a_warm_up_on_many_terms_leads_to_the_minimum(classes, settings):
    x, y = overlapping(500, 410, classes)
    result = fit(table_of(x, y), **settings)
    assert result.run.seek(1).notes["warm_up"] == result.trace[PASSES, 1] > 1
    assert result.outcome == "converged"
    cost, gradient = textbook_cost(standardised(x), y, **settings)[0](result.state.weights)
    assert result.state.cost == pytest.approx(cost, 1e-12)
    # The penalty alone curves by λ/m, which bounds what this slope leaves to gain.
    assert gradient @ gradient / (settings["l2"] / len(y)) < 1e-10 * cost


@pytest.mark.parametrize(("contradictions", "separated"), [(0, 500), (3, 497)])
def test_a_warm_up_on_separable_rows_still_finds_which_they_are(contradictions, separated):
    x, y = overlapping(500, 410)
    result = fit(table_of(np.vstack([x, x[:contradictions]]), np.append(y, 1 - y[:contradictions])))
    assert "warm_up" in result.run.seek(1).notes
    assert result.outcome == "separable"
    assert len(result.run.runaways[0].rows) == separated
