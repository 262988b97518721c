"""The ways that only large or wide tables take, against the plain answer."""

import io
import operator
import tracemalloc

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsOneClassifier

from engine.data.reading import read_table
from engine.exports.tables import write_trace
from engine.fit import Fit, finished
from engine.history import COST, ERROR_RATE
from engine.learners import linear, softmax, svm
from engine.learners.losses import LogLoss
from engine.learners.multiclass import chances
from engine.learners.narrowing import Narrowing
from engine.learners.screening import Screening
from engine.learners.wide import WideAuto
from engine.optimize.cholesky import factorise, solve
from engine.recipe import DEFAULTS
from engine.run import THE_END, Run
from engine.views.step import explain_step
from tests.engine.support import (
    SAMPLES,
    fit,
    lowest_cost,
    named,
    overlapping,
    standardised,
    table_of,
    textbook_cost,
    theta,
    with_ones,
)


def lines_of(peer):
    return np.column_stack([np.atleast_1d(peer.intercept_), np.atleast_2d(peer.coef_)])


def test_log_loss_and_probabilities_keep_their_digits_in_both_tails():
    scores = np.concatenate([np.linspace(-60, 60, 1201), [-1e300, -800, -690, 690, 800, 1e300]])
    losses = LogLoss()(scores, np.ones(len(scores))).losses
    assert losses == pytest.approx(np.logaddexp(0, -scores), rel=2e-15, abs=0)
    assert chances(scores) == pytest.approx(expit([-scores, scores]), rel=2e-15, abs=0)


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("balance", [False, True])
@pytest.mark.parametrize("l2", [1e-6, 1.0, 1e4])
@pytest.mark.parametrize("model", ["logistic", "least-squares"])
def test_a_wide_table_reaches_the_minimum(model, l2, balance, scale):
    x, y = overlapping(60, 200, classes=3)
    y = 1 * (y == 0)
    settings = {"model": model, "l2": l2, "balance": balance}
    result = fit(table_of(x, y), scale=scale, **settings)
    assert isinstance(result.run.learner.optimizer, WideAuto)
    assert result.outcome == "converged"
    x, weights = (standardised(x), result.state.weights) if scale else (x, theta(result))
    shares = "balanced" if balance else None
    peer = (
        LogisticRegression(C=1 / l2, solver="newton-cholesky", tol=1e-15, class_weight=shares)
        if model == "logistic"
        else RidgeClassifier(l2, solver="svd", class_weight=shares)
    )
    cost, _size = textbook_cost(x, y, **settings)
    assert cost(weights)[0] <= cost(lines_of(peer.fit(x, y))[0])[0] * (1 + 1e-8)


@pytest.mark.parametrize("l2", [1e-3, 30.0])
@pytest.mark.parametrize(
    ("model", "classes"), [("logistic", 3), ("svm", 2), ("svm", 3), ("squared-sigmoid", 2)]
)
def test_a_wide_table_is_solved_in_one_step_to_the_same_cost(monkeypatch, model, classes, l2):
    table = table_of(*overlapping(45, 200, classes))
    monkeypatch.setattr(svm, "has_room_for_support", lambda _objective: False)
    quick = fit(table, model=model, l2=l2)
    monkeypatch.setattr(linear, "is_wide", lambda _objective: False)
    plain = fit(table, model=model, l2=l2)
    assert quick.outcome == plain.outcome == "converged"
    assert quick.state.iteration == 1 < plain.state.iteration
    assert quick.state.cost == pytest.approx(plain.state.cost, 1e-6 if model == "svm" else 1e-8, 0)


@pytest.mark.parametrize("l2", [1e-9, 1.0])
def test_a_wide_table_with_rows_that_contradict_each_other_reaches_the_minimum(monkeypatch, l2):
    x, y = overlapping(40, 200)
    table = table_of(np.vstack([x, x[:3], x[:3]]), np.concatenate([y, y[:3], 1 - y[:3]]))
    quick = fit(table, l2=l2)
    monkeypatch.setattr(linear, "is_wide", lambda _objective: False)
    assert quick.outcome == "converged"
    assert quick.state.cost == pytest.approx(fit(table, l2=l2).state.cost, 1e-8, 0)


