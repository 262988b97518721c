"""Lets whoever started a long job watch it and cancel it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float | None], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised by a watcher to abandon the job."""


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint(fraction_done: float | None = None) -> None:
    """Call wherever it is safe to stop."""
    if watcher := _watcher.get():
        watcher(fraction_done)


@contextmanager
def unmeasured() -> Iterator[None]:
    """Inside, checkpoints can still cancel, but their fractions are not the job's."""
    outer = _watcher.get()
    with watched_by(lambda _fraction: outer(None) if outer else None):
        yield
