"""The one-folder application, for the window and the commands alike. Built by `dev.py build`."""

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.append(SPECPATH)  # noqa: F821 (PyInstaller defines it)

from licences import licence_texts
from macos_installer import INFO_PLIST
from product import BUILD, COMMAND, ICON, NAME, ROOT, VERSION
from trimming import UNUSED_MODULES, trimmed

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
files = trimmed(analysis.binaries + analysis.datas)

licences = BUILD / "licences.txt"
licences.write_text(licence_texts(analysis.pure, files), encoding="utf-8")
files.append((str(Path("resources", licences.name)), str(licences), "DATA"))

# A Windows program either opens a console or cannot print in one, so there is one of each.
consoles = {
    "linux": {COMMAND: True},
    "darwin": {COMMAND: False},
    "win32": {COMMAND: True, NAME: False},
}[sys.platform]
modules = PYZ(analysis.pure)
executables = [
    EXE(
        modules, analysis.scripts, name=name, console=console, icon=str(ICON), exclude_binaries=True
    )
    for name, console in consoles.items()
]
folder = COLLECT(*executables, files, name=COMMAND, strip=sys.platform == "linux")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=str(ICON),
        version=VERSION,
        bundle_identifier="boundarylab.BoundaryLab",
        info_plist=INFO_PLIST,
    )
