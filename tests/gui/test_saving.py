import gc
import json
import os
import shlex
import shutil

import numpy as np
import pytest
from PIL import Image
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QMessageBox

from engine import commands
from gui.plots.animation import Animation
from tests.gui.driver import SAMPLES

EXAMS = SAMPLES / "exams.csv"


def edit_first_cell(app, text):
    rows = app.bench.table.view.rows
    rows.setData(rows.index(0, 0), text)
    app.settle()


def test_a_project_opens_the_same_without_its_csv(new_app, tmp_path):
    first = new_app()
    first.drop(shutil.copy(EXAMS, tmp_path / "mine.csv"))
    first.press("F8", times=5)
    first.click(first.bench.transport.pin)
    edit_first_cell(first, "41.5")
    first.set(optimizer="adam")
    first.press("F8", times=9)
    first.press("F7", times=2)
    with first.answering(tmp_path / "work"):
        first.press("Ctrl+S")
    weights, trace = first.fit.state.weights, first.fit.trace
    assert first.window.close()
    (tmp_path / "mine.csv").unlink()

    second = new_app()
    second.drop(tmp_path / "work.blab")
    assert second.iteration == 7 and second.fit.state.weights.tolist() == weights.tolist()
    np.testing.assert_array_equal(second.fit.trace, trace)  # Timings too, so nothing was replayed.
    assert second.fit.run.table.columns[0].values[0] == 41.5
    assert second.document.scene.pinned[0].run.table.columns[0].values[0] == 67.7


def test_unsaved_work_is_recovered_after_a_crash(new_app, monkeypatch):
    monkeypatch.setattr("gui.saving.RECOVERY_DELAY_MS", 1)
    crashed = new_app()
    crashed.drop(EXAMS)
    edit_first_cell(crashed, "41.5")
    crashed.wait_for(lambda: not crashed.controller.saving.timer.isActive())
    crashed.settle()

    while_alive = new_app()
    while_alive.controller.saving.offer_recovery()
    assert not while_alive.notice

    crashed.controller.saving._lock.unlock()  # All that a killed process gives up.
    after = new_app()
    after.controller.saving.offer_recovery()
    after.click(after.button("Recover it"))
    assert after.fit.run.table.columns[0].values[0] == 41.5
    assert after.controller.saving.has_unsaved_work


def test_closing_can_save_first(app, tmp_path):
    app.drop(EXAMS)
    edit_first_cell(app, "41.5")
    with app.answering(QMessageBox.StandardButton.Save, tmp_path / "kept.blab"):
        assert app.window.close()
    assert (tmp_path / "kept.blab").stat().st_size > 1000


def test_an_export_never_replaces_the_users_table(app, tmp_path):
    mine = shutil.copy(EXAMS, tmp_path / "mine.csv")
    app.drop(mine)
    edit_first_cell(app, "41.5")
    app.export("table", mine)
    assert "never written to" in app.notice and mine.read_bytes() == EXAMS.read_bytes()


@pytest.mark.skipif(os.name == "nt", reason="Windows lets only some users make symbolic links")
def test_an_unwritable_path_is_explained(app, tmp_path):
    app.drop(EXAMS)
    (tmp_path / "loop.json").symlink_to(tmp_path / "gone" / "model.json")
    app.export("model", tmp_path / "loop.json")
    assert "Could not write" in app.notice


@pytest.mark.parametrize("awkward", [False, True])
def test_the_copied_command_reproduces_the_screen(app, tmp_path, awkward):
    app.drop(EXAMS)
    app.set(degree=2, l2=0.5)
    if awkward:
        edit_first_cell(app, "41.5")
        app.press("F8", times=2)
        app.set(rate=0.05)
    app.press("F8", times=3)
    with app.answering(*[tmp_path / "recipe.json"] * awkward):
        app.controller.menus.actions["command"].trigger()
        app.settle()
    words = shlex.split(QApplication.clipboard().text())
    assert commands.run([*words[1:], "-o", str(tmp_path / "again.json")]) == 0
    again = json.loads((tmp_path / "again.json").read_text(encoding="utf-8"))
    assert again["theta"] == app.fit.model.theta()[1][0].tolist()


def test_a_plot_is_saved_in_each_format(app, tmp_path):
    app.drop(EXAMS)
    app.press("F8")
    save, copy = app.bench.boundary.plot.actions()
    for name in ("plot.png", "plot.svg", "plot.pdf"):
        with app.answering(tmp_path / name):
            save.trigger()
        app.settle()
    colours = {
        colour
        for _count, colour in Image.open(tmp_path / "plot.png").convert("RGB").getcolors(10**6)
    }
    assert {(0x00, 0x72, 0xB2), (0xE0, 0x7B, 0x00)} <= colours
    assert QSvgRenderer(str(tmp_path / "plot.svg")).isValid()
    assert "exam 1" in (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")
    copy.trigger()
    assert QApplication.clipboard().image().width() > 1000


def test_a_run_is_saved_as_an_animation(app, tmp_path):
    app.sample("exams")
    app.press("F8", times=4)
    app.export("animation", tmp_path / "run.gif")
    assert Image.open(tmp_path / "run.gif").n_frames == 5 and app.iteration == 4


def test_an_abandoned_animation_lets_go_of_its_frames(app, tmp_path):
    app.sample("exams")
    with app.answering(tmp_path / "run.gif"):
        app.controller.menus.actions["animation"].trigger()
    app.wait_for(lambda: app.document.workers.writing.jobs)
    app.document.open(app.document.workspace.at(0))
    app.settle()
    gc.collect()
    assert not [each for each in gc.get_objects() if type(each) is Animation]
    assert not (tmp_path / "run.gif").exists()


def test_saving_generated_rows_does_not_unsave_the_table(app, tmp_path):
    app.drop(EXAMS)
    edit_first_cell(app, "41.5")
    app.export("table", tmp_path / "edited.csv")
    app.set(model="lda")
    results = app.bench.results
    app.show_tab((app.bench.tabs, results), (results.tabs, results.generative))
    app.click(results.generative.draw)
    with app.answering(tmp_path / "new.csv"):
        app.click(results.generative.save)
    assert not app.controller.saving.has_unsaved_work
