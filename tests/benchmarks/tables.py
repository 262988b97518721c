"""Seeded data: as a table for us, and as standardised terms for the peers."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from engine.data.table import Column, Table


@dataclass(eq=False)
class Data:
    columns: list
    """Floats for a number, and integers for a category."""
    labels: np.ndarray
    degree: int = 1

    def table(self):
        """A new one each time, so that nothing learnt about its columns is carried over."""
        columns = [
            Column(f"x{place}", "number", values)
            if values.dtype.kind == "f"
            else Column(f"x{place}", "text", values, tuple(map(str, range(values.max() + 1))))
            for place, values in enumerate(self.columns)
        ]
        return Table((*columns, Column.of_numbers("y", self.labels)))

    @cached_property
    def terms(self):
        numbers = [_standardised(each) for each in self.columns if each.dtype.kind == "f"]
        terms = [
            np.prod(factors, axis=0)
            for degree in range(1, self.degree + 1)
            for factors in combinations_with_replacement(numbers, degree)
        ]
        for codes in (each for each in self.columns if each.dtype.kind == "i"):
            terms += [codes == level for level in np.unique(codes)[1:]]
        return np.ascontiguousarray(np.array(list(map(_standardised, terms))).T)


def _standardised(values):
    return (values - values.mean()) / values.std()


def correlated(seed, rows, width, classes=2, *, likeness=0.9, strength=2.5, offset=0, tails=None):
    """Each column follows the one before, in units of its own. The classes follow a softmax."""
    random = np.random.default_rng(seed)
    shape = (width, rows)
    lines = random.standard_t(tails, shape) if tails else random.standard_normal(shape)
    for place in range(1, width):
        lines[place] = likeness * lines[place - 1] + np.sqrt(1 - likeness**2) * lines[place]
    scores = random.normal(size=(classes - 1 if classes == 2 else classes, width)) @ lines
    scores *= strength / 1.5 / np.median(abs(scores))
    if classes == 2:
        labels = 1 * (scores[0] + offset > random.logistic(size=rows))
    else:
        labels = (scores / 2 + random.gumbel(size=scores.shape)).argmax(axis=0)
    lines += random.normal(0, 3, (width, 1))
    lines *= 10 ** random.uniform(-2, 3, (width, 1))
    return Data(list(lines), labels)


def ring(seed, rows, degree):
    """One class inside a circle, with so much overlap that no polynomial separates them."""
    random = np.random.default_rng(seed)
    points = random.uniform(-1, 1, (2, rows))
    inside = 0.6 - (points**2).sum(axis=0) > random.logistic(0, 0.3, rows)
    return Data([40 + 15 * points[0], 0.01 * points[1]], 1 * inside, degree)


def separable(seed, rows, width):
    """A line separates the classes, with a gap of a deviation."""
    data = correlated(seed, 2 * rows, width)
    scores = _standardised(data.terms @ np.random.default_rng(seed).normal(size=width))
    kept = np.flatnonzero(abs(scores) > 0.5)[:rows]
    return Data(list(np.take(data.columns, kept, axis=1)), 1 * (scores[kept] > 0))


def pixels(seed, rows, width):
    """Like pictures of two digits: mostly blank, made of a few strokes, and nearly separable."""
    random = np.random.default_rng(seed)
    labels = random.integers(2, size=rows)
    strokes = 0.6 * random.normal(size=(30, 2))[:, labels] + random.normal(size=(30, rows))
    ink = 20 * random.normal(size=(width, 30)) @ strokes + random.normal(0, 25, (width, rows))
    return Data(list((ink - random.uniform(0, 200, (width, 1))).clip(0, 255).round()), labels)


def with_category(seed, data, levels):
    """Adds a column whose levels grow ever rarer."""
    shares = 1 / np.arange(1, levels + 1) ** 1.5
    codes = np.random.default_rng(seed).choice(levels, len(data.labels), p=shares / shares.sum())
    return Data([*data.columns, codes.astype(np.int32)], data.labels)


def write_csv(path, data, line_end="\n"):
    """With six digits to a number, as instruments and spreadsheets give them."""
    forms = ["%.6g" if each.dtype.kind == "f" else "level%d" for each in data.columns]
    names = [f"x{place}" for place in range(len(forms))]
    cells = np.column_stack([*data.columns, data.labels])
    header = ",".join([*names, "y"])
    np.savetxt(path, cells, [*forms, "%d"], ",", line_end, header, comments="")
    return path
