"""What PyInstaller would collect although the application never loads it."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]
"""A collected file: its place in the bundle, its source and its kind."""

# Libraries import these optionally, or only for their own tests.
UNUSED_MODULES = [
    "PIL._avif",
    "PIL._imagingcms",
    "PIL._imagingft",
    "PIL._webp",
    "PySide6.QtNetwork",
    "_hashlib",  # With _ssl, it brings OpenSSL. hashlib has built-in algorithms too.
    "_pytest",
    "_ssl",
    "attrs",
    "hypothesis",
    "mypy",
    "openpyxl",
    "pyarrow",
    "pytest",
    "readline",
    "scipy.integrate",
    "scipy.interpolate",
    "scipy.ndimage",
    "scipy.signal",
    "scipy.stats",
    "setuptools",
    "sklearn",
    "sqlite3",
    "statsmodels",
    "tkinter",
]
QT_TRANSLATIONS = ("qtbase_en.qm", "qtbase_zh_CN.qm")
PART_OF_WINDOWS = ("api-ms-win-", "ucrtbase.dll")
UNUSED_BINARIES = [
    "opengl32sw.dll",
    "egldeviceintegrations/*",
    "generic/*",
    "imageformats/*icns*",
    "imageformats/*pdf*",
    "imageformats/*tga*",
    "imageformats/*tiff*",
    "imageformats/*wbmp*",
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


def trimmed(entries: list[Entry]) -> list[Entry]:
    ours = [entry for entry in entries if not entry[0].startswith(PART_OF_WINDOWS)]
    used = _without_unused_translations(_without_unused_binaries(ours))
    return _spare_from_stripping(list(_with_copies_linked(used)))


def _with_copies_linked(entries: list[Entry]) -> Iterator[Entry]:
    """Linux wheels each carry the Fortran runtime, under a name that holds its hash."""
    first_places: dict[str, str] = {}
    for place, source, kind in entries:
        first = place
        if PurePath(place).match("*.libs/*.so*"):
            first = first_places.setdefault(PurePath(place).name, place)
        yield (place, source, kind) if first == place else (place, f"../{first}", "SYMLINK")


def _spare_from_stripping(entries: list[Entry]) -> list[Entry]:
    """`strip` corrupts the OpenBLAS that wheels carry in NAME.libs, and it skips data files."""
    return [
        (place, source, "DATA" if PurePath(place).match("*.libs/*") and kind == "BINARY" else kind)
        for place, source, kind in entries
    ]


def _without_unused_translations(entries: list[Entry]) -> list[Entry]:
    """Keep Qt's own texts, such as the file dialog's, only in the application's languages."""
    return [
        (place, source, kind)
        for place, source, kind in entries
        if not PurePath(place).match("translations/qt*.qm") or place.endswith(QT_TRANSLATIONS)
    ]


def _without_unused_binaries(entries: list[Entry]) -> list[Entry]:
    """Drop the unused binaries, the libraries that only they link to, and symlinks to either."""
    links: defaultdict[str, set[str]] = defaultdict(set)
    for place, source, kind in entries:
        if kind in ("BINARY", "EXTENSION"):
            links[PurePath(place).name] |= {PurePath(name).name for name, _ in get_imports(source)}
    listed = {
        PurePath(place).name
        for place, _, _ in entries
        if any(PurePath(place).match(pattern) for pattern in UNUSED_BINARIES)
    }
    suspects = _with_dependencies(listed, links)
    unused = suspects - _with_dependencies(links.keys() - suspects, links)
    return [entry for entry in entries if PurePath(entry[0]).name not in unused]


def _with_dependencies(names: set[str], links: dict[str, set[str]]) -> set[str]:
    reached = names.union(*(links.get(name, ()) for name in names))
    return names if reached == names else _with_dependencies(reached, links)
