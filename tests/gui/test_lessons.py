"""Lessons in the real window."""

import subprocess
import sys

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QMenu, QMessageBox, QTabBar

from engine.lessons.lesson import shipped
from engine.lessons.markup import marked
from gui.panels.lesson_pointer import Ring
from tests.engine.support import ROOT
from tests.gui.driver import SAMPLES


def begin(app, name):
    app.controller.menus.actions[f"lesson {name}"].trigger()
    app.settle()
    return app.controller.teaching.panel


def answer(app, panel, right=True):
    place = [choice.right for choice in panel.stage.step.choices].index(right)
    app.click(panel.page.choices[place])


def names_on_show(window):
    texts = [
        each.text()
        for kind in (QLabel, QAbstractButton)
        for each in window.findChildren(kind)
        if each.isVisible()
    ]
    for box in filter(QComboBox.isVisible, window.findChildren(QComboBox)):
        texts += map(box.itemText, range(box.count()))
    for bar in filter(QTabBar.isVisible, window.findChildren(QTabBar)):
        texts += map(bar.tabText, range(bar.count()))
    for menu in window.findChildren(QMenu):
        texts += [menu.title(), *(action.text() for action in menu.actions())]
    return {text.replace("&", "") for text in texts}


def type_the_start(app, action):
    app.set(start=" ".join(map(str, action.settings["start"])))


def add_a_late_failure(app, _action):
    editor = app.bench.boundary.editor
    app.click(editor.switch)
    app.click(app.button("Add", editor))
    app.choose(editor.label, "failed")
    app.click_plot(app.bench.boundary.plot, 38, 0.2)


def drag_a_mean(app, _action):
    app.click(app.bench.boundary.editor.switch)
    x, y = app.bench.boundary.drawing.bells[0][0]
    app.drag(app.bench.boundary.plot, (x, y), (x + 1, y + 1))


def click_the_row(app, action):
    table = app.document.workspace.table
    cells = [
        table.column(name).values[action.select - 1] for name in app.fit.model.encoder.names[1:]
    ]
    app.click_plot(app.bench.boundary.plot, *[*cells, 1][:2])


def overdo_the_rate(app, action):
    app.click(app.bench.transport.reset)
    use_the_controls(app, action)


def promote_the_last_class(app, _action):
    order = app.bench.model_settings.class_order
    app.click(order.viewport(), order.visualItemRect(order.item(2)).center())


def use_the_controls(app, action):
    bench = app.bench
    if action.pin:
        app.click(bench.transport.pin)
    app.set(**action.settings)
    for control, is_used in (
        (bench.transport.step, action.iteration == 1),
        (bench.transport.end, action.iteration == "end"),
        (bench.runs.pinned.race, action.race),
        (bench.results.generative.draw, action.generate),
    ):
        if is_used and control.isEnabled():
            app.click(control)


GESTURES = {
    ("line", 2): lambda app, _action: app.choose(app.bench.data_settings.split.way, "none"),
    ("sigmoid", 2): click_the_row,
    ("sigmoid", 3): lambda app, _action: app.type_into(app.bench.results.threshold.box, "0.9"),
    ("boundary", 1): type_the_start,
    ("boundary", 2): type_the_start,
    ("logloss", 3): add_a_late_failure,
    ("logloss", 4): lambda app, _action: app.click_plot(app.bench.landscape.plot, 0.3, 0),
    ("descent", 4): overdo_the_rate,
    ("valleys", 2): lambda app, _action: app.click_plot(app.bench.landscape.plot, 6, -5),
    ("votes", 1): promote_the_last_class,
    ("mistakes", 1): type_the_start,
    ("bayes", 1): drag_a_mean,
    ("bayes", 3): click_the_row,
    ("covariance", 3): lambda app, _action: app.type_into(
        app.bench.data_settings.split.value.lineEdit(), "150"
    ),
    ("odds", 2): lambda app, _action: app.click(app.bench.results.generative.to_logistic),
}
"""By lesson and step, what a learner does where that is more than filling in settings."""


