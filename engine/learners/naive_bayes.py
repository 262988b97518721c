"""Naive Bayes: within a class, each feature is taken to be independent of the others.

So P(x | C) is a product of one distribution a feature. It is summed in logs, where hundreds of
small factors cannot underflow.
"""

import msgspec
import numpy as np

from engine.arrays import Floats
from engine.data.blocks import Block
from engine.data.terms import CategoryInput
from engine.learners.generative import (
    LOG_TWO_PI,
    GenerativeLearner,
    GenerativeScorer,
    borrowed_share,
)
from engine.learners.moments import means_and_variances
from engine.once import once

_NO_SPREAD = 1e-24
_NEVER_SEEN = 1e-300  # Without smoothing, in place of a zero that has no logarithm.


class Levels(msgspec.Struct, frozen=True):
    """A categorical feature. With two levels it is Bernoulli."""

    column: str
    terms: tuple[int, ...]
    """The places of its 0/1 terms, counting from the first after the intercept."""
    probabilities: Floats
    """For each class: of the reference level, and then of each of those terms' levels."""


class NaiveBayesScorer(GenerativeScorer, frozen=True, tag="naive-bayes"):
    gaussian_terms: tuple[int, ...]
    means: Floats
    variances: Floats
    """Like the means, one line for each class and one column for each Gaussian term."""
    categories: tuple[Levels, ...]

    @once
    def _width(self) -> int:
        return len(self.gaussian_terms) + sum(len(levels.terms) for levels in self.categories)

    @once
    def level_weights(self) -> Floats:
        """The categories' log-probabilities are linear in their 0/1 terms."""
        weights = np.zeros((len(self.priors), 1 + self._width))
        for levels in self.categories:
            logs = np.log(np.maximum(levels.probabilities, _NEVER_SEEN))
            weights[:, 0] += logs[:, 0]
            weights[:, 1:][:, levels.terms] = logs[:, 1:] - logs[:, :1]
        return weights

    def log_densities(self, block: Block) -> Floats:
        densities = block.scores(self.level_weights)
        numbers = block.on_terms(np.array(self.gaussian_terms, dtype=int) + 1)
        for place, (mean, variance) in enumerate(zip(self.means, self.variances, strict=True)):
            squares = np.square(numbers - mean[:, None])
            densities[place] -= (
                (1 / variance).dot(squares) + (np.log(variance) + LOG_TWO_PI).sum()
            ) / 2
        return densities

    def ellipse_of(self, place: int) -> tuple[Floats, Floats]:
        mean, covariance = np.zeros(self._width), np.zeros((self._width, self._width))
        gaussian = list(self.gaussian_terms)
        mean[gaussian], covariance[gaussian, gaussian] = self.means[place], self.variances[place]
        for levels in self.categories:
            shares = mean[list(levels.terms)] = levels.probabilities[place, 1:]
            covariance[np.ix_(levels.terms, levels.terms)] = np.diag(shares) - np.outer(
                shares, shares
            )
        return mean, covariance

    def draw(self, place: int, count: int, random: np.random.Generator) -> Floats:
        drawn = np.zeros((self._width, count))
        spread = np.sqrt(self.variances[place])
        drawn[list(self.gaussian_terms)] = random.normal(
            self.means[place], spread, (count, len(spread))
        ).T
        for levels in self.categories:
            drawn[list(levels.terms)] = random.multinomial(1, levels.probabilities[place], count).T[
                1:
            ]
        return drawn

    @property
    def parameter_count(self) -> int:
        return len(self.priors) * (1 + self._width + len(self.gaussian_terms)) - 1

    def fits(self, width: int, class_count: int) -> bool:
        places = [
            *self.gaussian_terms,
            *(place for levels in self.categories for place in levels.terms),
        ]
        return (
            self.has_priors_for(class_count)
            and sorted(places) == list(range(width - 1))
            and self.means.shape == self.variances.shape == (class_count, len(self.gaussian_terms))
            and bool((self.variances > 0).all())
            and all(
                each.probabilities.shape == (class_count, len(each.terms) + 1)
                for each in self.categories
            )
        )


class NaiveBayesLearner(GenerativeLearner):
    def estimate(self) -> tuple[NaiveBayesScorer, float]:
        terms, sizes = self.problem.encoder.terms, self.problem.class_sizes
        gaussian = [place for place, term in enumerate(terms) if term.level is None]
        means, observed = means_and_variances(self.problem, gaussian)
        variances = self._propped_up(observed, gaussian)
        surprises = (LOG_TWO_PI + np.log(variances) + observed / variances).sum(axis=1) / 2
        categories, of_levels = self._categories(means)
        scorer = NaiveBayesScorer(
            self.priors, tuple(gaussian), means[:, gaussian], variances, categories
        )
        return scorer, of_levels - float(sizes.dot(surprises))

    def _categories(self, means: Floats) -> tuple[tuple[Levels, ...], float]:
        """Also the log-probability of the training rows' levels. A 0/1 term's mean is a share."""
        encoder, sizes = self.problem.encoder, self.problem.class_sizes
        places: dict[str, list[int]] = {
            each.column: [] for each in encoder.inputs if isinstance(each, CategoryInput)
        }
        for place, term in enumerate(encoder.terms):
            if term.level is not None:
                places[term.factors[0]].append(place)
        categories, log_probability = [], 0.0
        for column, own in places.items():
            counts = np.rint(means[:, own] * sizes[:, None])
            counts = np.column_stack([sizes - counts.sum(axis=1), counts])
            smoothed = counts + self.recipe.smoothing
            shares = smoothed / smoothed.sum(axis=1, keepdims=True)
            categories.append(Levels(column, tuple(own), shares))
            log_probability += float((counts * np.log(np.maximum(shares, _NEVER_SEEN))).sum())
        return tuple(categories), log_probability

    def _propped_up(self, variances: Floats, terms: list[int]) -> Floats:
        """Where a feature never varies in a class, borrow from its overall variance of 1."""
        flat = variances <= _NO_SPREAD
        if not flat.any():
            return variances
        borrowed = np.array(
            [[borrowed_share(size, 1)] for size in self.problem.class_sizes.tolist()]
        )
        for place in np.flatnonzero(flat.any(axis=1)).tolist():
            self.regularised[place] = np.array(terms)[flat[place]].tolist()
        # What is flat in every class gets one variance, or it would favour the larger class.
        return np.where(flat, np.where(flat.all(axis=0), borrowed.min(), borrowed), variances)