def test_many_weights_enter_a_lasso_in_turns():
    x, y = overlapping(400, 130)
    expected = lowest_cost(standardised(x), y, l1=2.0, model="least-squares")
    assert fit(table_of(x, y), model="least-squares", l1=2.0).state.cost == pytest.approx(
        expected, 1e-8
    )


def tall_tables():
    x, y = overlapping(8000, 4)
    rare = ["rare" if row % 500 == 0 else "usual" for row in range(len(y))]
    return {
        "overlapping": table_of(x, y),
        "separable": table_of(x + 30 * y[:, None], y),
        "few values": table_of(1.0 * (x > np.median(x, axis=0)), y),
        "one class wins everywhere": table_of(x, y * (np.arange(len(y)) % 20 == 0)),
        "a rare level": table_of(x, y, group=rare),
        "heavy tails": table_of(x**7, y),
    }


@pytest.mark.parametrize(
    "settings", [{"l2": 1.0}, {"l2": 1e-4}, {"l2": 500.0, "balance": True}], ids=named
)
@pytest.mark.parametrize("name", tall_tables())
def test_an_svm_on_the_rows_near_the_margin_equals_one_on_all(monkeypatch, name, settings):
    table = tall_tables()[name]
    narrowed = fit(table, model="svm", **settings)
    monkeypatch.setattr(linear, "is_tall", lambda _objective: False)
    whole = fit(table, model="svm", **settings)
    assert isinstance(narrowed.run.learner.optimizer, Narrowing)
    assert not isinstance(whole.run.learner.optimizer, Narrowing)
    assert narrowed.outcome == whole.outcome == "converged"
    assert narrowed.state.cost == pytest.approx(whole.state.cost, rel=1e-6, abs=0)


def test_pairs_that_share_their_classes_rows_fit_as_scikit_learns():
    x, y = overlapping(30_000, 12, classes=3)
    result = fit(table_of(x, y), multiclass="ovo", l2=3.0)
    first, second, _third = (each.design.blocks[0][0] for each in result.run.learner.objectives)
    assert first is second
    each = LogisticRegression(C=1 / 3, solver="newton-cholesky", tol=1e-12)
    peer = OneVsOneClassifier(each).fit(standardised(x), y)
    expected = np.vstack([lines_of(pair) for pair in peer.estimators_])
    assert result.model.scorer.linear_weights == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("settings", [{"l2": 0.0}, {"l2": 2.0, "balance": True}], ids=named)
def test_the_rough_hessian_is_exact_at_zero_and_leads_to_the_minimum(settings):
    x, y = overlapping(2000, 20, classes=12)
    result = fit(table_of(x, y), **settings)
    [objective] = result.run.learner.objectives
    zeros = np.zeros(objective.size)
    exact = objective.evaluate(zeros, with_hessian=True).hessian
    gradient = objective.evaluate(zeros).gradient
    step = solve(factorise(objective.rough_hessian(zeros))[0], gradient)
    assert exact @ step == pytest.approx(gradient, abs=1e-10)
    assert result.outcome == "converged"
    assert result.state.cost == pytest.approx(lowest_cost(standardised(x), y, **settings), rel=1e-8)


@pytest.mark.parametrize("rows", [150, 12_000])
@pytest.mark.parametrize(
    ("penalty", "settings"),
    [("l2", {}), ("l1", {}), ("l2", {"model": "svm"}), ("l2", {"multiclass": "ovr"})],
)
def test_a_head_start_from_another_penalty_ends_at_the_same_cost(penalty, settings, rows):
    table, last = table_of(*overlapping(rows, 4, classes=3)), None
    for value in (1e4, 10.0, 3.0, 1e-3):
        recipe = DEFAULTS.changed(**settings, **{penalty: value})
        run = Run(table, recipe, None, last and last.preparation, last)
        assert run.seek(0).weights == pytest.approx(
            last.seek(THE_END).weights if last else 0, abs=1e-2
        )
        within = 1e-6 if "model" in settings else 1e-8
        assert run.seek(THE_END).cost == pytest.approx(finished(table, recipe).state.cost, within)
        last = run


