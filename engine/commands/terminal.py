"""Printing: aligned tables, findings with the options that answer them, and progress."""

import re
import sys
import time
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from engine.exports.command_line import options_for, shell_line
from engine.finding import Finding
from engine.language import _
from engine.learners.catalog import CHOICES
from engine.progress import watched_by
from engine.recipe import SETTINGS
from engine.wording import Grid

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_QUIET_SECONDS = 1.0
_MOST_ROWS, _MOST_COLUMNS = 60, 13
_bars: list[Any] = []


def say(*lines: str, to: TextIO | None = None) -> None:
    """Print lines. A label cannot smuggle in a terminal's control codes."""
    for bar in _bars:
        bar.clear()
    for line in lines:
        print(_CONTROL.sub(" ", line), file=to or sys.stdout)


def show(grid: Grid) -> None:
    rows = [
        [grid.title, *grid.headings[1:]],
        *(["  " + row[0], *row[1:]] for row in grid.rows[:_MOST_ROWS]),
    ]
    rows = [row if len(row) <= _MOST_COLUMNS else [*row[:_MOST_COLUMNS], "…"] for row in rows]
    widths = [max(map(_width, cells)) for cells in zip(*rows, strict=True)]
    say("")
    for name, *cells in rows:
        aligned = (
            " " * (width - _width(cell)) + cell
            for cell, width in zip(cells, widths[1:], strict=True)
        )
        say("  ".join([name + " " * (widths[0] - _width(name)), *aligned]).rstrip())
    if len(grid.rows) > _MOST_ROWS:
        say("  " + _("… and {count:,} more").format(count=len(grid.rows) - _MOST_ROWS))


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def advice(finding: Finding, given: Collection[str] = ()) -> str:
    """The message, and what to change in the given options to answer it."""
    remedies = [
        f"[{label}: {steps}]"
        for label, changes in finding.remedies
        if (steps := _steps_to(changes, given))
    ]
    pointer = []
    if name := finding.setting:
        option = SETTINGS[name].option if name in SETTINGS else f"--{name}"
        if not any(option in remedy for remedy in remedies):
            pointer = [f"({option})"]
    return " ".join([finding.message, *pointer, *remedies])


def _steps_to(changes: dict[str, Any], given: Collection[str]) -> str:
    """The options to add, and the given ones to leave out."""
    words, spare = options_for(changes), []
    for name, value in changes.items():
        if name in given and value == SETTINGS[name].default:
            if name in CHOICES and value:  # Its name says more than its absence.
                words += [SETTINGS[name].option, value]
            else:
                spare.append(SETTINGS[name].option)
    steps = [shell_line(words)] if words else []
    if spare:
        steps.append(_("leave out {options}").format(options=" ".join(spare)))
    return ", ".join(steps)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Shown on a terminal, once a job has run for a while."""
    if not sys.stderr.isatty():
        yield
        return
    began = time.monotonic()

    def watch(fraction: float | None) -> None:
        if not _bars and time.monotonic() - began > _QUIET_SECONDS:
            from tqdm import tqdm

            layout = _("working") + " {bar} {elapsed}"
            _bars.append(tqdm(total=1.0, leave=False, bar_format=layout, miniters=0))
        for bar in _bars:
            bar.update(0 if fraction is None else min(fraction, 1.0) - bar.n)

    try:
        with watched_by(watch):
            yield
    finally:
        while _bars:
            _bars.pop().close()
