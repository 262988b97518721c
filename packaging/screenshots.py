"""Retake the manual's pictures from the real window. Without a display, run it under xvfb-run."""

import os
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from gui.app import prepare  # noqa: E402
from gui.window import Window  # noqa: E402

IMAGES = ROOT / "docs" / "images"
ITERATIONS = (*range(13), 15, 18, 22, 28, 36, 48, 64, 90, 130, 190)


def picture(window: Window) -> Image.Image:
    """Once all the window's work is done."""
    quiet_turns = 0
    while quiet_turns < 3:
        loop = QEventLoop()
        QTimer.singleShot(30, loop.quit)
        loop.exec()
        quiet_turns = 0 if window.controller.document.workers.busy else quiet_turns + 1
    return ImageQt.fromqpixmap(window.grab()).convert("RGB")


def main() -> None:
    application = QApplication([])
    prepare(application)
    window = Window()
    window.resize(1280, 760)
    window.show()
    controller = window.controller
    controller.menus.actions["exams.csv"].trigger()
    picture(window)
    frames = []
    for iteration in ITERATIONS:
        controller.playback.go_to(iteration)
        frames.append(picture(window))
    frames[6].save(IMAGES / "window.png", optimize=True)
    palette = frames[6].quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [900, *[260] * (len(rest) - 1), 1800]
    first.save(
        IMAGES / "descent.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:  # So that nobody's own layout or theme shows.
        os.environ["XDG_DATA_HOME"] = scratch
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        main()
