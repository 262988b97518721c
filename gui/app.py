"""Starts the window."""

import argparse
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from engine import __version__
from engine.finding import Refusal
from engine.language import _
from engine.lessons.lesson import find_lesson, read_lesson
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


def run(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="boundarylab",
        add_help=False,
        usage=_("%(prog)s [FILE | --lesson NAME], or see %(prog)s --help"),
    )
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument("file", nargs="?", type=Path)
    subject.add_argument("--lesson", type=_lesson_file)
    options = parser.parse_args(arguments)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = QApplication(["boundarylab"])
    prepare(application)
    window = Window()
    kept = []

    def finish_starting() -> None:
        from pyqtgraph.util.garbage_collector import GarbageCollector

        # Collecting Qt objects on a worker's thread would crash, so it is done on this one.
        kept.append(GarbageCollector())
        controller = window.controller
        if options.lesson:
            controller.teaching.open(options.lesson, then=controller.saving.offer_recovery)
        elif options.file:
            controller.opening.open(options.file, then=controller.saving.offer_recovery)
        else:
            controller.saving.offer_recovery()
            controller.warm_up()

    window.first_painted.connect(finish_starting)
    window.show()
    return application.exec()
