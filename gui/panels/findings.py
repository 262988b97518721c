"""What the user should know about the fit on screen."""

from PySide6.QtCore import Signal

from engine.diagnostics import findings
from engine.finding import Finding
from engine.language import _
from engine.views.scene import Scene
from gui.document import Document
from gui.layouts import STRETCH, column, empty, row, scrolling
from gui.panels.notice import Message, remedies
from gui.view import Order, View
from gui.widgets import label

_MOST_SHOWN = 40


def _found(scene: Scene) -> list[Finding] | None:
    """A run that can still go on has not stopped short, so that is not held against it."""
    if not scene.fit:
        return [*filter(None, [scene.refusal]), *scene.workspace.table.findings]
    if scene.moving:
        return None
    return [each for each in findings(scene.fit) if scene.fit.is_final or each.kind != "stopped"]


class FindingsPanel(View):
    needs_fit = False
    always = True
    found = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.findings: list[Finding] = []
        self._list = column(spacing=4)
        self._nothing = label(_("Nothing to report about this fit."), "muted")
        self.setLayout(row(scrolling(column(self._nothing, self._list, STRETCH))))

    def order(self) -> Order:
        return _found

    def present(self, scene: Scene, found: list[Finding] | None) -> None:
        if found is None:  # On the move, a verdict on an earlier iteration would be stale.
            found = [
                each for each in self.findings if each.kind not in ("stopped", "stuck", "diverged")
            ]
        if found != self.findings:
            self.findings = found
            empty(self._list)
            for finding in found[:_MOST_SHOWN]:
                message = Message(stacked=len(finding.remedies) > 1)
                self._list.addWidget(message)
                message.say(
                    finding.message, remedies(finding, self.document.remedy), finding.serious
                )
            self._nothing.setVisible(not found)
        self.found.emit()
