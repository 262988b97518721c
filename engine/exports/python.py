"""A scoring function that needs only Python: a fixed program, with the model as a plain literal."""

import pprint
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from engine.learners.gaussian import GaussianScorer
from engine.learners.generative import LOG_TWO_PI
from engine.learners.naive_bayes import NaiveBayesScorer
from engine.model import Model
from resources import FOLDER

_PLACE = "MODEL: dict[str, Any] = {}"


def python_scorer(model: Model, missing_marks: Sequence[str] = ()) -> str:
    data = {
        "missing_marks": list(missing_marks),
        "classes": list(model.classes),
        "figures": model.figure_names,
        "probabilistic": model.scorer.probabilistic,
        "cut": repr(model.cut),
        "scheme": model.scorer.scheme,
        "codes": list(model.scorer.codes),
        **msgspec.to_builtins(model.encoder),
        **_scores(model),
    }
    literal = pprint.pformat(data, width=100, compact=True, sort_dicts=False)
    program = (FOLDER / "templates" / "score.py").read_text(encoding="utf-8")
    return program.replace(_PLACE, _PLACE.removesuffix("{}") + literal)


def _scores(model: Model) -> dict[str, Any]:
    """Every score is a linear part, less half a squared distance if the class has a bell."""
    scorer, width = model.scorer, len(model.encoder.terms) + 1
    lines, bells = scorer.linear_weights, []
    if isinstance(scorer, NaiveBayesScorer):
        lines = scorer.level_weights.copy()
        lines[:, 0] += (
            np.log(scorer.priors) - (np.log(scorer.variances) + LOG_TWO_PI).sum(axis=1) / 2
        )
        terms = [place + 1 for place in scorer.gaussian_terms]
        bells = [
            {"terms": terms, "mean": mean.tolist(), "deviation": np.sqrt(variance).tolist()}
            for mean, variance in zip(scorer.means, scorer.variances, strict=True)
        ]
    elif lines is None:
        assert isinstance(scorer, GaussianScorer)
        lines = np.zeros((len(model.classes), width))
        lines[:, 0] = np.log(scorer.priors) + scorer.log_peaks
        bells = [
            {"terms": list(range(1, width)), "mean": mean.tolist(), "whitening": whitening.tolist()}
            for mean, whitening in zip(scorer.means, scorer.whitenings, strict=True)
        ]
    return {"lines": lines.tolist(), "bells": bells}
