"""R's table, Firth's correction, the metrics and the curves."""

import numpy as np
import pytest
import statsmodels.api as sm
from msgspec import UNSET
from scipy.optimize import minimize
from scipy.special import expit
from sklearn import metrics as peer
from sklearn.calibration import calibration_curve
from sklearn.preprocessing import PolynomialFeatures

from engine.inference import infer, why_no_inference
from engine.metrics import curves, measure
from tests.engine.support import fit, named, overlapping, table_of, textbook_cost, theta, with_ones

X, Y = overlapping(200, 2)


@pytest.mark.parametrize(("rows", "degree"), [(200, 1), (200, 3), (40_000, 1)])
def test_the_regression_table(rows, degree):
    x, y = overlapping(rows, 2)
    expected = sm.Logit(y, PolynomialFeatures(degree).fit_transform(x)).fit(disp=0, tol=1e-12)
    estimates, deviance = infer(fit(table_of(x, y), degree=degree))
    ours = [[each.value, each.error, *each.wald()] for each in estimates]
    theirs = [expected.params, expected.bse, expected.tvalues, expected.pvalues]
    theirs += [np.exp(expected.params), *np.exp(expected.conf_int().T)]
    assert np.transpose(ours) == pytest.approx(np.array(theirs), rel=1e-5)
    assert (deviance.residual, deviance.null, deviance.aic, deviance.mcfadden) == pytest.approx(
        (-2 * expected.llf, -2 * expected.llnull, expected.aic, expected.prsquared)
    )
    assert deviance.likelihood_ratio() == pytest.approx(
        (expected.llr, expected.df_model, expected.llr_pvalue), rel=1e-5
    )


@pytest.mark.parametrize(
    ("settings", "word"),
    [
        ({"l2": 1}, "penalty"),
        ({"l1": 1}, "penalty"),
        ({"balance": True}, "weights"),
        ({"optimizer": "gd", "iterations": 2}, "minimum"),
        ({"model": "lda"}, "logistic"),
        ({"degree": 20}, "separable"),
    ],
    ids=named,
)
def test_invalid_inference_is_withheld_with_its_reason(settings, word):
    result = fit(table_of(X[:30], Y[:30]), **settings)
    assert infer(result) is None
    assert word in why_no_inference(result)


def test_unbounded_terms_are_marked_and_the_rest_are_sound():
    rare = np.isin(np.arange(len(Y)), np.flatnonzero(Y)[:2])
    *sound, unbounded = infer(fit(table_of(X, Y, rare=1.0 * rare))).estimates
    expected = sm.Logit(Y[~rare], with_ones(X[~rare])).fit(disp=0)
    assert unbounded.error is None
    assert [each.value for each in sound] == pytest.approx(expected.params, rel=1e-5)
    assert [each.error for each in sound] == pytest.approx(expected.bse, rel=1e-5)


@pytest.mark.parametrize("counts", [(9, 3, 4, 8), (10, 2, 0, 7), (6, 0, 0, 5)])
def test_firth_adds_a_half_to_each_cell_of_a_two_by_two_table(counts):
    x, y = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], counts, axis=1)
    a, b, c, d = np.add(counts, 0.5)
    result = fit(table_of(x[:, None], y), firth=True)
    assert result.outcome == "converged"
    assert theta(result) == pytest.approx(np.log([b / a, a * d / (b * c)]), rel=1e-7)


@pytest.mark.parametrize("y", [Y, 1 * (X[:, 0] > X[:, 1] - 2)], ids=["overlapping", "separable"])
def test_firth_maximises_the_penalised_likelihood(y):
    design, y = with_ones(X[:40]), y[:40]

    def information(weights):
        chances = expit(design @ weights)
        return design.T * (chances * (1 - chances)) @ design

    def cost(weights):
        loss = textbook_cost(X[:40], y)[0](weights)[0] * len(y)
        return loss - np.linalg.slogdet(information(weights))[1] / 2

    best = minimize(cost, np.zeros(3), method="Nelder-Mead", tol=1e-10).x
    estimates = infer(fit(table_of(X[:40], y), firth=True)).estimates
    errors = np.sqrt(np.linalg.inv(information(best)).diagonal())
    assert [each.value for each in estimates] == pytest.approx(best, rel=1e-5)
    assert [each.error for each in estimates] == pytest.approx(errors, rel=1e-5)


@pytest.mark.parametrize(
    ("classes", "settings"), [(2, {"threshold": 0.3}), (4, {}), (4, {"multiclass": "ovr"})]
)
def test_metrics(classes, settings):
    x, y = overlapping(400, 2, classes)
    result = fit(table_of(np.round(x), y), test_fraction=0.3, **settings)  # Rounding makes ties.
    for scored in result.both():
        ours, truth, chances = measure(scored, 1), scored.labels, scored.figures.T
        called = chances[:, 1] >= 0.3 if classes == 2 else chances.argmax(axis=1)
        average = "binary" if classes == 2 else "macro"
        rates = peer.precision_recall_fscore_support(
            truth, called, average=average, zero_division=np.nan
        )[:3]
        area = peer.roc_auc_score(
            truth, chances[:, 1] if classes == 2 else chances, multi_class="ovr"
        )
        assert ours.confusion == peer.confusion_matrix(truth, called).tolist()
        assert (ours.precision, ours.recall, ours.f1, ours.auc) == pytest.approx((*rates, area))
        assert ours.accuracy == pytest.approx(peer.accuracy_score(truth, called))
        assert ours.baseline == pytest.approx(np.mean(truth == 1))
        assert ours.log_loss == pytest.approx(peer.log_loss(truth, chances))
        specificity = peer.recall_score(truth != 1, called != 1)
        assert ours.by_class["1"].specificity == pytest.approx(specificity)


@pytest.mark.parametrize("classes", [2, 3])
def test_log_loss_counts_confident_mistakes_in_full(classes):
    result = fit(table_of(*overlapping(classes=classes)), optimizer="gd", rate=1e6, iterations=2)
    assert measure(result.train, 0).log_loss == pytest.approx(result.state.cost)


def test_an_undefined_rate_is_absent():
    assert measure(fit(table_of(X, Y), threshold=1).train, 0).precision is UNSET


def test_curves():
    scored = fit(table_of(np.round(X), Y)).train
    ours, chances = curves(scored, 1), scored.figures[1]
    alarms, hits, _cuts = peer.roc_curve(Y, chances, drop_intermediate=False)
    precision, recall, _cuts = peer.precision_recall_curve(Y, chances)
    came_true, claimed = calibration_curve(Y, chances, n_bins=10)
    np.testing.assert_allclose(ours.roc, [alarms, hits])
    np.testing.assert_allclose(ours.precision_recall.x, recall[::-1])
    np.testing.assert_allclose(ours.precision_recall.y[1:], precision[-2::-1])
    np.testing.assert_allclose(ours.calibration, [claimed, came_true])
