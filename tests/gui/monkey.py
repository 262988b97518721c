"""Seeded random use of the real window. For a long run: python -m tests.gui.monkey 10000 SEED"""

import gc
import os
import random
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QSpinBox,
    QTabBar,
    QWidget,
)

from engine.data.table import Table
from engine.run import THE_END, Run
from gui.plots.base import Plot
from gui.widgets import Choice
from tests.gui.driver import INPUTS, LEFT, PLAIN, SAMPLES, Driver, spin

TYPED = ["", "0", "1", "3", "0.5", "0,01", "1e-9", "1e9", "-1", "abc", "1 2 3", "-3, 1, 1", "<b>"]
KEYS = ["F8", "F8", "F7", "F5", "Shift+F8", "Shift+F7", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Tab", "Del"]
CENSUS_EVERY, GROWTH = 1000, 1.3
LEFT_ALONE = ("quit", "manual", "en", "zh")


class Monkey:
    def __init__(self, launch, folder, seed):
        self.launch, self.folder, self.random = launch, folder, random.Random(seed)
        self.app = launch()
        self.tables = sorted([*SAMPLES.glob("*.csv"), *INPUTS.glob("*.csv")])
        self.log = []
        often = dict.fromkeys([self.key, self.button, self.choice], 18)
        sometimes = dict.fromkeys([self.type, self.tab, self.plot, self.cell], 10)
        self.weights = {**often, **sometimes, self.drop: 4, self.menu: 5, self.slide: 6}
        self.weights |= dict.fromkeys([self.relaunch, self.switch_language], 0.2)

    def act(self, count, checking=0.15):
        for _action in range(count):
            [action] = self.random.choices(list(self.weights), list(self.weights.values()))
            with self.app.answering(self.answer, optional=True):
                self.log.append((action.__name__, action()))
                spin(self.random.choice([0, 0, 1, 10]))  # Often the worker is still busy.
                if self.random.random() < checking:
                    self.check()

    def answer(self, dialog):
        if isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            return self.folder / f"out{self.random.randrange(3)}" if saving else self.file()
        offered = [dialog.standardButton(each) for each in dialog.buttons()]
        discard = QMessageBox.StandardButton.Discard
        return (
            discard
            if discard in offered and self.random.random() < 0.8
            else self.random.choice(offered)
        )

    def check(self):
        """At rest, the screen must show the workspace and nothing older."""
        app = self.app
        status, playback = app.controller.status, app.controller.playback
        app.wait_for(lambda: playback.running or status.job or not app.document.is_working)
        status.cancel.click()  # Nobody waits for a slow fit that they chose by accident.
        playback.pause()
        for lane in (app.document.workers.studies, app.document.workers.landscape):
            lane.cancel()
        app.settle()
        workspace, scene = app.document.workspace, app.document.scene
        if not workspace or app.controller.is_applying:
            return
        assert app.document.is_current, self.log[-10:]
        if fit := scene.fit:
            assert fit.run.table is workspace.table and fit.run.asked == workspace.recipe
            assert fit.state.iteration == workspace.iteration or (
                fit.is_final and workspace.iteration == THE_END
            )
            assert app.bench.boundary.drawing.plane is scene.plane
            assert np.isfinite(fit.state.cost)
            assert app.field("model").box.value == workspace.recipe.model

    def file(self):
        saved = sorted(path for path in self.folder.glob("out*"))
        return self.random.choice(saved if saved and self.random.random() < 0.2 else self.tables)

    def usable(self, kind):
        top = QApplication.activeModalWidget() or self.app.window
        found = [
            each
            for each in top.findChildren(kind)
            if each.isVisible() and each.isEnabled() and each.window() is top
        ]
        return self.random.choice(found) if found else None

    def somewhere(self, widget):
        return QPoint(
            self.random.randrange(max(widget.width(), 1)),
            self.random.randrange(max(widget.height(), 1)),
        )

    def close_dialogs(self):
        for each in self.app.window.findChildren(QWidget):
            if isinstance(each, QDialog | QMenu) and each.isVisible():
                each.close()

    def drop(self):
        self.close_dialogs()
        self.app.drop(path := self.file(), settle=False)
        return path.name

    def key(self):
        self.close_dialogs()
        self.app.press(keys := self.random.choice(KEYS), settle=False)
        return keys

    def menu(self):
        self.close_dialogs()
        actions = self.app.controller.menus.actions
        name = self.random.choice([name for name in actions if name not in LEFT_ALONE])
        actions[name].trigger()
        return name

    def button(self):
        if button := self.usable(QAbstractButton):
            name = button.accessibleName()
            button.click()
            return name
        return None

    def choice(self):
        if (box := self.usable(Choice)) and box.count():
            box.setCurrentIndex(self.random.randrange(box.count()))
            said = box.accessibleName(), box.currentText()
            box.activated.emit(box.currentIndex())
            return said
        return None

    def type(self):
        if box := self.usable(QLineEdit):
            text = self.random.choice(
                ["1", "2", "3", "20"] if isinstance(box.parent(), QSpinBox) else TYPED
            )
            box.selectAll()
            QTest.keyClick(box, Qt.Key.Key_Backspace)
            QTest.keyClicks(box, text)
            QTest.keyClick(box, Qt.Key.Key_Return)
            return box.accessibleName(), text
        return None

    def slide(self):
        if slider := self.usable(QSlider):
            slider.setSliderDown(True)
            for _move in range(3):
                slider.setValue(self.random.randint(slider.minimum(), slider.maximum()))
                spin(0)
            slider.setSliderDown(False)
            return slider.accessibleName(), slider.value()
        return None

    def tab(self):
        if bar := self.usable(QTabBar):
            QTest.mouseClick(bar, LEFT, PLAIN, self.somewhere(bar))
            return bar.tabText(bar.currentIndex())
        return None

    def plot(self):
        if not (plot := self.usable(Plot)):
            return None
        surface, drawing = plot.viewport(), self.app.bench.boundary.drawing
        start = self.somewhere(surface)
        if (
            plot is self.app.bench.boundary.plot
            and drawing
            and len(drawing.plane.x)
            and self.random.random() < 0.6
        ):
            point = self.random.randrange(len(drawing.plane.x))
            start = self.app.spot(plot, drawing.plane.x[point], drawing.plane.y[point])
        QTest.mouseMove(surface, start)
        QTest.mousePress(surface, LEFT, PLAIN, start)
        for _move in range(self.random.choice([0, 3])):
            QTest.mouseMove(surface, start := self.somewhere(surface))
            spin(0)
        QTest.mouseRelease(surface, LEFT, PLAIN, start)
        return plot.accessibleName()

    def cell(self):
        if not (view := self.usable(QAbstractItemView)):
            return None
        QTest.mouseClick(view.viewport(), LEFT, PLAIN, self.somewhere(view.viewport()))
        index = view.currentIndex()
        if (
            index.isValid()
            and index.flags() & Qt.ItemFlag.ItemIsEditable
            and view is self.app.bench.table.view
        ):
            view.model().setData(index, self.random.choice(TYPED))
        return view.accessibleName()

    def switch_language(self):
        """To English again, which replaces the window all the same."""
        self.close_dialogs()
        self.app.switch_language("en", settle=False)

    def relaunch(self):
        """Close, perhaps in mid-run, and start again."""
        self.close_dialogs()
        if self.app.window.close():
            self.app = self.launch()

    def census(self):
        """What is alive in a new window with one sample open. More each time is a leak."""
        self.close_dialogs()
        self.app.quit()
        threads = threading.active_count()
        self.app = self.launch()
        self.app.sample("exams")
        _collect()
        alive = Counter(map(type, gc.get_objects()))
        return {
            "threads": threads,
            "widgets": len(QApplication.allWidgets()),
            "tables": alive[Table],
            "runs": alive[Run],
            "objects": alive.total(),
        }


def main(count, seed):
    import resource

    folder = Path(tempfile.mkdtemp())
    os.environ.update(XDG_CONFIG_HOME=str(folder / "config"), XDG_DATA_HOME=str(folder / "data"))
    from gui.app import prepare

    application, errors, drivers = QApplication([]), [], []
    prepare(application)
    gc.disable()
    sys.excepthook = lambda *error: (
        errors.append(error),
        sys.__excepthook__(*error),
        print(monkey.log[-4:]),
    )

    def launch():
        if drivers:
            drivers.pop().window.deleteLater()
        drivers.append(Driver())
        return drivers[-1]

    monkey, censuses = Monkey(launch, folder, seed), []
    for done in range(50, count + 1, 50):
        monkey.act(50)
        _collect()
        if done % CENSUS_EVERY == 0:
            censuses.append(monkey.census())
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            print(f"{done} actions, {len(errors)} errors, {censuses[-1]}, peak {peak} MB")
    monkey.app.quit()
    if grown := [
        name for name, first in censuses[0].items() if censuses[-1][name] > GROWTH * first
    ]:
        print("These have grown:", *grown)
    return 1 if errors or grown else 0


def _collect():
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
