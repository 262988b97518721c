"""A run as an animated GIF of the boundary beside the cost, from iteration 0 to where it stands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from engine.files import replacing
from engine.fit import Fit
from engine.progress import checkpoint
from engine.run import THE_END
from gui.plots.figure import figure_image
from gui.workbench import Workbench

MOST_FRAMES, HEIGHT = 48, 480
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 120, 1800


class Animation(QObject):
    def __init__(
        self, bench: Workbench, write: Callable[[Callable[[], None]], object], path: Path
    ) -> None:
        super().__init__(bench)
        self._bench, self._write, self._path = bench, write, path
        self._frames: list[list[QImage]] = []
        self._iterations: list[int] = []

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
            self.deleteLater()

    def _capture(self, fit: Fit) -> None:
        if fit.run.history is not self._history:  # The user has moved on to another run.
            self.deleteLater()
            return
        self._frames.append(
            [figure_image(view, scale=1) for view in (self._bench.boundary, self._bench.cost)]
        )
        self._next()


def _save_gif(path: Path, frames: list[list[QImage]]) -> None:
    from PIL import Image

    sizes = [(round(image.width() * HEIGHT / image.height()), HEIGHT) for image in frames[0]]
    pictures = []
    for place, images in enumerate(frames):
        checkpoint(place / len(frames))
        picture, left = Image.new("RGB", (sum(width for width, _height in sizes), HEIGHT)), 0
        for image, size in zip(images, sizes, strict=True):
            plain = image.convertToFormat(QImage.Format.Format_RGBA8888)
            piece = Image.frombytes(
                "RGBA", (plain.width(), plain.height()), bytes(plain.constBits())
            )
            picture.paste(piece.resize(size, Image.Resampling.LANCZOS), (left, 0))
            left += size[0]
        pictures.append(picture.quantize(dither=Image.Dither.NONE))
    durations = [_FRAME_MILLISECONDS] * (len(pictures) - 1) + [_LAST_FRAME_MILLISECONDS]
    with replacing(path) as file:
        pictures[0].save(
            file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
        )
