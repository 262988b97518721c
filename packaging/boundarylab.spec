"""The one-folder application, for the window and the commands alike. Built by `dev.py build`."""

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

HERE = Path(SPECPATH)  # noqa: F821 (PyInstaller defines it)
ROOT = HERE.parent
sys.path.append(str(HERE))

from trimming import UNUSED_MODULES, trimmed  # noqa: E402

resources = [
    (path, path.parent.relative_to(ROOT))
    for path in (ROOT / "resources").rglob("*.*")
    if path.name != "__init__.py" and path.suffix != ".pyc"
]
resources.append((ROOT / "docs", "resources/docs"))
for typesetter in ("latex2mathml", "ziafont", "ziamath"):  # Their fonts and symbol tables.
    resources += collect_data_files(typesetter)
resources += copy_metadata("latex2mathml")  # It looks up its own version on import.
fonts = ["ziafont.fonts", "ziamath.fonts"]  # Packages that are only ever named in strings.
analysis = Analysis(
    [ROOT / "main.py"], datas=resources, hiddenimports=fonts, excludes=UNUSED_MODULES
)
executable = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    name="boundarylab",
    icon=str(ROOT / "resources" / "icons" / "boundarylab.png"),
    exclude_binaries=True,
)
COLLECT(
    executable,
    trimmed(analysis.binaries + analysis.datas),
    name="boundarylab",
    strip=sys.platform == "linux",
)
