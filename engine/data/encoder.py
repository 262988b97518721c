"""Fitted preprocessing: from a row's cells to the terms that a model weighs.

input u = (cell − mean) / deviation                 for a number
term  x = (product of inputs − mean) / deviation    or a level's 0/1 in place of the product
"""

import itertools
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from engine.arrays import MANY_LINES, SHORT_LINE, Floats, Rows, standardise_lines
from engine.data.table import Column
from engine.data.terms import INTERCEPT, CategoryInput, Input, NumberInput, Term
from engine.data.units import FileUnits
from engine.finding import listed
from engine.language import _
from engine.once import once
from engine.parallel import each_column

Cells = list[NDArray[Any]]
"""For each input, its numbers or its positions among the levels."""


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
        copied = 0 if isinstance(rows, slice) else len(rows)
        return each_column(
            lambda source, column: source.cells(column, rows), self.inputs, columns, rows=copied
        )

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

    @once
    def plain_scaling(self) -> tuple[Floats, ...]:
        """The means and 1/deviations, if each term is just its input."""
        numbers = [source for source in self.inputs if isinstance(source, NumberInput)]
        plain = tuple([Term((source.column,), 0.0, 1.0) for source in numbers])
        if len(numbers) < len(self.inputs) or self.terms != plain:
            return ()
        means = np.array([source.mean for source in numbers])
        return means, 1 / np.array([source.deviation for source in numbers])

    def fill(self, block: Floats, cells: Cells) -> None:
        """Write these rows' terms into the block."""
        block[0] = 1
        if len(cells) > MANY_LINES and block[0].size < SHORT_LINE and self.plain_scaling:
            block[1:] = cells
            standardise_lines(block[1:], *self.plain_scaling)
            return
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
            standardise_lines(block[lines], means, factors)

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
    def file_units(self) -> FileUnits:
        numbers = {each.column: each for each in self.inputs if isinstance(each, NumberInput)}
        return FileUnits(self.terms, numbers)


def _is_rescaled(term: Term) -> bool:
    return term.mean != 0 or term.deviation != 1
