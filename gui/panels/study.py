"""A long cross-validation whose results arrive bit by bit, and go when they no longer hold."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from engine.comparison import Candidate
from engine.language import _
from engine.recipe import STEPPING
from engine.run import THE_END
from engine.views.scene import Scene
from engine.workspace import Workspace
from gui.document import Document
from gui.widgets import button
from gui.worker import Job

_BETWEEN_UPDATES = 0.1


class Study:
    def __init__(
        self,
        document: Document,
        title: str,
        help: str,
        start: Callable[[], object],
        draw: Callable[[Any], object],
    ) -> None:
        """The title comes from `N_`. `draw` gets each result, or None if there is none to show."""
        self.document, self._title, self._draw = document, title, draw
        self.switch = button(
            _(title), help, lambda: self.stop() if self.is_running else start(), "primary"
        )
        self._job: Job | None = None
        self._origin: Workspace | None = None
        self._varied: tuple[str, ...] = ()
        document.workers.studies.idle.connect(self._name_switch)

    @property
    def is_running(self) -> bool:
        return self._job in self.document.workers.studies.jobs and not (
            self._job and self._job.cancelled
        )

    def begin(self, work: Callable[[], Iterator[Any]], title: str, varied: tuple[str, ...]) -> None:
        """The results hold for as long as only the `varied` settings change."""
        self.stop()
        self._origin, self._varied = self.document.workspace, varied
        self._job = Job(lambda: _thinned(work()), self._draw, title)
        self.document.workers.studies.queue(self._job)
        self._name_switch()

    def stop(self) -> None:
        if self._job:
            self._job.cancelled = True
        self._name_switch()

    def _name_switch(self) -> None:
        self.switch.setText(_("Cancel") if self.is_running else _(self._title))

    def adopt(self, candidate: Candidate) -> None:
        if (workspace := self.document.workspace) and not candidate.reason:
            self.document.apply(
                workspace.changed(None, **candidate.changes).at(THE_END), self._title
            )

    def present(self, scene: Scene) -> None:
        self.switch.setEnabled(scene.fit is not None)
        if origin := self._origin:
            changed = {
                name: value
                for name, value in scene.workspace.recipe.differences(origin.recipe).items()
                if name not in (*STEPPING, *self._varied)
            }
            if not origin.recipe.l2 and not changed.get("l2"):
                changed.pop("l2", None)
            if changed or scene.workspace.table is not origin.table:
                self._origin = None
                self.stop()
                self._draw(None)


def _thinned(results: Iterator[Any]) -> Iterator[Any]:
    """No more of them than the eye can follow, but always the last."""
    shown_at, latest = 0.0, None
    for latest in results:
        if time.monotonic() - shown_at > _BETWEEN_UPDATES:
            shown_at = time.monotonic()
            yield latest
    yield latest
