"""The vocabulary: everything that a lesson can test or quote."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from engine import wording
from engine.arrays import Floats
from engine.data.terms import CategoryInput
from engine.fit import Fit
from engine.history import COST
from engine.learners.gaussian import GaussianScorer
from engine.learners.generative import GenerativeScorer, to_file_units
from engine.optimize import OPTIMIZERS
from engine.recipe import SETTINGS
from engine.views.estimates import level_chances, log_likelihood
from engine.workspace import Workspace

Readings = dict[str, Any]
"""By name. None stands for a quantity that this model or table does not have."""


@dataclass(frozen=True)
class Situation:
    """The workspace, and the little else of the window that a lesson can see."""

    workspace: Workspace
    row: int | None = None
    generated: int = 0


class Quantity(NamedTuple):
    read: Callable[[Fit, Situation], Any]
    is_share: bool = False


def _of_fit(read: Callable[[Fit], Any], is_share: bool = False) -> Quantity:
    return Quantity(lambda fit, _situation: read(fit), is_share)


def _item(values: Floats | None, place: int) -> float | None:
    return float(values[place]) if values is not None and place < len(values) else None


def _theta(fit: Fit) -> Floats | None:
    parameters = fit.model.theta()
    return parameters[1][0] if parameters and len(parameters[1]) == 1 else None


def _theta_at(place: int, fit: Fit) -> float | None:
    return _item(_theta(fit), place)


def _gradient_at(place: int, fit: Fit) -> float | None:
    return _item(fit.gradient, place)


def _crossing(fit: Fit) -> float | None:
    theta = _theta(fit)
    if theta is None or len(theta) != 2 or not theta[1]:
        return None
    return float((fit.model.cut - theta[0]) / theta[1])


def _rises(fit: Fit) -> int:
    return int(np.count_nonzero(np.diff(fit.trace[COST, : fit.state.iteration + 1]) > 0))


def _chances(fit: Fit) -> Floats | None:
    """Each training row's probability of the positive class."""
    is_binary = len(fit.model.classes) == 2 and fit.model.scorer.probabilistic
    return fit.train.figures[1] if is_binary else None


def _mean_error(fit: Fit) -> float | None:
    return None if (h := _chances(fit)) is None else float(np.mean(h - fit.train.labels))


def _worst_loss(fit: Fit) -> float | None:
    loss, train = fit.run.kind.loss, fit.train
    if not loss or len(fit.model.classes) != 2:
        return None
    margins = train.scores * (2.0 * train.labels - 1)
    return float(loss(margins, np.ones_like(margins)).losses.max())


def _at_row(read: Callable[[Fit], Floats | None]) -> Quantity:
    def of_selected(fit: Fit, situation: Situation) -> float | None:
        places = np.flatnonzero(fit.train.rows == situation.row)
        return _item(read(fit), places[0]) if len(places) else None

    return Quantity(of_selected)


def _generative(read: Callable[[Fit, GenerativeScorer], Any]) -> Quantity:
    return _of_fit(
        lambda fit: (
            read(fit, fit.model.scorer) if isinstance(fit.model.scorer, GenerativeScorer) else None
        )
    )


def _bell(fit: Fit) -> Floats | None:
    """The mean and variance of the first feature, in the positive class's Gaussian."""
    if not isinstance(scorer := fit.model.scorer, GaussianScorer):
        return None
    offsets, factors = to_file_units(fit.model.encoder)
    mean, covariance = scorer.ellipse_of(len(fit.model.classes) - 1)
    return np.array([offsets[0] + factors[0] * mean[0], factors[0] ** 2 * covariance[0, 0]])


def _of_first_feature(read: Callable[[list[Floats]], Any]) -> Quantity:
    """Straight from the table, given each class's training values."""

    def of_table(fit: Fit) -> float | None:
        source, train = fit.model.encoder.inputs[0], fit.train
        if isinstance(source, CategoryInput):
            return None
        values = fit.run.table.column(source.column).values[train.rows]
        return float(read([values[train.labels == each] for each in np.unique(train.labels)]))

    return _of_fit(of_table)


def _level_chance(place: int, fit: Fit, _scorer: GenerativeScorer) -> float | None:
    source = fit.model.encoder.inputs[0]
    if not isinstance(source, CategoryInput):
        return None
    return float(level_chances(fit.model, source.column)[source.levels[-1]][place])


