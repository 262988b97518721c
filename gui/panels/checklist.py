"""A list of ticks, each with a remark beside it."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from engine.language import _, pgettext
from gui.layouts import STRETCH, column, row
from gui.theme import theme
from gui.widgets import button, described, label, tooltip

MOST_LINES_AT_ONCE = 6


class Entry(NamedTuple):
    name: str
    ticked: bool
    remark: str
    help: str = ""
    is_switch: bool = False


class Checklist(QWidget):
    ticked = Signal(object)

    def __init__(self, name: str, help: str) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self.list = described(QTreeWidget(), name, help)
        self.list.setColumnCount(2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.itemChanged.connect(self._announce)
        self.all = button(
            _("All"),
            _("Tick every line."),
            lambda: self.ticked.emit([each.name for each in self.entries]),
            "link",
        )
        self.none = button(
            pgettext("tick", "None"),
            _("Clear every tick, to pick just a few."),
            lambda: self.ticked.emit([]),
            "link",
        )
        self.setLayout(
            column(row(label(name), STRETCH, self.all, self.none, spacing=0), self.list, spacing=2)
        )
        theme.changed.connect(self._recolour)

    def item(self, place: int) -> QTreeWidgetItem:
        item = self.list.topLevelItem(place)
        assert item
        return item

    def _announce(self) -> None:
        checked = Qt.CheckState.Checked
        self.ticked.emit(
            [
                each.name
                for place, each in enumerate(self.entries)
                if self.item(place).checkState(0) == checked
            ]
        )

    def _recolour(self) -> None:
        self.show_entries(self.entries, afresh=True)

    def show_entries(self, entries: Sequence[Entry], afresh: bool = False) -> None:
        with QSignalBlocker(self.list):
            if [each.name for each in entries] != [each.name for each in self.entries]:
                self.list.clear()
                self.list.addTopLevelItems([QTreeWidgetItem([each.name]) for each in entries])
                self.list.scrollToTop()
                afresh = True
            for place, entry in enumerate(entries):
                item = self.item(place)
                item.setCheckState(
                    0, Qt.CheckState.Checked if entry.ticked else Qt.CheckState.Unchecked
                )
                if afresh or entry != self.entries[place]:
                    item.setText(1, entry.remark)
                    item.setToolTip(0, tooltip(entry.name))
                    item.setToolTip(1, tooltip(entry.help))
                    item.setTextAlignment(
                        1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                    )
                    item.setForeground(
                        1, QColor(theme.colours.accent if entry.is_switch else theme.colours.muted)
                    )
        self.entries = entries
        widest = max(
            map(self.fontMetrics().horizontalAdvance, {each.remark for each in entries}), default=0
        )
        self.list.setColumnWidth(1, widest + 12)
        lines = len(entries) if len(entries) <= MOST_LINES_AT_ONCE else MOST_LINES_AT_ONCE + 0.5
        self.list.setFixedHeight(int(max(lines, 1) * max(self.list.sizeHintForRow(0), 16)) + 4)
        for link in (self.all, self.none):
            link.setVisible(len(entries) > 3)
