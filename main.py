"""Boundary Lab: chooses the command line or the window, before Qt is imported."""

import argparse
import atexit
import gc
import os
import sys

from engine.language import LANGUAGES, _, system_language, use_language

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
    vars(argparse)["_"] = _  # Python ships no translations of argparse's own words.
    parser = argparse.ArgumentParser("boundarylab", add_help=False, allow_abbrev=False)
    parser.add_argument("--language", choices=LANGUAGES)
    options, arguments = parser.parse_known_args()
    use_language(options.language or system_language())
    if arguments and arguments[0] in COMMANDS:
        # Searching the libraries' objects for garbage would take a tenth of a short command.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        from engine import commands

        return commands.run(arguments)
    from gui import app

    return app.run(arguments, options.language)


if __name__ == "__main__":
    sys.exit(main())
