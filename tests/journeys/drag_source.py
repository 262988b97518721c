"""Stand in for a file manager: a small window at the top left, from which FILE can be dragged.

It prints a line when the window under the pointer agrees to take the file.
"""

import sys

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QWidget


def report(action):
    if action == Qt.DropAction.CopyAction:
        print("welcome", flush=True)


class DragSource(QWidget):
    def mousePressEvent(self, event):
        payload = QMimeData()
        payload.setUrls([QUrl.fromLocalFile(sys.argv[1])])
        drag = QDrag(self)
        drag.setMimeData(payload)
        drag.actionChanged.connect(report)
        drag.exec(Qt.DropAction.CopyAction)


if __name__ == "__main__":
    application = QApplication([])
    source = DragSource()
    source.setWindowFlag(Qt.WindowType.X11BypassWindowManagerHint)
    source.setWindowTitle("drag source")
    source.setGeometry(0, 0, 30, 30)
    source.show()
    application.exec()
