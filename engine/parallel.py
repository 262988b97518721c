"""Spreads blocks of rows over the cores. numpy lets go of the GIL while it works on one."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from engine.progress import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

THREAD_NAME = "row-blocks"
_pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), THREAD_NAME, np.seterr, ("ignore",))


# glibc hands freed memory straight back, unless it has seen a larger block freed. Fresh pages
# for every temporary array would take a third of a small fit's time.
np.empty(24 * 2**20, dtype=np.uint8)


def each(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Results in the items' order, so that sums do not depend on the number of threads."""
    if len(items) < 2:
        yield from map(function, items)
        return
    for result in _pool.map(function, items):
        checkpoint()
        yield result


def use_one_blas_thread() -> None:
    """BLAS's own threads would fight ours, and cost up to 80 times on a busy machine."""
    import scipy.linalg  # noqa: F401  Its own BLAS must be loaded to be limited.
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")
