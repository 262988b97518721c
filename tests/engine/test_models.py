"""Each model against scikit-learn or its closed form, on one block of rows and on several."""

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from engine.fit import finished
from engine.recipe import DEFAULTS
from engine.synthetic import usual_draw
from tests.engine.support import (
    fit,
    found,
    lowest_cost,
    overlapping,
    standardised,
    table_of,
    textbook_cost,
    theta,
    with_ones,
)

sizes = pytest.mark.parametrize("rows", [150, 40_000])
class_counts = pytest.mark.parametrize("classes", [2, 4])


def logistic(l2=0.0, **more):
    return LogisticRegression(
        C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-11, **more
    )


def uneven(rows, classes):
    x, y = overlapping(rows, 4, classes)
    y[: rows // 5] = 0
    return x, y


def chances(x, y, **settings):
    table = table_of(x, y)
    return fit(table, **settings).model.predict(table).figures.T


def assert_close(ours, theirs, tolerance=1e-6):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance)


@sizes
@class_counts
@pytest.mark.parametrize(
    ("l2", "scale", "balance"), [(0, True, False), (20, True, True), (20, False, False)]
)
def test_logistic_regression(rows, classes, l2, scale, balance):
    x, y = uneven(rows, classes)
    terms = standardised(x) if scale else x
    peer = logistic(l2, class_weight="balanced" if balance else None).fit(terms, y)
    assert_close(chances(x, y, l2=l2, scale=scale, balance=balance), peer.predict_proba(terms))


@pytest.mark.parametrize("fault", ["heavy tail", "rare level", "rare class", "sorted"])
def test_large_tables_that_a_sample_misrepresents(fault):
    x, y = overlapping(20_000, 3)
    if fault == "heavy tail":
        x[:, 0] = np.random.default_rng(1).standard_cauchy(len(y))
    elif fault == "rare level":
        x[:, 0] = np.arange(len(y)) % 2000 == 20
    elif fault == "rare class":
        y[150:] = 0
    else:
        x, y = x[y.argsort()], np.sort(y)
    terms = standardised(x)
    assert_close(chances(x, y), logistic().fit(terms, y).predict_proba(terms))


@pytest.mark.parametrize("scale", [True, False])
def test_polynomial_terms(scale):
    x, y = overlapping(200, 2)
    expand = PolynomialFeatures(3, include_bias=False).fit_transform
    terms = standardised(expand(standardised(x))) if scale else expand(x)
    peer = logistic(2).fit(terms, y)
    result = fit(table_of(x, y), degree=3, l2=2, scale=scale)
    assert result.model.theta()[0][:6] == ["intercept", "x1", "x2", "x1²", "x1·x2", "x2²"]
    assert_close(with_ones(expand(x)) @ theta(result), peer.decision_function(terms))


@sizes
def test_one_vs_one_and_one_vs_rest(rows):
    x, y = uneven(rows, 4)
    voters = OneVsOneClassifier(logistic(3)).fit(x, y)
    assert_close(chances(x, y, multiclass="ovo", l2=3, scale=False), voters.decision_function(x))
    rivals = OneVsRestClassifier(logistic(3)).fit(x, y)
    assert_close(chances(x, y, multiclass="ovr", l2=3, scale=False), rivals.predict_proba(x))


@sizes
def test_least_squares(rows):
    x, y = uneven(rows, 4)
    settings = {"model": "least-squares", "l2": 7, "scale": False}
    assert_close(chances(x, y, **settings), RidgeClassifier(7).fit(x, y).decision_function(x), 1e-9)
    peer = Ridge(7).fit(x, np.where(y > 1, 1, -1))
    assert_close(theta(fit(table_of(x, 1 * (y > 1)), **settings)), [peer.intercept_, *peer.coef_])


def test_class_numbers_follow_the_order_given():
    x, y = uneven(150, 3)
    codes = np.array([2, 3, 1])
    estimates = LinearRegression().fit(x, codes[y]).predict(x)
    ours = chances(x, y, model="least-squares", multiclass="codes", class_order=["2", "0", "1"])
    assert_close(ours, -abs(estimates[:, None] - codes))


@pytest.mark.parametrize(
    ("rows", "classes", "optimizer"),
    [(150, 2, "auto"), (150, 2, "gd"), (150, 3, "auto"), (9000, 2, "auto")],
)
def test_l1_gives_exact_zeros_at_the_minimum(rows, classes, optimizer):
    x, y = overlapping(rows, 3, classes)
    x = np.column_stack([x, np.random.default_rng(5).normal(size=(rows, 3))])
    result = fit(table_of(x, y), l1=0.06 * rows, optimizer=optimizer)
    best = lowest_cost(standardised(x), y, l1=0.06 * rows)
    assert result.state.cost == pytest.approx(best, rel=1e-8)
    assert 1 < np.count_nonzero(theta(result)) < theta(result).size - 1


def test_lasso():
    x, y = overlapping(100, 12)
    peer = Lasso(10 / len(y), tol=1e-13, max_iter=100_000).fit(x, 2 * y - 1)
    ours = theta(fit(table_of(x, y), model="least-squares", l1=10, scale=False))
    assert_close(ours, [peer.intercept_, *peer.coef_])
    assert (ours[1:] == 0).tolist() == (peer.coef_ == 0).tolist()


