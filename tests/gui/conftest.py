"""A real window with real threads. A test fails on a leaked thread or an exception in a slot."""

import gc
import os
import threading

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, QStandardPaths

from gui.app import prepare
from gui.theme import theme
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture
def new_app(application, qtbot, tmp_path, monkeypatch):
    """Opens windows that share one scratch home, as successive launches would."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings")
    )
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _kind: str(tmp_path / "data"))
    theme.apply()
    gc.disable()  # As in the application: Qt objects must not be collected on a worker's thread.
    drivers = []

    def launch():
        drivers.append(Driver())
        return drivers[-1]

    yield launch
    for driver in drivers:
        driver.quit()
        driver.window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    drivers.clear()
    gc.collect()
    gc.enable()
    assert not [each.name for each in threading.enumerate() if each.name.startswith("lane-")]


@pytest.fixture
def app(new_app):
    return new_app()
