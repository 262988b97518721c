"""The exact SVM with many terms, where a few support vectors often hold up the whole answer.

With aᵢ = tᵢxᵢ, the best weights are w = Λ⁻¹Σαᵢaᵢ, where Σαᵢtᵢ = 0. A row beyond the margin has
α = 0, one inside it has α = c, its own weight, and one on it has aᵢᵀw = 1. So a guess at which row
is which leaves only linear equations, and their answer shows where the guess was wrong.

Such guesses need not settle. But Σα − ½wᵀΛw is a floor under the cost, which proves it if they do.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Integers, Mask
from engine.learners.objectives import LinearObjective
from engine.optimize.cholesky import factorise, solve
from engine.progress import checkpoint

_MANY_TERMS = 100
_WILD_GUESSES, _BOLD_GUESSES, _MOST_GUESSES = 3, 12, 60
_FEWEST_ENTERING = 60
_CROWDED = 0.8
"""Of the terms. No more rows than terms fit on the margin, and the equations fail before that."""
_ROUNDING = 1e-9


def has_room_for_support(objective: LinearObjective) -> bool:
    l2 = objective.l2
    return objective.size > _MANY_TERMS and l2 is not None and bool(l2[1:].all())


def by_support_vectors(objective: LinearObjective) -> tuple[Floats, float] | None:
    """The best weights and the floor under their cost, unless the guesses fail to settle."""
    guess = _Guess.blank(objective)
    entering = _some_of_each_class(objective.targets)
    for number in range(_MOST_GUESSES):
        guess.admit(entering)
        intercept = guess.settle(boldly=number < _BOLD_GUESSES and not guess.inside.any())
        if intercept is None or guess.count > _CROWDED * objective.size:
            break
        weights, floor = guess.weights_and_floor(intercept)
        shortfalls = 1 - objective.margins(weights)
        if number >= _WILD_GUESSES and np.count_nonzero(shortfalls > 1) > 2 * objective.size:
            break  # The classes overlap, and every row on the wrong side would be a support vector.
        misplaced = np.where(guess.inside, -shortfalls, shortfalls)
        misplaced[guess.rows] = 0
        if not (wrong := np.flatnonzero(misplaced > _ROUNDING)).size:
            return weights, floor
        most = max(_FEWEST_ENTERING, len(guess.rows) // 2)
        entering = np.sort(wrong[misplaced[wrong].argsort()[-most:]])
    return None


def _some_of_each_class(targets: Floats) -> Integers:
    sides = (np.flatnonzero(targets == side) for side in (-1, 1))
    return np.sort(
        np.concatenate([rows[:: 1 + 2 * len(rows) // _FEWEST_ENTERING] for rows in sides])
    )


@dataclass
class _Guess:
    objective: LinearObjective
    slack: Floats
    """Λ⁻¹. The intercept's is arbitrary, as Σαᵢtᵢ = 0 cancels it."""
    caps: Floats
    inside: Mask
    pull: Floats
    """Σcᵢaᵢ over the rows inside the margin."""
    rows: Integers
    """Those on the margin, which have the multipliers α, the lines a and the kernel aᵢᵀΛ⁻¹aⱼ."""
    multipliers: Floats
    lines: Floats
    kernel: Floats

    @staticmethod
    def blank(objective: LinearObjective) -> "_Guess":
        assert objective.l2 is not None
        count, size, caps = objective.row_count, objective.size, objective.row_weights
        slack = 1 / (count * objective.l2[1:])
        return _Guess(
            objective,
            slack=np.append(slack.mean(), slack),
            caps=np.ones(count) if caps is None else caps,
            inside=np.zeros(count, dtype=bool),
            pull=np.zeros(size),
            rows=np.empty(0, dtype=np.intp),
            multipliers=np.empty(0),
            lines=np.empty((0, size)),
            kernel=np.empty((0, 0)),
        )

    @property
    def count(self) -> int:
        return len(self.rows) + int(np.count_nonzero(self.inside))

    def admit(self, rows: Integers) -> None:
        """Put these rows on the margin."""
        lines, known = self.objective.margin_lines(rows), len(self.rows)
        multipliers = self.caps[rows] * self.inside[rows]
        self.pull -= multipliers.dot(lines)
        self.inside[rows] = False
        self.rows, self.lines = np.append(self.rows, rows), np.concatenate([self.lines, lines])
        self.multipliers = np.append(self.multipliers, multipliers)
        crossed = self.lines.dot((lines * self.slack).T)
        self.kernel = np.hstack([np.vstack([self.kernel, crossed[:known].T]), crossed])

    def settle(self, boldly: bool) -> float | None:
        """Head for the equations' α. A row whose α reaches 0 or c on the way leaves the margin.

        Stopping at the first can only raise the floor. It is quicker to let all that go below 0
        leave at once, `boldly`. Returns the intercept, unless no row is left.
        """
        kept, multipliers = np.arange(len(self.rows)), self.multipliers
        while len(kept):
            checkpoint()
            (goal, intercept), caps = self._on_the_margin(kept), self.caps[self.rows[kept]]
            allowed = goal.clip(0, caps)
            leaving = abs(goal - allowed) > 1e-12 * multipliers.max()
            if not leaving.any():
                self.rows, self.lines = self.rows[kept], self.lines[kept]
                self.kernel, self.multipliers = self.kernel.take(kept, 0).take(kept, 1), allowed
                return intercept
            if boldly and (goal < 0).any():
                leaving = goal < 0
            else:
                shares = np.where(leaving, (allowed - multipliers) / (goal - multipliers), np.inf)
                multipliers = multipliers + min(max(shares.min(), 0), 1) * (goal - multipliers)
                leaving &= ~(shares > shares.min())  # Whatever rounding does, one leaves.
            full = kept[leaving & (goal > caps)]
            self.inside[self.rows[full]] = True
            self.pull += self.caps[self.rows[full]].dot(self.lines[full])
            kept, multipliers = kept[~leaving], multipliers[~leaving]
        return None

    def weights_and_floor(self, intercept: float) -> tuple[Floats, float]:
        summed = self.pull + self.multipliers.dot(self.lines)
        weights = self.slack * summed
        floor = self.multipliers.sum() + self.caps.dot(self.inside) - weights.dot(summed) / 2
        weights[0] = intercept
        return weights, float(floor) / self.objective.row_count

    def _on_the_margin(self, kept: Integers) -> tuple[Floats, float]:
        """The α and the intercept that give these rows a margin of exactly 1."""
        root = factorise(self.kernel.take(kept, 0).take(kept, 1))[0]
        targets = self.lines[kept, 0]
        wanting = 1 - self.lines.dot(self.slack * self.pull)[kept]
        plain, by_intercept = solve(root, wanting), solve(root, targets)
        intercept = float((targets.dot(plain) + self.pull[0]) / targets.dot(by_intercept))
        return plain - intercept * by_intercept, intercept
