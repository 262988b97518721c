"""How quick the real window is. It uses the display if there is one."""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.fit import finished
from engine.run import THE_END
from gui.app import prepare
from tests.gui.driver import LEFT, PLAIN, Driver, spin

ROOT = Path(__file__).parents[2]
PACKAGED = ROOT / "dist" / "boundarylab" / "boundarylab"


class Watch(QObject):
    """Counts a widget's paints, and finds the longest wait that an event would have had."""

    def __init__(self, widget):
        super().__init__()
        self.widget, self.paints, self.stall = widget, 0, 0.0
        self.timer = QTimer(self, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._tick)

    def __enter__(self):
        self.widget.installEventFilter(self)
        self.began = self.last = time.perf_counter()
        self.timer.start()
        return self

    def __exit__(self, *_details):
        self._tick()
        self.timer.stop()
        self.widget.removeEventFilter(self)
        self.seconds = time.perf_counter() - self.began

    def _tick(self):
        now = time.perf_counter()
        self.stall, self.last = max(self.stall, now - self.last), now

    def eventFilter(self, _watched, event):
        self.paints += event.type() == QEvent.Type.Paint
        return False

    @property
    def rate(self):
        return (
            f"{self.paints / self.seconds:.0f} frames/s, longest stall {1000 * self.stall:.0f} ms"
        )

    @property
    def duration(self):
        return f"{self.seconds:.2f} s, longest stall {1000 * self.stall:.0f} ms"


def table(folder, random, rows, features, classes=2):
    path = folder / f"{rows}x{features}x{classes}.csv"
    cells = random.normal(size=(rows, features)) + random.normal(size=(rows, 1))
    scores = cells @ random.normal(size=(features, classes)) / features**0.5 + random.gumbel(
        size=(rows, classes)
    )
    pd.DataFrame(cells.round(4)).add_prefix("x").assign(y=scores.argmax(axis=1)).to_csv(
        path, index=False
    )
    return path


def until_scene(app, act, condition=lambda: True):
    """From the act until the scene that answers it has been painted."""
    earlier, began = app.document.scene, time.perf_counter()
    act()
    while app.document.scene is earlier or not app.fit or not condition():
        app.next_scene()
    QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
    spin(0)
    return time.perf_counter() - began


def repeatedly(act, seconds=2.0, milliseconds=8):
    """As often as a 125 Hz mouse would."""
    timer, turns = (
        QTimer(interval=milliseconds, timerType=Qt.TimerType.PreciseTimer),
        iter(range(10**6)),
    )
    timer.timeout.connect(lambda: act(next(turns)))
    timer.start()
    spin(int(1000 * seconds))
    timer.stop()


def dropping(app, path):
    with Watch(app.window) as watch:
        until_scene(
            app, lambda: app.drop(path, settle=False), lambda: app.fit.run.table.name == path.name
        )
    app.settle()
    return watch.duration


def playing(app, meanwhile=lambda _turn: None, watched=None):
    app.document.change(rate=0.001)
    app.settle()
    app.controller.playback.speed = 1000
    with Watch(watched or app.bench.boundary.plot.viewport()) as watch:
        app.controller.playback.toggle()
        repeatedly(meanwhile, 3)
    app.controller.playback.pause()
    app.settle()
    return watch.rate


def panning(app):
    box = app.bench.boundary.plot.box

    def pan(turn):
        box.translateBy((0.05 * np.cos(turn / 20), 0))
        box.scaleBy((1 + 0.01 * np.cos(turn / 30),) * 2)
        app.bench.boundary.plot.moved.emit()

    return pan


def small_tables(app, folder, random):
    yield "Drop to first picture, 1,000×2", dropping(app, table(folder, random, 1000, 2))
    app.document.change(rate=0.001)
    app.settle()
    steps = [until_scene(app, lambda: app.press("F8", settle=False)) for _step in range(60)]
    yield "One step, key to pixels, 1,000×2", f"median {1000 * statistics.median(steps):.0f} ms"

    view = app.bench.boundary
    view.editor.switch.click()
    app.settle()
    start = app.spot(view.plot, view.drawing.plane.x[0], view.drawing.plane.y[0])
    QTest.mousePress(view.plot.viewport(), LEFT, PLAIN, start)
    with Watch(view.plot.viewport()) as watch:
        repeatedly(
            lambda turn: QTest.mouseMove(
                view.plot.viewport(), start + type(start)(5 + turn % 60, 0)
            )
        )
    QTest.mouseRelease(view.plot.viewport(), LEFT)
    app.document.undo_stack.undo()
    yield "Dragging a point, 1,000×2", watch.rate

    began = time.perf_counter()
    until_scene(
        app,
        lambda: app.controller.menus.actions["exams.csv"].trigger(),
        lambda: app.fit.run.table.name == "exams.csv",
    )
    app.wait_for(lambda: app.bench.landscape.landscape)
    yield "Opening a sample until its landscape shows", f"{time.perf_counter() - began:.2f} s"

    app.document.change(rate=1e-6, iterations=1_000_000)
    app.settle()
    began = time.perf_counter()
    finished(app.fit.run.table, app.fit.run.recipe.changed(iterations=200_000))
    headless = 5 * (time.perf_counter() - began)
    shown = until_scene(
        app, lambda: app.controller.playback.go_to(THE_END), lambda: app.fit.is_final
    )
    yield (
        "A million iterations to the end, 120×2",
        f"{shown:.1f} s, {headless / shown:.0%} of the engine's own speed",
    )
    seeks = [
        until_scene(app, lambda to=to: app.controller.playback.go_to(to))
        for to in random.integers(10**6, size=30).tolist()
    ]
    yield "Seeking among them", f"slowest {1000 * max(seeks):.0f} ms"

    dropping(app, table(folder, random, 1000, 10, 11))
    yield "Play, 1,000×10, 11 classes, softmax", playing(app)
    app.document.change(multiclass="ovo")
    yield "Play, 1,000×10, 11 classes, one-vs-one", playing(app)


