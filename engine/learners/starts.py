"""Where a linear model's weights begin."""

import numpy as np

from engine.arrays import Floats
from engine.data.problem import Problem
from engine.finding import Refusal, Remedy
from engine.language import N_
from engine.recipe import Recipe
from engine.roots import solve_triangular

_POOR_GUESS_SPREAD = 2.0


def starting_weights(problem: Problem, recipe: Recipe, line_count: int) -> Floats:
    """One line of working weights for each score."""
    if recipe.start is not None:
        return _given(problem, recipe.start, line_count)
    if recipe.poor_guess:
        return _poor_guess(problem, recipe.seed, line_count)
    return np.zeros((line_count, problem.design.width))


def _given(problem: Problem, theta: tuple[float, ...], line_count: int) -> Floats:
    names, to_terms = problem.encoder.file_units.names, problem.encoder.file_units.to_terms
    if len(theta) not in (len(names), len(names) * line_count):
        raise Refusal(
            N_(
                "The start has {given} numbers, but the model needs {needed}: one each for {names}."
            ),
            given=len(theta),
            needed=len(names),
            names=names,
            remedy=Remedy(N_("Start from zeros"), {"start": None}),
            setting="start",
        )
    weights = solve_triangular(to_terms.T, np.reshape(theta, (-1, len(names))).T).T
    return np.array(np.broadcast_to(weights, (line_count, len(names))))


def _poor_guess(problem: Problem, seed: int, line_count: int) -> Floats:
    """A random boundary through the middle of the rows, turned to be mostly wrong."""
    design = problem.design
    means = design.weighted_sum(np.ones(design.row_count)) / design.row_count
    spreads = np.sqrt(np.maximum(design.mean_squares - means**2, 0))
    weights = np.random.default_rng(seed).normal(size=(line_count, design.width))
    weights[:, spreads < 1e-9 * (1 + abs(means))] = 0
    if line_count == 1:
        # Just over a right angle off, so that descent must swing it round.
        towards = design.weighted_sum(problem.labels - problem.labels.mean()) / np.maximum(
            spreads, 1e-150
        )
        towards = np.where(weights[0], towards, 0)
        towards /= np.linalg.norm(towards) or 1
        across = weights[0] - weights[0].dot(towards) * towards
        weights[0] = across / max(float(np.linalg.norm(across)), 1e-9) - 0.4 * towards
    weights *= _POOR_GUESS_SPREAD / np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-9)
    weights /= np.maximum(spreads, 1e-150)
    weights[:, 0] = -weights.dot(means)
    return weights
