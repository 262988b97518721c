"""A run's cost as curves that are quick to draw."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Floats
from engine.fit import Fit
from engine.history import COST, ERROR_RATE, SECONDS, History
from engine.language import _, ngettext
from engine.learners.linear import LinearLearner
from engine.learners.multiclass import parts
from engine.metrics import log_loss
from engine.recipe import SETTINGS, STEPPING
from engine.run import Run
from engine.views.surface import Lines
from engine.wording import number

ITERATIONS = -1
"""In place of one of the trace's running totals, to measure a run by."""
_BUCKETS = 400
_TESTED_ITERATIONS = sorted({step << shift for shift in range(18) for step in range(12)})
_ROUND_NUMBERS = [digit * 10**power for power in range(1, 9) for digit in (2, 5, 10)]
_test_costs: WeakKeyDictionary[History, dict[int, float]] = WeakKeyDictionary()


class Trace(NamedTuple):
    past: Lines
    future: Lines
    """Iterations that were computed, and then stepped back from."""
    now: tuple[float, float]


def counts_errors(fit: Fit) -> bool:
    """Whether the run is judged by its 0-1 loss, as the perceptron is."""
    return not np.isnan(fit.trace[ERROR_RATE, 0])


def cost_now(fit: Fit) -> float:
    return float(fit.state.notes["errors"] if counts_errors(fit) else fit.state.cost)


def trace_of(
    fit: Fit, measure: int = ITERATIONS, above_optimum: bool = False, log_effort: bool = False
) -> Trace:
    """With `above_optimum`, heights are log₁₀ of what the cost has still to lose."""
    costs, at = fit.trace[ERROR_RATE if counts_errors(fit) else COST], fit.state.iteration
    floor = fit.goal.state.cost if fit.goal and fit.goal.state.cost < costs[0] else 0.0

    def placed(iterations: np.ndarray, heights: Floats) -> Lines:
        effort = iterations if measure == ITERATIONS else fit.trace[measure, iterations]
        if above_optimum:
            heights = np.log10(np.maximum(heights - floor, 1e-12))
        if log_effort:
            effort = np.log10(np.maximum(effort, 1e-5 if measure == SECONDS else 0.5))
        return np.array([effort, heights])

    past, future = _envelope(costs[: at + 1]), at + _envelope(costs[at:])
    x, y = placed(np.array([at]), np.array([cost_now(fit)]))[:, 0].tolist()
    return Trace(placed(past, costs[past]), placed(future, costs[future]), (x, y))


def _envelope(values: Floats) -> np.ndarray:
    """Few enough places to draw, keeping each stretch's highest and lowest."""
    width = len(values) // _BUCKETS
    if width < 3:
        return np.arange(len(values))
    head = len(values) % _BUCKETS  # The start is where a cost changes fastest, so it stays whole.
    buckets = values[head:].reshape(_BUCKETS, width)
    starts = head + width * np.arange(_BUCKETS)
    lowest, highest = starts + buckets.argmin(axis=1), starts + buckets.argmax(axis=1)
    return np.unique(np.concatenate([np.arange(head + 1), lowest, highest, [len(values) - 1]]))


def test_trace(fit: Fit) -> Lines | None:
    """The mean loss on the test rows, at iterations that thin out as the run goes on."""
    if fit.test is None or fit.run.learner.optimizer is None:
        return None
    run, at = fit.run, fit.state.iteration
    known = _test_costs.setdefault(run.history, {})
    iterations = [each for each in _TESTED_ITERATIONS if each < at]
    for iteration in iterations:
        if iteration not in known:
            known[iteration] = _test_cost(Fit(run, run.seek(iteration)))
    return np.array([[*iterations, at], [*(known[each] for each in iterations), _test_cost(fit)]])


def _test_cost(fit: Fit) -> float:
    learner, test = fit.run.learner, fit.test
    assert test and isinstance(learner, LinearLearner)
    if counts_errors(fit):
        return 1 - test.accuracy
    if learner.scheme == "softmax":
        return log_loss(test) or 0.0
    scores = fit.run.problem.test[1].scores(learner.scorer(fit.state).weights)
    pieces = zip(
        scores,
        parts(learner.scheme, test.labels, len(fit.model.classes), learner.codes),
        strict=True,
    )
    return float(
        np.mean(
            [
                learner.loss(line[part.rows], part.targets).losses.mean()
                for line, part in pieces
                if len(part.targets)
            ]
        )
    )


def run_names(fit: Fit, pinned: Sequence[Fit | None]) -> list[str]:
    """The open run's name and then each pinned one's, with whatever tells them apart."""
    runs = [each.run for each in (fit, *pinned) if each]
    models_differ = any(run.kind is not fit.run.kind for run in runs)
    routes = {(run.recipe.optimizer, run.recipe.rate) for run in runs if run.learner.optimizer}

    def name(run: Run, beside: Run | None) -> str:
        words = [_(run.kind.label)] if models_differ or not run.learner.optimizer else []
        if len(routes) > 1 or not models_differ:
            words += _route(run, beside)
        return ", ".join([*words, *(_differences(run, beside) if beside else ())])

    own = name(fit.run, None)
    others = [name(each.run, fit.run) if each else _("cannot be fitted") for each in pinned]
    return [own, *(_("{run} (pinned)").format(run=own) if each == own else each for each in others)]


def _route(run: Run, beside: Run | None) -> Iterator[str]:
    if optimizer := run.learner.optimizer:
        yield _(optimizer.label)
    if run.takes_rate and (not beside or run.recipe.optimizer == beside.recipe.optimizer):
        yield f"α = {number(run.rate_at(run.history.latest.iteration))}"


def _differences(run: Run, beside: Run) -> Iterator[str]:
    recipe = run.recipe
    differences = recipe.differences(beside.recipe)
    named = {"degree": _("degree {}"), "l2": "λ = {}", "l1": "λ₁ = {}"}
    for name, text in named.items():
        if name in differences:
            yield text.format(number(differences[name] or 0))
    if "scale" in differences:
        yield _("standardised") if recipe.scale else _("unscaled")
    if "threshold" in differences:
        yield _("threshold {}").format(number(recipe.threshold))
    if "features" in differences:
        count = len(run.selection.features)
        yield ngettext("{count} feature", "{count} features", count).format(count=count)
    for name in differences:
        if name not in {*named, *STEPPING, "model", "scale", "features"}:
            yield _("other “{setting}”").format(setting=_(SETTINGS[name].label))
    if run.table is not beside.table:
        yield _("earlier table")


def horizon(fit: Fit) -> int:
    """Where the timeline ends: at the run's end if that is known, else at a round number ahead."""
    if fit.ending:
        return fit.ending.iteration
    reached = fit.trace.shape[1]
    return min(next(each for each in _ROUND_NUMBERS if each >= reached), fit.run.limit)
