"""Scores a row from a model file's JSON exactly as docs/mathematics.md says, without the engine."""

from itertools import combinations
from math import log, prod

import numpy as np
from scipy.special import expit, softmax
from scipy.stats import multivariate_normal, norm


def terms_of(document, row):
    inputs = {}
    for source in document["preprocessing"]["inputs"]:
        cell = row[source["column"]]
        if source["type"] == "number":
            value = source["fill"] if cell == "" else float(cell)
            inputs[source["column"]] = (value - source["mean"]) / source["deviation"]
        else:
            inputs[source["column"]] = source["merged"].get(cell, cell or "(missing)")
    terms = []
    for term in document["preprocessing"]["terms"]:
        factors = [inputs[name] for name in term["factors"]]
        raw = float(factors[0] == term["level"]) if "level" in term else prod(factors)
        terms.append((raw - term["mean"]) / term["deviation"])
    return np.array(terms)


def linear(scorer, x, count):
    z, scheme = np.dot(scorer["weights"], [1, *x]), scorer["scheme"]
    if scheme == "codes":
        return -abs(z[0] - np.array(scorer["codes"]))
    if scheme == "ovo":
        votes, sums = np.zeros(count), np.zeros(count)
        for (first, second), score in zip(combinations(range(count), 2), z, strict=True):
            votes[second if score >= 0 else first] += 1
            sums[[first, second]] += -score, score
        return votes + sums / (3 * (abs(sums) + 1))
    if scheme == "binary":
        z = np.array([-z[0], z[0]])
    if scorer["link"] == "none":
        return z
    return softmax(z) if scheme == "softmax" else expit(z) / expit(z).sum()


def log_density(scorer, x, place):
    mean = scorer["means"][place]
    if scorer["type"] == "gaussian":
        shared = len(scorer["covariances"]) == 1
        return multivariate_normal.logpdf(x, mean, scorer["covariances"][0 if shared else place])
    total = norm.logpdf(
        x[scorer["gaussian_terms"]], mean, np.sqrt(scorer["variances"][place])
    ).sum()
    for category in scorer["categories"]:
        ones = [at for at, term in enumerate(category["terms"], 1) if x[term] == 1]
        total += log(category["probabilities"][place][ones[0] if ones else 0])
    return total


def figures_by_hand(document, row):
    scorer, x, count = document["scorer"], terms_of(document, row), len(document["classes"])
    if scorer["type"] == "linear":
        return linear(scorer, x, count)
    return softmax([log(scorer["priors"][k]) + log_density(scorer, x, k) for k in range(count)])
