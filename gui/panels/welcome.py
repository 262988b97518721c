"""The empty state: a place to drop a table, with the samples one click away."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from engine.language import _
from engine.samples import samples
from gui.widgets import STRETCH, button, column, holder, label, row, scrolling, styled
from resources import FOLDER

_TILES_A_LINE = 4


def tile(title: str, about: str, help: str, action: Callable[[], object]) -> QPushButton:
    made = button("", help, action, "tile")
    made.setAccessibleName(title)
    made.setLayout(
        column(
            label(title, "title"),
            label(about, "muted", wrap=True),
            STRETCH,
            margins=(11, 8, 9, 6),
            spacing=1,
        )
    )
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    made.setFixedHeight(made.fontMetrics().height() * 4 + 14)
    return made


class Welcome(QWidget):
    open_asked = Signal()
    canvas_asked = Signal()
    sample_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        icon = label()
        icon.setPixmap(QIcon(str(FOLDER / "icons" / "boundarylab.png")).pixmap(56))
        self.open = button(
            _("Open a file…"),
            _("A CSV or other text table, a workbook, a model or a project (Ctrl+O)."),
            self.open_asked.emit,
            "primary",
        )
        self.canvas = button(
            _("Draw your own points"), _("Start from a blank canvas."), self.canvas_asked.emit
        )
        lines = [
            icon,
            label(_("Drop a table here"), "hero"),
            label(
                _(
                    "CSV, Excel or any text table, with a column of classes. It never leaves "
                    "this computer."
                ),
                "muted",
            ),
        ]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.target = holder(
            column(
                STRETCH,
                *lines,
                row(STRETCH, self.open, self.canvas, STRETCH, margins=6),
                STRETCH,
                margins=12,
            ),
            "drop",
        )

        self.tiles = {
            sample.file: tile(
                _(sample.title),
                _(sample.about),
                _(sample.credit),
                partial(self.sample_chosen.emit, sample),
            )
            for sample in samples()
        }
        grid = QGridLayout()
        grid.setSpacing(8)
        for place, made in enumerate(self.tiles.values()):
            grid.addWidget(made, *divmod(place, _TILES_A_LINE))
        self.sections = column(
            (self.target, 1),
            label(_("Or try a sample"), "section"),
            grid,
            margins=(0, 14, 0, 14),
            spacing=8,
        )
        page = holder(self.sections)
        page.setMaximumWidth(1120)
        self.setLayout(row(scrolling(row(STRETCH, (page, 100), STRETCH, margins=(14, 0, 14, 0)))))

    def expect_drop(self, expected: bool) -> None:
        styled(self.target, "drop-now" if expected else "drop")