@pytest.mark.parametrize("rows", [150, 12_000])
@pytest.mark.parametrize("settings", [{}, {"l2": 2.0}, {"l1": 2.0}], ids=named)
def test_a_last_step_that_reads_no_row_reports_its_true_cost_and_gradient(rows, settings):
    x, y = overlapping(rows, 4)
    result = fit(table_of(x, y), **settings)
    assert result.state.is_foreseen
    cost, _size = textbook_cost(standardised(x), y, l2=settings.get("l2", 0))
    smooth, gradient = cost(result.state.weights)
    lasso = settings.get("l1", 0) * abs(result.state.weights[1:]).sum() / rows
    assert result.state.cost == pytest.approx(smooth + lasso, rel=1e-12)
    assert result.gradient == pytest.approx(gradient, abs=1e-14)
    write_trace(file := io.BytesIO(), result)
    exported = float(file.getvalue().split(b",")[-1])
    assert exported == pytest.approx(np.linalg.norm(gradient), abs=1e-14)


@pytest.mark.parametrize("settings", [{}, {"multiclass": "ovr"}], ids=named)
def test_every_row_of_a_trace_has_the_gradient_at_its_own_weights(settings):
    x, y = overlapping(12_000, 4, classes=3)
    x[y == 0] += 3  # So that one part takes more steps than the others.
    result = fit(table_of(x, y), l2=1.0, **settings)
    write_trace(file := io.BytesIO(), result)
    rows = np.loadtxt(file.getvalue().splitlines(), delimiter=",", skiprows=1)
    labellings = [1 * (y == own) for own in range(3)] if settings else [y]
    costs = [textbook_cost(standardised(x), labels, l2=1.0)[0] for labels in labellings]
    start = result.run.seek(0)
    assert all(part.is_foreseen for part in start.parts or [start])
    for iteration, cost, norm in rows:
        lines = result.run.seek(int(iteration)).weights.reshape(len(costs), -1)
        values, gradients = zip(*map(operator.call, costs, lines), strict=True)
        assert cost == pytest.approx(np.mean(values), 1e-12)
        assert norm == pytest.approx(np.linalg.norm(gradients) / len(costs), abs=1e-14)


def test_the_start_on_a_large_table_shows_its_gradient():
    x, y = overlapping(12_000, 2)
    run = Run(table_of(x, y), DEFAULTS)
    [grid] = explain_step(Fit(run, run.seek(0))).grids
    shown = [float(row[2].replace("−", "-")) for row in grid.rows]
    assert shown == pytest.approx(textbook_cost(standardised(x), y)[0](np.zeros(3))[1], abs=1e-5)


def test_the_squared_sigmoid_starts_on_a_sample_and_ends_at_the_minimum_near_zeros():
    x, y = overlapping(12_000, 4)
    result = fit(table_of(x, y), model="squared-sigmoid")
    assert result.run.seek(1).notes["sample"] < len(y)
    assert result.outcome == "converged"
    expected = lowest_cost(standardised(x), y, model="squared-sigmoid")
    assert result.state.cost == pytest.approx(expected, 1e-10)


@pytest.mark.parametrize("kind", ["overlapping", "separable", "a rare level", "heavy tails"])
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_every_fit_of_a_long_sweep_is_at_its_own_minimum(kind, penalty):
    table, last = tall_tables()[kind], None
    for value in [1e13, 1e12, *np.logspace(4, -4, 17).tolist()]:
        recipe = DEFAULTS.changed(**{penalty: value})
        last = Run(table, recipe, None, last and last.preparation, last)
        reached = last.learner.objectives[0].evaluate(last.seek(THE_END).weights).cost
        assert reached == pytest.approx(finished(table, recipe).state.cost, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    "scores",
    [
        np.linspace(-9, 9, 4099),
        np.linspace(12, 60, 4099),
        np.append(np.linspace(-9, 9, 4099), -800),
        np.full(4099, -60.0),
    ],
    ids=["ordinary", "all tiny", "one past the cap", "a product that overflows"],
)
def test_pooled_log_losses_add_up_to_the_rows_own(scores):
    pooled = LogLoss().pooled(scores, np.ones(len(scores)), False)
    assert pooled.losses.sum() == pytest.approx(np.logaddexp(0, -scores).sum(), rel=1e-14, abs=0)


