"""A column's units, offset and place change no unpenalised prediction."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.support import fit, overlapping, table_of

# Each offset leaves the column at least ten digits of its own.
UNITS = [(1, 0), (1e-12, 0), (1e-12, 1e-9), (-3.7, 40), (86_400, 1.7e9), (1e150, 0), (1e-150, 0)]
MODELS = ["logistic", "least-squares", "lda", "qda", "naive-bayes"]


def figures(x, y, **options):
    result = fit(table_of(x, y), **options)
    assert result.outcome == "converged"
    return result.train.figures


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(
    seed=st.integers(0, 1000),
    classes=st.integers(2, 3),
    model=st.sampled_from(MODELS),
    degree=st.integers(1, 5),
    units=st.lists(st.sampled_from(UNITS), min_size=2, max_size=2),
    order=st.permutations([0, 1]),
    scale=st.booleans(),
)
def test_units_offsets_and_order_change_nothing(seed, classes, model, degree, units, order, scale):
    x, y = overlapping(500, 2, classes, seed)
    y[::3] = np.random.default_rng(seed).permutation(y[::3])  # So that no degree separates them.
    factors, offsets = np.transpose(units)
    moved = figures((x * factors + offsets)[:, order], y, model=model, degree=degree, scale=scale)
    np.testing.assert_allclose(moved, figures(x, y, model=model, degree=degree), atol=1e-6)


@settings(derandomize=True, database=None, deadline=None, max_examples=20)
@given(units=st.sampled_from(UNITS), penalty=st.sampled_from(["l1", "l2"]))
def test_a_penalty_on_standardised_weights_ignores_units_too(units, penalty):
    x, y = overlapping()
    options = {"degree": 2, penalty: 2.0}
    moved = figures(x * units[0] + units[1], y, **options)
    np.testing.assert_allclose(moved, figures(x, y, **options), atol=1e-6)
