"""What is drawn can be read whole, and at any scale."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from pyqtgraph import TextItem
from PySide6.QtWidgets import QApplication

from engine.wording import number, percent
from gui.plots.figure import figure_image
from gui.plots.formula import WholeFormula
from gui.plots.ink import rgb
from gui.theme import theme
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


def test_each_pinned_boundary_is_named_in_its_own_colour_and_judged_on_the_test_rows(app):
    app.sample("exams")
    app.document.change(test_fraction=0.3)
    app.press("Shift+F8")
    for model in ("qda", "lda"):
        app.click(app.bench.transport.pin)
        app.set(model=model)
    drawn = {line_pen.color().name() for _line, line_pen in app.bench.boundary.lines.lines}
    named = {key.name: key.colour for key in app.bench.boundary.legend.keys if not key.symbol}
    assert list(named) == [
        "Shared covariance (LDA)",
        "Logistic regression",
        "Gaussian per class (QDA)",
    ]
    assert len(set(named.values()) & drawn) == 3
    assert app.bench.cost.plot.bounds[3] < 2 < app.fit.state.cost

    app.show_tab((app.bench.tabs, app.bench.runs))
    [grid] = app.bench.runs.pinned.grids.grids
    fits = (app.fit, *app.document.scene.pinned)
    column = grid.headings.index("test")
    assert [row[column] for row in grid.rows] == [percent(each.test.accuracy) for each in fits]


def test_a_wide_step_shows_its_last_column_and_then_gives_the_room_back(app):
    app.sample("exams")
    widths = app.bench.beneath.sizes()
    app.set(optimizer="bfgs")
    app.press("F8", times=2)
    [table] = app.bench.step.grids.views
    assert table.grid.headings[-1] == "after"
    assert table.visibleRegion().boundingRect().width() >= table.horizontalHeader().length()
    app.sample("exams")
    assert app.bench.beneath.sizes() == widths


def test_an_animation_keeps_the_colours_of_pinned_runs(app, tmp_path):
    app.sample("exams")
    for model in ("qda", "lda", "logistic"):
        app.set(model=model)
        app.click(app.bench.transport.pin)
    app.press("F8")
    with Image.open(app.export("animation", tmp_path / "run.gif")) as animation:
        pixels = np.array(animation.convert("RGB")).reshape(-1, 3)
    for place in range(3):
        assert abs(pixels - rgb(theme.colours.of_run(place))).max(axis=1).min() < 20


def test_counts_of_coinciding_rows_do_not_overlap(app):
    piles = [(0, 0, 5), (0.01, 0, 3), (10, 10, 2)]
    rows = [f"{x},{y},{row % 2}" for x, y, count in piles for row in range(count)]
    app.drop(text="\n".join(["a,b,y", *rows]))
    texts = [
        item for item in app.bench.boundary.plot.box.allChildren() if isinstance(item, TextItem)
    ]
    assert sorted(item.toPlainText() for item in texts if item.isVisible()) == ["2", "5"]


def test_presenting_cuts_off_neither_the_formula_nor_the_cost(app):
    app.sample("exams")
    app.press("F8", times=3)
    app.press("F11")
    for line in (app.bench.boundary.formula.line, app.bench.cost.value):
        assert line.text() and line.natural_width <= line.width()
