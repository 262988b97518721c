"""The manual and the About box, both read from files that ship with the application."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QPlainTextEdit, QTextBrowser, QWidget

from engine import __version__
from engine.language import _
from engine.samples import samples
from gui.layouts import STRETCH, Tabs, column, row
from gui.theme import theme
from gui.widgets import button, described, label
from resources import FOLDER

MANUAL = next(folder for folder in (FOLDER / "docs", FOLDER.parent / "docs") if folder.is_dir())
"""Inside the resources once installed, and beside them in a checkout."""
_FIRST_PAGES = (
    "first-ten-minutes",
    "teaching",
    "analysing",
    "reading-tables",
    "findings-and-limits",
    "mathematics",
    "commands",
)


_IMAGE_WIDTH = 740


class _Pages(QTextBrowser):
    """Markdown, with links that lead only to other pages of the manual."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        described(self, _("Page"), "")
        self.document().setDocumentMargin(16)

    def show_markdown(self, text: str) -> None:
        self.document().setMarkdown(text, QTextDocument.MarkdownFeature.MarkdownDialectGitHub)
        for block in self._headings():
            spaced = block.blockFormat()
            spaced.setTopMargin(16)
            spaced.setBottomMargin(6)
            QTextCursor(block).setBlockFormat(spaced)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                form = table.format()
                form.setCellPadding(5)
                form.setBorder(1)
                form.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                form.setBorderCollapse(True)
                form.setBorderBrush(QColor(theme.colours.border))
                table.setFormat(form)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def scroll_to_heading(self, fragment: str) -> None:
        for block in self._headings():
            if block.text().lower().replace(" ", "-") == fragment:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(int(top))
                return

    def _headings(self) -> Iterator[QTextBlock]:
        blocks = map(self.document().findBlockByNumber, range(self.document().blockCount()))
        return (block for block in blocks if block.blockFormat().headingLevel())

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Qt would show a screenshot at full size, or shrink it coarsely."""
        image = QImage(str(MANUAL / QUrl(name).path()))
        if image.isNull():
            return None
        ratio = self.devicePixelRatioF()
        image = image.scaledToWidth(
            int(_IMAGE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        return image


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Manual"))
        order = {name: place for place, name in enumerate(_FIRST_PAGES)}
        self.paths = sorted(
            MANUAL.glob("*.md"), key=lambda path: (order.get(path.stem, len(order)), path.stem)
        )
        self.contents = described(QListWidget(), _("Contents"), _("The pages of the manual."))
        self.page = _Pages()
        self.contents.addItems(
            [
                path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
                for path in self.paths
            ]
        )
        self.contents.setFixedWidth(210)
        self.contents.setSpacing(2)
        self.contents.setWordWrap(True)
        self.setLayout(row(self.contents, (self.page, 1), margins=8))
        self.contents.currentRowChanged.connect(self._open)
        self.page.anchorClicked.connect(self._follow)
        self.contents.setCurrentRow(0)
        self.resize(1040, 660)

    def _open(self, place: int) -> None:
        self.page.show_markdown(self.paths[place].read_text(encoding="utf-8"))

    def _follow(self, link: QUrl) -> None:
        names = [path.name for path in self.paths]
        if link.fileName() in names:
            self.contents.setCurrentRow(names.index(link.fileName()))
        if link.hasFragment():
            self.page.scroll_to_heading(link.fragment())


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("About Boundary Lab"))
        self.notices, self.credits = _Pages(), _Pages()
        self.notices.show_markdown((FOLDER / "notices.md").read_text(encoding="utf-8"))
        self.credits.show_markdown(
            "\n".join(f"- **{_(each.title)}**: {_(each.credit)}" for each in samples())
        )
        pages: list[tuple[str, str, QWidget]] = [
            (_("Libraries"), _("The software that Boundary Lab is built on."), self.notices),
            (_("Data"), _("Where the samples come from."), self.credits),
        ]
        # Gathered when the application is built.
        if (licences := FOLDER / "licences.txt").exists():
            texts = described(
                QPlainTextEdit(licences.read_text(encoding="utf-8"), readOnly=True),
                _("Licences"),
                "",
            )
            pages.append((_("Licences"), _("The full terms of the bundled libraries."), texts))
        close = button(_("Close"), _("Close this box."), self.accept)
        title = label(f"Boundary Lab {__version__}", "hero")
        self.setLayout(
            column(
                title,
                label(_("See and trust a classifier."), "muted"),
                (Tabs(_("Notices"), pages), 1),
                row(STRETCH, close),
                margins=14,
            )
        )
        self.resize(700, 560)
