"""Where files go: the standard dialogs, which remember their folder, and our own folder."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from engine.language import _


def data_folder() -> Path:
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    )


def _folder() -> Path:
    return Path(str(QSettings().value("folder", Path.home())))


def remember_folder_of(path: Path) -> None:
    QSettings().setValue("folder", str(path.absolute().parent))


def _dialog(parent: QWidget, title: str, filters: Iterable[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(_folder()), ";;".join(filters))
    # Qt's own Chinese lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))
    return dialog


def _chosen_in(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def ask_to_open(parent: QWidget, title: str, filters: list[str]) -> Path | None:
    dialog = _dialog(parent, title, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen_in(dialog)


def ask_to_save(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` names each suffix on offer. A name typed without one gets the chosen kind's."""
    filters = {f"{text} (*{suffix})": suffix for suffix, text in kinds.items()}
    dialog = _dialog(parent, title, filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(name + next(iter(kinds)) if len(kinds) == 1 else name)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    if path := _chosen_in(dialog):
        remember_folder_of(path)
    return path
