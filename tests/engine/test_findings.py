"""Each finding names its cause, each remedy removes it, and a clean fit has none."""

import numpy as np
import pytest

from engine.data.reading import read_table
from engine.diagnostics import findings
from engine.fit import finished
from tests.engine.support import EVERY_MODEL, fit, found, named, overlapping, table_of, write_csv

X, Y = overlapping(200, 2)
ROW = np.arange(len(Y))
APART = 1 * (X[:, 0] > X[:, 1] - 2)


def with_(**columns):
    return table_of(X, Y, **columns)


def gappy(every):
    return with_(depth=np.where(ROW % every, np.sin(ROW), np.nan))


def levels(rare_rows):
    return np.where(np.isin(ROW, rare_rows), "z", np.where(ROW % 2, "a", "b"))


CASES = [
    ("separable", table_of(X, APART), {}, "“x1” and “x2”"),
    ("separable", table_of(X, APART), {"optimizer": "bfgs"}, "“x1” and “x2”"),
    ("quasi-separable", with_(site=levels(np.flatnonzero(Y)[:3])), {}, "“site=z”"),
    ("diverged", with_(), {"optimizer": "gd", "rate": 500}, "α = 500"),
    ("stopped", with_(), {"optimizer": "gd", "rate": 1e-4, "iterations": 900}, "crawls"),
    ("stopped", with_(), {"optimizer": "gd", "rate": 8, "iterations": 900}, "bouncing"),
    ("stopped", with_(), {"iterations": 1}, "iteration 1"),
    ("stopped", with_(), {"model": "perceptron", "iterations": 50}, "perceptron"),
    ("collinear", with_(total=X.sum(axis=1)), {}, "“x1”, “x2” and “total”"),
    ("collinear", with_(twin=X[:, 0]), {"l2": 1}, "changes the answer"),
    ("collinear", with_(twin=X[:, 0]), {"model": "naive-bayes"}, "more than once"),
    ("collinear", with_(twin=X[:, 0]), {"optimizer": "bfgs", "scale": False}, "many sets"),
    ("constant", with_(flat=0 * ROW + 0.1), {"features": ["x1", "flat"]}, "“flat”"),
    ("left-out", with_(line=ROW + 1), {}, "“line”"),
    ("split-flag", with_(part=np.where(ROW % 4, "train", "test")), {}, "“part”"),
    ("codes", with_(zip=ROW % 4 + 10001), {}, "“zip”"),
    ("gives-target-away", with_(letter=np.where(Y, "sent", "kept")), {}, "“letter”"),
    ("levels-merged", with_(site=levels([0, 1, 2, 3])), {"merge_rare": 5}, "“z”"),
    ("dropped", gappy(20), {}, "10 rows"),
    ("filled", gappy(2), {}, "“depth”"),
    ("no-class", table_of(X, np.where(ROW == 6, np.nan, Y)), {}, "row 7"),
    ("tiny-class", table_of(X, np.where(ROW < 3, 7, Y)), {"l2": 1}, "“7”"),
    ("imbalance", table_of(X, 1 * (ROW < 10)), {}, "5.0%"),
    ("imbalance", table_of(X, 1 * (ROW < 10)), {"model": "lda"}, "5.0%"),
    ("regularised", with_(spots=np.sin(ROW) * Y), {"model": "qda"}, "“spots”"),
    ("regularised", with_(spots=np.sin(ROW) * Y), {"model": "naive-bayes"}, "“spots”"),
    ("no-test-rows", with_(), {"train_where": "x1<1000"}, "none is left"),
    ("unseen-level", with_(site=levels([199]), n=ROW), {"train_where": "n<150"}, "“z”"),
    ("untrained-class", table_of(X, Y + (ROW > 190) * (2 - Y)), {"train_where": "y<2"}, "“2”"),
]


@pytest.mark.parametrize(("kind", "table", "settings", "words"), CASES, ids=[c[0] for c in CASES])
def test_a_finding_names_its_cause_and_its_remedies_work(kind, table, settings, words):
    result = fit(table, **settings)
    finding = found(result)[kind]
    assert words in finding.message
    for label, changes in finding.remedies:
        assert kind not in found(finished(table, result.run.asked.changed(**changes))), label


def test_more_terms_than_rows_is_serious_until_penalised():
    table = table_of(*overlapping(12, 20))
    finding = found(fit(table))["more-terms-than-rows"]
    cured = fit(table, **finding.remedy.changes)
    assert finding.serious
    assert cured.outcome == "converged"
    assert not found(cured)["more-terms-than-rows"].serious


def test_a_code_for_missing_is_named_and_can_be_read_as_missing(tmp_path):
    table = with_(income=np.where(ROW == 4, 99_999_999, 50 + np.sin(ROW)))
    result = fit(table)
    finding = found(result)["extreme-value"]
    assert "“income” is 99999999 in row 5" in finding.message
    recipe = result.run.asked.changed(**finding.remedy.changes)
    cured = finished(read_table(write_csv(tmp_path / "table.csv", table), recipe), recipe)
    assert "extreme-value" not in found(cured)
    assert len(cured.train.rows) == 199


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "settings", [each for each in EVERY_MODEL if each["model"] != "perceptron"], ids=named
)
def test_a_clean_fit_has_no_findings(settings, classes):
    x, y = overlapping(600, 2, classes)
    table = table_of(x, y, site=np.array([*"abc"])[np.arange(600) % 3])
    assert found(fit(table, test_fraction=0.2, **settings)) == {}


def test_quasi_separation_names_the_intercept_when_it_runs_off_too():
    cells = np.array([[34, 78], [60, 86], [45, 56], [79, 75], [70, 60], [50, 70]], dtype=float)
    fitted = fit(table_of(cells, np.array([0, 1, 0, 1, 0, 1])))
    assert findings(fitted)[0].arguments["terms"] == ["intercept", "x1", "x2"]