@pytest.mark.parametrize(
    ("rows", "l2", "balance"),
    [(150, 1, False), (150, 0.1, True), (150, 1e3, False), (2000, 9, False)],
)
def test_svm(rows, l2, balance):
    x, y = uneven(rows, 2)
    peer = SVC(C=1 / l2, kernel="linear", tol=1e-8, class_weight="balanced" if balance else None)
    peer.fit(x, y)
    best = textbook_cost(x, y, "svm", l2, balance)[0](np.append(peer.intercept_, peer.coef_))[0]
    result = fit(table_of(x, y), model="svm", l2=l2, balance=balance, scale=False)
    assert result.outcome == "converged"
    assert best * (1 - 1e-4) < result.state.cost < best * (1 + 1e-6)  # Its kernel is float32.


def test_the_svm_solver_does_not_circle():
    random = np.random.default_rng(3462)  # Without its safeguard, this table never converges.
    for options in ([6, 12, 30, 80, 300, 1500], [1, 2, 3, 6, 15], [2, 2, 2, 3, 5]):
        random.choice(options)
    table = table_of(random.normal(size=(6, 6)), np.array([1, 0, 1, 0, 1, 1]))
    assert fit(table, model="svm", l2=0.01).outcome == "converged"


def test_svm_by_subgradient_comes_close():
    table = table_of(*overlapping())
    result = fit(table, model="svm", optimizer="gd", iterations=2000)
    assert result.state.cost == pytest.approx(result.goal.state.cost, rel=0.005)


def test_the_perceptron_follows_rosenblatts_rule():
    x, _y = overlapping(40, 2)
    y = 1 * (x[:, 0] > x[:, 1] - 2)
    weights, updates = np.zeros(3), 0
    while ((2 * y - 1) * (with_ones(x) @ weights) <= 0).any():
        for row, target in zip(with_ones(x), 2 * y - 1, strict=True):
            if target * row @ weights <= 0:
                weights, updates = weights + target * row, updates + 1
    result = fit(table_of(x, y), model="perceptron", scale=False)
    assert (result.outcome, result.state.iteration) == ("converged", updates)
    assert_close(theta(result), weights, 1e-9)


def test_the_perceptron_ends_on_the_fewest_errors_seen():
    x, y = overlapping()
    result = fit(table_of(x, y), model="perceptron", scale=False, iterations=60)
    seen = [np.mean((with_ones(x) @ result.run.seek(at).weights >= 0) == y) for at in range(60)]
    assert result.train.accuracy == max(seen) > seen[-1]


@sizes
@class_counts
@pytest.mark.parametrize("priors", ["shares", "equal"])
@pytest.mark.parametrize("model", ["qda", "lda"])
def test_gaussians_by_maximum_likelihood(rows, classes, priors, model):
    x, y = uneven(rows, classes)
    shares = np.bincount(y) / rows
    spreads = [np.cov(x[y == own].T, bias=True) for own in range(classes)]
    if model == "lda":
        spreads = [np.average(spreads, axis=0, weights=shares)] * classes
    bells = [multivariate_normal(x[y == own].mean(0), spreads[own]) for own in range(classes)]
    joint = np.transpose([bell.logpdf(x) for bell in bells])
    joint += np.log(shares if priors == "shares" else 1 / classes)
    result = fit(table_of(x, y), model=model, priors=priors)
    assert_close(result.train.figures.T, softmax(joint, axis=1), 1e-10)
    assert result.state.cost == pytest.approx(-joint[np.arange(rows), y].mean())


def test_lda_reports_w_and_b():
    x, y = uneven(150, 2)
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(x, y)
    assert_close(theta(fit(table_of(x, y), model="lda")), np.append(peer.intercept_, peer.coef_))


@sizes
@class_counts
def test_naive_bayes_on_mixed_columns(rows, classes):
    x, y = uneven(rows, classes)
    levels = np.column_stack([x[:, 2] > 8, np.digitize(x[:, 3], [-1, 0, 1])])
    table = table_of(x[:, :2], y, flag=5.0 * levels[:, 0], band=np.array([*"abcd"])[levels[:, 1]])
    joint = GaussianNB(var_smoothing=0).fit(x[:, :2], y).predict_joint_log_proba(x[:, :2])
    joint += CategoricalNB(alpha=0.5, fit_prior=False).fit(levels, y).predict_log_proba(levels)
    ours = fit(table, model="naive-bayes", smoothing=0.5).train.figures.T
    assert_close(ours, softmax(joint, axis=1), 1e-10)


@pytest.mark.parametrize("model", ["qda", "lda", "naive-bayes"])
def test_a_class_of_one_row_gets_a_sound_answer(model):
    x, y = overlapping()
    x[0], y[0] = 30, 2
    result = fit(table_of(x, y), model=model)
    assert_close(result.train.figures.sum(axis=0), 1)
    assert np.flatnonzero(result.train.predicted == 2).tolist() == [0]
    assert ("regularised" in found(result)) == (model != "lda")


@pytest.mark.parametrize("degree", [10, 14, 20])
@pytest.mark.parametrize("model", ["qda", "lda"])
def test_gaussians_survive_terms_that_are_singular_up_to_rounding(model, degree):
    fitted = finished(
        usual_draw("blobs.csv").table(),
        DEFAULTS.changed(model=model, degree=degree, classes=["A", "B"]),
    )
    assert np.isfinite(fitted.train.figures).all() and fitted.train.accuracy > 0.8
    assert fitted.model.scorer.fits(fitted.run.problem.design.width, 2)