def _pinned_iterations(optimizer: str, _fit: Fit, situation: Situation) -> int | None:
    endings = [
        kept.history.ending
        for kept in situation.workspace.pinned
        if kept.recipe.optimizer == optimizer
    ]
    return endings[-1].iteration if endings and endings[-1] else None


def _parameter_count(fit: Fit) -> int | None:
    scorer = fit.model.scorer
    if isinstance(scorer, GenerativeScorer):
        return scorer.parameter_count
    return len(fit.state.weights)


QUANTITIES: dict[str, Quantity] = {
    "iteration": _of_fit(lambda fit: fit.state.iteration),
    "finished": _of_fit(lambda fit: fit.is_final),
    "outcome": _of_fit(lambda fit: fit.outcome if fit.is_final else None),
    "rate": _of_fit(
        lambda fit: fit.run.rate_at(fit.state.iteration) if fit.run.takes_rate else None
    ),
    "cost": _of_fit(lambda fit: float(fit.state.cost)),
    "rises": _of_fit(_rises),
    "slope": _of_fit(lambda fit: float(np.linalg.norm(fit.gradient))),
    "worst_loss": _of_fit(_worst_loss),
    "mean_error": _of_fit(_mean_error),
    "rows": _of_fit(lambda fit: len(fit.train.rows)),
    "positives": _of_fit(lambda fit: int(fit.run.problem.class_sizes[-1])),
    "positive_share": _of_fit(
        lambda fit: float(fit.run.problem.class_sizes[-1] / len(fit.train.rows)), is_share=True
    ),
    "errors": _of_fit(lambda fit: int(np.count_nonzero(fit.train.predicted != fit.train.labels))),
    "accuracy": _of_fit(lambda fit: fit.train.accuracy, is_share=True),
    "test_accuracy": _of_fit(lambda fit: fit.test and fit.test.accuracy, is_share=True),
    **{f"theta{place}": _of_fit(partial(_theta_at, place)) for place in range(3)},
    **{f"gradient{place}": _of_fit(partial(_gradient_at, place)) for place in range(3)},
    "crossing": _of_fit(_crossing),
    "parameters": _of_fit(_parameter_count),
    "lines": _of_fit(
        lambda fit: 0 if (lines := fit.model.scorer.linear_weights) is None else len(lines)
    ),
    "log_likelihood": _generative(lambda fit, _scorer: log_likelihood(fit)),
    "prior": _generative(lambda _fit, scorer: float(scorer.priors[-1])),
    "positive_chance": _generative(partial(_level_chance, -1)),
    "negative_chance": _generative(partial(_level_chance, 0)),
    "model_mean": _of_fit(lambda fit: _item(_bell(fit), 0)),
    "model_variance": _of_fit(lambda fit: _item(_bell(fit), 1)),
    "class_mean": _of_first_feature(lambda groups: groups[-1].mean()),
    "class_variance": _of_first_feature(lambda groups: groups[-1].var()),
    "within_variance": _of_first_feature(
        lambda groups: np.average(list(map(np.var, groups)), weights=list(map(len, groups)))
    ),
    "overall_variance": _of_first_feature(lambda groups: np.concatenate(groups).var()),
    "row": Quantity(lambda _fit, situation: None if situation.row is None else situation.row + 1),
    "row_score": _at_row(lambda fit: fit.train.scores if fit.train.scores.ndim == 1 else None),
    "row_probability": _at_row(_chances),
    "pinned": Quantity(lambda _fit, situation: len(situation.workspace.pinned)),
    "generated": Quantity(lambda _fit, situation: situation.generated),
    **{f"{name}_iterations": Quantity(partial(_pinned_iterations, name)) for name in OPTIMIZERS},
}
NAMES = QUANTITIES.keys() | SETTINGS.keys()


def read(names: Iterable[str], fit: Fit, situation: Situation) -> Readings:
    with np.errstate(all="ignore"):
        return {
            name: QUANTITIES[name].read(fit, situation)
            if name in QUANTITIES
            else getattr(fit.run.recipe, name)
            for name in names
        }


def worded(name: str, value: Any) -> str:
    if value is None:
        return "–"
    if name in QUANTITIES and QUANTITIES[name].is_share:
        return wording.percent(value)
    if isinstance(value, tuple):
        return ", ".join(worded(name, each) for each in value)
    if isinstance(value, float):
        return wording.number(value)
    return f"{value:,}" if type(value) is int else str(value)
