"""Each class's mean and spread. Spreads divide by N, as maximum likelihood has it.

A variance is the mean square less the squared mean. That is quick, but digits cancel where a
class hardly varies. It is then measured again, from a row of the class itself.
"""

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.blocks import Block
from engine.data.problem import Problem

_MOST_CANCELLED = 1e3


def means_and_variances(problem: Problem, wanted: list[int]) -> tuple[Floats, Floats]:
    """By class, the mean of every term and the variance of those wanted."""
    lines, sizes = np.array(wanted, dtype=int) + 1, problem.class_sizes[:, None]
    totals, squares = problem.design.total(
        lambda block, rows: block.sums_and_squares(_members(problem, rows), lines)
    )
    means, squares = totals[:, 1:] / sizes, squares / sizes
    variances = squares - means[:, wanted] ** 2
    if (_MOST_CANCELLED * variances > squares).all():
        return means, variances
    own_means, own_variances = _from_own_rows(problem, full=False)
    return own_means, own_variances[:, wanted]


def means_and_covariances(problem: Problem) -> tuple[Floats, Floats]:
    def sums(block: Block, rows: slice) -> tuple[Floats]:
        return (block.grams(_groups(problem, rows)),)

    products = problem.design.total(sums)[0] / problem.class_sizes[:, None, None]
    means, squares = products[:, 0, 1:], products[:, 1:, 1:]  # The first term is all ones.
    covariances = squares - means[:, :, None] * means[:, None, :]
    if (_MOST_CANCELLED * covariances.diagonal(0, 1, 2) > squares.diagonal(0, 1, 2)).all():
        return means.copy(), covariances
    return _from_own_rows(problem, full=True)


def means_and_shared_covariance(problem: Problem) -> tuple[Floats, Floats]:
    """Σ = Σₖ (Nₖ/N)·Σₖ, which is the mean of xxᵀ less that of μₖμₖᵀ."""
    design, sizes = problem.design, problem.class_sizes
    totals, products = design.total(
        lambda block, rows: block.sums_and_gram(_members(problem, rows))
    )
    means, squares = totals[:, 1:] / sizes[:, None], products[1:, 1:] / design.row_count
    weighted = means * np.sqrt(sizes / design.row_count)[:, None]
    shared = squares - weighted.T.dot(weighted)
    if (_MOST_CANCELLED * shared.diagonal() > squares.diagonal()).all():
        return means, shared
    own_means, covariances = _from_own_rows(problem, full=True)
    return own_means, pooled(problem, covariances)


def pooled(problem: Problem, covariances: Floats) -> Floats:
    shares = problem.class_sizes / problem.design.row_count
    shared: Floats = (covariances * shares[:, None, None]).sum(axis=0)
    return shared


def _groups(problem: Problem, rows: slice) -> list[Integers]:
    """Each class's positions among these rows."""
    return [(problem.labels[rows] == own).nonzero()[0] for own in range(problem.class_count)]


def _members(problem: Problem, rows: slice) -> Floats:
    """A line for each class, with 1 for each of its rows."""
    members: Floats = (
        problem.labels[rows] == np.arange(problem.class_count, dtype=np.int32)[:, None]
    )
    return members.astype(float)


def _from_own_rows(problem: Problem, full: bool) -> tuple[Floats, Floats]:
    """Each class's mean, and its covariance if `full` or else just its variances."""
    design, labels, sizes = problem.design, problem.labels, problem.class_sizes
    origins = np.array([design.row(int((labels == own).argmax())) for own in range(len(sizes))])
    origins[:, 0] = 0  # The line of ones stays, and so the products hold the sums too.

    def sums(block: Block, rows: slice) -> tuple[Floats, Floats]:
        totals = np.empty_like(origins)
        products = np.empty((*origins.shape, design.width) if full else origins.shape)
        for place, members in enumerate(_groups(problem, rows)):
            block.rows(members, own := np.empty((design.width, len(members))))
            own -= origins[place, :, None]
            products[place] = own.dot(own.T) if full else np.vecdot(own, own)
            totals[place] = products[place, 0] if full else own.dot(own[0])
        return totals, products

    totals, products = design.total(sums)
    shifts = totals[:, 1:] / sizes[:, None]
    if full:
        spreads = products[:, 1:, 1:] / sizes[:, None, None]
        spreads -= shifts[:, :, None] * shifts[:, None, :]
    else:
        spreads = np.maximum(products[:, 1:] / sizes[:, None] - shifts**2, 0)
    return origins[:, 1:] + shifts, spreads
