"""Products of a block of terms with several lines of weights or factors.

BLAS first rearranges a large matrix, and for a few lines that takes longer than the arithmetic. It
reads a small one where it lies. So the rows go to it in pieces, all in one call.
"""

import numpy as np

from engine.arrays import Floats

_SMALL_PRODUCT = 900_000
"""In multiplications."""
_FEWEST_ROWS, _MOST_ROWS = 200, 1000


def scores_by_lines(weights: Floats, terms: Floats) -> Floats:
    """weights·terms."""
    if not (size := _piece_size(weights, terms)):
        return weights @ terms
    scores, spare = np.empty((len(weights), terms.shape[1])), terms.shape[1] % size
    np.matmul(weights, _pieces(terms, size), out=_pieces(scores, size))
    scores[:, :spare] = weights @ terms[:, :spare]
    return scores


def sums_by_lines(factors: Floats, terms: Floats) -> Floats:
    """factors·termsᵀ."""
    if not (size := _piece_size(factors, terms)):
        return factors @ terms.T
    spare = terms.shape[1] % size
    sums: Floats = np.add.reduce(_pieces(factors, size) @ _pieces(terms, size).mT)
    sums += factors[:, :spare] @ terms[:, :spare].T
    return sums


def _piece_size(lines: Floats, terms: Floats) -> int:
    """0 where pieces would not help."""
    size = min(_SMALL_PRODUCT // max(len(lines) * len(terms), 1), _MOST_ROWS)
    return size if lines.ndim == 2 and _FEWEST_ROWS <= size < terms.shape[1] // 2 else 0


def _pieces(lines: Floats, size: int) -> Floats:
    """A view of shape (pieces, lines, rows), without the first rows that are left over."""
    count, spare = divmod(lines.shape[1], size)
    return lines[:, spare:].reshape(len(lines), count, size).swapaxes(0, 1)
