"""Joins the shell to the document, the pages and the menus."""

from functools import cached_property, partial
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from engine import wording
from engine.diagnostics import worst_finding
from engine.finding import Finding
from engine.fit import Fit
from engine.language import _
from engine.model_file import ModelFile, describe
from engine.parallel import use_one_blas_thread
from engine.samples import samples
from engine.views.scene import Scene
from engine.workspace import Workspace
from gui import languages
from gui.document import Document
from gui.exporting import Exporting
from gui.menus import Menus
from gui.opening import Opening
from gui.panels.apply import ApplyPage
from gui.panels.lesson import Progress
from gui.panels.notice import remedies
from gui.panels.status import Status
from gui.playback import Playback
from gui.saving import Saving
from gui.teaching import Teaching
from gui.window import Window
from gui.workbench import Workbench
from gui.worker import Job

_PRESENTATION_SCALE = 1.5


class Controller(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        use_one_blas_thread()
        self.window, self.document = window, Document(self)
        self.playback = Playback(self.document)
        self.workbench = Workbench(self.document, self.playback)
        window.pages.addWidget(self.workbench)
        self.status = Status(self.document.workers)
        window.top.addWidget(self.status, 1)
        self.saving, self.opening, self.exporting = Saving(self), Opening(self), Exporting(self)
        self.teaching = Teaching(self)
        self.menus = Menus(self)
        self._warned_of: Finding | None = None

        self.document.refused.connect(self.complain)
        self.document.opened.connect(self._after_opening)
        self.document.changed.connect(lambda: window.notice.withdraw("refusal", "export"))
        self.document.shown.connect(self._after_scene)
        self.status.slow.connect(self._while_slow)
        self.workbench.findings.found.connect(self._warn)
        # It stays until it is dismissed, as the typist is already in the next cell.
        self.workbench.table.rejected.connect(
            partial(window.notice.say, serious=True, topic="cell")
        )
        self.workbench.reading_asked.connect(self.opening.ask_how_to_read)
        self.workbench.results.generative.save_asked.connect(self.exporting.generated_rows)

    @cached_property
    def apply_page(self) -> ApplyPage:
        page = ApplyPage(self.document.workers)
        self.window.pages.addWidget(page)
        page.left.connect(self.leave_apply_page)
        page.open_asked.connect(self.opening.ask)
        page.reading_asked.connect(self.opening.ask_how_to_read)
        page.save_asked.connect(self.exporting.scores)
        return page

    @property
    def is_applying(self) -> bool:
        return isinstance(self.window.pages.currentWidget(), ApplyPage)

    def warm_up(self) -> None:
        """Read a sample in the background, so that the first drop finds its libraries loaded."""
        self.workbench.ensurePolished()
        self.document.workers.preview.queue(Job(lambda: Workspace.of_sample(samples()[0])))

    def complain(self, finding: Finding) -> None:
        self.window.notice.say(
            finding.message, remedies(finding, self.document.remedy), serious=True, topic="refusal"
        )

    def predict(self) -> None:
        """Go to the Predict page with the model on screen."""
        self.playback.pause()

        def with_fit(fit: Fit) -> None:
            def show(found: tuple[ModelFile, Finding | None]) -> None:
                scores = self.apply_page.scores if self.is_applying else None
                self.show_model(found[0], fit.run.table.name)
                if scores:  # A remedy was taken on that page.
                    self.apply_page.score(scores.source, scores.reading)
                if worst := found[1]:
                    actions = remedies(worst, self._predict_after)
                    self.apply_page.warning.say(worst.message, actions, serious=True)

            job = Job(lambda: (describe(fit), worst_finding(fit)), show, _("Preparing the model…"))
            self.document.workers.reading.replace(job)

        self.document.when_shown(with_fit)

    def _predict_after(self, **changes: Any) -> None:
        self.document.remedy(**changes)
        self.predict()

    def show_model(self, model: ModelFile, name: str) -> None:
        self.playback.pause()
        self.apply_page.use(model, name)
        self.window.notice.hide()
        self.window.pages.setCurrentWidget(self.apply_page)
        self.window.name_after(name)
        self.status.say("")

    def leave_apply_page(self) -> None:
        workspace = self.document.workspace
        self.window.notice.hide()
        self.window.pages.setCurrentWidget(self.workbench if workspace else self.window.welcome)
        self.window.name_after(None)
        self.document.refresh()

    def compare(self) -> None:
        runs = self.workbench.runs
        self.workbench.tabs.open(runs)
        runs.open(runs.comparison)
        runs.comparison.start()

    def present_to_a_room(self, presenting: bool) -> None:
        """Large type, and only the plots and the transport."""
        size = QApplication.font().pointSizeF() * _PRESENTATION_SCALE
        self.workbench.show_only_plots(presenting)
        self.workbench.setStyleSheet(f"* {{ font-size: {size:.1f}pt }}" if presenting else "")
        self.document.refresh()  # Figures claim their widths in the new type.

    def switch_language(self, code: str) -> None:
        """Texts are set as widgets are made, so a new window takes over."""
        languages.choose(code)
        self.playback.pause()
        window = Window()
        window.restoreGeometry(self.window.saveGeometry())
        lesson = self.teaching.progress
        self.teaching.close()  # The layout to remember is the one without its panel.
        self.workbench.remember_layout()
        window.show()
        window.controller._take_over_from(self, lesson)
        self.window.replaced.emit(window)
        self.window.close()
        self.window.deleteLater()

    def _take_over_from(self, other: "Controller", lesson: Progress | None) -> None:
        self.opening.file = other.opening.file
        self.saving.take_over_from(other.saving)
        if lesson:
            self.teaching.resume(lesson)
        if other.menus.actions["presentation"].isChecked():
            self.menus.actions["presentation"].setChecked(True)
            self.present_to_a_room(True)
        if other.is_applying and (model := other.apply_page.model_file):
            self.show_model(model, other.apply_page.name)
            if scores := other.apply_page.scores:
                self.apply_page.score(scores.source, scores.reading)

    def _after_opening(self) -> None:
        self.window.notice.hide()
        self.window.pages.setCurrentWidget(self.workbench)
        self.workbench.tabs.open(self.workbench.table)
        if not self.document.scene:
            self.workbench.cover(_("Fitting…"))
        self.workbench.transport.timeline.setFocus()

    def _after_scene(self, scene: Scene) -> None:
        if not self.is_applying and (scene.fit or scene.refusal):
            self.window.name_after(
                self.saving.path.name if self.saving.path else scene.workspace.table.name
            )
            self.status.say(wording.headline(scene.fit) if scene.fit else "")

    def _while_slow(self, job: Job | None) -> None:
        if job in self.document.workers.scenes.jobs and not self.document.is_current:
            self.workbench.cover(_("Fitting…"))

    def _worst_finding(self) -> Finding | None:
        found = self.workbench.findings.findings if self.document.fit else []
        worst = next((each for each in found if each.serious or each.kind == "by-hand"), None)
        if worst and worst.kind == "separable" and self.workbench.boundary.editor.tool is not None:
            return None  # Most drawings start out so, and the strip would move the points.
        return worst

    def _warn(self) -> None:
        """A finding that makes the answer untrustworthy must not wait to be looked for."""
        notice, worst = self.window.notice, self._worst_finding()
        if worst == self._warned_of or self.is_applying:
            return
        self._warned_of = worst
        if not worst:
            notice.withdraw("finding")
        elif notice.isHidden() or notice.topic not in ("refusal", "export", "cell"):
            notice.say(
                worst.message, remedies(worst, self.document.remedy), worst.serious, topic="finding"
            )

    def close(self) -> bool:
        if not self.saving.may_discard():
            return False
        self.playback.pause()
        self.document.workers.close()
        self.saving.forget_recovery()
        self.teaching.close()
        self.workbench.remember_layout()
        return True
