"""Picks, of many lines of weights, the one that misclassifies the fewest rows.

On a large table the lines first race on random rows, and those far behind the leader drop out.
Two equally good lines that disagree on n rows differ by √(50n) errors less often than once in 10¹⁰
(Hoeffding's bound), so the winner is the one that judging every line on every row would find.
"""

import numpy as np

from engine.arrays import Floats, Integers, Mask
from engine.data.blocks import Block
from engine.learners.objectives import LinearObjective
from engine.parallel import each

_FIRST_HEAT, _GROWTH = 1500, 4
_BEYOND_CHANCE = 50
_FEWEST_TO_RACE = 5
_SCORES_AT_ONCE = 100_000


def misclassified(scores: Floats, targets: Floats) -> Mask:
    wrong: Mask = (scores >= 0) != (targets > 0)
    return wrong


def fewest_errors(objective: LinearObjective, lines: Floats) -> int:
    """Its place among the lines. Of equals, the first."""
    running, heat = np.arange(len(lines)), _FIRST_HEAT
    random = np.random.default_rng(0)
    while len(running) >= _FEWEST_TO_RACE and _GROWTH * heat <= objective.row_count:
        rows = np.sort(random.integers(objective.row_count, size=heat))
        wrong = _mistakes(objective.on_rows(rows), lines[running])
        errors = _counted(wrong)
        behind, disputed = errors - errors.min(), _counted(wrong ^ wrong[errors.argmin()])
        running, heat = running[behind**2 <= _BEYOND_CHANCE * disputed], _GROWTH * heat
    if len(running) > 1:
        running = running[[_counted(_mistakes(objective, lines[running])).argmin()]]
    return int(running[0])


def _mistakes(objective: LinearObjective, lines: Floats) -> Integers:
    """For each line of weights, a bit for each row."""
    stride = max(_SCORES_AT_ONCE // len(lines), 256)

    def bits(block: Block, rows: slice) -> Integers:
        targets = objective.targets[rows]
        spans = (slice(start, start + stride) for start in range(0, len(targets), stride))
        wrong = (misclassified(block.stretch(some).scores(lines), targets[some]) for some in spans)
        return np.hstack([np.packbits(some, axis=1) for some in wrong])

    return np.hstack(each(lambda pair: bits(*pair), objective.design.blocks))


def _counted(bits: Integers) -> Integers:
    counts: Integers = np.bitwise_count(bits).sum(axis=1, dtype=np.intp)
    return counts