@pytest.mark.parametrize("name", shipped())
def test_a_learner_can_finish_with_the_controls_that_are_named(app, name):
    panel = begin(app, name)
    while not panel.stage.is_ending:
        step, number = panel.stage.step, panel.stage.place + 1
        if step.choices:
            answer(app, panel, right=False)
            assert not panel.next.isEnabled() and "Not quite" in panel.page.reply.accessibleName()
            answer(app, panel)
        if step.task:
            assert not panel.next.isEnabled(), number
            before = names_on_show(app.window)
            GESTURES.get((name, number), use_the_controls)(app, step.do)
            assert set(marked(step.task, "bold")) <= before | names_on_show(app.window)
        assert panel.next.isEnabled() and panel.page.then.isVisible(), number
        assert app.window.minimumSizeHint().width() <= 1280
        assert app.window.minimumSizeHint().height() <= 720
        app.click(panel.next)
    assert panel.own_table.isVisible()


def test_a_detour_is_not_told_a_falsehood_and_can_be_put_right(app):
    panel = begin(app, "curves")
    answer(app, panel)
    rings = filter(Ring.isVisible, app.window.findChildren(Ring))
    assert [ring.parent() for ring in rings] == [app.field("degree")]
    app.set(l1=1e6, degree=2)
    assert panel.page.astray.isVisible() and not panel.page.then.isVisible()

    app.click(panel.do_it)
    assert f"{app.fit.test.accuracy:.1%}" in panel.page.then.accessibleName()
    app.set(degree=3)
    app.click(panel.next)
    assert app.fit.recipe.degree == 2
    app.click(panel.back)
    assert (panel.stage.place, app.fit.recipe.degree) == (0, 1)


def test_opening_a_lesson_asks_about_unsaved_work(app):
    app.sample("ring")
    app.click(app.bench.transport.pin)
    with app.answering(QMessageBox.StandardButton.Cancel):
        panel = begin(app, "line")
    assert app.document.workspace.pinned and not panel.isVisible()


def test_the_ending_leads_on_to_the_next_lesson_or_to_ones_own_table(app):
    app.show_tab((app.window.welcome.tabs, app.window.welcome.lessons))
    app.click(app.window.welcome.lesson_tiles["race"])
    panel = app.controller.teaching.panel
    for title in ("Faster ways down", "Curves and overfitting"):
        if panel.stage.is_ending:
            app.click(panel.next_lesson)
        assert panel.title.text() == title
        while not panel.stage.is_ending:
            if panel.stage.step.choices:
                answer(app, panel)
            app.click(panel.do_it)
            app.click(panel.next)
        assert not app.controller.saving.has_unsaved_work
    app.open(SAMPLES / "iris.csv")
    assert panel.isVisible() and not panel.back.isVisible()
    app.click(panel.leave)
    assert not panel.isVisible() and app.bench.settings.isVisible()


def test_another_table_closes_an_unfinished_lesson(app):
    app.sample("ring")
    usual = app.bench.settings.size()
    panel = begin(app, "line")
    app.sample("ring")
    assert not panel.isVisible() and app.bench.settings.size() == usual


def test_a_dropped_lesson_keeps_its_text_as_text_and_owns_up_to_its_faults(app, tmp_path):
    path, text = tmp_path / "mine.toml", "<b>Bold</b> <img src='x.png'>"
    path.write_text(
        f'title = "Mine"\nsample = "ring.csv"\n[[step]]\ntext = "{text}"\nclaims = ["rows < 0"]'
    )
    app.drop(path)
    panel = app.controller.teaching.panel
    assert panel.page.text._page(300).toPlainText() == text
    app.click(panel.do_it)
    assert "rows < 0" in app.notice and not panel.next.isEnabled()

    path.write_text('title = "Mine"\nsample = "exams.csv"\n[[step]]\ntext = "{nonsense}"')
    app.drop(path)
    assert "nonsense" in app.notice and app.document.workspace.table.name == "ring.csv"


def test_an_unknown_lesson_is_refused_with_the_names_of_the_real_ones():
    result = subprocess.run(
        [sys.executable, "main.py", "--lesson", "nonsense"], cwd=ROOT, capture_output=True
    )
    assert result.returncode == 2 and b"valleys" in result.stderr
