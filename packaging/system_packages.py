"""What Linux must provide beyond Python. On macOS and Windows the wheels bring everything."""

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

Needs = Mapping[str, Callable[[], object]]
"""Each Debian package's name, with a test of whether its contents are here."""

PYTHON = f"python{sysconfig.get_python_version()}"
QT_LIBRARIES = {
    "libdbus-1-3": "libdbus-1.so.3",
    "libegl1": "libEGL.so.1",
    "libfontconfig1": "libfontconfig.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libwayland-client0": "libwayland-client.so.0",
    "libwayland-cursor0": "libwayland-cursor.so.0",
    "libx11-xcb1": "libX11-xcb.so.1",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-image0": "libxcb-image.so.0",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-render-util0": "libxcb-render-util.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-shm0": "libxcb-shm.so.0",
    "libxcb-sync1": "libxcb-sync.so.1",
    "libxcb-xfixes0": "libxcb-xfixes.so.0",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


TO_RUN: Needs = {
    f"{PYTHON}-venv": lambda: importlib.util.find_spec("ensurepip"),
    "fonts-dejavu-core": lambda: any(Path("/usr/share/fonts").rglob("*.[ot]tf")),
    **{package: partial(_loads, library) for package, library in QT_LIBRARIES.items()},
}
TO_BUILD: Needs = {
    **TO_RUN,
    "binutils": lambda: shutil.which("objdump"),
    "dpkg": lambda: shutil.which("dpkg-deb"),
    f"lib{PYTHON}": lambda: Path(*sysconfig.get_config_vars("LIBDIR", "INSTSONAME")).exists(),
}
TO_DRIVE: Needs = {
    **TO_RUN,
    "desktop-file-utils": lambda: shutil.which("desktop-file-validate"),
    "openbox": lambda: shutil.which("openbox"),
    "xdotool": lambda: shutil.which("xdotool"),
    "xvfb": lambda: shutil.which("Xvfb"),
}


def require(needs: Needs) -> None:
    """Install what is missing on Debian and Ubuntu, and name it on any other Linux."""
    if sys.platform != "linux":
        return
    missing = [package for package, is_present in needs.items() if not is_present()]
    if not missing:
        return
    names = " ".join(missing)
    if not Path("/etc/debian_version").exists():
        print(f"Please install your system's equivalents of: {names}", file=sys.stderr)
        return
    print(f"Installing the missing system packages: {names}", file=sys.stderr)
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    advice = f"Have an administrator run: apt-get install {names}"
    if sudo and not shutil.which("sudo"):
        sys.exit(f"There is no sudo here. {advice}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    # One unreachable source fails the update, though the others may have all that is needed.
    subprocess.run([*apt, "update"], stdout=sys.stderr)
    install = [*apt, "install", "--yes", "--no-install-recommends", *missing]
    if subprocess.run(install, stdout=sys.stderr).returncode:
        sys.exit(f"Could not install them. {advice}")
