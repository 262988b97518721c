"""From working weights to parameters in the file's own units.

The working terms x are a mixture of the file's own terms r: x = A·r. So θ = Aᵀw.
"""

import itertools
import math

import numpy as np

from engine.arrays import Floats
from engine.data.terms import INTERCEPT, NumberInput, Term, term_name
from engine.once import once

_Key = tuple[tuple[str, ...], str | None]
"""A term's factors and its level."""


class FileUnits:
    def __init__(self, terms: tuple[Term, ...], numbers: dict[str, NumberInput]) -> None:
        self._width, self._numbers = len(terms) + 1, numbers
        keys = [((), None), *((term.factors, term.level) for term in terms)]
        places = {key: place for place, key in enumerate(keys)}
        found = [(0, 0, 1.0)]
        for line, term in enumerate(terms, 1):
            found.append((line, 0, -term.mean / term.deviation))
            for key, coefficient in self._expanded(term).items():
                # Multiplying out can bring back a term that was dropped as redundant.
                place = places.setdefault(key, len(places))
                found.append((line, place, coefficient / term.deviation))
        returned = [term_name(factors) for factors, _level in list(places)[len(keys) :]]
        self.names = [INTERCEPT, *(term.name for term in terms), *returned]
        # A is nearly all zeros, so it is kept as the numbers that add up to it.
        self._lines, self._places, self._entries = map(np.array, zip(*found, strict=True))

    @once
    def to_terms(self) -> Floats:
        """A."""
        matrix = np.zeros((self._width, len(self.names)))
        np.add.at(matrix, (self._lines, self._places), self._entries)
        return matrix

    @property
    def terms_at_zero(self) -> Floats:
        """A's first column: the working terms of a row whose cells are all 0."""
        first = self._places == 0
        terms: Floats = np.bincount(self._lines[first], self._entries[first], self._width)  # type: ignore[assignment]
        return terms

    def theta(self, weights: Floats) -> Floats:
        """For each line of working weights."""
        shares = weights[:, self._lines] * self._entries
        return np.array([np.bincount(self._places, line, len(self.names)) for line in shares])

    def _expanded(self, term: Term) -> dict[_Key, float]:
        """Multiply out Π((cell − mean)/deviation) by the binomial theorem."""
        if term.level is not None:
            return {(term.factors, term.level): 1.0}
        expansion: dict[tuple[str, ...], float] = {(): 1.0}
        for name, repeats in itertools.groupby(term.factors):
            source, power = self._numbers[name], len(list(repeats))
            slope, offset = np.array([1, -source.mean]) / source.deviation
            binomial = {
                (name,) * kept: math.comb(power, kept) * slope**kept * offset ** (power - kept)
                for kept in (range(power + 1) if offset else [power])
            }
            expansion = {
                factors + more: so_far * coefficient
                for factors, so_far in expansion.items()
                for more, coefficient in binomial.items()
            }
        return {(factors, None): coefficient for factors, coefficient in expansion.items()}
