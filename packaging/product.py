"""What the bundle and every installer say about the application, and where they are built."""

from pathlib import Path

from engine import __version__, project
from engine.data.reading import source

NAME, COMMAND, VERSION = "Boundary Lab", "boundarylab", __version__
PROJECT_SUFFIX = project.SUFFIX
OTHER_SUFFIXES = (*source.TABLE_SUFFIXES, ".json")
"""Tables and models. The application is offered for these, and never made their default."""

ROOT = Path(__file__).resolve().parent.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
APPLICATION = DIST / COMMAND
ICON = ROOT / "resources" / "icons" / "boundarylab.png"
