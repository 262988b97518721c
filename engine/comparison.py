"""Cross-validation, to choose among models or settings. Test rows never take part."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, cast

import numpy as np

from engine.arrays import Floats, Integers, Mask
from engine.data.design import Design
from engine.data.features import count_terms
from engine.data.problem import Problem
from engine.data.selection import Selection
from engine.data.splits import shuffled_by_class
from engine.finding import Refusal
from engine.fit import Scored, end_of
from engine.language import N_, _
from engine.learners.catalog import MODELS
from engine.learners.errors import error_counts
from engine.model import Model
from engine.preparation import Preparation
from engine.progress import checkpoint, unmeasured
from engine.recipe import ROUTE, SETTINGS, Recipe
from engine.run import Run

DEFAULT_FOLDS = 5
MOST_SWEPT_DEGREE, MOST_SWEPT_TERMS = 8, 500
_SOLVED_EXACTLY = {name: SETTINGS[name].default for name in ROUTE}


@dataclass(frozen=True)
class Candidate:
    changes: dict[str, Any]
    """What to change in the recipe to get this candidate."""
    validation: tuple[float, ...] = ()
    """The accuracy on each fold so far."""
    training: tuple[float, ...] = ()
    """The same on the rows that it was fitted to, if asked for."""
    reason: str | None = None
    """Why it could not be fitted."""

    def after_fold(self, held_out: float | None, training: float | None) -> "Candidate":
        if held_out is None:
            return self
        return replace(
            self,
            validation=(*self.validation, held_out),
            training=() if training is None else (*self.training, training),
        )

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.validation)) if self.validation and not self.reason else math.nan

    @property
    def spread(self) -> float:
        return float(np.std(self.validation, ddof=1)) if len(self.validation) > 1 else 0.0


def fold_numbers(selection: Selection, count: int, seed: int) -> Integers:
    """Each training row's fold. The rows are dealt out class by class, so the folds are alike."""
    labels = selection.labels[selection.train]
    if not 2 <= count <= len(labels):
        raise Refusal(
            N_("There are {rows:,} training rows, so choose from 2 to {rows:,} folds."),
            rows=len(labels),
            setting="folds",
        )
    folds = np.empty(len(labels), dtype=np.intp)
    folds[shuffled_by_class(labels, seed)] = np.arange(len(labels)) % count
    return folds


def cross_validate(
    selection: Selection,
    recipe: Recipe,
    candidates: Sequence[Candidate],
    fold_count: int | None = None,
    with_training: bool = False,
) -> Iterator[list[Candidate]]:
    """Yield the standings as they grow. Each fold learns its own preprocessing."""
    rows, standings = selection.train_rows, list(candidates)
    recipe = recipe.reset("threshold")  # It would handicap only the models that have one.
    count = min(DEFAULT_FOLDS, len(rows)) if fold_count is None else fold_count
    folds = fold_numbers(selection, count, recipe.seed)
    for number in range(count):
        fold = _Fold(selection, folds == number)
        for places in _scored_together(standings, len(selection.classes)):
            fitted = {}
            for place in places:
                checkpoint((number + place / len(standings)) / count)
                try:
                    with unmeasured():
                        fitted[place] = fold.fitted(recipe.changed(**standings[place].changes))
                except Refusal as refusal:
                    standings[place] = replace(standings[place], reason=str(refusal))
            accuracies = fold.accuracies(list(fitted.values()), with_training)
            for place, (held_out, training) in zip(fitted, accuracies, strict=True):
                standings[place] = standings[place].after_fold(held_out, training)
            yield list(standings)
    yield [
        each
        if each.validation or each.reason
        else replace(each, reason=_("No held-out row could be scored."))
        for each in standings
    ]


class _Fitted(NamedTuple):
    problem: Problem
    model: Model


class _Series:
    """Fits on the same rows. They share their terms, and each may start where the last ended."""

    def __init__(self, selection: Selection) -> None:
        self.selection, self._preparation = selection, Preparation(selection)
        self._last: Run | None = None

    def fitted(self, recipe: Recipe) -> _Fitted:
        if self._last and self._last.asked.reset("l1", "l2") != recipe.reset("l1", "l2"):
            self._last = None  # It is no help, and holds on to its memory.
        self._last = Run(self.selection.table, recipe, None, self._preparation, self._last)
        return _Fitted(self._last.problem, end_of(self._last).model)


