import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QWidget,
)
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from engine.learners.catalog import MODELS
from engine.samples import samples
from gui.theme import DARK, theme
from tests.gui.driver import SAMPLES


def test_every_sample_opens_with_a_finite_optimum(app):
    for sample in samples():
        app.sample(sample.file)
        assert app.fit.run.table.name == sample.file
        assert app.fit.goal.outcome == "converged", sample.file


@pytest.mark.parametrize("sample", ["study", "exams", "symptoms", "blobs", "wine"])
def test_every_model_draws_every_view_that_it_offers(app, sample):
    app.sample(sample)
    for model in MODELS:
        app.set(model=model)
        app.press("F8", times=3)
        wrong = np.flatnonzero(app.fit.train.predicted != app.fit.train.labels)
        assert app.bench.boundary.drawing.wrong.tolist() == wrong.tolist()
        for view in filter(app.bench.second.offers, app.bench.second_views):
            app.show_tab((app.bench.second, view))
            assert view.lines.lines, (model, view.title)


def test_only_the_settings_that_apply_appear(app):
    app.sample("exams")
    assert app.field("rate").isVisible() and not app.field("priors").isVisible()
    app.set(optimizer="bfgs")
    assert not app.field("rate").isVisible()
    app.set(model="svm")
    assert list(app.field("optimizer").box.choices) == ["gd", "sgd", "auto"]
    app.set(model="lda")
    assert app.field("priors").isVisible() and not app.field("optimizer").isVisible()
    assert not app.bench.transport.play.isEnabled()
    assert app.bench.transport.position.text() == "No iterations needed"


def test_classes_features_and_a_rule_can_be_chosen_with_the_mouse(app):
    app.drop(SAMPLES / "penguins.csv")
    data = app.bench.data_settings
    app.tick(data.classes, "Gentoo")
    app.click(data.features.none)
    assert app.fit is None and "no feature" in app.bench.obstacle.text.text()
    for name in ("bill length (mm)", "body mass (g)"):
        app.tick(data.features, name)
    app.choose(data.split.way, "rule")
    app.choose(data.split.column, "year")
    app.choose(data.split.value, "2009")
    app.set(model="lda")

    rows = np.genfromtxt(
        SAMPLES / "penguins.csv",
        delimiter=",",
        names=True,
        dtype=None,
        encoding="utf-8",
        usecols=(0, 2, 5, 7),
        filling_values=-1,
    )
    rows = rows[(rows["species"] != "Gentoo") & (rows["body_mass_g"] > 0)]
    x, train = np.column_stack([rows["bill_length_mm"], rows["body_mass_g"]]), rows["year"] < 2009
    oracle = LinearDiscriminantAnalysis(solver="lsqr").fit(x[train], rows["species"][train])
    assert (
        f"{oracle.score(x[~train], rows['species'][~train]):.1%} test"
        in app.bench.boundary.accuracy.text()
    )


def test_one_click_makes_a_number_a_category(app):
    app.drop(SAMPLES / "penguins.csv")
    app.tick(app.bench.data_settings.features, "year", column=1)
    assert app.fit.model.encoder.names[-2:] == ["year=2008", "year=2009"]


def test_reordering_the_class_numbers_changes_the_answer(app):
    app.sample("iris")
    app.set(model="least-squares", optimizer="auto", multiclass="codes")
    in_order, order = app.fit.train.accuracy, app.bench.model_settings.class_order
    app.click(order.viewport(), order.visualItemRect(order.item(1)).center())
    assert app.fit.model.scorer.codes == (2, 1, 3) and app.fit.train.accuracy < in_order - 0.2


def test_an_impossible_setting_names_its_cause_and_loses_nothing(app):
    app.sample("wine")
    app.set(rate=-1)
    assert "Rate α cannot be -1" in app.notice and app.fit
    app.set(degree=9)
    assert "the limit is 5,000" in app.bench.obstacle.text.text() and app.bench.obstacle.isVisible()
    app.click(app.button("Use degree 1"))
    assert len(app.fit.model.encoder.terms) == 13


