"""A run as an animated GIF of the boundary beside the cost, from iteration 0 to where it stands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

from engine.files import replacing
from engine.fit import Fit
from engine.run import THE_END
from gui.plots.figure import figure_image
from gui.workbench import Workbench
from gui.worker import Job

MOST_FRAMES, HEIGHT = 48, 480
_SPARE_HEIGHT = 45
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 120, 1800


class Animation:
    """Only the callbacks that it waits on hold it, so an abandoned one frees its frames."""

    def __init__(
        self, bench: Workbench, write: Callable[[Callable[[], None]], object], path: Path
    ) -> None:
        self._bench, self._write, self._path = bench, write, path
        self._frames: list[Image.Image] = []
        self._iterations: list[int] = []
        self._widths: list[int] = []

    def start(self) -> None:
        """At iteration 0 there is nothing to show yet, so the whole run is taken."""
        document = self._bench.document
        if document.fit and not document.fit.state.iteration:
            document.seek(THE_END)
        document.when_shown(self._plan)

    def _plan(self, fit: Fit) -> None:
        # Early iterations change the most, so they get the most frames.
        self._history, last = fit.run.history, fit.state.iteration
        spread = (
            np.arange(last + 1)
            if last < MOST_FRAMES
            else np.geomspace(4, last + 4, MOST_FRAMES).round() - 4
        )
        self._iterations = np.unique(spread.astype(int)).tolist()
        self._next()

    def _next(self) -> None:
        if self._iterations:
            self._bench.document.seek(self._iterations.pop(0))
            self._bench.document.when_shown(self._capture)
        else:
            self._write(partial(_save_gif, self._path, self._frames))

    def _capture(self, fit: Fit) -> None:
        if fit.run.history is self._history:  # Or else the user has moved on to another run.
            images = [
                figure_image(view, scale=1) for view in (self._bench.boundary, self._bench.cost)
            ]
            self._bench.document.workers.writing.queue(Job(partial(self._add_frame, images)))
            self._next()

    def _add_frame(self, images: list[QImage]) -> None:
        """On the worker's thread, and at once: with a palette it takes a third of the memory."""
        if not self._widths:  # Legends and captions may grow, but the plots must keep their size.
            self._widths = [
                round(image.width() * HEIGHT / (image.height() + _SPARE_HEIGHT)) for image in images
            ]
        # The usual method spends the palette on the shading, and loses the thin lines' colours.
        frame = _side_by_side(images, self._widths)
        self._frames.append(frame.quantize(method=Image.Quantize.FASTOCTREE))


def _side_by_side(images: list[QImage], widths: list[int]) -> Image.Image:
    frame = Image.new("RGB", (sum(widths), HEIGHT), images[0].pixelColor(0, 0).name())
    for place, (image, width) in enumerate(zip(images, widths, strict=True)):
        plain = image.convertToFormat(QImage.Format.Format_RGBA8888)
        piece = Image.frombytes("RGBA", (plain.width(), plain.height()), bytes(plain.constBits()))
        size = width, round(piece.height * width / piece.width)
        frame.paste(piece.resize(size, Image.Resampling.LANCZOS), (sum(widths[:place]), 0))
    return frame


def _save_gif(path: Path, frames: list[Image.Image]) -> None:
    durations = [_FRAME_MILLISECONDS] * (len(frames) - 1) + [_LAST_FRAME_MILLISECONDS]
    with replacing(path) as file:
        frames[0].save(
            file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
        )
