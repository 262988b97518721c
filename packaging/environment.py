"""Virtual environments that hold the checkout and its pinned dependencies."""

from __future__ import annotations  # An old Python must get as far as being told that it is old.

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"


def prepare(name: str, *extras: str) -> Path:
    """Bring the environment `name` up to date, and return the folder of its programs."""
    folder = ROOT / name
    tools = folder / ("Scripts" if os.name == "nt" else "bin")
    # pip comes last, so an environment without it was interrupted or never made.
    if not shutil.which("pip", path=tools):
        _set_up(sys.executable, "-m", "venv", "--clear", folder)

    declared = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    wanted = {hashlib.sha256(declared).hexdigest(), *extras}
    record = folder / "installed.txt"
    if not (record.exists() and wanted <= set(record.read_text().split())):
        print(f"Installing Python packages into {folder}.", file=sys.stderr)
        record.unlink(missing_ok=True)
        project = f".[{','.join(extras)}]" if extras else "."
        _set_up(tools / "python", "-m", "pip", "install", "-c", CONSTRAINTS, "-e", project)
        record.write_text("\n".join(sorted(wanted)))
    return tools


def _set_up(*command: str | Path) -> None:
    # Standard output is kept for the application, whose predictions may be piped.
    subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)
