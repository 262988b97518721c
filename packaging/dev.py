"""Run, test, build or benchmark Boundary Lab, installing whatever that needs.

usage: python3 packaging/dev.py COMMAND [ARGS]

  run [ARGS]      start the application; ARGS go to `boundarylab`
  test [ARGS]     ruff, mypy, import-linter and pytest; ARGS go to pytest
  build           make the application and this system's installer in dist/
  journey [ARGS]  drive the built application as a user would (Linux); ARGS go to pytest
  bench [ARGS]    time the solvers against other libraries; ARGS go to the benchmark
"""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import system_packages
from environment import ROOT, prepare

OLDEST_PYTHON = (3, 11)
APPLICATION = ROOT / "dist" / "boundarylab"
SIZE_LIMIT_MB = 280
INSTALLERS = {
    "linux": "packaging/linux_installer.py",
    "darwin": "packaging/macos_installer.py",
    "win32": "packaging/windows_installer.py",
}


def run(*arguments: str) -> None:
    system_packages.require(system_packages.TO_RUN)
    tools = prepare(".venv")
    # Not from the root: paths among the arguments are relative to where the user is.
    subprocess.run([tools / "python", ROOT / "main.py", *arguments], check=True)


def test(*arguments: str) -> None:
    system_packages.require(system_packages.TO_RUN)
    tools = prepare(".venv", "dev")
    call(tools / "ruff", "check")
    call(tools / "ruff", "format", "--check")
    call(tools / "mypy")
    call(tools / "lint-imports")
    call(tools / "pytest", *arguments)


def build(*arguments: str) -> None:
    system_packages.require(system_packages.TO_BUILD)
    python = prepare(".venv", "dev") / "python"
    shutil.rmtree(APPLICATION.parent, ignore_errors=True)  # No earlier installer may pass for new.
    call(python, "-m", "PyInstaller", "--clean", *arguments, "packaging/boundarylab.spec")
    megabytes = sum(path.lstat().st_size for path in APPLICATION.rglob("*")) / 1e6
    if megabytes > SIZE_LIMIT_MB:
        sys.exit(f"{APPLICATION} takes {megabytes:.0f} MB, over the limit of {SIZE_LIMIT_MB} MB.")
    print(f"Built {APPLICATION}: {megabytes:.0f} MB of the {SIZE_LIMIT_MB} MB allowed.")
    call(python, INSTALLERS[sys.platform])
    for installer in sorted(APPLICATION.parent.glob("boundarylab[-_]*")):
        print(f"Built {installer}: {installer.stat().st_size / 1e6:.0f} MB.")


def journey(*arguments: str) -> None:
    if not APPLICATION.exists():
        sys.exit("Nothing is built yet. Run `python3 packaging/dev.py build` first.")
    system_packages.require(system_packages.TO_DRIVE)
    call(prepare(".venv", "dev") / "pytest", "tests/journeys", *arguments)


def bench(*arguments: str) -> None:
    system_packages.require(system_packages.TO_RUN)
    # The peers bring pyarrow, which changes how pandas reads text, so they are kept apart.
    call(prepare(".venv-bench", "bench") / "python", "-m", "tests.benchmarks", *arguments)


def call(program: Path, *arguments: str) -> None:
    print("$", program.name, *arguments, file=sys.stderr)
    subprocess.run([program, *arguments], cwd=ROOT, check=True)


COMMANDS: dict[str, Callable[..., None]] = {
    command.__name__: command for command in (run, test, build, journey, bench)
}


def main(name: str = "--help", *arguments: str) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Boundary Lab needs Python {}.{} or later.".format(*OLDEST_PYTHON))
    if name not in COMMANDS:
        print(__doc__)
        return 0 if name in ("-h", "--help") else 2
    try:
        COMMANDS[name](*arguments)
    except subprocess.CalledProcessError as failure:  # The program has already said why.
        return failure.returncode
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
