"""Whatever a user should know about a fit. A clean one has no findings."""

from weakref import WeakKeyDictionary

import numpy as np

from engine.diagnostics.columns import about_columns
from engine.diagnostics.outcome import about_outcome
from engine.diagnostics.rows import about_rows
from engine.diagnostics.terms import about_terms
from engine.finding import Finding
from engine.fit import Fit
from engine.history import History

_UNFINISHED = ("stopped", "diverged")
_about_data: WeakKeyDictionary[History, list[Finding]] = WeakKeyDictionary()


def findings(fit: Fit) -> list[Finding]:
    """The serious ones first, and before those, that the run is unfinished."""
    run = fit.run
    with np.errstate(all="ignore"):
        if run.history not in _about_data:  # These are the same at every iteration and threshold.
            _about_data[run.history] = [*about_terms(run), *about_columns(run), *about_rows(run)]
        found = [*about_outcome(fit), *_about_data[run.history]]
    return sorted(found, key=lambda each: (not each.serious, each.kind not in _UNFINISHED))


def worst_finding(fit: Fit) -> Finding | None:
    """Of those that make the answer untrustworthy."""
    return next((each for each in findings(fit) if each.serious), None)
