"""Seeking, forking and remembering, bit for bit."""

import numpy as np
import pytest

from engine import history
from engine.history import COST
from engine.optimize import OPTIMIZERS
from engine.recipe import DEFAULTS
from engine.run import THE_END, Run
from tests.engine.support import named, overlapping, table_of

STEPPED = [
    *({"optimizer": optimizer} for optimizer in OPTIMIZERS),
    {"optimizer": "gd", "l1": 2.0},
    {"optimizer": "auto", "l1": 2.0},
    {"model": "svm"},
    {"model": "svm", "optimizer": "sgd"},
    {"model": "perceptron", "keep": "last"},
]


@pytest.fixture
def thinned(monkeypatch):
    monkeypatch.setattr(history, "MOST_CHECKPOINTS", 3)
    monkeypatch.setattr(history, "MOST_RECENT", 1)


def stepped(run, count):
    states = [run.learner.start()]
    while len(states) <= count and not states[-1].status:
        states.append(run.learner.step(states[-1], run.rate_at(len(states) - 1)))
    return states


def assert_seeks_as_it_steps(table, recipe):
    run = Run(table, recipe)
    run.seek(THE_END)
    states = stepped(Run(table, recipe), 40)
    assert len(states) > 3
    assert run.history.trace[COST].tolist() == [state.cost for state in states]
    for iteration in np.random.default_rng(0).permutation(len(states)).tolist():
        assert run.seek(iteration).weights.tobytes() == states[iteration].weights.tobytes()


@pytest.mark.parametrize("scheme", [None, "softmax", "ovo", "ovr"])
@pytest.mark.parametrize("settings", STEPPED, ids=named)
def test_seeking_equals_stepping(thinned, settings, scheme):
    table = table_of(*overlapping(classes=3 if scheme else 2))
    assert_seeks_as_it_steps(table, DEFAULTS.changed(iterations=40, multiclass=scheme, **settings))


@pytest.mark.parametrize("classes", [2, 3])
def test_seeking_equals_stepping_across_threads_and_a_warm_start(thinned, classes):
    table = table_of(*overlapping(40_000, 4, classes))
    assert "sample" in Run(table, DEFAULTS).seek(1).notes
    assert_seeks_as_it_steps(table, DEFAULTS)


@pytest.mark.parametrize(
    ("shape", "model"),
    [((2000, 20, 12), "logistic"), ((8000, 4, 3), "svm")],
)
def test_seeking_equals_stepping_with_many_classes_and_many_rows(thinned, shape, model):
    x, y = overlapping(*shape)
    x = x.round(-1)  # Ties crowd the margin, so the SVM takes every kind of step.
    assert_seeks_as_it_steps(table_of(x, y), DEFAULTS.changed(model=model, l2=1.0))


@pytest.mark.parametrize("optimizer", ["gd", "sgd", "momentum", "adam"])
def test_a_fork_keeps_the_past_and_leaves_the_first_run_alone(thinned, optimizer):
    table = table_of(*overlapping())
    recipe = DEFAULTS.changed(optimizer=optimizer, rate=0.01, iterations=40)
    first = Run(table, recipe)
    ending, costs = first.seek(THE_END), first.history.trace[COST].tolist()
    changed = recipe.changed(rate_changes=[(13, 0.03)])
    fork = Run(table, changed, first)
    assert fork.history.latest.iteration == 13
    fork.seek(THE_END)
    assert fork.history.trace[COST][:14].tolist() == costs[:14]
    assert fork.history.trace[COST][14] != costs[14]
    for state in reversed(stepped(Run(table, changed), 40)):
        assert fork.seek(state.iteration).weights.tobytes() == state.weights.tobytes()
    assert first.seek(THE_END) is ending
    assert first.history.trace[COST].tolist() == costs


def test_a_new_threshold_refits_nothing():
    first = Run(table_of(*overlapping()), DEFAULTS)
    ending = first.seek(THE_END)
    assert Run(first.table, DEFAULTS.changed(threshold=0.9), first).seek(THE_END) is ending


def test_kept_states_stay_within_the_memory_allowed(monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 100_000)
    recipe = DEFAULTS.changed(optimizer="adam", rate=1e-5, iterations=1000, l2=1.0)
    run = Run(table_of(*overlapping(200, 80)), recipe)
    assert run.seek(THE_END).iteration == 1000
    for iteration in range(500, 600):
        run.seek(iteration)
    kept = [*run.history.checkpoints, *run.history.recent]
    assert sum(map(history.size_in_bytes, kept)) <= 100_000