class _Fold(_Series):
    def __init__(self, selection: Selection, is_held_out: Mask) -> None:
        rows = selection.train_rows
        held_out = rows.compress(is_held_out)
        super().__init__(selection.resplit(rows.compress(~is_held_out), held_out))
        self._of_unseen_classes = len(held_out) - len(self.selection.test)

    def accuracies(
        self, fits: list[_Fitted], with_training: bool
    ) -> Iterator[tuple[float | None, float | None]]:
        """On the held-out rows, if any can be scored, and on the training rows, if asked for."""
        for problem, sharing in groupby(fits, attrgetter("problem")):
            models, (rows, design) = [each.model for each in sharing], problem.test
            # A row of a class that the fold never saw is an error. An unseen level is not scored.
            scored, nothing = self._of_unseen_classes + len(rows), [None] * len(models)
            held_out = _right(models, rows, self.selection.labels[rows], design)
            trained_on = self.selection.train_rows, problem.labels, problem.design
            training = _right(models, *trained_on) if with_training else None
            yield from zip(
                (held_out / scored).tolist() if scored else nothing,
                nothing if training is None else (training / len(problem.labels)).tolist(),
                strict=True,
            )


def _right(models: list[Model], rows: Integers, labels: Integers, design: Design) -> Integers:
    """How many rows each model gets right. Those that are one line each share a pass."""
    if not len(labels):
        return np.zeros(len(models), dtype=int)
    with np.errstate(all="ignore"):
        if len(models) > 1 and all(model.scorer.scheme == "binary" for model in models):
            lines = np.vstack([cast(Floats, model.scorer.linear_weights) for model in models])
            return len(labels) - error_counts(design, labels, lines)
        return np.array([Scored(one, rows, labels, one.scores(design)).right for one in models])


def _scored_together(candidates: list[Candidate], class_count: int) -> list[list[int]]:
    """The places of those still standing. With two classes, a sweep's penalties go together."""
    standing = [place for place, candidate in enumerate(candidates) if not candidate.reason]
    if class_count > 2:
        return [[place] for place in standing]
    runs = groupby(standing, lambda place: candidates[place].changes | {"l1": 0, "l2": 0})
    return [list(places) for _changes, places in runs]


def every_model(recipe: Recipe) -> list[Candidate]:
    return [
        Candidate({**_SOLVED_EXACTLY, "model": name, "l2": recipe.l2 or None}) for name in MODELS
    ]


def every_value(run: Run, setting: str) -> list[Candidate]:
    """Values of `degree`, `l1` or `l2`, from the simplest model to the most flexible."""
    rows = run.problem.design.row_count
    values: Sequence[float]
    if setting == "degree":
        inputs = list(run.problem.encoder.inputs)
        sizes = {count_terms(inputs, degree): degree for degree in range(MOST_SWEPT_DEGREE, 0, -1)}
        values = sorted(
            degree for terms, degree in sizes.items() if terms <= MOST_SWEPT_TERMS or degree == 1
        )
    else:
        top = math.ceil(math.log10(rows)) + (setting == "l2")
        values = [
            float(f"{digit}e{power}") for power in range(top, top - 8, -1) for digit in (3, 1)
        ][1:]
    return [Candidate({**_SOLVED_EXACTLY, setting: value}) for value in values]


def best_of(candidates: Sequence[Candidate]) -> Candidate | None:
    """The most accurate on held-out rows. Of equals, the first."""
    fitted = [each for each in candidates if not math.isnan(each.accuracy)]
    return max(fitted, key=lambda each: round(each.accuracy, 12), default=None)


def weight_paths(run: Run, candidates: Sequence[Candidate]) -> dict[str, list[float]]:
    """By term, its working weight under each candidate, or NaN where it has none.

    Where there are several scores, it is the weight that is furthest from zero.
    """
    paths: dict[str, list[float]] = {}
    series = _Series(run.selection)
    for place, candidate in enumerate(candidates):
        if candidate.reason:
            continue
        model = series.fitted(run.asked.changed(**candidate.changes)).model
        if (lines := model.scorer.linear_weights) is not None:
            for term, weights in zip(model.encoder.terms, lines.T[1:].tolist(), strict=True):
                paths.setdefault(term.name, [math.nan] * len(candidates))[place] = max(
                    weights, key=abs
                )
    return paths
