"""A plot as a figure, with its title, legend and captions: PNG, SVG or PDF."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem

from gui.plots.view import PlotView
from gui.theme import theme

_MARGIN = 12
_SMALLEST = QSize(480, 330)


def figure_image(view: PlotView, scale: int = 2) -> QImage:
    with _laid_out(view) as size:
        image = QImage(size * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        _paint(view, image, size)
    image.setDevicePixelRatio(1)
    return image


def figure_bytes(view: PlotView, suffix: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        with _laid_out(view) as size:
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(buffer)
            drawing.setResolution(view.logicalDpiX())
            drawing.setSize(size)
            drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
            drawing.setTitle(view.title)
            _paint(view, drawing, size)
    elif suffix == ".pdf":
        with _laid_out(view) as size:
            page = QPdfWriter(buffer)
            page.setResolution(view.logicalDpiX())
            page.setPageSize(
                QPageSize(
                    QSizeF(size) * 72 / view.logicalDpiX(),
                    QPageSize.Unit.Point,
                    "",
                    QPageSize.SizeMatchPolicy.ExactMatch,
                )
            )
            page.setPageMargins(QMarginsF())
            _paint(view, page, size)
    else:
        figure_image(view).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _text_lines(view: PlotView) -> tuple[int, int]:
    """Above the plot and below it."""
    return 1 + view.legend.line_count(view.plot.width()), len(list(filter(None, view.captions)))


@contextmanager
def _laid_out(view: PlotView) -> Iterator[QSize]:
    """A small plot is enlarged for the moment, and markers are drawn as shapes and not pixmaps."""
    plot = view.plot
    size, items = plot.size(), [(item, item.cacheMode()) for item in plot.scene().items()]
    plot.resize(size.expandedTo(_SMALLEST) if view.isVisible() else _SMALLEST)
    plot.resizeEvent(None)
    plot.getPlotItem().layout.activate()
    for item, _mode in items:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        if hasattr(item, "setExportMode"):
            item.setExportMode(True, {"antialias": True})
    try:
        yield plot.size() + QSize(
            2 * _MARGIN, 2 * _MARGIN + sum(_text_lines(view)) * view.fontMetrics().height()
        )
    finally:
        for item, mode in items:
            item.setCacheMode(mode)
            if hasattr(item, "setExportMode"):
                item.setExportMode(False)
        plot.resize(size)
        plot.resizeEvent(None)


def _paint(view: PlotView, device: QPaintDevice, size: QSize) -> None:
    plot, metrics = view.plot, view.fontMetrics()
    line, width, above = metrics.height(), plot.width(), _text_lines(view)[0]
    with QPainter(device) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
        )
        painter.fillRect(0, 0, size.width(), size.height(), QColor(theme.colours.card))
        painter.translate(_MARGIN, _MARGIN)
        plot.scene().prepareForPaint()
        plot.scene().render(
            painter,
            QRectF(0, above * line, width, plot.height()),
            QRectF(0, 0, width, plot.height()),
        )
        bold = QFont(view.font())
        bold.setBold(True)
        painter.setFont(bold)
        painter.setPen(QColor(theme.colours.text))
        painter.drawText(0, metrics.ascent(), view.title)
        painter.setFont(view.font())
        for place, caption in enumerate(filter(None, view.captions)):
            painter.drawText(
                0,
                (above + place) * line + plot.height() + metrics.ascent(),
                metrics.elidedText(caption, Qt.TextElideMode.ElideRight, width),
            )
        painter.translate(0, line)
        view.legend.paint_onto(painter, width)
