"""Every other model, on a small table and on larger ones."""

from functools import cache, partial

import numpy as np
from sklearn.linear_model import Perceptron

from engine.fit import finished
from engine.history import ERROR_RATE
from engine.recipe import DEFAULTS
from tests.benchmarks import fits, peers
from tests.benchmarks.contest import Contest, print_contests, wanted
from tests.benchmarks.costs import error_rate
from tests.benchmarks.tables import correlated, pixels, separable

SHAPES = {"100×2": (100, 2), "10k×20": (10_000, 20), "1M×20": (1_000_000, 20)}
LARGE_TARGETS = {"lda": 10, "qda": 6, "naive-bayes": 8}
LINEAR = {
    "Least squares": {"model": "least-squares"},
    "Least squares, L1": {"model": "least-squares", "l1": 10},
    "Logistic, L1": {"l1": 10},
    "Squared sigmoid": {"model": "squared-sigmoid", "l2": 1},
    "SVM": {"model": "svm", "l2": 1},
}


def report(seed):
    print_contests(_contests(seed))


def _contests(seed):
    for size, shape in SHAPES.items():
        data, large = cache(partial(correlated, seed, *shape)), size == "1M×20"
        for model, target in LARGE_TARGETS.items():
            if wanted(name := f"{model} {size}"):
                yield fits.generative(name, data(), target if large else 2, model)
        for label, settings in LINEAR.items():
            # No peer solves an SVM of a million rows within the cap. The scaling group times ours.
            if wanted(name := f"{label} {size}") and not (large and label == "SVM"):
                yield fits.linear(name, data(), None if label == "Least squares" else 2, **settings)
        if wanted(name := f"Perceptron {size}"):
            yield _perceptron(name, data())
        if wanted(name := f"Perceptron, separable {size}"):
            yield _perceptron(name, separable(seed, *shape))
    for label, settings in {"Logistic": {"l2": 1}, **LINEAR}.items():
        if settings.keys() & {"l1", "l2"} and wanted(name := f"{label}, pixels 2k×784"):
            yield fits.linear(name, pixels(seed, 2000, 784), 2, **settings)


def _perceptron(name, data):
    """Each side stops as soon as it is as accurate as scikit-learn's default fit."""
    goal = error_rate(data, Perceptron().fit(data.terms, data.labels))
    errors = finished(data.table(), DEFAULTS.changed(model="perceptron")).trace[ERROR_RATE]
    steps = int(np.append(errors <= goal, True).argmax())

    def excess(ours, theirs):
        return max(error_rate(data, theirs), goal) - max(error_rate(data, ours), goal)

    ours = fits.fitter(data, model="perceptron", iterations=steps)
    return Contest(name, data, ours, peers.perceptron(), excess, 2, within=0)
