"""What a learner is given: the training rows as terms, with their classes."""

from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Floats, Integers, Mask, picked
from engine.data.collinearity import combinations, independent_terms
from engine.data.design import Design
from engine.data.encoder import Cells, Encoder
from engine.data.features import Scaling
from engine.data.forms import design_of
from engine.data.selection import Selection
from engine.data.table import tally
from engine.data.terms import CategoryInput, Term
from engine.once import once


@dataclass(frozen=True, eq=False)
class Problem:
    selection: Selection
    encoder: Encoder
    design: Design
    scaling: Scaling
    dropped: dict[Term, Floats] = field(default_factory=dict)
    """Redundant terms, each with the coefficients that make it from the design's lines."""
    whole: Encoder | None = None
    """The encoder before those were dropped."""

    @property
    def all_term_names(self) -> list[str]:
        """What a start must give a number for."""
        return (self.whole or self.encoder).names

    @property
    def class_count(self) -> int:
        return len(self.selection.classes)

    @once
    def labels(self) -> Integers:
        return picked(self.selection.labels, self.selection.train)

    @once
    def class_sizes(self) -> Integers:
        return tally(self.labels, self.class_count)

    @once
    def penalised_share(self) -> Floats:
        """The factor from each working weight to the weight that a penalty acts on."""
        share = np.ones(self.design.width)
        share[0] = 0
        if self.scaling == "terms":
            share[1:] /= [term.deviation for term in self.encoder.terms]
        return share

    @once
    def test(self) -> tuple[Integers, Design]:
        """The test rows that can be scored, and their terms."""
        rows = self.selection.test
        cells = self.encoder.cells(self.selection.features, rows)
        known = scorable(self.encoder, cells)
        if not known.all():
            rows, cells = rows[known], [values[known] for values in cells]
        return rows, design_of(self.encoder, cells)

    @property
    def independent(self) -> "Problem":
        """The same problem without the terms that add nothing."""
        return self._reduced or self

    @once
    def _reduced(self) -> "Problem | None":
        kept = independent_terms(self.design)
        if len(kept) == self.design.width:
            return None
        terms = self.encoder.terms
        made = combinations(self.design.gram_lines(kept), kept)
        dropped = {terms[line - 1]: coefficients for line, coefficients in made.items()}
        encoder = Encoder(self.encoder.inputs, tuple(terms[line - 1] for line in kept[1:]))
        if self.design.is_written_out:
            design = self.design.on_terms(kept)
        else:
            design = design_of(
                encoder, encoder.cells(self.selection.features, self.selection.train)
            )
        design.standardised = self.design.standardised
        return Problem(self.selection, encoder, design, self.scaling, dropped, self.encoder)


def scorable(encoder: Encoder, cells: Cells, among: list[int] | None = None) -> Mask:
    """The rows with a usable cell for every input, or for just these."""
    known = np.ones(len(cells[0]), dtype=bool)
    for place in range(len(cells)) if among is None else among:
        source, values = encoder.inputs[place], cells[place]
        known &= values >= 0 if isinstance(source, CategoryInput) else values == values
    return known
