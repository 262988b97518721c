"""The command line. It never imports Qt."""

import io
import os
import sys
from collections.abc import Sequence

from engine.commands import actions
from engine.commands.parser import parse, settings_in
from engine.commands.terminal import advice, progress_bar, say
from engine.finding import Refusal
from engine.language import _
from engine.parallel import use_one_blas_thread

REFUSED, INTERRUPTED = 2, 130


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would get the code page, which has no minus sign.
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = parse(arguments)
    try:
        use_one_blas_thread(for_fitting=options.command in ("fit", "compare"))
        with progress_bar():
            getattr(actions, options.command)(options)
        sys.stdout.flush()
    except Refusal as refusal:
        say(f"boundarylab: {advice(refusal.finding, settings_in(options))}", to=sys.stderr)
        return REFUSED
    except MemoryError:
        say(
            "boundarylab: " + _("This computer ran out of memory. Use fewer rows or features."),
            to=sys.stderr,
        )
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # Whoever was reading, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
