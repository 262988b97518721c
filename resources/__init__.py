"""Files that ship with the application: samples, icons and translations."""

from pathlib import Path

FOLDER = Path(__file__).parent
