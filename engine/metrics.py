"""How good a model's answers are, on rows whose classes are known."""

from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from engine.arrays import Floats, Integers
from engine.fit import Scored
from engine.learners.losses import LogLoss
from engine.parallel import each_column

Figure = float | UnsetType
"""Unset where it is undefined, as precision is when a class is never predicted."""

MOST_CURVE_POINTS = 600
CALIBRATION_BINS = 10


class Rates(msgspec.Struct, frozen=True, kw_only=True):
    precision: Figure = UNSET
    recall: Figure = UNSET
    specificity: Figure = UNSET
    f1: Figure = UNSET
    auc: Figure = UNSET


class Metrics(Rates, frozen=True, kw_only=True):
    """Its rates are the positive class's for two classes, and the plain mean over more."""

    rows: int
    accuracy: float
    baseline: float
    """The accuracy of always answering the commonest training class."""
    confusion: list[list[int]]
    log_loss: Figure = UNSET
    by_class: dict[str, Rates] = {}


def measure(scored: Scored, majority: int, rankings: bool = True) -> Metrics:
    """Without `rankings`, leave out the figures that must look at every row again."""
    confusion, classes = scored.confusion, scored.model.classes
    rows, places = int(confusion.sum()), range(len(classes))
    if not rankings:
        areas: list[Figure] = [UNSET for _place in places]
    elif len(classes) == 2:  # Either class ranks the rows alike.
        areas = [area_under_roc(scored, 1)] * 2
    else:
        areas = [area_under_roc(scored, place) for place in places]
    rates = [_rates(confusion, place, areas[place]) for place in places]
    overall = msgspec.structs.asdict(rates[1]) if len(classes) == 2 else _averaged(rates)
    return Metrics(
        rows=rows,
        accuracy=scored.accuracy,
        baseline=int(confusion[majority].sum()) / rows,
        confusion=confusion.tolist(),
        log_loss=log_loss(scored) if rankings and scored.model.scorer.probabilistic else UNSET,
        by_class=dict(zip(classes, rates, strict=True)),
        **overall,
    )


def _rates(confusion: Integers, place: int, auc: Figure) -> Rates:
    rows, hits = int(confusion.sum()), int(confusion[place, place])
    actual, called = int(confusion[place].sum()), int(confusion[:, place].sum())
    return Rates(
        precision=_ratio(hits, called),
        recall=_ratio(hits, actual),
        specificity=_ratio(rows - actual - called + hits, rows - actual),
        f1=_ratio(2 * hits, actual + called),
        auc=auc,
    )


def _ratio(part: float, whole: float) -> Figure:
    return part / whole if whole else UNSET


def _averaged(rates: list[Rates]) -> dict[str, Figure]:
    """Over the classes for which each rate is defined."""
    columns = zip(*map(msgspec.structs.astuple, rates), strict=True)
    defined = [[value for value in column if value is not UNSET] for column in columns]
    return {
        name: _ratio(sum(values), len(values))
        for name, values in zip(Rates.__struct_fields__, defined, strict=True)
    }


def log_loss(scored: Scored) -> Figure:
    """From the scores, as the probability of a confident mistake rounds to zero."""
    odds, labels = scored.model.scorer.log_odds(scored.scores), scored.labels
    with np.errstate(all="ignore"):
        if odds.ndim == 1:
            losses = LogLoss().pooled(odds, 2.0 * labels - 1, with_curvature=False).losses
        else:
            odds = odds - odds.max(axis=0)
            losses = np.log(np.exp(odds).sum(axis=0)) - odds[labels, np.arange(len(labels))]
        mean = float(losses.sum()) / len(labels)
    return mean if np.isfinite(mean) else UNSET


def _ranked(scored: Scored, place: int) -> tuple[Floats, Floats]:
    """How strongly the model backs one class: sorted, for its own rows and for the others."""
    backing = scored.figures[place] if scored.scores.ndim > 1 else scored.scores * (2 * place - 1)
    own = scored.labels == place
    ours, others = each_column(
        lambda rows: np.sort(backing.compress(rows)), [own, ~own], rows=len(own)
    )
    return ours, others


def area_under_roc(scored: Scored, place: int) -> Figure:
    """The chance that a row of this class outranks one of another. A tie counts half."""
    own, others = _ranked(scored, place)
    if not len(others):
        return UNSET
    below = others.searchsorted(own)
    tied = others.take(below, mode="clip") == own
    ties = others.searchsorted(own[tied], "right") - below[tied]
    return _ratio(int(below.sum()) + int(ties.sum()) / 2, len(own) * len(others))


class Curve(NamedTuple):
    x: Floats
    y: Floats


class Curves(NamedTuple):
    roc: Curve
    precision_recall: Curve
    calibration: Curve | None


def curves(scored: Scored, place: int) -> Curves | None:
    """For one class against the rest, if there are rows of both."""
    own, others = _ranked(scored, place)
    if not len(own) or not len(others):
        return None
    picks = [ranked[:: 1 + len(ranked) // MOST_CURVE_POINTS] for ranked in (own, others)]
    cuts = np.unique(np.concatenate(picks))[::-1]
    hits, alarms = len(own) - own.searchsorted(cuts), len(others) - others.searchsorted(cuts)
    recall = np.append(0.0, hits / len(own))
    precision = hits / (hits + alarms)
    return Curves(
        Curve(np.append(0.0, alarms / len(others)), recall),
        Curve(recall, np.append(precision[0], precision)),
        _calibration(scored, place) if scored.model.scorer.probabilistic else None,
    )


def _calibration(scored: Scored, place: int) -> Curve:
    """In each tenth of the probability scale, the mean claim and how often it came true."""
    claimed = scored.figures[place]
    bins = np.clip(np.ceil(claimed * CALIBRATION_BINS).astype(int) - 1, 0, CALIBRATION_BINS - 1)
    sizes = np.bincount(bins)
    filled = sizes > 0
    return Curve(
        np.bincount(bins, claimed)[filled] / sizes[filled],
        np.bincount(bins, scored.labels == place)[filled] / sizes[filled],
    )
