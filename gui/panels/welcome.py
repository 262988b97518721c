"""The empty state: a place to drop a table, with the samples and lessons one click away."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QSizePolicy, QWidget

from engine.language import _
from engine.lessons.lesson import shipped, shipped_lessons
from engine.samples import samples
from gui.layouts import STRETCH, Tabs, column, drop_target, holder, row, scrolling
from gui.widgets import button, label, styled
from resources import FOLDER

_SAMPLES_A_LINE, _LESSONS_A_LINE = 4, 5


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


def _grid(tiles: Iterable[QPushButton], a_line: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(8)
    grid.setContentsMargins(0, 4, 0, 0)
    for place, made in enumerate(tiles):
        grid.addWidget(made, *divmod(place, a_line))
    return grid


def _invitation() -> list[QLabel]:
    icon = label()
    icon.setPixmap(QIcon(str(FOLDER / "icons" / "boundarylab.png")).pixmap(56))
    return [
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


class Welcome(QWidget):
    open_asked = Signal()
    canvas_asked = Signal()
    sample_chosen = Signal(object)
    lesson_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.open = button(
            _("Open a file…"),
            _("A CSV or other text table, a workbook, a model or a project (Ctrl+O)."),
            self.open_asked.emit,
            "primary",
        )
        self.canvas = button(
            _("Draw your own points"), _("Start from a blank canvas."), self.canvas_asked.emit
        )
        self.target = drop_target(_invitation(), self.open, self.canvas)

        self.tiles = {
            sample.file: tile(
                _(sample.title),
                _(sample.about),
                _(sample.credit),
                partial(self.sample_chosen.emit, sample),
            )
            for sample in samples()
        }
        self.lesson_tiles: dict[str, QPushButton] = {}
        self.lessons, sample_page = QWidget(), holder(_grid(self.tiles.values(), _SAMPLES_A_LINE))
        pages = [
            (_("Samples"), _("Tables to try."), sample_page),
            (_("Lessons"), _("Short guided experiments, in teaching order."), self.lessons),
        ]
        self.tabs = Tabs(_("Samples and lessons"), pages)
        self.tabs.stack.setMinimumHeight(sample_page.sizeHint().height())
        self.tabs.bar.currentChanged.connect(self._list_lessons)
        page = holder(column((self.target, 1), self.tabs, margins=(0, 14, 0, 14), spacing=8))
        page.setMaximumWidth(1120)
        self.setLayout(row(scrolling(row(STRETCH, (page, 100), STRETCH, margins=(14, 0, 14, 0)))))

    def _list_lessons(self) -> None:
        """When first asked for, so that the window need not wait for their files."""
        if not self.lesson_tiles:
            self.lesson_tiles = {
                name: tile(
                    f"{number}. {_(lesson.title)}",
                    _(lesson.about),
                    _(lesson.about),
                    partial(self.lesson_chosen.emit, shipped()[name]),
                )
                for number, (name, lesson) in enumerate(shipped_lessons().items(), 1)
            }
            self.lessons.setLayout(_grid(self.lesson_tiles.values(), _LESSONS_A_LINE))

    def expect_drop(self, expected: bool) -> None:
        styled(self.target, "drop-now" if expected else "drop")
