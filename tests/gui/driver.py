"""Uses the window as a person would: by keys, clicks, drops and dialogs."""

import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QPushButton

from gui.window import Window
from resources import FOLDER

SAMPLES = FOLDER / "samples"
INPUTS = Path(__file__).parent.parent / "inputs"
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 60


def spin(milliseconds=1):
    """Unlike QTest.qWait, an event loop lets the workers have the interpreter."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class Driver:
    def __init__(self):
        window = Window()
        window.resize(1280, 720)
        window.show()
        self._use(window)
        self.settle()

    def _use(self, window):
        self.window, self.controller = window, window.controller
        self.document, self.bench = self.controller.document, self.controller.workbench

    def switch_language(self, code, settle=True):
        """Goes on with the window that takes over. Any question fails the test."""
        old, questions = self.window, []

        def refuse(dialog):
            questions.append(dialog.text())
            return QMessageBox.StandardButton.Cancel

        old.replaced.connect(self._use)
        with self.answering(refuse, optional=True):
            self.controller.menus.actions[code].trigger()
        assert not questions and not old.isVisible() and self.window is not old
        if settle:
            self.settle()

    @property
    def fit(self):
        return self.document.fit

    @property
    def iteration(self):
        return self.fit.state.iteration

    @property
    def notice(self):
        return self.window.notice.text.text() if self.window.notice.isVisible() else ""

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, [lane.jobs for lane in self.document.workers.lanes]
            spin()

    def next_scene(self):
        loop = QEventLoop()
        self.document.shown.connect(loop.quit)
        QTimer.singleShot(200, loop, loop.quit)
        loop.exec()

    def settle(self):
        for _twice in range(2):  # A new layout can ask for one more picture.
            spin()
            self.wait_for(lambda: not self.document.workers.busy)

    def quit(self):
        if self.window.isVisible():
            with self.answering(lambda _box: QMessageBox.StandardButton.Discard, optional=True):
                self.window.close()

    def drop(self, *paths, text=None, settle=True):
        data = QMimeData()
        if text is None:
            data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        else:
            data.setText(text)
        copy, middle = Qt.DropAction.CopyAction, self.window.rect().center()
        handle = self.window.windowHandle()
        QApplication.sendEvent(handle, QDragEnterEvent(QPointF(middle), copy, data, LEFT, PLAIN))
        QApplication.sendEvent(handle, QDropEvent(QPointF(middle), copy, data, LEFT, PLAIN))
        self.settle() if settle else spin()

    open = drop

    def sample(self, name):
        self.controller.menus.actions[f"{name.removesuffix('.csv')}.csv"].trigger()
        self.settle()

    def press(self, keys, times=1, settle=True):
        self.wait_for(lambda: self.window.isActiveWindow() or self.window.activateWindow())
        for _time in range(times):
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        if settle:
            self.settle()

    def click(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        near_left = QPoint(8, widget.height() // 2)
        QTest.mouseClick(widget, LEFT, PLAIN, at or near_left)
        self.settle()

    def button(self, text, within=None):
        buttons = (within or self.window).findChildren(QPushButton)
        return next(each for each in buttons if each.text() == text and each.isVisible())

    def choose(self, box, value):
        assert box.isVisible()
        box.setCurrentIndex(list(box.choices).index(value))
        box.activated.emit(box.currentIndex())
        self.settle()

    def type_into(self, box, text):
        assert box.isVisible()
        box.setFocus()
        box.selectAll()
        QTest.keyClick(box, Qt.Key.Key_Backspace)
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def field(self, name):
        forms = [
            self.bench.data_settings.form,
            self.bench.data_settings.split,
            *self.bench.model_settings.forms,
        ]
        return next(form.fields[name] for form in forms if name in form.fields)

    def set(self, **values):
        """Through each setting's own control."""
        for name, value in values.items():
            if name in self.bench.model_settings.more.fields:
                self.bench.model_settings.unfold.setChecked(True)
            box = self.field(name).box
            if hasattr(box, "choices"):
                self.choose(box, value)
            elif isinstance(value, bool):
                assert box.isChecked() != value
                self.click(box)
            else:
                self.type_into(box, str(value))

    def tick(self, checklist, name, column=0):
        item = checklist.item([entry.name for entry in checklist.entries].index(name))
        checklist.list.scrollToItem(item)
        line = checklist.list.visualItemRect(item)
        self.click(
            checklist.list.viewport(),
            QPoint(line.right() - 10 if column else 10, line.center().y()),
        )

    def show_tab(self, *pages):
        """Each a (tabs, page) pair, outermost first."""
        for tabs, page in pages:
            self.click(tabs.bar, tabs.bar.tabRect(tabs.stack.indexOf(page)).center())
            assert tabs.page is page

    @staticmethod
    def spot(plot, x, y):
        return plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))

    def click_plot(self, plot, x, y):
        self.click(plot.viewport(), self.spot(plot, x, y))

    def drag(self, plot, start, end, release=True):
        surface, first, last = plot.viewport(), self.spot(plot, *start), self.spot(plot, *end)
        QTest.mousePress(surface, LEFT, PLAIN, first)
        for step in range(1, 5):
            QTest.mouseMove(surface, first + (last - first) * step / 4)
            self.settle()
        if release:
            QTest.mouseRelease(surface, LEFT, PLAIN, last)
            self.settle()

    def answering(self, *answers, optional=False):
        return _Answers(list(answers), optional)

    def export(self, action, path):
        with self.answering(path):
            self.controller.menus.actions[action].trigger()
            self.settle()
        return path


class _Answers:
    """Answers modal dialogs in turn: a path for a file dialog, a button for a question.

    A function answers every dialog that is left.
    """

    def __init__(self, answers, optional):
        self.answers, self.optional, self.timer = answers, optional, QTimer(interval=5)
        # One may open another.
        self.timer.timeout.connect(lambda: QTimer.singleShot(0, self._answer))

    def __enter__(self):
        self.timer.start()

    def __exit__(self, error, *_details):
        self.timer.stop()
        self.timer.timeout.disconnect()
        assert error or self.optional or not self.answers, "A dialog did not appear."

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, QFileDialog | QMessageBox) or not self.timer.isActive():
            return
        answer = self.answers[0](dialog) if callable(self.answers[0]) else self.answers.pop(0)
        if isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.accept()
        else:
            dialog.button(answer).click()
