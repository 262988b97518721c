"""What is drawn can be read whole, and at any scale."""

import os
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QApplication

from engine.wording import number
from gui.plots.figure import figure_image
from gui.plots.formula import WholeFormula
from tests.engine.support import ROOT

INK_OF_A_RING = """
import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication
from gui.plots.base import Plot
from gui.plots.ink import ring
from gui.plots.items import Marks

def ink():
    image = plot.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return (255 - np.array(image.constBits())[1::4]).sum() / 255 / image.devicePixelRatio() ** 2

application = QApplication([])
plot = Plot("", "")
plot.show()
plot.frame((0, 2, 0, 2))
application.processEvents()
before = ink()
Marks(plot).draw([([1], [1], ring("#000000", "o", 20, width=2))])
print(ink() - before)
"""


@pytest.mark.parametrize("scale", ["1", "2"])
def test_a_ring_is_as_thick_at_any_scale(scale):
    environment = os.environ | {"QT_SCALE_FACTOR": scale, "QT_QPA_PLATFORM": "offscreen"}
    ink = subprocess.check_output([sys.executable, "-c", INK_OF_A_RING], cwd=ROOT, env=environment)
    assert float(ink) == pytest.approx(3.1416 * 20 * 2, rel=0.1)


def test_a_formula_that_is_cut_off_can_be_read_and_copied_whole(app):
    app.sample("exams")
    app.press("F8")
    view = app.bench.boundary
    size, height = view.plot.size(), figure_image(view).height()
    assert not view.formula.link.isVisible()

    app.set(l2=1, degree=5)
    app.press("F8")
    assert view.plot.size() == size and figure_image(view).height() > height
    app.click(view.formula.link)
    app.click(app.button("Copy", app.window.findChild(WholeFormula)))
    text, (names, [theta]) = QApplication.clipboard().text(), app.fit.model.theta()
    assert len(names) == 21 and "…" not in text
    for name, weight in zip(names[1:], theta[1:], strict=True):
        assert f"{number(abs(weight))}·{name}" in text
