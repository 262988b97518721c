"""Reset, back, play, step, to the end, the timeline, the speed and the pin."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker

from engine.fit import Fit
from engine.language import N_, _
from engine.run import THE_END
from engine.views.scene import Scene
from engine.views.trace import horizon
from engine.workspace import KeptRun
from gui.document import Document
from gui.layouts import holder, row
from gui.playback import SPEEDING_UP, Playback
from gui.view import View
from gui.widgets import Choice, Line, Slider, button

MOST_PINNED = 12


class Transport(View):
    needs_fit = False
    always = True

    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__(document)
        self.playback = playback
        self.reset = button(_("Reset"), _("Go back to iteration 0."), lambda: playback.go_to(0))
        self.back = button(_("‹ Back"), _("One iteration back (F7)."), lambda: playback.step(-1))
        self.play = button(_("Play"), _("Play or pause (F5)."), playback.toggle, "primary")
        self.step = button(_("Step ›"), _("One iteration forward (F8)."), playback.step)
        self.end = button(
            _("To the end"),
            _("Run at full speed until the run ends."),
            lambda: playback.go_to(THE_END),
        )
        self.timeline = Slider(
            _("Timeline"), _("Drag to any iteration. Space plays; the arrow keys step.")
        )
        self.position = Line(right=True)
        speeds = {
            SPEEDING_UP: _("Speed up"),
            **{speed: _("{count:,} / s").format(count=speed) for speed in (1, 10, 100, 1000)},
        }
        self.speed = Choice(_("Speed"), _("Iterations a second while playing."), speeds)
        self.pin = button(
            _("Pin run"), _("Keep this run on the plots, to compare it with the next."), self._pin
        )
        self.play.setMinimumWidth(self.fontMetrics().horizontalAdvance(_("Pause")) + 36)
        self.position.setMinimumWidth(
            self.fontMetrics().horizontalAdvance(
                _("Iteration {at:,} of {end:,}").format(at=10_000, end=10_000)
            )
        )
        moves = (self.reset, self.back, self.play, self.step, self.end)
        controls = (*moves, (self.timeline, 1), self.position, self.speed, self.pin)
        self.setLayout(row(holder(row(*controls, margins=(8, 6, 8, 6)), "card")))

        self.timeline.valueChanged.connect(playback.go_to)
        self.speed.chosen.connect(lambda speed: setattr(playback, "speed", speed))
        playback.changed.connect(self._name_play)
        playback.lend_keys_to(self.timeline)

    def _pin(self) -> None:
        workspace, fit = self.document.workspace, self.document.fit
        if workspace and fit:
            self.document.apply(
                replace(workspace, pinned=(*workspace.pinned, KeptRun.of(fit.run))[-MOST_PINNED:]),
                N_("Pin run"),
            )

    def _name_play(self) -> None:
        self.play.setText(_("Pause") if self.playback.running else _("Play"))

    def present(self, scene: Scene, _result: None) -> None:
        fit = scene.fit
        self._enable(fit, scene.workspace.pinned)
        self._name_play()
        if fit and not self.timeline.isSliderDown():
            with QSignalBlocker(self.timeline):
                self.timeline.setMaximum(horizon(fit))
                self.timeline.setValue(fit.state.iteration)
        self.position.say(_position(fit) if fit else "")
        self.position.setMinimumWidth(
            max(self.position.natural_width, self.position.minimumWidth())
        )

    def _enable(self, fit: Fit | None, pinned: tuple[KeptRun, ...]) -> None:
        steps = fit is not None and fit.run.learner.optimizer is not None
        for control in (self.play, self.timeline, self.speed):
            control.setEnabled(steps)
        for control in (self.reset, self.back):
            control.setEnabled(bool(fit and fit.state.iteration))
        for control in (self.step, self.end):
            control.setEnabled(bool(fit and not fit.is_final))
        self.pin.setEnabled(
            bool(fit and all(each.history is not fit.run.history for each in pinned))
        )


def _position(fit: Fit) -> str:
    if fit.run.learner.optimizer is None:
        return _("No iterations needed")
    if not fit.ending:
        return _("Iteration {at:,}").format(at=fit.state.iteration)
    return _("Iteration {at:,} of {end:,}").format(at=fit.state.iteration, end=fit.ending.iteration)
