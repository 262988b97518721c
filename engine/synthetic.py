"""The generated samples. Each can be drawn afresh, and those with two features know their truth."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.random import Generator

from engine.arrays import Floats
from engine.data.table import Column, Table
from engine.learners.losses import sigmoid

_RING_INSIDE, _RING_OUTSIDE, _RING_BLUR = 0.72, 0.9, 0.17
_BLOB_CENTRES = np.array([[3.2, 3.5], [6.8, 3.8], [4.8, 6.8]])
_STATS = ("health", "attack", "defence", "magic", "resistance", "speed")
_SYMPTOMS = {
    "fever": (0.2, 0.8),
    "cough": (0.55, 0.7),
    "aches": (0.25, 0.75),
    "sneezing": (0.75, 0.3),
    "sore throat": (0.6, 0.45),
}
"""The chance of each with a cold, and with flu."""

Columns = dict[str, np.ndarray]


class Draw(msgspec.Struct, frozen=True):
    file: str
    seed: int
    size: int
    noise: float = 1.0
    """As a multiple of the sample's usual noise."""

    def table(self) -> Table:
        columns = SOURCES[self.file].columns(
            np.random.default_rng(self.seed), self.size, self.noise
        )
        made = (
            Column.of_texts(name, values.tolist())
            if values.dtype.kind == "U"
            else Column.of_numbers(name, values)
            for name, values in columns.items()
        )
        return Table(tuple(made), self.file)


def _exam_odds(first: Floats, second: Floats, noise: float) -> Floats:
    return (0.17 * first + 0.15 * second - 19.8) / noise


def _exams(random: Generator, size: int, noise: float) -> Columns:
    first, second = random.uniform(30, 100, (2, size)).round(1)
    admitted = random.random(size) < sigmoid(_exam_odds(first, second, noise))
    return {
        "exam 1": first,
        "exam 2": second,
        "decision": np.where(admitted, "admitted", "rejected"),
    }


def _ring(random: Generator, size: int, noise: float) -> Columns:
    inside = random.permutation(size) < size // 2
    radius = np.where(inside, _RING_INSIDE * np.sqrt(random.random(size)), _RING_OUTSIDE)
    radius += random.normal(0, _RING_BLUR * noise, size)
    angle = random.uniform(0, 2 * np.pi, size)
    x, y = (radius * [np.cos(angle), np.sin(angle)]).round(3)
    return {"test 1": x, "test 2": y, "part": np.where(inside, "accepted", "rejected")}


def _ring_odds(x: Floats, y: Floats, noise: float) -> Floats:
    """Each class's density at a radius is its own radii, blurred."""
    distances, count = np.hypot(x, y), 200
    radii = np.linspace(0, distances.max(), count)
    inner = _RING_INSIDE * np.sqrt((np.arange(count) + 0.5) / count)
    sources = np.append(inner, _RING_OUTSIDE)[:, None]
    blur = _RING_BLUR * noise
    # Blur can carry a radius through the centre, to the other side.
    logs = np.logaddexp(*(-0.5 * ((sign * radii - sources) / blur) ** 2 for sign in (1, -1)))
    inside, outside = np.logaddexp.reduce(logs[:-1]) - np.log(count), logs[-1]
    odds: Floats = np.interp(distances, radii, inside - outside)
    return odds


def _study_odds(hours: Floats, _height: Floats, noise: float) -> Floats:
    return 1.5 * (hours - 5) / noise


def _study(random: Generator, size: int, noise: float) -> Columns:
    """Ordinary students, and a few far on the right side of the boundary."""
    keen = round(size * 0.13)
    hours = np.sort(
        np.concatenate([random.uniform(0.5, 10, size - keen), random.uniform(32, 45, keen)])
    )
    passed = random.random(size) < sigmoid(_study_odds(hours, hours, noise))
    return {"hours": hours.round(1), "result": np.where(passed, "passed", "failed")}


def _dose_odds(dose: Floats, _height: Floats, noise: float) -> Floats:
    odds: Floats = (3.2 - abs(dose - 4.6)) * 1.5 / noise
    return odds


def _doses(random: Generator, size: int, noise: float) -> Columns:
    """Too little fails, and so does too much. A sigmoid can follow one edge, or stay level."""
    dose = np.sort(random.uniform(0, 10, size))
    cured = random.random(size) < sigmoid(_dose_odds(dose, dose, noise))
    return {"dose": dose.round(2), "result": np.where(cured, "cured", "not cured")}


def _creatures(random: Generator, size: int, noise: float) -> Columns:
    """Both kinds share one true covariance, so fitting one to each only fits noise."""
    means = np.array([[82, 84, 68, 66, 72, 84], [76, 76, 82, 84, 76, 72]])
    covariance = (18 * noise) ** 2 * (0.65 * np.eye(6) + 0.35)
    kind = random.permutation(size) % 2
    stats = (
        means[kind] + random.multivariate_normal(np.zeros(6), covariance, size, method="cholesky")
    ).round()
    return {
        "number": np.arange(1, size + 1),
        **dict(zip(_STATS, stats.T, strict=True)),
        "kind": np.array(["land", "water"])[kind],
    }


def _symptoms(random: Generator, size: int, noise: float) -> Columns:
    """Symptoms are independent given the diagnosis, as naive Bayes assumes."""
    flu, columns = random.random(size) < 0.4, {}
    for symptom, (with_cold, with_flu) in _SYMPTOMS.items():
        chance = np.where(flu, with_flu, with_cold)
        columns[symptom] = np.where(
            random.random(size) < sigmoid(np.log(chance / (1 - chance)) / noise), "yes", "no"
        )
    return columns | {"diagnosis": np.where(flu, "flu", "cold")}


def _blobs(random: Generator, size: int, noise: float) -> Columns:
    group = random.permutation(size) % 3
    x1, x2 = (_BLOB_CENTRES[group] + random.normal(0, 1.05 * noise, (size, 2))).round(2).T
    return {"x1": x1, "x2": x2, "group": np.array(["A", "B", "C"])[group]}


def _blob_odds(x: Floats, y: Floats, _noise: float) -> Floats:
    """For each blob, how much nearer its centre is than the next."""
    distances = np.array([np.hypot(x - across, y - up) for across, up in _BLOB_CENTRES])
    return np.array(
        [
            np.delete(distances, place, axis=0).min(axis=0) - own
            for place, own in enumerate(distances)
        ]
    )


class Source(NamedTuple):
    columns: Callable[[Generator, int, float], Columns]
    seed: int
    """It gives a draw that shows the sample's lesson plainly and has a finite optimum."""
    size: int
    axes: tuple[str, ...] = ()
    truth: Callable[[Floats, Floats, float], Floats] | None = None
    """On those axes: one line of heights or several, each 0 on the true boundary."""


SOURCES = {
    "exams.csv": Source(_exams, 6, 120, ("exam 1", "exam 2"), _exam_odds),
    "ring.csv": Source(_ring, 7, 160, ("test 1", "test 2"), _ring_odds),
    "study.csv": Source(_study, 8, 46, ("hours",), _study_odds),
    "doses.csv": Source(_doses, 18, 80, ("dose",), _dose_odds),
    "creatures.csv": Source(_creatures, 1, 200),
    "symptoms.csv": Source(_symptoms, 0, 200),
    "blobs.csv": Source(_blobs, 0, 150, ("x1", "x2"), _blob_odds),
}


def usual_draw(file: str) -> Draw | None:
    return Draw(file, SOURCES[file].seed, SOURCES[file].size) if file in SOURCES else None
