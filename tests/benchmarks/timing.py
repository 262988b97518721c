"""Clocks, and the Markdown that their readings are printed in."""

import statistics
import time

LEAST_SECONDS = 0.03
REST_SECONDS = 0.05


def timed(work, *arguments):
    began = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - began, result


def typical(once):
    """The median of as many readings as fill a moment. `once` returns its own seconds."""
    time.sleep(REST_SECONDS)  # A library's idle threads spin for a while, and would slow the next.
    readings = [once()]
    while sum(readings) < LEAST_SECONDS:
        readings.append(once())
    return statistics.median(readings)


def duration(seconds):
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def ratios(theirs, ours):
    return [peer / own for peer, own in zip(theirs, ours, strict=True)]


def spread(values):
    return f"{statistics.median(values):.2f}× ({min(values):.2f}–{max(values):.2f})"


def verdict(values, target):
    return f"{target:g}× {'met' if statistics.median(values) >= target else '**missed**'}"


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_heading(*cells):
    print_row(*cells)
    print("|" + "---|" * len(cells))
