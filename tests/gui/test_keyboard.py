"""The keys work wherever the focus is."""

import json

import pytest
from PySide6.QtWidgets import QApplication


@pytest.mark.parametrize("name", ["l2", "degree"])
def test_the_export_key_works_from_a_box_and_takes_what_was_typed(app, tmp_path, name):
    app.sample("exams")
    app.set(**{name: 2})
    assert app.field(name).box.hasFocus()
    with app.answering(tmp_path / "model.json"):
        app.press("Ctrl+E")
    assert json.loads((tmp_path / "model.json").read_text(encoding="utf-8"))["recipe"][name] == 2


def test_enter_opens_a_sample(app):
    app.window.welcome.tiles["exams.csv"].setFocus()
    app.press("Return")
    assert app.fit.run.table.name == "exams.csv"


def test_tab_makes_the_same_stops_both_ways(app):
    app.sample("exams")
    app.field("model").box.setFocus()
    stops = {"Tab": [], "Shift+Backtab": []}
    for key, visited in stops.items():
        for _stop in range(7):
            visited.append(QApplication.focusWidget())
            app.press(key)
    assert stops["Tab"][1:] == stops["Shift+Backtab"][:0:-1]


def test_the_arrows_step_a_number_through_round_values(app):
    app.sample("exams")
    app.set(l2=1)
    app.press("Up")
    assert app.fit.run.recipe.l2 == 3
    app.press("Down", times=2)
    assert app.fit.run.recipe.l2 == 0.3


def test_a_lesson_starts_with_the_focus(app):
    app.controller.menus.actions["lesson line"].trigger()
    app.settle()
    assert app.controller.teaching.panel.isAncestorOf(app.window.focusWidget())


def test_a_new_table_takes_typing_whichever_cell_was_current(app):
    app.sample("blobs")
    view = app.bench.table.view
    view.setCurrentIndex(view.rows.index(4, 3))
    app.press("Ctrl+Shift+N")
    app.press("7")
    app.press("Tab")
    assert app.document.workspace.table.columns[0].values.tolist() == [7]
