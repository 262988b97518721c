"""Models of how each class makes its rows. Bayes' rule turns P(x | C) and P(C) into P(C | x)."""

import math

import numpy as np

from engine.arrays import Floats
from engine.data.blocks import Block
from engine.data.encoder import Encoder
from engine.learners.learner import Learner, Scorer, Task
from engine.learners.multiclass import chances
from engine.once import once
from engine.optimize.objective import State, Status

LOG_TWO_PI = math.log(2 * math.pi)
_FLAT_SHARE = 1e-6


class GenerativeScorer(Scorer, frozen=True):
    priors: Floats

    def log_densities(self, block: Block) -> Floats:
        """log P(x | C), of shape (classes, rows)."""
        raise NotImplementedError

    def draw(self, place: int, count: int, random: np.random.Generator) -> Floats:
        """New rows of one class, as terms without the intercept."""
        raise NotImplementedError

    @property
    def parameter_count(self) -> int:
        raise NotImplementedError

    def ellipse_of(self, place: int) -> tuple[Floats, Floats]:
        """The mean and covariance of one class's terms."""
        raise NotImplementedError

    @property
    def probabilistic(self) -> bool:
        return True

    def scores_of(self, block: Block) -> Floats:
        joint = self.log_densities(block) + np.log(self.priors)[:, None]
        return joint[1] - joint[0] if len(joint) == 2 else joint

    def probabilities(self, scores: Floats) -> Floats:
        return chances(scores)

    def has_priors_for(self, class_count: int) -> bool:
        return self.priors.shape == (class_count,) and bool((self.priors > 0).all())


class GenerativeLearner(Learner):
    """Maximum likelihood has a closed form: count, average, and it is done."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.regularised: dict[int | None, list[int]] = {}
        """By class, or None for all classes, the terms whose spread had to be propped up."""

    def estimate(self) -> tuple[GenerativeScorer, float]:
        """The model, and the sum of log P(x | C) over the training rows."""
        raise NotImplementedError

    @once
    def _estimate(self) -> tuple[GenerativeScorer, float]:
        return self.estimate()

    @property
    def priors(self) -> Floats:
        sizes = self.problem.class_sizes
        return (
            np.full(len(sizes), 1 / len(sizes))
            if self.recipe.priors == "equal"
            else sizes / sizes.sum()
        )

    def start(self) -> State:
        """The cost is the mean of −log P(x, C), in the file's units."""
        scorer, log_density = self._estimate
        sizes = self.problem.class_sizes
        log_likelihood = (log_density + float(sizes.dot(np.log(scorer.priors)))) / int(sizes.sum())
        return State(
            0,
            np.zeros(0),
            log_unit_volume(self.problem.encoder) - log_likelihood,
            np.zeros(0),
            status=Status.STUCK if self.recipe.gaussians else Status.ARRIVED,
        )

    def scorer(self, state: State) -> GenerativeScorer:
        return self._estimate[0]


def log_unit_volume(encoder: Encoder) -> float:
    """The log of one working unit's size in the file's units, where a density is that much less."""
    deviations = [term.deviation for term in encoder.terms]
    for term in encoder.terms:
        if term.level is None:
            deviations += (encoder.number_input(name).deviation for name in term.factors)
    return sum(map(math.log, deviations))


def to_file_units(encoder: Encoder) -> tuple[Floats, Floats]:
    """The offset and factor that take each term back to its column. Products stay as they are."""
    offsets, factors = [], []
    for term in encoder.terms:
        mean, deviation = 0.0, 1.0
        if term.level is None:
            source = encoder.number_input(term.factors[0])
            mean, deviation = source.mean, source.deviation
        offsets.append(mean + term.mean * deviation if len(term.factors) == 1 else 0.0)
        factors.append(term.deviation * deviation if len(term.factors) == 1 else 1.0)
    return np.array(offsets), np.array(factors)


def borrowed_share(rows: int, terms: int) -> float:
    """How much of a wider spread to add to one that is flat.

    With too few rows the flatness means nothing, so count the wider spread as one more row.
    With enough, it is real, and only needs to be kept finite.
    """
    return 1 / (rows + 1) if rows <= terms + 1 else _FLAT_SHARE
