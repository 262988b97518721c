"""How far to go along a direction."""

from typing import NamedTuple

from engine.arrays import Floats
from engine.optimize.objective import Objective, Point, State

ENOUGH_DECREASE = 1e-4


class Found(NamedTuple):
    length: float
    weights: Floats
    point: Point
    trials: int


class _Trial(NamedTuple):
    length: float
    cost: float
    slope: float


def strong_wolfe(
    objective: Objective, state: State, direction: Floats, length: float, flatness: float
) -> Found | None:
    """Find a step that lowers the cost and leaves at most `flatness` of the slope.

    Lengthen the step until it brackets such a place, then close in on it.
    """
    start = best = _Trial(0.0, state.cost, float(state.gradient.dot(direction)))
    beyond: _Trial | None = None
    found = None
    for trials in range(1, 81 if start.slope < 0 else 0):
        weights = state.weights + length * direction
        point = objective.evaluate(weights)
        trial = _Trial(length, point.cost, float(point.gradient.dot(direction)))
        if (
            trial.cost < best.cost
            and trial.cost <= start.cost + ENOUGH_DECREASE * length * start.slope
        ):
            found = Found(length, weights, point, trials)
            if abs(trial.slope) <= -flatness * start.slope:
                break
            if trial.slope * (beyond.length - length if beyond else 1) >= 0:
                beyond = best
            best = trial
        elif trial.cost == start.cost and trial.slope < 0 and not beyond:
            pass  # Too short to register in the cost's last digit.
        else:
            beyond = trial
        length = _between(best, beyond) if beyond else 4 * length
    return found


def _between(best: _Trial, beyond: _Trial) -> float:
    """The bottom of the parabola through both, kept away from either end."""
    width = beyond.length - best.length
    rise = beyond.cost - best.cost - best.slope * width
    share = -best.slope * width / (2 * rise) if rise > 0 else 0.1
    return best.length + min(max(share, 0.1), 0.9) * width


def backtrack(
    objective: Objective,
    state: State,
    direction: Floats,
    promised: float,
    with_hessian: bool,
    length: float = 1.0,
) -> Found | None:
    """Try the whole step, and halve it until the cost falls by a share of what was promised."""
    rounding = 1e-10 * state.cost if promised < 1e-10 * state.cost else 0
    for trials in range(1, 31):
        weights = state.weights + (direction if length == 1 else length * direction)
        point = objective.evaluate(weights, with_hessian)
        if point.cost <= state.cost - ENOUGH_DECREASE * length * promised + rounding:
            return Found(length, weights, point, trials)
        length /= 2
    return None
