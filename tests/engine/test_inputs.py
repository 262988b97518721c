"""Each file of tests/inputs holds one trap, and must give the answer that avoids it."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.engine.support import INPUTS, command, fitted_file, read_csv


@pytest.fixture
def fitted(tmp_path):
    return lambda name, *options: fitted_file(tmp_path / "m.json", INPUTS / f"{name}.csv", *options)


@pytest.fixture
def predicted(tmp_path, fitted):
    def predict(name, *options):
        fitted(name, *options)
        data, output = INPUTS / f"{name}_predict.csv", tmp_path / "scored.csv"
        assert command("predict", tmp_path / "m.json", data, "-o", output) == 0
        return read_csv(output)

    return predict


def frame(name, **options):
    return pd.read_csv(INPUTS / f"{name}.csv", **options)


@pytest.mark.parametrize(
    ("name", "formula", "reading"),
    [
        ("coded_one_two", "I(result - 1) ~ hours", {}),
        ("collinear_dummies", "bought ~ spend + sat + sun", {}),
        ("decimal_comma", "ok ~ Gehalt + Note", {"sep": ";", "decimal": ","}),
        ("gbk_excel", "I(1 * (y == '是')) ~ x", {"encoding": "gbk", "header": 0, "names": [*"xy"]}),
        ("hidden_penalty", "y ~ x", {}),
        ("id_one_hot", "y ~ x", {}),
        ("label_variants", "I(1 * answer.str.contains('yes', case=False)) ~ x", {}),
        ("no_header", "y ~ a + b", {"names": [*"aby"]}),
        ("positive_class", "I(1 * (status == 'diseased')) ~ level", {}),
        ("unscaled_features", "approved ~ salary + ratio", {}),
    ],
)
def test_with_no_options_the_fit_is_statsmodels(fitted, name, formula, reading):
    expected, model = smf.logit(formula, frame(name, **reading)).fit(disp=0), fitted(name)
    assert model["theta"] == pytest.approx(expected.params.tolist(), rel=1e-6)
    assert model["standard_errors"] == pytest.approx(expected.bse.tolist(), rel=1e-6)


@pytest.mark.parametrize(
    ("name", "options", "outcome", "word"),
    [
        ("perfect_separation", [], "separable", "“hours”"),
        ("quasi_separation", [], "separable", "“marker”"),
        ("target_copy", [], "separable", "“certificate” alone"),
        ("collinear_dummies", [], "converged", "“sat”, “sun” and “weekend”"),
        ("id_one_hot", [], "converged", "“customer”"),
        ("flat_in_one_class", ["--model", "qda"], "converged", "“spots”"),
        ("perceptron_cycles", ["--model", "perceptron"], "stopped", "never settles"),
    ],
)
def test_the_trap_is_named(fitted, name, options, outcome, word):
    model = fitted(name, *options)
    assert model["training"]["outcome"] == outcome
    assert ("standard_errors" in model) == (outcome == "converged" and not options)
    assert word in " ".join(finding["message"] for finding in model["findings"])


def test_a_cycling_perceptron_keeps_the_best_cut(fitted):
    x, y = frame("perceptron_cycles").to_numpy().T
    best = max(np.mean((x >= cut) == y) for cut in x)
    model = fitted("perceptron_cycles", "--model", "perceptron")
    assert model["metrics"]["train"]["accuracy"] == best


def test_the_cost_is_finite_where_log_h_is_not(fitted):
    x, y = frame("log_zero_cost").to_numpy().T
    scores = 0.1 * (np.mean(y - 0.5) + np.mean((y - 0.5) * x) * x)
    options = ["--optimizer", "gd", "--no-scale", "--rate", 0.1, "--iterations", 1]
    training = fitted("log_zero_cost", *options)["training"]
    assert training["cost"] == pytest.approx(np.mean(np.logaddexp(0, scores) - y * scores))
    assert training["outcome"] == "diverged"


@pytest.mark.parametrize(
    ("name", "options", "peer", "column"),
    [
        ("nb_underflow", ["--model", "naive-bayes"], GaussianNB(var_smoothing=0), "p_1"),
        ("nb_zero_count", ["--model", "naive-bayes"], BernoulliNB(), "p_spam"),
        (
            "scaling_leak",
            ["--l2", 1],
            make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10)),
            "p_1",
        ),
    ],
)
def test_new_rows_are_scored_as_scikit_learn_does(predicted, name, options, peer, column):
    data = frame(name)
    expected = peer.fit(data.drop(columns="y"), data.y).predict_proba(frame(f"{name}_predict"))
    ours = [float(row[column]) for row in predicted(name, *options)]
    assert ours == pytest.approx(expected[:, 1], abs=1e-6)


def test_an_unseen_level_keeps_its_row_and_is_not_guessed(predicted):
    expected = smf.logit("y ~ x + colour", frame("unseen_category")).fit(disp=0)
    first, stranger, last = predicted("unseen_category")
    known = expected.predict(frame("unseen_category_predict").drop(index=1)).tolist()
    assert [float(first["p_1"]), float(last["p_1"])] == pytest.approx(known)
    assert (stranger["prediction"], stranger["p_1"]) == ("", "")
    assert "“violet”" in stranger["note"]


def test_a_single_class_is_refused_by_name(capsys):
    assert command("fit", INPUTS / "single_class.csv") == 2
    assert "“ok”" in capsys.readouterr().err
