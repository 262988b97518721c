"""Play, pause and step."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from engine.run import THE_END
from gui.document import Document

SPEEDING_UP = 0
_FRAME_MILLISECONDS = 16
_FIRST_SPEED, _GROWTH = 4.0, 0.7


class Playback(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.speed = SPEEDING_UP
        """Iterations a second."""
        self._owed = self._last_tick = self._last_asked = 0.0
        self._timer = QTimer(
            self, interval=_FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer
        )
        self._timer.timeout.connect(self._tick)
        document.opened.connect(lambda: self._set_playing(False))
        document.shown.connect(self._after_scene)

    @property
    def running(self) -> bool:
        """Playing, or on the way to an iteration that is still far off."""
        scene = self.document.scene
        return self.document.playing or bool(
            scene and scene.fit and not scene.arrived and self.document.is_working
        )

    @property
    def _position(self) -> int:
        document = self.document
        asked = document.workspace.iteration if document.workspace else 0
        if not document.fit or not document.is_current:
            return 0 if asked == THE_END else asked
        return document.fit.state.iteration if self.running or asked == THE_END else asked

    def toggle(self) -> None:
        fit = self.document.fit
        if self.running:
            self.pause()
        elif fit and fit.run.learner.optimizer:
            self._set_playing(True)
            self.document.seek(0 if fit.is_final else self._position + 1)

    def pause(self) -> None:
        if self.running:
            self.go_to(self._position)

    def step(self, by: int = 1) -> None:
        self.go_to(self._position + by)

    def go_to(self, iteration: int) -> None:
        was_running = self.running
        self._set_playing(False)
        self.document.seek(iteration, interrupt=was_running)

    def lend_keys_to(self, widget: QWidget) -> None:
        keys = {
            Qt.Key.Key_Space: self.toggle,
            Qt.Key.Key_Right: self.step,
            Qt.Key.Key_Left: lambda: self.step(-1),
        }
        for key, action in keys.items():
            shortcut = QShortcut(QKeySequence(key), widget)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(action)

    def _set_playing(self, playing: bool) -> None:
        self.document.playing, self._owed, self._last_tick = playing, 0.0, time.monotonic()
        if playing:
            self._timer.start()
        else:
            self._timer.stop()
        self.changed.emit()

    def _tick(self) -> None:
        now, position = time.monotonic(), self._position
        speed = self.speed or _FIRST_SPEED + _GROWTH * position
        # What the worker could not keep up with is forgiven, not made up for later.
        self._owed = min(self._owed + speed * (now - self._last_tick), 1 + speed / 10)
        self._last_tick = now
        if self._owed >= 1 and not self.document.is_working:
            steps, self._owed = divmod(self._owed, 1)
            self._last_asked = now
            self.document.seek(position + int(steps))

    def _after_scene(self) -> None:
        document = self.document
        if not document.playing or not document.is_current or not document.workspace:
            return
        if not document.fit or (document.fit.is_final and not document.is_working):
            self._set_playing(False)
            if document.scene and document.scene.moving:
                document.seek(document.workspace.iteration)
        elif time.monotonic() - self._last_asked > _FRAME_MILLISECONDS / 1000:
            self._tick()  # It is running late, so let the worker go on while this scene is painted.
