"""Cross-validation, to choose among models or settings. Test rows never take part."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Integers, Mask
from engine.data.features import count_terms
from engine.data.selection import Selection
from engine.data.splits import shuffled_by_class
from engine.finding import Refusal
from engine.fit import Fit, end_of
from engine.language import N_, _
from engine.learners.catalog import MODELS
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
    """Yield the standings after each fit. Each fold learns its own preprocessing."""
    rows, standings = selection.train_rows, list(candidates)
    recipe = recipe.reset("threshold")  # It would handicap only the models that have one.
    count = min(DEFAULT_FOLDS, len(rows)) if fold_count is None else fold_count
    folds = fold_numbers(selection, count, recipe.seed)
    for number in range(count):
        fold = _Fold(selection, folds == number)
        for place, candidate in enumerate(standings):
            if not candidate.reason:
                checkpoint((number + place / len(standings)) / count)
                with unmeasured():
                    standings[place] = fold.tried(candidate, recipe, with_training)
                yield list(standings)
    yield [
        each
        if each.validation or each.reason
        else replace(each, reason=_("No held-out row could be scored."))
        for each in standings
    ]


class _Series:
    """Fits on the same rows. They share their terms, and each may start where the last ended."""

    def __init__(self, selection: Selection) -> None:
        self.selection, self._preparation = selection, Preparation(selection)
        self._last: Run | None = None

    def finished(self, recipe: Recipe) -> Fit:
        if self._last and self._last.asked.reset("l1", "l2") != recipe.reset("l1", "l2"):
            self._last = None  # It is no help, and holds on to its memory.
        self._last = Run(self.selection.table, recipe, None, self._preparation, self._last)
        return end_of(self._last)


class _Fold(_Series):
    def __init__(self, selection: Selection, is_held_out: Mask) -> None:
        rows = selection.train_rows
        held_out = rows.compress(is_held_out)
        super().__init__(selection.resplit(rows.compress(~is_held_out), held_out))
        self._of_unseen_classes = len(held_out) - len(self.selection.test)

    def tried(self, candidate: Candidate, recipe: Recipe, with_training: bool) -> Candidate:
        try:
            fit = self.finished(recipe.changed(**candidate.changes))
        except Refusal as refusal:
            return replace(candidate, reason=str(refusal))
        # A row of a class that the fold never saw is an error. An unseen level is not scored.
        scored = self._of_unseen_classes + (len(fit.test.rows) if fit.test else 0)
        if not scored:
            return candidate
        right = fit.test.right if fit.test else 0
        return replace(
            candidate,
            validation=(*candidate.validation, right / scored),
            training=(*candidate.training, fit.train.accuracy) if with_training else (),
        )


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
        model = series.finished(run.asked.changed(**candidate.changes)).model
        if (lines := model.scorer.linear_weights) is not None:
            for term, weights in zip(model.encoder.terms, lines.T[1:].tolist(), strict=True):
                paths.setdefault(term.name, [math.nan] * len(candidates))[place] = max(
                    weights, key=abs
                )
    return paths
