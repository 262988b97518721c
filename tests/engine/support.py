"""Synthetic tables, and answers worked out without the engine."""

import csv
import json
from pathlib import Path

import numpy as np
from scipy.optimize import linprog, minimize
from scipy.special import expit, logsumexp

from engine import commands
from engine.data.table import Column, Table
from engine.diagnostics import findings
from engine.fit import finished
from engine.recipe import DEFAULTS

ROOT = Path(__file__).parents[2]
INPUTS, SAMPLES = ROOT / "tests" / "inputs", ROOT / "resources" / "samples"

LOSSES = {
    "logistic": lambda z, t: (np.logaddexp(0, -t * z), -t * expit(-t * z)),
    "least-squares": lambda z, t: ((z - t) ** 2 / 2, z - t),
    "squared-sigmoid": lambda z, t: (
        (expit(z) - (t > 0)) ** 2 / 2,
        (expit(z) - (t > 0)) * expit(z) * expit(-z),
    ),
    "svm": lambda z, t: (np.maximum(0, 1 - t * z), -t * (t * z < 1)),
}

EVERY_MODEL = [
    *({"model": model} for model in ("qda", "lda", "naive-bayes")),
    {"model": "logistic", "multiclass": "softmax"},
    {"model": "least-squares", "multiclass": "codes"},
    *(
        {"model": model, "multiclass": scheme, "iterations": 200}
        for model in (*LOSSES, "perceptron")
        for scheme in ("ovo", "ovr")
    ),
]


def named(value):
    """A readable test id for a dict of settings."""
    return "-".join(map(str, value.values())) if isinstance(value, dict) else None


def overlapping(rows=120, columns=3, classes=2, seed=0):
    """Correlated columns in unlike units, and classes that no boundary separates."""
    random = np.random.default_rng(seed)
    y = random.permutation(rows) % classes
    x = random.normal(size=(rows, columns)) + 0.6 * random.normal(size=(classes, columns))[y]
    x += 0.5 * random.normal(size=(rows, 1))
    return (x + np.arange(columns) % 3) * 2.0 ** (np.arange(columns) % 3), y


def column_of(name, cells):
    if any(isinstance(cell, str) for cell in cells[:50]):
        return Column.of_texts(name, [None if cell is None else str(cell) for cell in cells])
    return Column.of_numbers(name, cells)


def table_of(x, y, **more):
    columns = {f"x{place + 1}": line for place, line in enumerate(np.transpose(x))}
    return Table(tuple(column_of(*each) for each in {**columns, **more, "y": y}.items()))


def fit(table, **settings):
    return finished(table, DEFAULTS.changed(**settings))


def theta(result):
    return result.model.theta()[1].squeeze()


def found(result):
    return {finding.kind: finding for finding in findings(result)}


def standardised(x):
    return (x - x.mean(axis=0)) / np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1)


def with_ones(x):
    return np.column_stack([np.ones(len(x)), x])


def textbook_cost(x, y, model="logistic", l2=0.0, balance=False):
    """The manual's cost and gradient, for two classes or softmax, and the number of weights."""
    design, rows, classes = with_ones(x), len(y), y.max() + 1
    shares = 1 / (classes * np.bincount(y)[y]) if balance else np.full(rows, 1 / rows)

    def cost(flat):
        weights = flat.reshape(-1, design.shape[1])
        scores = design @ weights.T
        if classes == 2:
            losses, slopes = LOSSES[model](scores[:, 0], 2.0 * y - 1)
        else:
            totals = logsumexp(scores, axis=1)
            losses = totals - scores[np.arange(rows), y]
            slopes = (np.exp(scores - totals[:, None]) - np.eye(classes)[y]).T
        shrunk = weights * (np.arange(design.shape[1]) > 0)
        gradient = (slopes * shares) @ design + l2 / rows * shrunk
        return shares @ losses + l2 / (2 * rows) * (shrunk**2).sum(), gradient.ravel()

    return cost, design.shape[1] * (1 if classes == 2 else classes)


def lowest_cost(x, y, l1=0.0, **settings):
    """scipy's minimum. Each weight is a difference of two positive ones, so L1 is smooth."""
    cost, size = textbook_cost(x, y, **settings)
    price = l1 / len(y) * (np.arange(size) % (x.shape[1] + 1) > 0)

    def split(both):
        value, gradient = cost(both[:size] - both[size:])
        pulls = np.concatenate([price + gradient, price - gradient])
        return value + price @ (both[:size] + both[size:]), pulls

    options = {"ftol": 1e-16, "gtol": 1e-12, "maxiter": 1000, "maxcor": 40}
    bounds = [(0, None)] * (2 * size)
    return minimize(split, np.zeros(2 * size), jac=True, bounds=bounds, options=options).fun


def is_separable(x, y):
    """Stiemke's theorem: a minimum exists exactly when positive weights balance all the margins."""
    design, each = with_ones(standardised(x)), np.eye(y.max() + 1)
    margins = np.array(
        [
            np.kron(each[own] - each[rival], row)
            for row, own in zip(design, y, strict=True)
            for rival in range(len(each))
            if rival != own
        ]
    )
    zeros = np.zeros(margins.shape[1])
    return not linprog(np.ones(len(margins)), A_eq=margins.T, b_eq=zeros, bounds=(1, None)).success


def write_csv(path, table):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ([each.text(row) for each in table.columns] for row in range(table.row_count))
        csv.writer(file).writerows([table.names, *rows])
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def command(*words):
    """The exit status."""
    try:
        return commands.run(list(map(str, words)))
    except SystemExit as stop:
        return stop.code


def fitted_file(path, data, *options):
    assert command("fit", data, "-o", path, *options) == 0
    return json.loads(path.read_text(encoding="utf-8"))
