"""Optimizers that follow the gradient at a rate α."""

import math

import numpy as np

from engine.arrays import Floats, Integers
from engine.language import N_
from engine.once import once
from engine.optimize.objective import Optimizer, State
from engine.optimize.proximal import soft_threshold


def round_rate_below(limit: float) -> float:
    """The largest of 1, 0.3, 0.1, 0.03… that is under the limit."""
    rates = (float(f"{digit}e-{power}") for power in range(300) for digit in (3, 1))
    return next((rate for rate in rates if rate <= 1 and rate < limit), 1e-300)


class GradientDescent(Optimizer):
    label = N_("Gradient descent")
    rule = "θ ← θ − α·∂J/∂θ"
    shows = {"gradient": "∂J/∂θ", "change": "−α·∂J/∂θ"}
    settings = frozenset({"rate", "gradient", "l1"})
    needs_smooth = False

    @once
    def rows_summed(self) -> int:
        return self.objective.row_count if self.options.summed else 1

    def step(self, state: State, rate: float) -> State:
        gradient = state.gradient * self.rows_summed
        change = -rate * gradient
        weights = state.weights + change
        if self.objective.l1 is not None:
            weights = soft_threshold(weights, rate * self.rows_summed * self.objective.l1)
        point = self.objective.evaluate(weights)
        return state.moved(weights, point, gradient=gradient, change=change, rate=rate)

    def safe_rate(self) -> float:
        """A step under 2/L cannot raise the cost."""
        return round_rate_below(2 / (self.objective.steepest_curvature() * self.rows_summed))


class StochasticDescent(GradientDescent):
    label = N_("Mini-batch SGD")
    rule = "θ ← θ − α·∂J/∂θ"
    shows = {"gradient": N_("batch ∂J/∂θ"), "change": "−α·∂J/∂θ", "batch": N_("rows in the batch")}
    settings = frozenset({"rate", "gradient", "batch_size"})
    _shuffle: tuple[int, Integers] | None = None

    @once
    def batch_size(self) -> int:
        return min(self.options.batch_size, self.objective.row_count)

    @once
    def rows_summed(self) -> int:
        return self.batch_size if self.options.summed else 1

    def step(self, state: State, rate: float) -> State:
        batch = self.objective.on_rows(self.batch(state.iteration))
        gradient = batch.evaluate(state.weights).gradient * self.rows_summed
        change = -rate * gradient
        weights = state.weights + change
        point = self.objective.evaluate(weights)
        return state.moved(
            weights, point, gradient=gradient, change=change, rate=rate, batch=self.batch_size
        )

    def passes(self, state: State) -> float:
        return self.batch_size / self.objective.row_count  # The whole cost is only for show.

    def batch(self, iteration: int) -> Integers:
        """Each epoch deals out a fresh shuffle, which follows from the seed and the epoch alone."""
        epoch, turn = divmod(iteration, self.objective.row_count // self.batch_size)
        shuffle = self._shuffle
        if shuffle is None or shuffle[0] != epoch:
            random = np.random.default_rng([self.options.seed, epoch])
            shuffle = self._shuffle = epoch, random.permutation(self.objective.row_count)
        return np.sort(shuffle[1][turn * self.batch_size : (turn + 1) * self.batch_size])

    def safe_rate(self) -> float:
        """Smaller batches are noisier, and need a gentler rate."""
        calm = min(0.25, self.batch_size / 100)
        return round_rate_below(calm / (self.objective.steepest_curvature() * self.rows_summed))


class Momentum(GradientDescent):
    label = N_("Momentum")
    rule = "v ← 0.9·v + ∂J/∂θ,   θ ← θ − α·v"
    shows = {"gradient": "∂J/∂θ", "velocity": N_("velocity v"), "change": "−α·v"}
    settings = frozenset({"rate", "gradient"})
    needs_smooth = True
    FRICTION = 0.9

    def step(self, state: State, rate: float) -> State:
        gradient = state.gradient * self.rows_summed
        velocity = self.FRICTION * state.notes.get("velocity", 0) + gradient
        change = -rate * velocity
        weights = state.weights + change
        point = self.objective.evaluate(weights)
        return state.moved(
            weights, point, gradient=gradient, velocity=velocity, change=change, rate=rate
        )

    def safe_rate(self) -> float:
        return round_rate_below(0.5 / (self.objective.steepest_curvature() * self.rows_summed))


class Adam(Optimizer):
    label = N_("Adam")
    rule = "θ ← θ − α·m̂/(√v̂ + ε)"
    shows = {
        "gradient": "∂J/∂θ",
        "mean": N_("mean m̂"),
        "spread": N_("spread √v̂"),
        "change": N_("change"),
    }
    settings = frozenset({"rate"})
    MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-8

    def step(self, state: State, rate: float) -> State:
        gradient, count = state.gradient, state.iteration + 1
        m: Floats = self.MEAN_DECAY * state.notes.get("m", 0) + (1 - self.MEAN_DECAY) * gradient
        v: Floats = (
            self.SQUARE_DECAY * state.notes.get("v", 0) + (1 - self.SQUARE_DECAY) * gradient**2
        )
        # Both averages start from zero, which these divisors make up for.
        mean = m / (1 - self.MEAN_DECAY**count)
        spread = np.sqrt(v / (1 - self.SQUARE_DECAY**count))
        change = -rate * mean / (spread + self.EPSILON)
        weights = state.weights + change
        point = self.objective.evaluate(weights)
        return state.moved(
            weights,
            point,
            gradient=gradient,
            m=m,
            v=v,
            mean=mean,
            spread=spread,
            change=change,
            rate=rate,
        )

    def safe_rate(self) -> float:
        """Each weight moves by about α a step, whatever its gradient."""
        return round_rate_below(min(0.2, 0.2 / math.sqrt(self.objective.steepest_curvature())))
