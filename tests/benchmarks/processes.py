"""Whole processes, with their time and peak memory."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
# The peers bring pyarrow, which pandas would load in our process too. Users do not have it.
WITHOUT_PYARROW = "import sys; sys.modules['pyarrow'] = None; import main; sys.exit(main.main())"
# A child's peak memory starts from its parent's, so a small process stands between.
MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def python(folder, *arguments):
    """Bytecode is kept in the folder, so later runs start as an installed program does."""
    environment = os.environ | {
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
    }
    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
    printed = subprocess.check_output(command, cwd=ROOT, env=environment)
    seconds, peak = map(float, printed.split())
    return Usage(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


def boundarylab(folder, *arguments):
    return python(folder, "-c", WITHOUT_PYARROW, *arguments)
