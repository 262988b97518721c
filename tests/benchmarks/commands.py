"""`fit` and `predict` as whole processes, against a script on pandas and scikit-learn."""

import pickle
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from engine.model_file import load_model
from tests.benchmarks.contest import Plan, unequal, wanted
from tests.benchmarks.costs import LOSSES
from tests.benchmarks.processes import boundarylab, python, scratch_folder
from tests.benchmarks.tables import correlated, write_csv
from tests.benchmarks.timing import duration, print_heading, print_row, ratios, spread, verdict

SCRIPT = Path(__file__).with_name("by_hand.py")
MOST_SLOW_ROUNDS = 2
"""pandas takes most of a minute to write a million rows."""


def report(seed):
    print_heading("Work", "Ours", "pandas and scikit-learn", "Ratio", "Target", "Error")
    with scratch_folder() as folder:
        # The first also compiles the bytecode.
        _both_commands(folder, "", correlated(seed, 20_000, 20), shown=False)
        for size, shape, targets in (
            ("100×2", (100, 2), (2, None)),
            ("1M×20", (1_000_000, 20), (1.5, 1.5)),
        ):
            if wanted(size):
                _both_commands(folder, size, correlated(seed, *shape), targets)


def _both_commands(folder, size, data, targets=(None, None), shown=True):
    table = write_csv(folder / "table.csv", data)
    model, pickled = folder / "model.json", folder / "model.pickle"
    outputs = folder / "ours.csv", folder / "theirs.csv"
    ours, theirs = partial(boundarylab, folder), partial(python, folder, SCRIPT)

    def cost_error():
        frame = pd.read_csv(table)
        scores = pickle.loads(pickled.read_bytes()).decision_function(frame.drop(columns="y"))
        their_cost = LOSSES["logistic"]((2 * data.labels - 1) * scores).mean()
        return abs(load_model(model).training.cost / their_cost - 1)

    def probability_error():
        return np.abs(np.subtract(*(pd.read_csv(path, usecols=["p_1"]) for path in outputs))).max(
            None
        )

    fit = partial(ours, "fit", table, "--output", model), partial(theirs, "fit", table, pickled)
    predict = (
        partial(ours, "predict", model, table, "--output", outputs[0]),
        partial(theirs, "predict", table, pickled, outputs[1]),
    )
    if not shown:
        for run in (*fit, *predict):
            run()
        return
    _race(f"`fit` {size}", fit, Plan.rounds, targets[0], cost_error, 1e-8)
    rounds = min(Plan.rounds, MOST_SLOW_ROUNDS)
    _race(f"`predict` {size}", predict, rounds, targets[1], probability_error, 1e-4)


def _race(name, runs, rounds, target, find_error, within):
    usages = np.array([[run() for run in runs] for _round in range(rounds)])
    gains = ratios(usages[:, 1, 0], usages[:, 0, 0])
    if not (error := find_error()) <= within:
        unequal.append(f"{name}: the answers differ by {error:.1e}")
    sides = [f"{duration(seconds)}, {peak:,.0f} MB" for seconds, peak in np.median(usages, axis=0)]
    print_row(name, *sides, spread(gains), verdict(gains, target) if target else "", f"{error:.0e}")
