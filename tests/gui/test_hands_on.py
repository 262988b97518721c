import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.linear_model import LogisticRegression

from engine.views.estimates import log_likelihood
from tests.gui.driver import LEFT, SAMPLES


def columns(app):
    return [column.values for column in app.document.workspace.table.columns]


def test_a_dragged_point_is_followed_by_the_optimum_and_undone_in_one_step(app):
    app.drop(SAMPLES / "exams.csv")
    view = app.bench.boundary
    app.click(view.editor.switch)
    app.drag(view.plot, (67.7, 79.5), (40, 40), release=False)
    first, second, labels = columns(app)
    assert (first[0], second[0]) == pytest.approx((40, 40), abs=0.5)
    oracle = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    oracle.fit(np.column_stack([first, second]), labels == labels[0])
    assert app.fit.model.theta()[1][0, 1:] == pytest.approx(oracle.coef_[0], rel=1e-5)

    QTest.mouseRelease(view.plot.viewport(), LEFT)
    app.settle()
    assert app.fit.run.recipe.optimizer == "gd" and app.document.undo_stack.count() == 1
    app.press("Ctrl+Z")
    assert columns(app)[0][0] == 67.7


def test_points_are_drawn_relabelled_and_erased_on_a_blank_canvas(app, tmp_path):
    app.click(app.window.welcome.canvas)
    editor, plot = app.bench.boundary.editor, app.bench.boundary.plot
    for name, places in {"A": [(2, 2), (3, 4)], "B": [(7, 7), (8, 5)]}.items():
        app.choose(editor.label, name)
        for place in places:
            app.click_plot(plot, *place)
    assert app.fit.model.classes == ("A", "B") and app.fit.outcome == "separable"
    app.click(app.button("Relabel"))
    app.click_plot(plot, 3, 4)
    app.click(app.button("Erase"))
    app.click_plot(plot, 8, 5)
    lines = [
        line.split(",") for line in app.export("table", tmp_path / "drawn.csv").read_text().split()
    ]
    assert [(round(float(x)), round(float(y)), name) for x, y, name in lines[1:]] == [
        (2, 2, "A"),
        (3, 4, "B"),
        (7, 7, "B"),
    ]


def test_an_exercise_is_typed_into_a_new_table(app):
    app.press("Ctrl+Shift+N")
    for cells in [("1", "2", "no"), ("2", "1", "no"), ("3", "4", "yes"), ("4", "3", "yes")]:
        for cell in cells:
            for letter in cell:
                QTest.keyClick(QApplication.focusWidget(), letter)
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
            app.settle()
    first, second, _labels = columns(app)
    assert (first.tolist(), second.tolist()) == ([1, 2, 3, 4], [2, 1, 4, 3])
    assert app.fit.model.classes == ("no", "yes")


def test_a_dragged_boundary_goes_through_the_pointer_and_raises_the_cost(app):
    app.drop(SAMPLES / "ring.csv")
    app.set(model="least-squares")
    app.click(app.bench.transport.end)
    view, best = app.bench.boundary, app.fit.state.cost
    app.click(view.editor.switch)
    line = view.drawing.surface.boundary[:, :-1]
    along = np.linspace(line[:, 0], line[:, -1], 100)[36:64]
    app.drag(view.plot, next(spot for spot in along if not len(view.points.at(spot))), (0.6, 0.6))
    theta = app.fit.model.theta()[1][0]
    assert theta @ [1, 0.6, 0.6] == pytest.approx(0, abs=0.02 * abs(theta[1:]).sum())
    assert app.fit.state.cost > best


def test_a_dragged_gaussian_loses_likelihood_until_it_is_refitted(app):
    app.sample("blobs")
    app.set(model="qda")
    view, best = app.bench.boundary, log_likelihood(app.fit)
    app.click(view.editor.switch)
    mean, covariance = view.drawing.bells[0]
    app.drag(view.plot, mean, mean + 1)
    shift = view.drawing.bells[0][0] - mean
    assert best - log_likelihood(app.fit) == pytest.approx(
        25 * shift @ np.linalg.solve(covariance, shift)
    )
    app.click(app.button("Fit them by maximum likelihood"))
    assert log_likelihood(app.fit) == best


def test_a_click_on_the_landscape_starts_a_run_there(app):
    app.sample("exams")
    app.click_plot(app.bench.landscape.plot, 1, 3)
    assert app.iteration == 0 and app.fit.state.weights[1:] == pytest.approx([1, 3], abs=0.1)


def test_a_sample_is_redrawn_with_its_true_boundary(app):
    app.sample("exams")
    panel = app.bench.sample_settings
    app.click(panel.unfold)
    app.type_into(panel.size_box, "300")
    app.click(panel.truth)
    x, y = app.bench.boundary.drawing.truth[:, :-2]
    assert app.fit.run.table.row_count == 300 and 0.17 * x + 0.15 * y == pytest.approx(19.8)


def test_presentation_mode_leaves_the_plots_and_the_transport(app):
    app.sample("exams")
    usual = app.bench.transport.play.font().pointSizeF()
    app.press("F11")
    assert app.bench.transport.play.font().pointSizeF() > 1.4 * usual
    assert (
        app.bench.boundary.isVisible()
        and not app.bench.settings.isVisible()
        and not app.bench.table.isVisible()
    )
    assert (app.window.width(), app.window.height()) == (1280, 720)


def test_typed_rows_stay_in_view_and_a_rejected_cell_stays_reported(app):
    app.press("Ctrl+Shift+N")
    rows = app.bench.table.view.rows
    for row, cells in enumerate([("0,1", "200", "a"), ("0.2", "abc", "a"), ("0.35", "400", "b")]):
        for column, cell in enumerate(cells):
            rows.setData(rows.index(row, column), cell)
            app.settle()
    left, right, bottom, top = app.bench.boundary.plot.bounds
    assert 0 < left < 0.1 and 0.35 < right < 1 and 100 < bottom < 200 and top > 400
    assert "Row 2 was not changed" in app.notice and "“abc”" in app.notice
