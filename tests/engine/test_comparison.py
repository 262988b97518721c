"""Cross-validation against scikit-learn's, on the same folds."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_score, validation_curve
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.comparison import Candidate, cross_validate, every_model, fold_numbers
from engine.data.selection import select
from engine.recipe import DEFAULTS
from tests.engine.support import overlapping, table_of

PEERS = {
    "logistic": LogisticRegression(C=1 / 30, tol=1e-10),
    "least-squares": RidgeClassifier(30),
    "lda": LinearDiscriminantAnalysis(solver="lsqr"),
    "naive-bayes": GaussianNB(var_smoothing=0),
}


def compared(x, y, models, folds, **settings):
    recipe = DEFAULTS.changed(**settings)
    selection = select(table_of(x, y), recipe)
    candidates = [each for each in every_model(recipe) if each.changes["model"] in models]
    *_earlier, standings = cross_validate(selection, recipe, candidates, folds)
    return selection, standings


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", PEERS)
def test_each_fold_scores_as_scikit_learns_and_test_rows_stay_out(model, classes):
    x, y = overlapping(200, 3, classes)
    selection, [ours] = compared(x, y, [model], 5, l2=30, test_fraction=0.2)
    rows, folds = selection.train_rows, PredefinedSplit(fold_numbers(selection, 5, 0))
    peer = make_pipeline(StandardScaler(), PEERS[model])
    assert ours.validation == pytest.approx(cross_val_score(peer, x[rows], y[rows], cv=folds))


@pytest.mark.parametrize(("rows", "classes"), [(200, 2), (200, 3), (45_000, 2)])
def test_a_sweep_scores_each_penalty_as_scikit_learns_validation_curve(rows, classes):
    x, y = overlapping(rows, 3, classes)
    y[::3] = 0  # With unequal classes, the penalty moves the boundary.
    selection, penalties = select(table_of(x, y), DEFAULTS), [10.0 * rows, rows / 10, 1.0, 0.0]
    candidates = [Candidate({"model": "least-squares", "l2": l2}) for l2 in penalties]
    *_earlier, standings = cross_validate(selection, DEFAULTS, candidates, 3, with_training=True)
    training, validation = validation_curve(
        make_pipeline(StandardScaler(), RidgeClassifier()),
        x,
        y,
        param_name="ridgeclassifier__alpha",
        param_range=penalties,
        cv=PredefinedSplit(fold_numbers(selection, 3, 0)),
    )
    assert np.array([each.training for each in standings]) == pytest.approx(training)
    assert np.array([each.validation for each in standings]) == pytest.approx(validation)


def test_as_many_folds_as_rows_is_leave_one_out():
    x, y = overlapping(30)
    _selection, [ours] = compared(x, y, ["lda"], 30)
    expected = cross_val_score(PEERS["lda"], x, y, cv=LeaveOneOut()).mean()
    assert ours.accuracy == pytest.approx(expected)


def test_folds_are_stratified():
    x, y = overlapping(100)
    y = 1 * (np.arange(100) < 20)
    folds = fold_numbers(select(table_of(x, y), DEFAULTS), 5, 3)
    assert np.bincount(2 * folds + y).tolist() == [16, 4] * 5


def test_the_only_row_of_a_class_counts_as_an_error():
    y = np.append(np.arange(19) % 2, 2)
    x = 10.0 * y[:, None] + np.sin(np.arange(20))[:, None]
    _selection, standings = compared(x, y, ["logistic", "svm", "lda"], 20)
    assert [each.accuracy for each in standings] == pytest.approx([19 / 20] * 3)


def test_a_model_that_cannot_be_fitted_gives_its_reason():
    selection = select(table_of(*overlapping()), DEFAULTS)
    candidates = [Candidate({"degree": 30}), Candidate({"degree": 1})]
    *_earlier, (refused, fitted) = cross_validate(selection, DEFAULTS, candidates)
    assert "terms" in refused.reason
    assert len(fitted.validation) == 5