@pytest.mark.parametrize("noise", [1.0, 1e-3, 1e-7])
def test_least_squares_keeps_its_digits_near_a_perfect_fit(noise):
    x, y = overlapping(500, 3)
    x[:, 0] = y + noise * x[:, 0]
    terms, targets = with_ones(standardised(x)), 2.0 * y - 1
    weights = np.linalg.lstsq(terms, targets)[0]
    state = fit(table_of(x, y), model="least-squares").state
    assert state.cost == pytest.approx(np.mean((terms @ weights - targets) ** 2) / 2, 1e-8, 0)


@pytest.mark.parametrize("model", ["lda", "qda", "naive-bayes"])
@pytest.mark.parametrize("gap", [1.0, 30.0, 1e7])
def test_a_spread_keeps_its_digits_beside_a_wide_gap_between_the_classes(model, gap):
    x, y = overlapping(500, 2)
    x[:, 0] += gap * y
    variances = np.array([standardised(x)[y == own].var(axis=0) for own in (0, 1)])
    scorer = fit(table_of(x, y), model=model).model.scorer
    ours = [scorer.ellipse_of(own)[1].diagonal() for own in (0, 1)]
    expected = [variances.mean(axis=0)] * 2 if model == "lda" else variances
    assert np.array(ours) == pytest.approx(np.array(expected), rel=1e-8, abs=0)


@pytest.mark.parametrize("width", [1.0, 1e-4, 1e-10])
def test_a_narrow_class_keeps_the_digits_of_its_density(width):
    x, y = overlapping(500, 2)
    x[y == 1, 0] = 3 + width * x[y == 1, 0]
    result = fit(table_of(x, y), model="qda")
    scorer, [(block, _rows)] = result.model.scorer, result.run.problem.design.blocks
    mean, covariance = scorer.ellipse_of(1)
    spreads = np.sqrt(covariance.diagonal())
    plain = multivariate_normal(cov=covariance / spreads / spreads[:, None])
    expected = plain.logpdf((block.terms[1:].T - mean) / spreads) - np.log(spreads).sum()
    assert scorer.log_densities(block)[1, y == 1] == pytest.approx(expected[y == 1], abs=1e-9)


def test_lda_on_a_wide_table_follows_the_manuals_formulas():
    x, y = overlapping(40, 450)
    result, terms = fit(table_of(x, y), model="lda"), standardised(x)
    means = np.array([terms[y == own].mean(axis=0) for own in (0, 1)])
    covariance = np.cov((terms - means[y]).T, bias=True) + np.eye(450) / 40
    lines = result.model.scorer.linear_weights
    assert lines[0, 1:] == pytest.approx(np.linalg.solve(covariance, means[1] - means[0]), abs=1e-8)
    densities = multivariate_normal(cov=covariance).logpdf(terms - means[y])
    expected = np.log(2) - densities.mean() + np.log(x.std(axis=0)).sum()
    assert result.state.cost == pytest.approx(expected, 1e-10)


@pytest.mark.parametrize("rows", [90, 70_000])
def test_looking_ahead_changes_no_step_of_the_perceptron(rows):
    x, y = overlapping(rows, 3)
    x = x.round()
    changes = [(7, 0.5), (30, 2.0)]
    result = fit(
        table_of(x, y), model="perceptron", scale=False, iterations=70, rate_changes=changes
    )
    terms, targets, weights, row = with_ones(x), 2.0 * y - 1, np.zeros(4), -1
    for iteration in range(70):
        scores = terms @ weights
        assert result.run.seek(iteration).weights.tolist() == weights.tolist()
        assert result.trace[ERROR_RATE, iteration] == np.mean((scores >= 0) != y)
        assert result.trace[COST, iteration] == pytest.approx(
            np.maximum(-targets * scores, 0).mean()
        )
        failing = np.flatnonzero(targets * scores <= 0)
        row = failing[failing.searchsorted(row + 1) % len(failing)]
        rate = 2 if iteration >= 30 else 0.5 if iteration >= 7 else 1
        weights = weights + rate * targets[row] * terms[row]


