"""Spreads work over the cores. numpy lets go of the GIL while it works on an array."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import starmap
from typing import Any, TypeVar

import numpy as np

from engine.progress import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8
_ROWS_WORTH_A_THREAD = 50_000
_helpers = min(os.cpu_count() or 1, MOST_THREADS) - 1
_pool = ThreadPoolExecutor(max(_helpers, 1), "row-blocks", np.seterr, ("ignore",))
_busy: list[None] = []
"""One entry for each helper at work."""

# glibc hands freed memory straight back, unless it has seen a larger block freed. Fresh pages
# for every temporary array would take a third of a small fit's time.
np.empty(24 * 2**20, dtype=np.uint8)


def each(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Results in the items' order, so that sums do not depend on the number of threads.

    The caller works too, and never waits for a helper that has not begun. So calls may nest.
    """
    if len(items) < 2:
        return list(map(function, items))
    free = min(_helpers - len(_busy), len(items) - 1)
    if free < 1:
        return [_checked(function, item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = deque(enumerate(items))

    def work() -> None:
        while True:
            try:
                place, item = waiting.popleft()
            except IndexError:
                return
            results[place] = _checked(function, item)

    def helping() -> None:
        _busy.append(None)
        try:
            work()
        finally:
            _busy.pop()

    helpers = [_pool.submit(helping) for _helper in range(free)]
    try:
        work()
    finally:
        waiting.clear()
        begun = [helper for helper in helpers if not helper.cancel()]
    for helper in begun:
        helper.result()
    return results


def _checked(function: Callable[[Item], Result], item: Item) -> Result:
    result = function(item)
    checkpoint()
    return result


def each_column(
    function: Callable[..., Result], *columns: Iterable[Any], rows: int
) -> list[Result]:
    """As `map`, and on threads where the columns are long enough to repay them."""
    arguments = zip(*columns, strict=True)
    if rows <= _ROWS_WORTH_A_THREAD:
        return list(starmap(function, arguments))
    return each(lambda given: function(*given), list(arguments))


def use_one_blas_thread(for_fitting: bool = True) -> None:
    """BLAS's own threads would fight ours, and cost up to 80 times on a busy machine."""
    if for_fitting:
        import scipy.linalg  # noqa: F401  Its own BLAS must be loaded to be limited.
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")
