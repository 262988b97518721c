"""Pack the built application as a per-user installer, with NSIS."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from PIL import Image
from product import (
    APPLICATION,
    BUILD,
    COMMAND,
    DIST,
    ICON,
    NAME,
    OTHER_SUFFIXES,
    PROJECT_SUFFIX,
    VERSION,
)

SCRIPT = Path(__file__).with_name("windows") / "installer.nsi"


def definitions(icon: Path) -> Iterator[str]:
    """What the script needs to know about this build."""
    paths = sorted(APPLICATION.rglob("*"), reverse=True)  # A folder comes after its contents.
    constants = {
        "NAME": NAME,
        "COMMAND": COMMAND,
        "VERSION": VERSION,
        "PROJECT_SUFFIX": PROJECT_SUFFIX,
        "APPLICATION": APPLICATION,
        "KIBIBYTES": sum(path.stat().st_size for path in paths) // 1024,
        "ICON": icon,
        "OUTPUT": DIST / f"{COMMAND}-{VERSION}-windows-setup.exe",
    }
    yield from (f'!define {name} "{value}"' for name, value in constants.items())

    yield "!macro ForEachSuffix ACTION"
    yield from (f"!insertmacro ${{ACTION}} {suffix}" for suffix in OTHER_SUFFIXES)
    yield "!macroend"

    # By name, so that a file which the user keeps in the folder survives.
    yield "!macro RemoveInstalledFiles"
    for path in paths:
        installed = PureWindowsPath("$INSTDIR", path.relative_to(APPLICATION))
        yield f'RMDir "{installed}"' if path.is_dir() else f'Delete "{installed}"'
    yield "!macroend"


if __name__ == "__main__":
    if not shutil.which("makensis"):
        sys.exit("The installer needs NSIS 3. Install it, and put its folder on PATH.")
    icon, header = BUILD / "installer.ico", BUILD / "installer.nsh"
    Image.open(ICON).save(icon)
    header.write_text("\n".join(definitions(icon)), encoding="utf-8-sig")
    subprocess.run(["makensis", "-V2", "-WX", f"-DDEFINITIONS={header}", SCRIPT], check=True)
