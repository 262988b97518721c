"""An unexpected error: log it, keep a copy of the work, and say so plainly."""

import logging
import platform
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMessageBox

from engine import __version__
from engine.language import _
from gui.folders import data_folder
from gui.window import NAME, Window

_LARGEST_LOG = 500_000


def log_path() -> Path:
    return data_folder() / "errors.log"


def report_error(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """For `sys.excepthook`. The window stays open, so the work can still be saved."""
    details = f"Boundary Lab {__version__}, {platform.platform()}\n" + "".join(
        traceback.format_exception(kind, error, trace)
    )
    if sys.stderr:
        sys.stderr.write(details)
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        log = RotatingFileHandler(
            log_path(), maxBytes=_LARGEST_LOG, backupCount=1, encoding="utf-8"
        )
        log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.handle(logging.makeLogRecord({"msg": details}))
        log.close()
    windows = [
        each
        for each in QApplication.topLevelWidgets()
        if isinstance(each, Window) and each.isVisible()
    ]
    # An error that repeats with every frame must not bury the window in dialogs.
    if windows and not windows[0].findChild(QMessageBox, "error"):
        windows[0].erred.emit()
        _dialog(windows[0], details).show()


def _dialog(window: Window, details: str) -> QMessageBox:
    dialog = QMessageBox(window)
    dialog.setObjectName("error")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setIcon(QMessageBox.Icon.Warning)
    dialog.setWindowTitle(NAME)
    dialog.setTextFormat(Qt.TextFormat.PlainText)
    dialog.setText(
        _("Something went wrong inside Boundary Lab. Your work is still open, and you can save it.")
    )
    dialog.setInformativeText(_("The details are in {path}.").format(path=log_path()))
    dialog.setDetailedText(details)
    copy = dialog.addButton(_("Copy the details"), QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
    dialog.addButton(QMessageBox.StandardButton.Close)
    return dialog
