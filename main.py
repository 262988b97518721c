"""Boundary Lab: chooses the command line or the window, before Qt is imported."""

import os
import sys

COMMANDS = {
    "fit",
    "predict",
    "evaluate",
    "compare",
    "export",
    "lessons",
    "-h",
    "--help",
    "--version",
}


def main() -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The engine brings its own threads.
    arguments = sys.argv[1:]
    if arguments and arguments[0] in COMMANDS:
        from engine.commands import run
    else:
        from gui.app import run  # type: ignore[no-redef, unused-ignore]
    return run(arguments)


if __name__ == "__main__":
    sys.exit(main())
