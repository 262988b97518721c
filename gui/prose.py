"""Wrapped text with typeset formulas. It is built span by span, so nothing in it is ever HTML."""

from math import ceil

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.lessons.formulas import EM, typeset
from engine.lessons.markup import Paragraphs, Span
from gui.theme import theme

_FORMULA_SCALE = 1.2  # The formulas' typeface is smaller than the window's at the same size.
_LINE_HEIGHT, _PARAGRAPH_GAP = 1.15, 7
_TALLEST_FORMULA = 600


class Prose(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: Paragraphs = []
        self._pages: dict[int, QTextDocument] = {}
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        theme.changed.connect(self._forget)

    def say(self, paragraphs: Paragraphs) -> None:
        if paragraphs != self.paragraphs:
            self.paragraphs = paragraphs
            self.setAccessibleName(
                "\n".join("".join(span.text for span in spans) for spans in paragraphs)
            )
            self._forget()
        self.setVisible(bool(paragraphs))

    def _forget(self) -> None:
        self._pages.clear()
        self.updateGeometry()
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._forget()

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return ceil(self._page(width).size().height())

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            context = QAbstractTextDocumentLayout.PaintContext()
            self._page(self.width()).documentLayout().draw(painter, context)

    def _page(self, width: int) -> QTextDocument:
        if width not in self._pages:
            self._pages = {width: self._laid_out(width)}
        return self._pages[width]

    def _laid_out(self, width: int) -> QTextDocument:
        page = QTextDocument()
        page.setDefaultFont(self.font())
        page.setDocumentMargin(0)
        page.setTextWidth(width)
        cursor = QTextCursor(page)
        for place, spans in enumerate(self.paragraphs):
            block = QTextBlockFormat()
            # Tall enough for a small formula, so that lines are evenly spaced.
            block.setLineHeight(
                _LINE_HEIGHT * self.fontMetrics().height(),
                QTextBlockFormat.LineHeightTypes.MinimumHeight.value,
            )
            if spans[0].kind == "display":
                block.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            if place:
                block.setTopMargin(_PARAGRAPH_GAP)
                cursor.insertBlock()
            cursor.setBlockFormat(block)
            for span in spans:
                if span.kind in ("formula", "display"):
                    self._insert_formula(cursor, span, width)
                else:
                    style = QTextCharFormat()
                    style.setForeground(QColor(theme.colours.text))
                    if span.kind == "bold":
                        style.setFontWeight(QFont.Weight.DemiBold)
                    cursor.insertText(span.text, style)
        return page

    def _insert_formula(self, cursor: QTextCursor, span: Span, room: int) -> None:
        formula = typeset(span.text, span.kind == "formula")
        renderer, ratio = QSvgRenderer(formula.svg), self.devicePixelRatioF()
        box = renderer.viewBoxF()
        scale = min(
            _FORMULA_SCALE * self.fontInfo().pixelSize() / EM,
            max(room - 1, 1) / max(box.width(), 1),
            _TALLEST_FORMULA / max(box.height(), 1),
        )
        # Qt centres a picture a quarter of an x above the baseline, so it is padded to suit.
        height = box.height() * scale
        below = formula.depth * scale + self.fontMetrics().xHeight() / 4
        half = ceil(max(below, height - below))
        size = QSize(ceil(box.width() * scale), 2 * half)
        image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            renderer.render(painter, QRectF(0, half + below - height, box.width() * scale, height))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(image.rect(), QColor(theme.colours.text))
        picture = QTextImageFormat()
        picture.setName(f"formula:{cursor.position()}")
        picture.setWidth(size.width())
        picture.setHeight(size.height())
        picture.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        cursor.document().addResource(
            QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), image
        )
        cursor.insertImage(picture)
