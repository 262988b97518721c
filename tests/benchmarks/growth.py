"""Our own time and memory as the input grows."""

import tracemalloc
from itertools import pairwise

from tests.benchmarks.timing import duration, timed


def usage(work, make_input):
    """The least seconds of two or three runs, and the most megabytes allocated in one more."""
    readings = []
    while len(readings) < (3 if sum(readings) < 2 else 2):
        readings.append(timed(work, make_input())[0])
    given = make_input()
    tracemalloc.start()
    work(given)
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return min(readings), peak / 1e6


def cells(usages):
    """Each usage, and then how time and memory grew from each to the next."""
    steps = list(pairwise(usages))
    return [
        *(f"{duration(seconds)}, {megabytes:,.0f} MB" for seconds, megabytes in usages),
        *(", ".join(f"{after[at] / before[at]:.1f}×" for before, after in steps) for at in (0, 1)),
    ]
