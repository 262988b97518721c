"""The corner of the menu bar: what is being predicted or, during long work, its progress."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from engine.language import _
from gui.layouts import row
from gui.widgets import Line, button, described
from gui.worker import Job, Workers

_PATIENCE = 0.3


class Status(QWidget):
    slow = Signal(object)
    """The job that is taking long, or None once there is none."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self._workers, self._headline = workers, ""
        self.job: Job | None = None
        self.text = Line("muted", right=True)
        self.bar = described(
            QProgressBar(textVisible=False), _("Progress"), _("How far the work has got.")
        )
        self.bar.setFixedWidth(120)
        self.cancel = button(_("Cancel"), _("Stop this work."), self._cancel, "link")
        self.setLayout(row((self.text, 1), self.bar, self.cancel, margins=(0, 0, 10, 0)))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._look)
        self._timer.start()
        self._show()

    def say(self, headline: str) -> None:
        self._headline = headline
        self._show()

    def _look(self) -> None:
        job, earlier = self._workers.slow_job(_PATIENCE), self.job
        self.job = job
        if job or earlier:
            self._show()
        if job is not earlier:
            self.slow.emit(job)

    def _show(self) -> None:
        job = self.job
        self.text.say(job.title if job else self._headline)
        self.bar.setVisible(job is not None)
        self.cancel.setVisible(job is not None)
        self.bar.setMaximum(0 if job and job.fraction is None else 100)
        self.bar.setValue(int(100 * job.fraction) if job and job.fraction else 0)

    def _cancel(self) -> None:
        if job := self.job:
            job.cancelled = True
            if job.stopped:
                job.stopped()
            self._look()
