"""Finds the terms that earlier terms already determine."""

import numpy as np

from engine.arrays import Floats
from engine.data.design import Design
from engine.roots import solve_triangular, upper_root

LEAST_OWN_VARIANCE = 1e-11
"""Of a standardised term's variance, once the earlier terms have explained what they can."""
_FEWEST_ROWS, _ROWS_A_TERM = 1000, 25


def independent_terms(design: Design) -> list[int]:
    """The terms to keep, preferring earlier ones. The design must be standardised."""
    # Terms that are independent on some of the rows are independent on all of them.
    if (stride := design.row_count // max(_FEWEST_ROWS, _ROWS_A_TERM * design.width)) > 3:
        few = design.rows(np.arange(0, design.row_count, stride))
        if are_independent(few.dot(few.T) / few.shape[1]):
            return list(range(design.width))
    most = design.row_count  # No more than this can be independent, and the first are likely to be.
    if design.width > 2 * most:
        kept = independent_lines(design.on_terms(list(range(2 * most))).gram)
        if len(kept) >= most:
            return kept[:most]
    return independent_lines(design.gram)[:most]


def independent_lines(gram: Floats) -> list[int]:
    return _independent(gram)[0]


def are_independent(gram: Floats) -> bool:
    return _sound_root(gram) is not None


def _sound_root(gram: Floats) -> Floats | None:
    root = upper_root(gram)
    if root is None or not all(pivot**2 > LEAST_OWN_VARIANCE for pivot in root.diagonal().tolist()):
        return None
    return root


def _independent(gram: Floats) -> tuple[list[int], Floats]:
    """The lines to keep, and the Cholesky root of their own Gram matrix.

    A root's pivots are each line's own variance. Where one vanishes, halve and look closer.
    """
    if (root := _sound_root(gram)) is not None:
        return list(range(len(gram))), root
    if len(gram) == 1 or not gram.diagonal().max() > LEAST_OWN_VARIANCE:
        return [], np.empty((0, 0))
    half = len(gram) // 2
    first, top = _independent(gram[:half, :half])
    explained = solve_triangular(top.T, gram[first, half:], lower=True)
    second, bottom = _independent(gram[half:, half:] - explained.T @ explained)
    root = np.block([[top, explained[:, second]], [np.zeros((len(second), len(first))), bottom]])
    return first + [half + line for line in second], root


def combinations(products: Floats, kept: list[int]) -> dict[int, Floats]:
    """For each other line, the coefficients that make it from the kept ones.

    `products` are the kept lines of the Gram matrix.
    """
    others = sorted(set(range(products.shape[1])) - set(kept))
    coefficients = np.linalg.solve(products[:, kept], products[:, others])
    return dict(zip(others, coefficients.T, strict=True))
