"""Work that is shared among threads gives what one thread gives."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from engine import parallel
from engine.data.design import Design
from engine.progress import Cancelled, watched_by
from tests.engine.support import fit, named, overlapping, table_of


@pytest.fixture
def threads(monkeypatch):
    """Sets how many threads share the work."""
    with ThreadPoolExecutor(7, initializer=np.seterr, initargs=("ignore",)) as pool:
        monkeypatch.setattr(parallel, "_pool", pool)
        yield lambda count: monkeypatch.setattr(parallel, "_helpers", count - 1)


@pytest.mark.parametrize(
    "settings",
    [
        {"multiclass": "softmax"},
        {"multiclass": "ovo", "degree": 2},
        {"multiclass": "ovr", "l1": 5.0},
        {"model": "perceptron", "iterations": 30},
        *({"model": model} for model in ("svm", "least-squares", "lda", "qda", "naive-bayes")),
    ],
    ids=named,
)
def test_a_fit_is_the_same_to_the_last_bit_on_any_number_of_threads(threads, settings):
    x, y = overlapping(140_000, 4, classes=3)
    results = []
    for count in (1, 5):
        threads(count)
        result = fit(table_of(x, y), **settings)
        results.append((result.state.cost, result.train.scores.tobytes()))
    assert results[0] == results[1]


def test_calls_may_nest_and_keep_their_order(threads):
    threads(3)
    nested = parallel.each(lambda row: parallel.each(row.__add__, range(20)), range(0, 400, 20))
    assert np.ravel(nested).tolist() == list(range(400))


@pytest.mark.parametrize("failing", [0, 1, 49])
def test_an_error_on_any_thread_reaches_the_caller(threads, failing):
    threads(4)
    with pytest.raises(ZeroDivisionError):
        parallel.each(lambda item: np.ones(10**5).sum() + 1 // (item - failing), range(50))


def test_cancelling_leaves_the_rest_undone(threads):
    def cancel(_fraction):
        raise Cancelled

    threads(1)
    done = []
    with watched_by(cancel), pytest.raises(Cancelled):
        parallel.each(done.append, range(50))
    assert done == [0]


@pytest.mark.parametrize(
    ("width", "rows"), [(3, 32_769), (3, 200_001), (120, 4097), (120, 73_728), (120, 90_001)]
)
def test_blocks_and_slabs_each_cover_every_row_once(width, rows):
    def fill(slab, span):
        slab[:] = np.arange(rows)[span].reshape(slab.shape[1:])

    design = Design.made(width, rows, fill, in_slabs=True)
    assert all(block.terms.flags.c_contiguous for block, _span in design.blocks)
    assert design.lines(np.array([0, width - 1])).tolist() == [list(range(rows))] * 2
    visited = np.concatenate([block.terms[0] for block, _span in design.stretches(rows - 9, 64)])
    assert visited[:rows].tolist() == np.roll(np.arange(rows), 9).tolist()