def large_tables(app, folder, random):
    dropping(app, table(folder, random, 100_000, 20))
    yield "Play, 100,000×20", playing(app)
    app.bench.tabs.open(app.bench.results)
    app.settle()
    slider = app.bench.results.threshold.slider
    slider.setSliderDown(True)
    with Watch(app.bench.boundary.plot.viewport()) as watch:
        repeatedly(lambda turn: slider.setValue(20 + turn % 60))
    slider.setSliderDown(False)
    yield "Dragging the threshold, 100,000×20", watch.rate

    yield "Drop to first picture, 1,000,000×20", dropping(app, table(folder, random, 1_000_000, 20))
    rows = app.bench.table.view

    def scroll(turn):
        rows.verticalScrollBar().setValue(turn * 997)

    for name, act, widget in (
        ("Pan and zoom", panning(app), app.bench.boundary.plot.viewport()),
        ("Scroll", scroll, rows.viewport()),
    ):
        with Watch(widget) as watch:
            repeatedly(act)
        yield f"{name}, 1,000,000×20", watch.rate
        yield f"{name} while it plays", playing(app, act, widget)
    yield "Memory in use", f"{resident_megabytes(os.getpid())} MB"
    with Watch(app.window) as watch:
        rows.sort_by(0)
        app.settle()
    yield "Sorting by probability", watch.duration
    for name, act in (
        ("Editing a cell", lambda: rows.model().setData(rows.model().index(0, 2), "1.5")),
        ("Undoing that", app.document.undo_stack.undo),
    ):
        with Watch(app.window) as watch:
            until_scene(app, act, lambda: app.document.is_current)
        app.settle()
        yield name, watch.duration
    app.controller.saving.path = folder / "large.blab"
    with Watch(app.window) as watch:
        app.controller.saving.save()
        app.wait_for(lambda: not app.document.workers.writing.jobs)
    yield "Saving it as a project", watch.duration
    earlier = app.fit.run.table
    with Watch(app.window) as watch:
        until_scene(
            app,
            lambda: app.drop(folder / "large.blab", settle=False),
            lambda: app.fit.run.table is not earlier,
        )
    yield "Opening that project", watch.duration


def resident_megabytes(process):
    status = Path(f"/proc/{process}/status")
    return (
        int(status.read_text().partition("VmRSS:")[2].split()[0]) // 1024
        if status.exists()
        else "?"
    )


def launching():
    """The packaged application, until the X server has mapped its window."""
    times = []
    for _launch in range(7):
        began = time.perf_counter()
        with subprocess.Popen([PACKAGED]) as process:
            search = [
                "xdotool",
                "search",
                "--all",
                "--onlyvisible",
                "--pid",
                str(process.pid),
                "--name",
                "^Boundary Lab$",
            ]
            while subprocess.run(search, capture_output=True, check=False).returncode:
                assert process.poll() is None
                time.sleep(0.01)
            times.append(time.perf_counter() - began)
            at_first = resident_megabytes(process.pid)
            time.sleep(2)
            memory = resident_megabytes(process.pid)
            process.kill()
    return f"median {statistics.median(times):.2f} s, {at_first} MB; {memory} MB once fully loaded"


def report(seed):
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=scratch, XDG_DATA_HOME=scratch)
        print("| In the window, at 1280×720 | Measured |\n|---|---|")
        if PACKAGED.exists() and os.environ.get("DISPLAY"):
            print(f"| Launch of the packaged application | {launching()} |")
        application = QApplication([])
        prepare(application)
        gc.disable()
        app, random = Driver(), np.random.default_rng(seed)
        app.controller.warm_up()
        app.settle()
        for group in (small_tables, large_tables):
            for name, figure in group(app, Path(scratch), random):
                print(f"| {name} | {figure} |")
                gc.collect()
        app.quit()
        gc.enable()
