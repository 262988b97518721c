"""Weights that grow for ever, told from large ones, against a linear program."""

from itertools import combinations

import numpy as np
import pytest

from tests.engine.support import fit, found, is_separable, lowest_cost, overlapping, table_of, theta


def borderline(seed, classes):
    """So few rows, on so coarse a grid, that separation comes and goes by chance."""
    random = np.random.default_rng(seed)
    x = np.round(random.normal(size=(8 * classes + seed % 20, 2)) * (1 + seed % 3))
    scores = x @ random.normal(size=(2, classes)) + random.gumbel(size=(len(x), classes))
    return x, np.append(np.arange(classes), scores.argmax(axis=1)[classes:])


@pytest.mark.parametrize(("classes", "scheme"), [(2, None), (3, "softmax"), (3, "ovo"), (3, "ovr")])
def test_the_verdict_is_the_linear_programs(classes, scheme):
    verdicts = set()
    for seed in range(60):
        x, y = borderline(seed, classes)
        x = np.column_stack([x, np.arange(len(y)) % 7 == 0])
        parts = [(x, y)]
        if scheme == "ovr":
            parts = [(x, 1 * (y == own)) for own in range(classes)]
        elif scheme == "ovo":
            pairs = [(np.isin(y, pair), pair[1]) for pair in combinations(range(classes), 2)]
            parts = [(x[rows], 1 * (y[rows] == second)) for rows, second in pairs]
        expected = "separable" if any(is_separable(*part) for part in parts) else "converged"
        assert fit(table_of(x, y), multiclass=scheme).outcome == expected, seed
        verdicts.add(expected)
    assert len(verdicts) == 2


@pytest.mark.parametrize("optimizer", ["auto", "gd", "lbfgs", "newton"])
def test_complete_separation_keeps_finite_parameters(optimizer):
    x, _y = overlapping()
    result = fit(table_of(x, 1 * (x[:, 0] > x[:, 1])), optimizer=optimizer, iterations=200)
    assert result.outcome == "separable"
    assert np.isfinite(theta(result)).all()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("rows", [200, 40_000])
def test_two_rows_of_a_rare_level_are_found(rows, classes):
    x, y = overlapping(rows, 2, classes)
    site = np.array(["a", "b"])[np.arange(rows) % 2]
    site[np.flatnonzero(y == 1)[:2]] = "z"
    finding = found(fit(table_of(x, y, site=site)))["quasi-separable"]
    assert (finding.arguments["terms"], finding.arguments["count"]) == (["site=z"], 2)


def test_large_weights_are_not_separation():
    x = np.append(np.linspace(-1, 1, 200), [1e-6, -1e-6])
    result = fit(table_of(x[:, None], np.append(x[:200] > 0, [0, 1])))
    assert result.outcome == "converged"
    assert theta(result)[1] > 1000


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("huge", [99_999_999, 9_999_999_999])
def test_one_huge_value_is_not_separation(huge, classes):
    x, y = overlapping(200, 2, classes)
    y = np.digitize(x[:, 0] + np.random.default_rng(2).logistic(size=200), [0, 1][: classes - 1])
    x[0, 0], y[0] = huge, classes - 1
    result = fit(table_of(x, y))
    assert result.outcome == "converged"
    assert result.state.cost == pytest.approx(lowest_cost(x[1:], y[1:]) * 199 / 200, rel=1e-7)


def test_the_class_that_stands_apart_is_named():
    x, y = overlapping(classes=3)
    x[y == 1] += 30
    assert found(fit(table_of(x, y)))["separable"].arguments["classes"] == ["1"]
