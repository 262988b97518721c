import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from gui.panels.reading import ReadingDialog
from tests.gui.driver import INPUTS, SAMPLES

EXAMS = SAMPLES / "exams.csv"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", bytes(range(256)) * 9, "binary"),
        ("a.json", b"{}", "format"),
        ("a.blab", b"PK", "damaged"),
    ],
)
def test_a_bad_file_is_explained_and_the_open_table_stays(app, tmp_path, name, content, cause):
    app.drop(EXAMS)
    app.press("F8")
    (tmp_path / name).write_bytes(content)
    app.drop(tmp_path / name)
    assert cause in app.notice
    assert (app.fit.run.table.name, app.iteration) == ("exams.csv", 1)


def test_one_class_is_explained_with_the_table_on_show(app):
    app.drop(INPUTS / "single_class.csv")
    assert "“ok”" in app.bench.obstacle.text.text() and app.bench.table.view.rows.filled_rows == 10


def test_a_pasted_table_opens(app):
    QApplication.clipboard().setText("x\tkind\n1\ta\n2\tb\n3\ta\n4\tb\n")
    app.press("Ctrl+V")
    assert app.fit.model.classes == ("a", "b") and app.fit.run.table.row_count == 4


def test_a_recent_file_opens_in_the_next_window(new_app):
    first = new_app()
    first.drop(EXAMS)
    first.quit()
    second = new_app()
    second.window.menus["file"].aboutToShow.emit()
    second.controller.menus.recent.actions()[0].trigger()
    second.settle()
    assert second.fit.run.table.name == "exams.csv"


def test_the_reading_dialog_previews_and_applies_an_override(app):
    app.drop(EXAMS)
    app.click(app.bench.change_reading)
    dialog = app.window.findChild(ReadingDialog)
    assert dialog.form.fields["header"].box.currentText() == "Guessed: header"
    app.type_into(dialog.form.fields["missing_marks"].box, "67.7")
    assert dialog.preview.rows.data(dialog.preview.rows.index(0, 0)) == ""
    app.click(dialog.done_button)
    assert app.fit.run.problem.design.row_count == 120 - EXAMS.read_text().count("67.7")


def test_the_table_sorts_by_probability_and_is_linked_to_the_plot(app):
    app.drop(EXAMS)
    app.click(app.bench.transport.end)
    view, plot = app.bench.table.view, app.bench.boundary.plot
    app.click(view.header.viewport(), QPoint(view.header.sectionViewportPosition(3) + 20, 8))
    assert view.rows.order.tolist() == np.argsort(app.fit.train.scores).tolist()

    app.click(view.viewport(), view.visualRect(view.rows.index(1, 0)).center())
    plane, chosen = app.bench.boundary.drawing.plane, view.rows.order[1]
    assert app.bench.boundary.highlights.items[0].getData()[0].tolist() == [plane.x[chosen]]
    app.click_plot(plot, plane.x[7], plane.y[7])
    assert [view.rows.table_row(index.row()) for index in view.selectionModel().selectedRows()] == [
        7
    ]


def test_markup_in_names_stays_text(app, tmp_path):
    lines = ["<b>x</b>,a&b,y", *(f"{row % 7},{row % 5},<img src=x>{row % 2}" for row in range(40))]
    (tmp_path / "odd.csv").write_text("\n".join(lines))
    app.drop(tmp_path / "odd.csv")
    app.press("F8")
    assert app.bench.boundary.plot.rulers[0].label.toPlainText().strip() == "<b>x</b>"
    assert "&lt;img" in app.bench.boundary.formula.line.toolTip()
    marked = [each for each in app.window.findChildren(QLabel) if "<" in each.text()]
    assert marked and {each.textFormat().name for each in marked} == {"PlainText"}
    page = app.export("report", tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<b>x" not in page and "<img src=x" not in page and "&lt;b&gt;x" in page


def test_a_model_scores_a_dropped_table_and_a_typed_row(app, tmp_path):
    app.drop(EXAMS)
    app.click(app.bench.transport.end)
    accuracy = app.fit.train.accuracy
    model = app.export("model", tmp_path / "model.json")
    app.drop(model)
    page = app.controller.apply_page
    for box, text in zip(page.typed.boxes.values(), ("60", "70"), strict=True):
        app.type_into(box, text)
    score = np.dot(json.loads(model.read_text(encoding="utf-8"))["theta"], [1, 60, 70])
    assert f"P(admitted) = {1 / (1 + np.exp(-score)):.3f}" in page.typed.answer.text()

    app.drop(EXAMS)
    assert ["accuracy", f"{accuracy:.1%}"] in page.grids.grids[0].rows
    with app.answering(tmp_path / "scored.csv"):
        app.click(page.save)
    assert (
        (tmp_path / "scored.csv")
        .read_text()
        .startswith("exam 1,exam 2,decision,prediction,p_rejected,p_admitted,note")
    )
    app.click(page.back)
    assert app.window.windowTitle() == "exams.csv — Boundary Lab"


def test_edits_earn_a_question_and_settings_do_not(app):
    app.drop(EXAMS)
    app.set(degree=2)
    app.drop(SAMPLES / "ring.csv")
    app.bench.table.view.rows.setData(app.bench.table.view.rows.index(0, 0), "0.5")
    app.settle()
    with app.answering(QMessageBox.StandardButton.Cancel):
        app.drop(EXAMS)
    assert app.fit.run.table.column("test 1").values[0] == 0.5


def test_the_prediction_column_shows_after_a_narrower_table(app):
    app.sample("study")
    app.sample("exams")
    view = app.bench.table.view
    shown = [
        view.rows.heading(each)
        for place, each in enumerate(view.rows.columns)
        if not view.isColumnHidden(place)
    ]
    assert shown == ["exam 1", "exam 2", "decision (target)", "P(admitted)", "prediction"]
