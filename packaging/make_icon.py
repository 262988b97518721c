"""Render resources/icons/boundarylab.svg to the PNG beside it."""

from pathlib import Path

from PySide6.QtGui import QImage

DRAWING = Path(__file__).resolve().parent.parent / "resources" / "icons" / "boundarylab.svg"

if __name__ == "__main__" and not QImage(DRAWING).save(str(DRAWING.with_suffix(".png"))):
    raise SystemExit(f"Could not render {DRAWING}.")
