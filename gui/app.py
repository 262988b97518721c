"""Starts the window."""

import argparse
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from engine import __version__
from engine.finding import Refusal
from engine.language import _
from engine.lessons.lesson import find_lesson, read_lesson
from gui.crash import report_error
from gui.languages import speak
from gui.theme import theme
from gui.window import Window
from resources import FOLDER


def prepare(application: QApplication) -> None:
    application.setOrganizationName("boundarylab")
    application.setApplicationName("boundarylab")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("boundarylab")
    application.setWindowIcon(QIcon(str(FOLDER / "icons" / "boundarylab.png")))
    application.setStyle("Fusion")
    theme.apply()
    application.styleHints().colorSchemeChanged.connect(theme.apply)
    sys.setswitchinterval(0.0002)  # A busy worker hands the interpreter back at once.


def _lesson_file(name: str) -> Path:
    try:
        read_lesson(path := find_lesson(name))
    except Refusal as refusal:
        raise argparse.ArgumentTypeError(str(refusal)) from refusal
    return path


class _Launcher(QObject):
    """Keeps the one window alive, and hands it the files that macOS sends as events."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.collector: object = None
        self._keep(window)

    def _keep(self, window: Window) -> None:
        self.window = window
        window.replaced.connect(self._keep)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.window.controller.opening.open(Path(event.file()))
        return False

    def finish_starting(self, options: argparse.Namespace) -> None:
        from pyqtgraph.util.garbage_collector import GarbageCollector

        # Collecting Qt objects on a worker's thread would crash, so it is done on this one.
        self.collector = GarbageCollector()
        controller = self.window.controller
        if options.lesson:
            controller.teaching.open(options.lesson, then=controller.saving.offer_recovery)
        elif options.file:
            controller.opening.open(options.file, then=controller.saving.offer_recovery)
        else:
            controller.saving.offer_recovery()
            controller.warm_up()


def run(arguments: Sequence[str], language: str | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="boundarylab",
        add_help=False,
        usage=_("%(prog)s [FILE | --lesson NAME] [--language en|zh], or see %(prog)s --help"),
    )
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument("file", nargs="?", type=Path)
    subject.add_argument("--lesson", type=_lesson_file)
    options = parser.parse_args(arguments)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = QApplication(["boundarylab"])
    prepare(application)
    speak(language)
    sys.excepthook = report_error
    launcher = _Launcher(Window())
    if sys.platform == "darwin":
        application.installEventFilter(launcher)
    launcher.window.first_painted.connect(lambda: launcher.finish_starting(options))
    launcher.window.show()
    return application.exec()
