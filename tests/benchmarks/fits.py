"""Contests in fitting one model."""

from functools import cache, partial

import numpy as np

from engine.fit import finished
from engine.recipe import DEFAULTS
from tests.benchmarks import peers
from tests.benchmarks.contest import Contest
from tests.benchmarks.costs import cost, lines_of

PEERS = {
    "logistic": peers.logistic,
    "least-squares": peers.least_squares,
    "squared-sigmoid": peers.squared_sigmoid,
    "svm": peers.hinge,
}
ROWS_COMPARED = 5000


def fitter(data, **settings):
    """From a table to a finished model."""
    recipe = DEFAULTS.changed(target="y", degree=data.degree, **settings)
    return lambda table: finished(table, recipe).model


def linear(name, data, target, model="logistic", **settings):
    judge = partial(cost, data.terms, data.labels, model=model, **settings)
    our_cost = cache(lambda: judge(lines_of(ours(data.table()))))
    ours = fitter(data, model=model, **settings)
    return Contest(
        name,
        data,
        ours,
        PEERS[model](data, **settings),
        lambda _model, theirs: judge(lines_of(theirs)) / our_cost() - 1,
        target,
        within=1e-6 if model == "svm" else 1e-8,
    )


def generative(name, data, target, model):
    def difference(ours, theirs):
        rows = slice(ROWS_COMPARED)
        chances = ours.predict(data.table(), rows).figures.T
        return np.abs(chances - theirs.predict_proba(data.terms[rows])).max()

    ours = fitter(data, model=model)
    return Contest(name, data, ours, peers.generative(model), difference, target)