@pytest.mark.parametrize("model", ["logistic", "least-squares", "qda", "lda", "naive-bayes"])
def test_an_empty_cell_is_not_scored_even_where_its_column_has_no_weight(model):
    x, y = overlapping(200, 2)
    x = np.column_stack([x, x[:, 0] + x[:, 1], np.random.default_rng(1).normal(size=200)])
    penalty = {"l1": 20.0} if model == "least-squares" else {}
    fitted = fit(table_of(x, y), model=model, **penalty).model
    x[np.arange(4), np.arange(4)] = np.nan
    prediction = fitted.predict(table_of(x, y))
    assert np.flatnonzero(prediction.classes < 0).tolist() == list(prediction.notes) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {"l1": 2.0}),
        (2, {"l1": 1e6}),
        (2, {"l1": 0.5, "l2": 3.0, "balance": True}),
        (2, {"l1": 3.0, "model": "least-squares"}),
        (2, {"l1": 2.0, "poor_guess": True}),
        (3, {"l1": 2.0}),
    ],
    ids=named,
)
def test_a_lasso_on_a_few_terms_at_a_time_reaches_the_minimum_of_all(classes, settings):
    x, y = overlapping(90, 420, classes)
    result = fit(table_of(x, y), **settings)
    assert isinstance(result.run.learner.optimizer, Screening)
    assert result.outcome == "converged"
    cost = {name: value for name, value in settings.items() if name != "poor_guess"}
    assert result.state.cost == pytest.approx(lowest_cost(standardised(x), y, **cost), 1e-8)


@pytest.mark.parametrize("start", [{}, {"poor_guess": True}], ids=named)
def test_many_classes_reach_the_minimum_from_any_start(start):
    x, y = overlapping(1500, 12, classes=20)
    result = fit(table_of(x, y), l2=0.01, **start)
    assert result.state.cost == pytest.approx(lowest_cost(standardised(x), y, l2=0.01), rel=1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_a_perfect_fit_from_a_poor_guess_has_converged(seed):
    table = table_of(*overlapping(12, 30, seed=seed))
    result = fit(table, model="least-squares", poor_guess=True)
    assert result.outcome == "converged" and result.state.cost < 1e-20


@pytest.mark.parametrize(("l2", "outcome"), [(0.0, "separable"), (0.01, "converged")])
def test_many_small_classes_need_no_hessian_of_all_their_weights(monkeypatch, l2, outcome):
    monkeypatch.delattr(softmax, "_hessian")  # It would take gigabytes here.
    table = read_table(SAMPLES / "wine.csv")
    result = fit(table, target="magnesium", degree=2, l2=l2)
    assert result.state.weights.size > 4000 and result.outcome == outcome
    assert not l2 or np.linalg.norm(result.state.gradient) < 1e-9


def test_pairs_of_few_rows_keep_no_hessian_each():
    table = table_of(*overlapping(60, 120, classes=30))
    tracemalloc.start()
    result = fit(table, multiclass="ovo", l2=1.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.outcome == "converged"
    assert peak < len(result.state.parts) * 121**2 * 8


def test_many_small_separable_classes_need_no_linear_program(monkeypatch):
    monkeypatch.delattr("scipy.optimize.linprog")  # It would take minutes and gigabytes here.
    features = ["species", "island", "bill depth (mm)", "flipper length (mm)", "body mass (g)"]
    settings = {"features": [*features, "sex", "year"], "missing": "fill"}
    result = fit(read_table(SAMPLES / "penguins.csv"), target="bill length (mm)", **settings)
    assert result.outcome == "separable"
