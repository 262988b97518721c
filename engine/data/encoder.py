"""Fitted preprocessing: from a row's cells to the terms that a model weighs.

input u = (cell − mean) / deviation                 for a number
term  x = (product of inputs − mean) / deviation    or a level's 0/1 in place of the product
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Rows, picked
from engine.data.design import Design
from engine.data.labels import positions_among
from engine.data.table import Column
from engine.file_options import ColumnKind
from engine.finding import listed
from engine.language import _
from engine.once import once
from engine.parallel import each, each_column

MISSING_LEVEL = "(missing)"
INTERCEPT = "intercept"
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Cells = list[NDArray[Any]]
"""For each input, its numbers or its positions among the levels."""


class NumberInput(msgspec.Struct, frozen=True, tag="number", gc=False):
    column: str
    kind: ColumnKind
    mean: float
    deviation: float
    fill: float | str = "none"
    """The number that an empty cell gets, or "none" where such a row cannot be scored."""

    def cells(self, column: Column, rows: Rows) -> Floats:
        values: Floats = picked(column.values, rows)
        if column.missing is None or isinstance(self.fill, str):
            return values
        return np.where(np.isnan(values), self.fill, values)


class CategoryInput(msgspec.Struct, frozen=True, tag="category"):
    column: str
    kind: ColumnKind
    levels: tuple[str, ...]
    reference: str
    merged: dict[str, str] = {}
    """Rare levels, each with the level that it counts as."""

    def cells(self, column: Column, rows: Rows) -> NDArray[np.int32]:
        """Positions among the levels: −1 for an unknown level, or an empty cell that has none."""
        column = column.as_text
        known = (*self.levels, *self.merged)
        counts_as = [*range(len(self.levels)), *map(self.levels.index, self.merged.values())]
        places = positions_among(known, column.levels)
        places.append(known.index(MISSING_LEVEL) if MISSING_LEVEL in known else -1)
        lookup = [counts_as[place] if place >= 0 else -1 for place in places]
        return np.array(lookup, dtype=np.int32).take(picked(column.values, rows))


Input = NumberInput | CategoryInput


class Term(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    factors: tuple[str, ...]
    """The number columns to multiply, or the one category column."""
    mean: float
    deviation: float
    level: str | None = None

    @property
    def name(self) -> str:
        return term_name(self.factors) if self.level is None else f"{self.factors[0]}={self.level}"


def term_name(factors: Sequence[str]) -> str:
    powers = ((name, len(list(repeats))) for name, repeats in itertools.groupby(factors))
    return "·".join(
        name + (str(power).translate(_SUPERSCRIPTS) if power > 1 else "") for name, power in powers
    )


class Encoder(msgspec.Struct, frozen=True, dict=True):
    inputs: tuple[Input, ...]
    terms: tuple[Term, ...]
    """Without the intercept, which comes before them."""

    @property
    def names(self) -> list[str]:
        return [INTERCEPT, *(term.name for term in self.terms)]

    @once
    def input_places(self) -> dict[str, int]:
        return {source.column: place for place, source in enumerate(self.inputs)}

    @once
    def silent_inputs(self) -> list[int]:
        """Those whose empty or unknown cells do not show as NaN in some term."""
        numbers = {name for term in self.terms if term.level is None for name in term.factors}
        return [place for place, source in enumerate(self.inputs) if source.column not in numbers]

    def cells(self, columns: Sequence[Column], rows: Rows) -> Cells:
        pairs = list(zip(self.inputs, columns, strict=True))
        copied = 0 if isinstance(rows, slice) else len(rows)
        return each_column(lambda pair: pair[0].cells(pair[1], rows), pairs, copied)

    def why_unscorable(self, columns: Sequence[Column], cells: Sequence[float], row: int) -> str:
        reasons = []
        for source, column, cell in zip(self.inputs, columns, cells, strict=True):
            is_category = isinstance(source, CategoryInput)
            if cell >= 0 if is_category else cell == cell:
                continue
            text = column.text(row)
            if is_category and text:
                template = _("{column} is {value}, which the model has never seen")
            elif text:
                template = (
                    _("{column} is {value}, which is not a date")
                    if column.kind == "date"
                    else _("{column} is {value}, which is not a number")
                )
            else:
                template = _("{column} is empty")
            reasons.append(template.format(column=listed([column.name]), value=listed([text])))
        return "; ".join(reasons) or _("its numbers are too large to score")

    def design(self, cells: Cells) -> Design:
        design = Design(len(self.terms) + 1, len(cells[0]))

        def fill(pair: tuple[Floats, slice]) -> None:
            slab, rows = pair
            self.fill(slab, [values[rows].reshape(slab.shape[1:]) for values in cells])

        if len(design.blocks) == 1:
            self.fill(design.blocks[0][0], cells)
        else:
            each(fill, design.slabs)
        return design

    def fill(self, block: Floats, cells: Cells) -> None:
        """Write these rows' terms into the block."""
        block[0] = 1
        products: dict[tuple[str, ...], Floats] = {}
        for line, term in zip(block[1:], self.terms, strict=True):
            if term.level is None:
                self._product(term.factors, cells, products, line)
            else:
                place = self.input_places[term.factors[0]]
                np.equal(cells[place], self._level_places[term.factors[0], term.level], out=line)
        self.standardise(block)

    def standardise(self, block: Floats) -> None:
        for lines, means, factors in self._rescalings:
            terms = block[lines].T
            terms -= means
            terms *= factors

    @once
    def _rescalings(self) -> list[tuple[slice, Floats, Floats]]:
        """Each unbroken run of lines that need it, with their means and 1/deviations."""
        rescalings, start = [], 1
        for is_needed, run in itertools.groupby(self.terms, _is_rescaled):
            terms = list(run)
            if is_needed:
                means, factors = np.array([(term.mean, 1 / term.deviation) for term in terms]).T
                rescalings.append((slice(start, start + len(terms)), means, factors))
            start += len(terms)
        return rescalings

    @once
    def _level_places(self) -> dict[tuple[str, str], int]:
        return {
            (source.column, level): place
            for source in self.inputs
            if isinstance(source, CategoryInput)
            for place, level in enumerate(source.levels)
        }

    def _product(
        self,
        factors: tuple[str, ...],
        cells: Cells,
        known: dict[tuple[str, ...], Floats],
        out: Floats | None = None,
    ) -> Floats:
        """Each product is an earlier one times one more input."""
        if out is None and factors in known:
            return known[factors]
        if len(factors) == 1:
            source = self.number_input(factors[0])
            out = np.subtract(cells[self.input_places[source.column]], source.mean, out)
            out *= 1 / source.deviation
        else:
            earlier = self._product(factors[:-1], cells, known)
            out = np.multiply(earlier, self._product(factors[-1:], cells, known), out)
        known[factors] = out
        return out

    def number_input(self, column: str) -> NumberInput:
        source = self.inputs[self.input_places[column]]
        assert isinstance(source, NumberInput)
        return source

    @once
    def in_file_units(self) -> tuple[list[str], Floats]:
        """The names of the file's own terms r, and the matrix A with x = A·r. So θ = Aᵀw."""
        expansions = [self._expanded(term) for term in self.terms]
        keys = [((), None), *((term.factors, term.level) for term in self.terms)]
        # Multiplying out can bring back a term that was dropped as redundant.
        places = {
            key: place
            for place, key in enumerate(dict.fromkeys(itertools.chain(keys, *expansions)))
        }
        matrix = np.zeros((len(keys), len(places)))
        matrix[0, 0] = 1
        for line, (term, expansion) in enumerate(zip(self.terms, expansions, strict=True), 1):
            for key, coefficient in expansion.items():
                matrix[line, places[key]] = coefficient / term.deviation
            matrix[line, 0] -= term.mean / term.deviation
        return self.names + [
            term_name(factors) for factors, _level in list(places)[len(keys) :]
        ], matrix

    def _expanded(self, term: Term) -> dict[tuple[tuple[str, ...], str | None], float]:
        """Multiply out Π((cell − mean)/deviation) by the binomial theorem."""
        if term.level is not None:
            return {(term.factors, term.level): 1.0}
        expansion: dict[tuple[str, ...], float] = {(): 1.0}
        for name, repeats in itertools.groupby(term.factors):
            source, power = self.number_input(name), len(list(repeats))
            slope, offset = (
                np.float64(1 / source.deviation),
                np.float64(-source.mean / source.deviation),
            )
            expansion = {
                factors + (name,) * kept: so_far
                * math.comb(power, kept)
                * slope**kept
                * offset ** (power - kept)
                for factors, so_far in expansion.items()
                for kept in (range(power + 1) if offset else [power])
            }
        return {(factors, None): coefficient for factors, coefficient in expansion.items()}


def _is_rescaled(term: Term) -> bool:
    return term.mean != 0 or term.deviation != 1
