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
_WRAPPED = Qt.TextFlag.TextWordWrap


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
    if make_device := {".svg": _svg, ".pdf": _pdf}.get(suffix):
        with _laid_out(view) as size:
            _paint(view, make_device(view, buffer, size), size)
    else:
        figure_image(view).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _svg(view: PlotView, buffer: QBuffer, size: QSize) -> QPaintDevice:
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    drawing.setOutputDevice(buffer)
    drawing.setResolution(view.logicalDpiX())
    drawing.setSize(size)
    drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
    drawing.setTitle(view.title)
    return drawing


def _pdf(view: PlotView, buffer: QBuffer, size: QSize) -> QPaintDevice:
    page, points = QPdfWriter(buffer), QSizeF(size) * 72 / view.logicalDpiX()
    page.setResolution(view.logicalDpiX())
    page.setPageSize(
        QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    page.setPageMargins(QMarginsF())
    return page


def _heading_height(view: PlotView) -> int:
    return (1 + view.legend.line_count(view.plot.width())) * view.fontMetrics().height()


def _caption(view: PlotView) -> str:
    return "\n".join(filter(None, view.captions))


def _caption_height(view: PlotView) -> int:
    room, text = QRect(0, 0, view.plot.width(), 0), _caption(view)
    return view.fontMetrics().boundingRect(room, _WRAPPED, text).height() if text else 0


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
        texts = _heading_height(view) + _caption_height(view)
        yield plot.size() + QSize(2 * _MARGIN, 2 * _MARGIN + texts)
    finally:
        for item, mode in items:
            item.setCacheMode(mode)
            if hasattr(item, "setExportMode"):
                item.setExportMode(False)
        plot.resize(size)
        plot.resizeEvent(None)


def _paint(view: PlotView, device: QPaintDevice, size: QSize) -> None:
    plot, metrics = view.plot, view.fontMetrics()
    line, width, above = metrics.height(), plot.width(), _heading_height(view)
    with QPainter(device) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
        )
        painter.fillRect(0, 0, size.width(), size.height(), QColor(theme.colours.card))
        painter.translate(_MARGIN, _MARGIN)
        plot.scene().prepareForPaint()
        plot.scene().render(
            painter,
            QRectF(0, above, width, plot.height()),
            QRectF(0, 0, width, plot.height()),
        )
        bold = QFont(view.font())
        bold.setBold(True)
        painter.setFont(bold)
        painter.setPen(QColor(theme.colours.text))
        painter.drawText(0, metrics.ascent(), view.title)
        painter.setFont(view.font())
        beneath = QRect(0, above + plot.height(), width, size.height())
        painter.drawText(beneath, _WRAPPED, _caption(view))
        painter.translate(0, line)
        view.legend.paint_onto(painter, width)
