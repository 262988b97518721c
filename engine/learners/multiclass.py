"""Ways to handle K classes with linear scores, and the scorer that they all end in."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from engine.arrays import EVERY_ROW, Floats, Integers, Rows
from engine.data.blocks import Block
from engine.language import N_
from engine.learners.learner import Scorer
from engine.learners.softmax import softmax
from engine.once import once

Scheme = Literal["binary", "softmax", "ovo", "ovr", "codes"]
SCHEMES: dict[str, str] = {
    "softmax": N_("Softmax"),
    "ovo": N_("One-vs-one"),
    "ovr": N_("One-vs-rest"),
    "codes": N_("Class numbers 1, 2, 3…"),
}
_PAIRS_AT_ONCE = 64


class Part(NamedTuple):
    """One linear score to fit."""

    rows: Rows
    groups: Integers
    """Each row's side: 0 or 1 in a two-class part, else its class."""
    targets: Floats


def pairs(class_count: int) -> list[tuple[int, int]]:
    """One-vs-one's contests. A score of 0 or more is a vote for the second class."""
    return list(combinations(range(class_count), 2))


def line_count(scheme: Scheme, class_count: int) -> int:
    if scheme == "ovo":
        return class_count * (class_count - 1) // 2
    return class_count if scheme in ("softmax", "ovr") else 1


def parts(
    scheme: Scheme,
    labels: Integers,
    class_count: int,
    codes: tuple[int, ...],
    by_class: bool = False,
) -> Iterator[Part]:
    """A pair's rows are in the table's order, or else `by_class`."""
    if scheme == "binary":
        yield Part(EVERY_ROW, labels, _signs(labels))
    elif scheme == "softmax":
        yield Part(EVERY_ROW, labels, labels.astype(np.intp))
    elif scheme == "codes":
        yield Part(EVERY_ROW, labels, np.array(codes, dtype=float)[labels])
    elif scheme == "ovr":
        for own in range(class_count):
            side = (labels == own).view(np.int8)
            yield Part(EVERY_ROW, side, _signs(side))
    else:
        members = [np.flatnonzero(labels == own) for own in range(class_count)]
        for first, second in pairs(class_count):
            rows = np.concatenate([members[first], members[second]])
            if not by_class:
                rows.sort(kind="stable")
            side = (labels[rows] == second).view(np.int8)
            yield Part(rows, side, _signs(side))


def _signs(sides: Integers) -> Floats:
    signs = sides * 2.0
    signs -= 1
    return signs


class LinearScorer(Scorer, frozen=True, tag="linear"):
    scheme: Scheme
    weights: Floats
    """One line for each score, intercept first."""
    link: Literal["sigmoid", "none"]
    margin: float = 0.0
    codes: tuple[int, ...] = ()

    @property
    def probabilistic(self) -> bool:
        return self.link == "sigmoid" and self.scheme != "ovo"

    @property
    def linear_weights(self) -> Floats:
        return self.weights

    @property
    def class_count(self) -> int:
        if self.scheme == "ovo":
            return (1 + math.isqrt(1 + 8 * len(self.weights))) // 2
        return {"binary": 2, "codes": len(self.codes)}.get(self.scheme, len(self.weights))

    def scores_of(self, block: Block) -> Floats:
        if self.scheme == "binary":
            return block.scores(self.weights[0])
        if self.scheme == "ovo":
            votes, leads = self.tally(block.terms)
            tie_break: Floats = leads / (3 * (abs(leads) + 1))  # Within ±⅓: it outweighs no vote.
            return votes + tie_break
        scores = block.scores(self.weights)
        return -abs(scores - np.array(self.codes)[:, None]) if self.scheme == "codes" else scores

    def tally(self, terms: Floats) -> tuple[Floats, Floats]:
        """Each class's votes, and the sum of its pairs' scores in its favour."""
        sides = self._sides
        # Suppose that each first class wins. Then move a vote for each pair where it loses.
        votes = np.arange(len(sides) - 1.0, -1, -1)[:, None]
        for start in range(0, len(self.weights), _PAIRS_AT_ONCE):
            some = slice(start, start + _PAIRS_AT_ONCE)
            second_wins = self.weights[some].dot(terms) >= 0
            votes = votes + sides[:, some].dot(second_wins.astype(np.float32))
        return votes, self._lead_weights.dot(terms)

    @once
    def _sides(self) -> Floats:
        """For each class and pair: −1 where it is the first, and 1 where it is the second."""
        firsts, seconds = np.triu_indices(self.class_count, 1)
        each = np.eye(self.class_count, dtype=np.float32)
        return each[:, seconds] - each[:, firsts]

    @once
    def _lead_weights(self) -> Floats:
        """A sum of linear scores is itself one."""
        leads: Floats = self._sides.dot(self.weights)
        return leads

    def probabilities(self, scores: Floats) -> Floats:
        return chances(self.log_odds(scores))

    def log_odds(self, scores: Floats) -> Floats:
        """One-vs-rest scales each class's g(z) so that they sum to 1."""
        return -np.logaddexp(0, -scores) if self.scheme == "ovr" else scores

    def fits(self, width: int, class_count: int) -> bool:
        return (
            (self.scheme == "binary") == (class_count == 2)
            and self.weights.shape == (line_count(self.scheme, class_count), width)
            and len(self.codes) == (class_count if self.scheme == "codes" else 0)
        )


def chances(log_odds: Floats) -> Floats:
    """Each class's probability, from one class's lead or from every class's score."""
    if log_odds.ndim > 1:
        return softmax(log_odds)
    with np.errstate(all="ignore"):  # Odds of zero or infinity still give the right answer.
        both = np.empty((2, len(log_odds)))
        np.reciprocal(np.exp(log_odds, out=both[0]), out=both[1])
        both += 1
        return np.reciprocal(both, out=both)
