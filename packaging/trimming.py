"""What PyInstaller would collect although the application never loads it."""

from collections import defaultdict
from pathlib import PurePath

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]
"""A collected file: its place in the bundle, its source and its kind."""

# Libraries import these optionally, or only for their own tests.
UNUSED_MODULES = [
    "PySide6.QtNetwork",
    "_pytest",
    "hypothesis",
    "mypy",
    "openpyxl",
    "pyarrow",
    "pytest",
    "setuptools",
    "sklearn",
    "statsmodels",
    "tkinter",
]
UNUSED_QT_PLUGINS = [
    "egldeviceintegrations/*",
    "generic/*",
    "imageformats/*pdf*",
    "imageformats/*tiff*",
    "imageformats/*webp*",
    "platforminputcontexts/*virtualkeyboard*",
    "platforms/*eglfs*",
    "platforms/*linuxfb*",
    "platforms/*minimal*",
    "platforms/*vkkhrdisplay*",
    "platforms/*vnc*",
    "platformthemes/*gtk3*",
    "wayland-graphics-integration-client/*",
    "xcbglintegrations/*",
]


def without_unused_qt(entries: list[Entry]) -> list[Entry]:
    """Drop the unused plugins, the libraries that only they link to, and symlinks to either."""
    links: defaultdict[str, set[str]] = defaultdict(set)
    for place, source, kind in entries:
        if kind in ("BINARY", "EXTENSION"):
            links[PurePath(place).name] |= {PurePath(name).name for name, _ in get_imports(source)}
    plugins = {
        PurePath(place).name
        for place, _, _ in entries
        if any(PurePath(place).match(pattern) for pattern in UNUSED_QT_PLUGINS)
    }
    suspects = _with_dependencies(plugins, links)
    unused = suspects - _with_dependencies(links.keys() - suspects, links)
    return [entry for entry in entries if PurePath(entry[0]).name not in unused]


def _with_dependencies(names: set[str], links: dict[str, set[str]]) -> set[str]:
    reached = names.union(*(links.get(name, ()) for name in names))
    return names if reached == names else _with_dependencies(reached, links)
