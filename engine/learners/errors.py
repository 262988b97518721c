"""Counts the errors of many lines of weights at once, and picks the line with the fewest.

For that pick, the lines first race on random rows, and those far behind the leader drop out.
Two equally good lines that disagree on n rows differ by √(50n) errors less often than once in 10¹⁰
(Hoeffding's bound), so the winner is the one that judging every line on every row would find.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Integers, Mask
from engine.data.blocks import Block
from engine.data.design import Design
from engine.parallel import each

_FIRST_HEAT, _GROWTH = 1500, 4
_BEYOND_CHANCE = 50
_FEWEST_TO_RACE = 5
_SCORES_AT_ONCE = 100_000


def misclassified(scores: Floats, targets: NDArray[Any]) -> Mask:
    wrong: Mask = (scores >= 0) != (targets > 0)
    return wrong


def error_counts(design: Design, targets: NDArray[Any], lines: Floats) -> Integers:
    """For each line of weights, in one pass over the rows. A target above 0 is positive."""
    return _counted(_mistakes(design, targets, lines))


def fewest_errors(design: Design, targets: Floats, lines: Floats) -> int:
    """Its place among the lines. Of equals, the first."""
    running, heat = np.arange(len(lines)), _FIRST_HEAT
    random = np.random.default_rng(0)
    while len(running) >= _FEWEST_TO_RACE and _GROWTH * heat <= design.row_count:
        rows = np.sort(random.integers(design.row_count, size=heat))
        wrong = _mistakes(design.on_rows(rows), targets[rows], lines[running])
        errors = _counted(wrong)
        behind, disputed = errors - errors.min(), _counted(wrong ^ wrong[errors.argmin()])
        running, heat = running[behind**2 <= _BEYOND_CHANCE * disputed], _GROWTH * heat
    if len(running) > 1:
        running = running[[error_counts(design, targets, lines[running]).argmin()]]
    return int(running[0])


def _mistakes(design: Design, targets: NDArray[Any], lines: Floats) -> Integers:
    """For each line of weights, a bit for each row."""
    stride = max(_SCORES_AT_ONCE // len(lines), 256)

    def bits(block: Block, rows: slice) -> Integers:
        own = targets[rows]
        spans = (slice(start, start + stride) for start in range(0, len(own), stride))
        wrong = (misclassified(block.stretch(some).scores(lines), own[some]) for some in spans)
        return np.hstack([np.packbits(some, axis=1) for some in wrong])

    return np.hstack(each(lambda pair: bits(*pair), design.blocks))


def _counted(bits: Integers) -> Integers:
    counts: Integers = np.bitwise_count(bits).sum(axis=1, dtype=np.intp)
    return counts
