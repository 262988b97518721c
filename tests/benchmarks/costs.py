"""Each model's cost, written apart from the engine, to judge our answers and the peers' alike."""

from itertools import combinations

import numpy as np
from scipy.special import expit, logsumexp

LOSSES = {
    "logistic": lambda margins: np.logaddexp(0, -margins),
    "squared-sigmoid": lambda margins: expit(-margins) ** 2 / 2,
    "least-squares": lambda margins: (1 - margins) ** 2 / 2,
    "svm": lambda margins: np.maximum(0, 1 - margins),
}


def lines_of(fitted):
    """A line of weights for each score, intercept first, from whatever a library returns."""
    if isinstance(fitted, np.ndarray):
        return np.atleast_2d(fitted)
    if hasattr(fitted, "estimators_"):
        return np.vstack([lines_of(each) for each in fitted.estimators_])
    if hasattr(fitted, "coef_"):
        return np.column_stack([np.atleast_1d(fitted.intercept_), np.atleast_2d(fitted.coef_)])
    return fitted.scorer.linear_weights


def cost(terms, labels, lines, model="logistic", l2=0, l1=0, multiclass=None):
    if multiclass == "ovo":
        pairs = combinations(range(labels.max() + 1), 2)
        sides = [(np.isin(labels, pair), pair[1]) for pair in pairs]
        return np.mean(
            [
                cost(terms[rows], 1 * (labels[rows] == second), line[None], model, l2, l1)
                for (rows, second), line in zip(sides, lines, strict=True)
            ]
        )
    scores = terms @ lines[:, 1:].T + lines[:, 0]
    if len(lines) == 1:
        losses = LOSSES[model]((2 * labels - 1) * scores[:, 0])
    else:
        losses = logsumexp(scores, axis=1) - scores[np.arange(len(labels)), labels]
    penalty = l2 / 2 * (lines[:, 1:] ** 2).sum() + l1 * abs(lines[:, 1:]).sum()
    return (losses.sum() + penalty) / len(labels)


def error_rate(data, fitted):
    [line] = lines_of(fitted)
    return np.mean((data.terms @ line[1:] + line[0] >= 0) != data.labels)
