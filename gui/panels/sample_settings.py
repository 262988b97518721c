"""For a generated sample: draw it again, and show the boundary that it was drawn from."""

from dataclasses import replace

import msgspec

from engine.language import N_, _, pgettext
from engine.synthetic import SOURCES
from engine.views.scene import Scene
from gui.document import Document
from gui.forms import Form
from gui.layouts import STRETCH, column, row
from gui.view import View
from gui.widgets import Counter, checkbox, label, toggle


class SampleSettings(View):
    needs_fit = False
    always = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.truth = checkbox(
            _("Show the true boundary"),
            _("The rule that generated these synthetic rows. A good fit comes near it."),
        )
        self.seed = Counter(
            _("Seed"), _("Another seed draws other rows from the same rule."), 0, 10**9
        )
        self.size_box = Counter(
            pgettext("how many", "Rows"),
            _("More rows bring the fit nearer to the truth."),
            10,
            200_000,
        )
        self.noise = Counter(
            _("Noise"), _("How much the classes overlap, against the usual."), 10, 1000
        )
        self.noise.setSuffix(" %")
        self.form = Form()
        for box in (self.seed, self.size_box, self.noise):
            self.form.add(box, box.accessibleName())
            box.setSingleStep(1 if box is self.seed else 10)
            box.valueChanged.connect(self._redraw)
        self.form.hide()
        self.unfold = toggle(
            _("Redraw…"), _("Draw this sample again with another seed, size or noise.")
        )
        self.unfold.toggled.connect(self.form.setVisible)
        self.setLayout(
            column(
                row(label(_("Synthetic sample"), "section"), STRETCH, self.unfold),
                self.truth,
                self.form,
            )
        )
        self.hide()

    def _redraw(self) -> None:
        if (workspace := self.document.workspace) and workspace.draw:
            draw = msgspec.structs.replace(
                workspace.draw,
                seed=self.seed.value(),
                size=self.size_box.value(),
                noise=self.noise.value() / 100,
            )
            self.document.apply(
                replace(workspace.edited(draw.table()), draw=draw), N_("Redraw the sample")
            )

    def present(self, scene: Scene, _result: None) -> None:
        draw = scene.workspace.draw
        self.setVisible(draw is not None)
        if draw:
            self.truth.setVisible(SOURCES[draw.file].truth is not None)
            self.seed.show_count(draw.seed)
            self.size_box.show_count(draw.size)
            self.noise.show_count(round(100 * draw.noise))
