from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QApplication, QMessageBox

from engine import __version__
from gui import crash
from gui.help import About, Manual
from gui.saving import recovery_folder
from tests.gui.driver import SAMPLES


def test_the_manual_opens_offline_and_follows_its_links(app):
    app.press("F1")
    manual = app.window.findChild(Manual)
    assert "first ten minutes" in manual.page.toPlainText().lower()
    manual.page.anchorClicked.emit(QUrl("mathematics.md"))
    assert manual.paths[manual.contents.currentRow()].name == "mathematics.md"
    assert "softmax" in manual.page.toPlainText()


def test_the_about_box_has_the_version_and_the_notices(app):
    app.controller.menus.actions["about"].trigger()
    about = app.window.findChild(About)
    assert about.layout().itemAt(0).widget().text().endswith(__version__)
    assert "LGPL" in about.notices.toPlainText() and "CC BY 4.0" in about.credits.toPlainText()


def test_an_unexpected_error_is_shown_once_logged_and_loses_no_work(app, monkeypatch):
    app.drop(SAMPLES / "exams.csv")
    rows = app.bench.table.view.rows
    rows.setData(rows.index(0, 0), "41.5")
    app.settle()
    monkeypatch.setattr("sys.excepthook", crash.report_error)
    with monkeypatch.context() as broken:
        broken.setattr("engine.views.scene.plane_for", lambda *_arguments: 1 / 0)
        for degree in (2, 3):
            app.document.change(degree=degree)
            app.settle()

    [dialog] = app.window.findChildren(QMessageBox)
    assert crash.log_path().read_text(encoding="utf-8").count("ZeroDivisionError") == 2
    assert len(list(recovery_folder().glob("*.blab"))) == 1
    app.click(app.button("Copy the details", dialog))
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    app.press("Ctrl+Z")
    assert app.fit.run.table.columns[0].values[0] == 41.5
