"""The window's shell: the menu bar, the pages and drops. It paints before numpy is imported."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QMenuBar, QStackedWidget

from engine.language import _
from gui.layouts import column, holder, row
from gui.panels.notice import Message
from gui.panels.welcome import Welcome

if TYPE_CHECKING:
    from gui.controller import Controller

NAME = "Boundary Lab"
_FRAME = QSize(4, 36)


class Window(QMainWindow):
    first_painted = Signal()
    erred = Signal()
    replaced = Signal(object)
    """By another window, in another language."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(NAME)
        self.setAcceptDrops(True)
        self.bar = QMenuBar(nativeMenuBar=False)
        titles = {
            "file": _("&File"),
            "edit": _("&Edit"),
            "samples": _("&Samples"),
            "lessons": _("&Lessons"),
            "run": _("&Run"),
            "export": _("E&xport"),
            "view": _("&View"),
            "help": _("&Help"),
        }
        self.menus = {name: self.bar.addMenu(title) for name, title in titles.items()}
        self.top = row(self.bar, spacing=0)
        self.notice, self.welcome, self.pages = Message(closable=True), Welcome(), QStackedWidget()
        self.notice.hide()
        self.pages.addWidget(self.welcome)
        self.body = row((self.pages, 1), spacing=0)
        self.setCentralWidget(
            holder(column(holder(self.top, "bar"), (self.body, 1), self.notice, spacing=0))
        )
        self._controller: Controller | None = None
        self._painted = False

        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1440, 880)))
        if isinstance(geometry := QSettings().value("layout/window"), QByteArray):
            self.restoreGeometry(geometry)
        self.welcome.open_asked.connect(lambda: self.controller.opening.ask())
        self.welcome.canvas_asked.connect(lambda: self.controller.opening.new_canvas())
        self.welcome.lesson_chosen.connect(lambda path: self.controller.teaching.open(path))
        self.welcome.sample_chosen.connect(
            lambda sample: self.controller.opening.open_sample(sample)
        )

    @property
    def controller(self) -> "Controller":
        if self._controller is None:
            from gui.controller import Controller

            self._controller = Controller(self)
        return self._controller

    def name_after(self, file: str | None) -> None:
        self.setWindowTitle(f"{file.replace('[*]', '[*][*]')} — {NAME}" if file else NAME)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self.first_painted.emit)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if files_in(data) or (data.hasText() and not data.hasUrls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would let the source delete it.
            event.accept()
            self.welcome.expect_drop(True)

    def dragLeaveEvent(self, _event: QDragLeaveEvent) -> None:
        self.welcome.expect_drop(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.welcome.expect_drop(False)
        files = files_in(event.mimeData())
        text = "" if files else event.mimeData().text()
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # After the drop has returned, or a question would freeze the program that it came from.
        QTimer.singleShot(0, self, lambda: self.controller.opening.receive(files, text))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._controller and not self._controller.close():
            event.ignore()
        elif not self.isFullScreen():
            QSettings().setValue("layout/window", self.saveGeometry())


def files_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
