"""A Gaussian for each class, with a covariance of its own (QDA) or a shared one (LDA)."""

import numpy as np

from engine.arrays import Floats, Mask, diagonal_of
from engine.data.blocks import Block
from engine.data.collinearity import LEAST_OWN_VARIANCE, combinations, independent_lines
from engine.finding import Refusal, Remedy
from engine.language import N_
from engine.learners.generative import (
    LOG_TWO_PI,
    GenerativeLearner,
    GenerativeScorer,
    borrowed_share,
    to_file_units,
)
from engine.learners.learner import Task
from engine.learners.moments import means_and_covariances, means_and_shared_covariance, pooled
from engine.once import once
from engine.roots import lower_inverse, upper_root

_NO_SPREAD = 1e-24
_TIGHT = 3e4


class GaussianScorer(GenerativeScorer, frozen=True, tag="gaussian"):
    means: Floats
    """Of shape (classes, terms)."""
    covariances: Floats
    """One for each class, or just one that all share."""

    @once
    def roots(self) -> Floats:
        """L with L·Lᵀ = Σ."""
        roots: Floats = np.linalg.cholesky(self.covariances)
        return roots

    @once
    def whitenings(self) -> Floats:
        """L⁻¹."""
        return lower_inverse(self.roots)

    @property
    def precisions(self) -> Floats:
        """Σ⁻¹."""
        return np.array([whitening.T.dot(whitening) for whitening in self.whitenings])

    @once
    def log_peaks(self) -> Floats:
        """log P(x | C) at the mean: −½·log det(2πΣ)."""
        half_log_determinants = np.log(self.roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        peaks: Floats = -half_log_determinants - self.means.shape[1] * LOG_TWO_PI / 2
        return peaks

    @once
    def _are_tight(self) -> Mask:
        """So narrow that L⁻¹x − L⁻¹μ would lose its digits, and μ must be subtracted first."""
        tight: Mask = np.maximum(self.whitenings.max((1, 2)), -self.whitenings.min((1, 2))) > _TIGHT
        return tight

    def log_densities(self, block: Block) -> Floats:
        densities = np.empty((len(self.means), block.row_count))
        for place, mean in enumerate(self.means):
            own = place % len(self.covariances)
            whitening = self.whitenings[own]
            if self._are_tight[own]:
                white = whitening.dot(block.terms[1:] - mean[:, None])
            else:
                white = block.scores(np.column_stack([-whitening.dot(mean), whitening]))
            densities[place] = self.log_peaks[own] - np.einsum("ij,ij->j", white, white) / 2
        return densities

    @once
    def linear_weights(self) -> Floats | None:
        """With one Σ the squares cancel: wₖ = Σ⁻¹μₖ and bₖ = −½μₖᵀΣ⁻¹μₖ + ln P(Cₖ)."""
        if len(self.covariances) > 1:
            return None
        white = self.means.dot(self.whitenings[0].T)
        lines = np.column_stack(
            [np.log(self.priors) - np.vecdot(white, white) / 2, white.dot(self.whitenings[0])]
        )
        return lines[1:] - lines[:1] if len(lines) == 2 else lines

    def scores_of(self, block: Block) -> Floats:
        if (lines := self.linear_weights) is None:
            return super().scores_of(block)
        return block.scores(lines[0] if len(lines) == 1 else lines)

    def ellipse_of(self, place: int) -> tuple[Floats, Floats]:
        return self.means[place], self.covariances[place % len(self.covariances)]

    def draw(self, place: int, count: int, random: np.random.Generator) -> Floats:
        noise = random.normal(size=(self.means.shape[1], count))
        drawn: Floats = self.means[place, :, None] + self.roots[place % len(self.roots)].dot(noise)
        return drawn

    @property
    def parameter_count(self) -> int:
        classes, terms = self.means.shape
        return int(classes - 1 + classes * terms + len(self.covariances) * terms * (terms + 1) // 2)

    def fits(self, width: int, class_count: int) -> bool:
        terms = width - 1
        return (
            self.has_priors_for(class_count)
            and self.means.shape == (class_count, terms)
            and self.covariances.shape in ((1, terms, terms), (class_count, terms, terms))
            and self._can_be_inverted()
        )

    def _can_be_inverted(self) -> bool:
        try:
            return bool(np.isfinite(self.whitenings).all())
        except np.linalg.LinAlgError:
            return False


class GaussianLearner(GenerativeLearner):
    def __init__(self, task: Task, shared: bool) -> None:
        super().__init__(task)
        self.shared = shared

    def estimate(self) -> tuple[GaussianScorer, float]:
        problem = self.problem
        sizes, rows = problem.class_sizes, problem.design.row_count
        if self.shared:
            means, observed = means_and_shared_covariance(problem)
            sizes, covariances = np.array([rows]), self._sound(observed)[None]
        else:
            means, observed = means_and_covariances(problem)
            covariances = self._each_sound(observed)

        scorer = GaussianScorer(self.priors, means, covariances)
        if self.recipe.gaussians:
            scorer = self._by_hand(self.recipe.gaussians, scorer)
            densities = problem.design.joined(scorer.log_densities)
            return scorer, float(densities[problem.labels, np.arange(rows)].sum())
        # The rows' mean squared distance is tr(Σ⁻¹S): the number of terms, where Σ is S itself.
        distances = np.full(len(sizes), float(means.shape[1]))
        if self.regularised and self.shared:  # Σ − S is diagonal.
            added, whitening = covariances[0].diagonal() - observed.diagonal(), scorer.whitenings[0]
            distances -= np.einsum("ij,ij->j", whitening, whitening).dot(added)
        elif self.regularised:
            distances = np.einsum("kij,kij->k", scorer.precisions, observed)
        return scorer, float(sizes.dot(scorer.log_peaks - distances / 2))

    def _sound(self, shared: Floats) -> Floats:
        """Where it is flat, the shared covariance borrows from each term's overall variance."""
        rows = self.problem.design.row_count - self.problem.class_count + 1
        if not (flat := flat_terms(shared, rows)):
            return shared
        self.regularised[None] = flat
        sound = shared.copy()
        diagonal_of(sound)[:] += borrowed_share(rows, len(shared))
        return sound

    def _each_sound(self, observed: Floats) -> Floats:
        """Where it is flat, a class's covariance borrows from the shared one."""
        sizes = self.problem.class_sizes.tolist()
        flats = list(map(flat_terms, observed, sizes))
        if not any(flats):
            return observed
        shared, covariances = self._sound(pooled(self.problem, observed)), observed.copy()
        for place, flat in enumerate(flats):
            if flat:
                self.regularised[place] = flat
                covariances[place] += borrowed_share(sizes[place], len(shared)) * shared
                diagonal_of(covariances[place])[:] *= 1 + 1e-9
        return covariances

    def _by_hand(self, numbers: tuple[float, ...], fitted: GaussianScorer) -> GaussianScorer:
        offsets, factors = to_file_units(self.problem.encoder)
        means, covariances = np.split(np.array(numbers), [fitted.means.size])
        if covariances.size == fitted.covariances.size:
            covariances = covariances.reshape(fitted.covariances.shape) / factors / factors[:, None]
            scorer = GaussianScorer(
                fitted.priors,
                (means.reshape(fitted.means.shape) - offsets) / factors,
                (covariances + covariances.swapaxes(1, 2)) / 2,
            )
            if scorer.fits(len(factors) + 1, len(fitted.priors)):
                return scorer
        raise Refusal(
            N_(
                "Gaussians set by hand need {count} numbers here, and covariances that can be "
                "inverted."
            ),
            count=fitted.means.size + fitted.covariances.size,
            remedy=Remedy(N_("Fit them by maximum likelihood"), {"gaussians": None}),
        )


def flat_terms(covariance: Floats, rows: int) -> list[int]:
    """The terms that do not vary, alone or in some combination. None do if Σ can be inverted."""
    if 2 * rows < len(covariance):
        return list(range(len(covariance)))
    variances, root = covariance.diagonal(), upper_root(covariance)
    least = np.maximum(LEAST_OWN_VARIANCE * variances, _NO_SPREAD)
    if root is not None and (root.diagonal() ** 2 > least).all():
        return []
    scales = (variances > _NO_SPREAD) / np.sqrt(np.maximum(variances, _NO_SPREAD))
    correlations = covariance * scales * scales[:, None]
    kept = independent_lines(correlations)
    if len(kept) == len(covariance):
        return kept  # So many are nearly flat that rounding makes Σ singular all the same.
    made = combinations(correlations[kept], kept)
    involved = np.any([abs(coefficients) > 1e-6 for coefficients in made.values()], axis=0)
    return sorted({*made, *np.array(kept, dtype=int)[involved].tolist()})