def test_typed_parameters_draw_their_line(app):
    app.sample("ring")
    app.set(degree=1)
    app.choose(app.bench.model_settings.start_from, "typed")
    app.set(start="-0.5, 1, 1")
    x, y = app.bench.boundary.drawing.surface.boundary[:, :-1]
    assert x + y == pytest.approx(0.5)


def test_every_control_has_a_name_and_a_tooltip(app):
    app.sample("penguins")
    kinds = (
        QAbstractButton
        | QAbstractSlider
        | QAbstractSpinBox
        | QComboBox
        | QLineEdit
        | QAbstractItemView
    )
    parts_of_others = QComboBox | QAbstractSpinBox | QAbstractItemView | QTabBar

    def is_part(widget):
        parent = widget.parentWidget()
        return parent is not None and (isinstance(parent, parts_of_others) or is_part(parent))

    controls = [
        each
        for each in app.window.findChildren(QWidget)
        if isinstance(each, kinds) and not is_part(each)
    ]
    controls = [
        each
        for each in controls
        if not isinstance(each, QScrollBar | QHeaderView)
        and not each.objectName().startswith("qt_")
    ]
    assert len(controls) > 80
    assert [each for each in controls if not (each.accessibleName() and each.toolTip())] == []


def test_the_window_fits_1280_by_720_in_the_dark_too(app):
    app.sample("creatures")
    app.controller.menus.actions["dark"].trigger()
    app.set(model="qda")
    assert theme.colours is DARK
    assert (app.window.width(), app.window.height()) == (1280, 720)
    assert app.bench.boundary.plot.grab().toImage().pixelColor(1, 1).name() == DARK.card


def test_no_other_window_flashes_up_and_takes_the_keyboard_at_launch(new_app, application):
    shown = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget):
                shown.extend([watched] if watched.isWindow() else [])
            return False

    watcher = Watcher()
    application.installEventFilter(watcher)
    app = new_app()
    application.removeEventFilter(watcher)
    assert shown == [app.window]


def test_a_choice_that_is_undone_before_it_is_fitted_is_put_back(app):
    app.sample("creatures")
    for name, other in (("model", "svm"), ("target", "speed")):
        box = app.field(name).box
        before = box.value
        box.select(other)
        box.activated.emit(box.currentIndex())
        app.controller.menus.actions["undo"].trigger()
        app.settle()
        assert box.value == before


def test_a_refused_value_gives_way_to_the_one_in_force(app):
    app.sample("exams")
    app.set(l2=2)
    app.set(l2=-1)
    assert app.notice and app.field("l2").box.text() == "2"


def test_the_keyboard_goes_on_moving_the_same_class(app):
    app.sample("blobs")
    app.set(model="least-squares", multiclass="codes")
    order = app.bench.model_settings.class_order
    order.setFocus()
    order.setCurrentRow(2)
    for _twice in range(2):
        app.press("Return")
    assert app.fit.recipe.class_order == ("C", "A", "B")


def test_undo_leaves_the_hidden_table_alone_on_the_predict_page(app):
    app.sample("exams")
    app.set(l2=2)
    app.controller.menus.actions["predict"].trigger()
    app.settle()
    app.controller.apply_page.back.setFocus()
    app.press("Ctrl+Z")
    app.click(app.controller.apply_page.back)
    assert app.fit.recipe.l2 == 2
    app.press("Ctrl+Z")
    assert not app.fit.recipe.l2


def test_an_automatic_rate_is_worked_out_off_the_windows_thread(app, monkeypatch):
    threads, eigenvalues = set(), np.linalg.eigvalsh

    def watched(matrix):
        threads.add(threading.current_thread())
        return eigenvalues(matrix)

    app.drop(SAMPLES / "exams.csv")
    app.show_tab((app.bench.tabs, app.bench.findings))
    monkeypatch.setattr(np.linalg, "eigvalsh", watched)
    app.set(degree=2, optimizer="adam")
    assert float(app.field("rate").box.placeholderText()) == app.fit.run.rate_at(0)
    assert threads and threading.main_thread() not in threads
