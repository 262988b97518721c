"""The pages of results, the same in the window and in the report."""

from typing import NamedTuple

import numpy as np

from engine import wording
from engine.fit import Fit
from engine.inference import infer, why_no_inference
from engine.language import _
from engine.learners.generative import GenerativeScorer
from engine.metrics import measure
from engine.views.estimates import estimate_grids, explain_row
from engine.wording import Grid


class Page(NamedTuple):
    grids: list[Grid]
    remark: str = ""
    is_unfinished: bool = False
    """Whether the exact solver's fit would have more to show."""


def summary_page(fit: Fit, rankings: bool = True) -> Page:
    """The metrics first, and then a confusion matrix for each of `fit.both()`."""
    majority, classes = int(fit.run.problem.class_sizes.argmax()), fit.model.classes
    measured = {
        name: measure(scored, majority, rankings)
        for name, scored in zip((_("training"), _("test")), fit.both(), strict=False)
    }
    return Page(wording.judgement_grids(measured, classes))


def parameter_page(fit: Fit) -> Page:
    grids = [*filter(None, [wording.parameter_grid(fit)]), *estimate_grids(fit)]
    if isinstance(fit.model.scorer, GenerativeScorer):
        shared = fit.model.scorer.linear_weights is not None
        return Page(
            grids,
            _("With one covariance the log odds are a straight line, w·x + b. The intercept is b.")
            if shared
            else "",
        )
    if not (inference := infer(fit)):
        would_help = fit.goal and fit.goal.run is not fit.run and not why_no_inference(fit.goal)
        return Page(grids, why_no_inference(fit) or "", bool(would_help))
    if not inference.deviance:
        return Page(grids, _("Wald figures at Firth's estimates, in the file's units."))
    return Page(
        grids, " · ".join(": ".join(row) for row in wording.deviance_grid(inference.deviance).rows)
    )


def row_page(fit: Fit, row: int | None) -> Page:
    if row is None or row >= fit.run.table.row_count:
        return Page(
            [], _("Click a point or a row of the data to see how its prediction comes about.")
        )
    model, rows = fit.model, np.array([row])
    prediction = model.predict(fit.run.table, rows)
    cells = model.encoder.cells(fit.run.selection.features, rows)
    if prediction.notes:
        return Page(
            [],
            _("Row {row:,} cannot be scored: {reason}.").format(
                row=row + 1, reason=prediction.notes[0]
            ),
        )
    remark = _("Row {row:,} is predicted to be {predicted}. Its class is {actual}.").format(
        row=row + 1,
        predicted=model.classes[prediction.classes[0]],
        actual=fit.run.selection.target.text(row) or _("unknown"),
    )
    return Page(explain_row(model, cells), remark)
