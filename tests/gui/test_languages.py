"""The real window in Chinese, and the switch between languages."""

import re

import pytest
from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QTabBar,
    QWidget,
)

from engine.language import _
from engine.lessons.lesson import shipped
from engine.lessons.markup import marked
from gui.languages import speak
from gui.layouts import Tabs
from tests.gui.driver import SAMPLES
from tests.gui.test_lessons import answer, begin, names_on_show

NAMES_KEPT = re.compile(
    r"Boundary Lab|English|Sigmoid|Softmax|Adam|Firth|Python|Excel|Wald|McFadden|Shift|Ctrl|Mac|"
    r"Windows|Big5|Tab|exp|fit|intercept|\w*\.csv|（(number|date|text)）|<[^>]*>|&\w+;|"
    r".*CC(0| BY).*|"  # The samples' credits name people.
    r"^Export\.\.\.$"  # In pyqtgraph's own menu, which is never shown.
)


@pytest.fixture(autouse=True)
def english_afterwards(application):
    font = application.font()
    yield
    speak("en")
    application.setFont(font)


@pytest.fixture
def chinese(new_app):
    speak("zh")
    return new_app()


def control_texts(window):
    for widget in window.findChildren(QWidget):
        yield from (widget.accessibleName(), widget.toolTip(), widget.windowTitle())
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QTabBar):
            for place in range(widget.count()):
                yield from (widget.tabText(place), widget.tabToolTip(place))
    yield from (action.text() for action in window.findChildren(QAction))


def test_no_control_is_left_in_english(chinese, tmp_path):
    app, path = chinese, tmp_path / "成绩.csv"
    rows = [f"{n % 7},{n % 11},{'东西'[n % 2]},{'甲乙丙'[n % 3]}" for n in range(60)]
    path.write_text("\n".join(["语文,数学,校区,类别", *rows]), encoding="utf-8")
    app.drop(path)
    texts = set()
    for settings in ({"optimizer": "newton"}, {"model": "svm"}, {"model": "naive-bayes"}):
        app.set(**settings)
        for tabs in app.window.findChildren(Tabs):
            for page in filter(tabs.offers, map(tabs.stack.widget, range(tabs.stack.count()))):
                tabs.open(page)
                app.settle()
                texts.update(control_texts(app.window))
    app.controller.opening.ask_how_to_read()
    app.controller.predict()
    app.settle()
    texts.update(control_texts(app.window))

    assert {"判定边界", "表格的读取方式", "输入一行"} <= texts
    assert not {text for text in texts if re.search("[a-z]{2}", NAMES_KEPT.sub("", text))}


@pytest.mark.parametrize("name", shipped())
def test_a_lesson_fits_the_screen_and_names_controls_that_are_on_it(chinese, name):
    app, panel = chinese, begin(chinese, name)
    while not panel.stage.is_ending:
        step = panel.stage.step
        if step.choices:
            answer(app, panel)
        if step.task:
            before = names_on_show(app.window)
            app.click(panel.do_it)
            hidden = {"添加"} if step.do.add else set()  # It appears only while editing.
            assert set(marked(_(step.task), "bold")) <= before | names_on_show(app.window) | hidden
        least = app.window.minimumSizeHint()
        assert least.width() <= 1280 and least.height() <= 720
        app.click(panel.next)
    assert panel.own_table.isVisible()


def test_the_switch_keeps_the_work_and_is_remembered(app, new_app):
    app.drop(SAMPLES / "exams.csv")
    app.click(app.bench.boundary.editor.switch)
    app.drag(app.bench.boundary.plot, (67.7, 79.5), (40, 40))
    app.set(l2=3)
    app.press("F8", times=3)
    app.click(app.bench.transport.pin)
    before, iteration, cost = app.document.workspace, app.iteration, app.fit.state.cost

    for code, pin in (("zh", "固定运行"), ("en", "Pin run"), ("zh", "固定运行")):
        app.switch_language(code)
        after = app.document.workspace
        assert app.bench.transport.pin.text() == pin
        assert (after.table, after.recipe, len(after.pinned)) == (before.table, before.recipe, 1)
        assert (app.iteration, app.fit.state.cost) == (iteration, cost)
        assert app.controller.saving.has_unsaved_work

    app.quit()
    speak("en")
    speak()  # As at the next launch.
    assert new_app().window.menus["file"].title() == "文件(&F)"


def test_the_switch_keeps_what_can_be_undone_and_redone(app):
    app.drop(SAMPLES / "exams.csv")
    app.set(l2=3)
    app.click(app.bench.transport.pin)
    app.set(degree=2)
    app.press("Ctrl+Z")
    app.switch_language("zh")
    assert app.fit.recipe.degree == 1 and "固定运行" in app.controller.menus.actions["undo"].text()
    app.press("Ctrl+Y")
    assert app.fit.recipe.degree == 2
    app.press("Ctrl+Z", times=2)
    assert app.fit.recipe.l2 == 3 and not app.document.workspace.pinned
    app.press("Ctrl+Z")
    assert not app.fit.recipe.l2 and not app.controller.saving.has_unsaved_work


def test_the_switch_keeps_a_lesson_where_it_stands(app):
    app.sample("ring")
    usual = app.bench.settings.width()
    panel = begin(app, "curves")
    answer(app, panel)
    app.set(l2=0.5)
    app.switch_language("zh")
    panel = app.controller.teaching.panel
    assert panel.title.text() == _("Curves and overfitting") != "Curves and overfitting"
    assert app.fit.recipe.l2 == 0.5 and panel.do_it.isVisible() and not panel.next.isEnabled()

    app.click(panel.do_it)
    app.switch_language("en")
    panel = app.controller.teaching.panel
    assert f"{app.fit.test.accuracy:.1%}" in panel.page.then.accessibleName()
    app.click(panel.next)
    assert panel.count.text().startswith("2 of") and panel.back.isVisible()
    app.click(panel.leave)
    assert app.bench.settings.width() == usual


def test_the_switch_keeps_a_scored_table(app):
    app.sample("exams")
    app.controller.menus.actions["predict"].trigger()
    app.settle()
    app.drop(SAMPLES / "exams.csv")
    app.switch_language("zh")
    page = app.controller.apply_page
    assert page.view.isVisible() and page.view.rows.filled_rows == 120


def test_qts_own_dialogs_follow_the_language():
    for code, cancel in (("zh", "取消"), ("en", "Cancel")):
        speak(code)
        assert QCoreApplication.translate("QPlatformTheme", "Cancel") == cancel


def test_the_report_is_in_chinese(chinese, tmp_path):
    chinese.sample("exams")
    report = chinese.export("report", tmp_path / "report.html").read_text(encoding="utf-8")
    assert '<html lang="zh">' in report and "逻辑回归" in report and "混淆矩阵" in report
