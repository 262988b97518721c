"""The Help menu's dialogs."""

from PySide6.QtWidgets import QMessageBox, QWidget

from engine import __version__
from engine.language import _


def show_about(parent: QWidget) -> None:
    QMessageBox.about(parent, _("About Boundary Lab"), f"Boundary Lab {__version__}")
