"""The licence texts of everything in the bundle, which About shows."""

import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path

from trimming import Entry
from ziafont.font import Font

Section = tuple[str, str]
"""A title and its text."""

_LICENCE_FILES = ("licence", "license", "copying", "notice")
# Terms that resources/notices.md refers to, and whose wheels carry no copy.
_STANDARD_TERMS = (
    "LGPL-3.0",
    "GPL-3.0",
    "Apache-2.0",
    "BSD-3-Clause",
    "FTL",
    "ICU",
    "IJG",
    "Libpng",
    "LPPL-1.3c",
    "MIT",
    "MPL-2.0",
    "OFL-1.1",
    "Zlib",
)


def licence_texts(modules: list[Entry], files: list[Entry]) -> str:
    sources = {Path(source) for _place, source, _kind in modules + files}
    sections = [*_python(), *_packages(sources), *_fonts(sources), *_standard_terms()]
    if sys.platform == "linux":
        sections += _system_libraries(sources)
    return "\n\n".join(f"===== {title} =====\n\n{text.strip()}\n" for title, text in sections)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> Iterator[Section]:
    folder = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    yield f"Python {sys.version.split()[0]}", _read(min(folder.glob("LICENSE*.txt")))


def _packages(sources: set[Path]) -> Iterator[Section]:
    for package in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        paths = [Path(file.locate()) for file in package.files or ()]
        # PyInstaller's part is the bootloader, which is not among the collected files.
        if sources.isdisjoint(paths) and package.name != "pyinstaller":
            continue
        texts = [
            _read(path)
            for path in paths
            if any(word in path.name.lower() for word in _LICENCE_FILES)
            and path.suffix not in (".py", ".pyc")
        ]
        declared = package.metadata.json.get("license_expression") or package.metadata["License"]
        yield f"Package {package.name} {package.version}", "\n\n".join(texts) or str(declared)


def _fonts(sources: set[Path]) -> Iterator[Section]:
    for path in sorted(source for source in sources if source.suffix == ".ttf"):
        names = Font(path).info.names
        yield f"Font {names.family}", f"{names.copyright}\n\n{names.license}"


def _standard_terms() -> Iterator[Section]:
    for name in _STANDARD_TERMS:
        text = resources.files("spdx").joinpath(f"data/{name}.txt").read_text(encoding="utf-8")
        yield f"Terms {name}", text


def _system_libraries(sources: set[Path]) -> Iterator[Section]:
    # By pattern, as dpkg knows a library under only one of /lib and /usr/lib.
    patterns = [
        f"*/{source.parent.name}/{source.name}"
        for source in sources
        if source.is_relative_to("/lib") or source.is_relative_to("/usr/lib")
        if ".so" in source.suffixes
    ]
    owners = subprocess.run(
        ["dpkg-query", "--search", *patterns], stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        yield f"System library {package}", _read(Path("/usr/share/doc", package, "copyright"))
    for name in ("GPL-2", "LGPL-2.1"):  # Debian's copyright files only point to these.
        yield f"Terms {name}", _read(Path("/usr/share/common-licenses", name))
