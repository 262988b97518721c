"""The only threading code in the window. Jobs run in lanes; results come back as Qt signals."""

import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from engine.finding import Finding, Refusal
from engine.language import N_
from engine.progress import Cancelled, watched_by


@dataclass(eq=False)
class Job:
    work: Callable[[], Any]
    """It may be a generator, whose results are delivered one by one."""
    done: Callable[[Any], object] = lambda _result: None
    title: str = ""
    """What to say while it takes long. A job without a title shows no progress."""
    refused: Callable[[Finding], object] | None = None
    stopped: Callable[[], object] | None = None
    """Called when the user cancels it."""
    cancelled: bool = False
    fraction: float | None = None
    began: float = 0.0

    def watch(self, fraction: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        if fraction is not None:
            self.fraction = fraction


class Lane(QObject):
    """One thread that runs jobs in order."""

    refused = Signal(object)
    """A refusal that its job had no answer of its own to."""
    idle = Signal()
    _delivery = Signal(object)

    def __init__(self, parent: QObject, name: str) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        """Those not yet finished, the running one first."""
        self._thread = ThreadPoolExecutor(1, f"lane-{name}")
        self._closed = False
        self._delivery.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def queue(self, job: Job) -> None:
        if not self._closed:
            self.jobs.append(job)
            self._thread.submit(self._run, job)

    def replace(self, job: Job, let_running_finish: bool = False) -> None:
        """The latest request wins. Nothing more is heard of those that it cancels."""
        live = [each for each in self.jobs if not each.cancelled]
        for earlier in live[let_running_finish:]:
            earlier.cancelled = True
        self.queue(job)

    def cancel(self) -> None:
        for job in self.jobs:
            job.cancelled = True

    def close(self, finish_first: bool = False) -> None:
        self._closed = True
        if not finish_first:
            self.cancel()
        self._thread.shutdown()
        self.cancel()

    def _run(self, job: Job) -> None:
        def tell(call: Callable[..., object], value: object) -> None:
            self._delivery.emit(lambda: job.cancelled or call(value))

        refuse = job.refused or self.refused.emit
        try:
            job.began = time.monotonic()
            job.watch(None)
            with watched_by(job.watch):
                result = job.work()
                for each in result if isinstance(result, Iterator) else [result]:
                    tell(job.done, each)
        except Cancelled:
            pass
        except Refusal as refusal:
            tell(refuse, refusal.finding)
        except MemoryError:
            tell(
                refuse,
                Refusal(N_("This computer ran out of memory. Use fewer rows or features.")).finding,
            )
        except Exception as error:
            self._delivery.emit(partial(sys.excepthook, type(error), error, error.__traceback__))
            if job.refused:  # Whoever is waiting for this job must not wait for ever.
                tell(
                    job.refused,
                    Refusal(
                        N_("An unexpected error stopped this work. Your table is safe.")
                    ).finding,
                )
        finally:
            self._delivery.emit(partial(self._finished, job))

    def _deliver(self, call: Callable[[], object]) -> None:
        call()

    def _finished(self, job: Job) -> None:
        self.jobs.remove(job)
        if not self.jobs:
            self.idle.emit()


class Workers(QObject):
    refused = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scenes = Lane(self, "scenes")
        self.reading = Lane(self, "reading")
        self.writing = Lane(self, "writing")
        self.studies = Lane(self, "studies")
        self.landscape = Lane(self, "landscape")
        self.sorting = Lane(self, "sorting")
        self.preview = Lane(self, "preview")
        self.lanes = self.findChildren(Lane)
        for lane in self.lanes:
            lane.refused.connect(self.refused)

    @property
    def busy(self) -> bool:
        return any(lane.jobs for lane in self.lanes)

    def slow_job(self, seconds: float) -> Job | None:
        """A job with a title that has been running for this long."""
        since = time.monotonic() - seconds
        running = (
            job for lane in self.lanes for job in lane.jobs if job.title and not job.cancelled
        )
        return next((job for job in running if 0 < job.began < since), None)

    def close(self) -> None:
        """A file that is being written is finished; everything else is abandoned."""
        for lane in self.lanes:
            if lane is not self.writing:
                lane.cancel()
        for lane in self.lanes:
            lane.close(finish_first=lane is self.writing)
