"""What a model takes from each column, and the terms that it makes of them."""

import itertools
from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Rows, picked
from engine.data.labels import positions_among
from engine.data.table import Column
from engine.file_options import ColumnKind

MISSING_LEVEL = "(missing)"
INTERCEPT = "intercept"
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class NumberInput(msgspec.Struct, frozen=True, tag="number", gc=False):
    column: str
    kind: ColumnKind
    mean: float
    deviation: float
    fill: float | str = "none"
    """The number that an empty cell gets, or "none" where such a row cannot be scored."""

    def cells(self, column: Column, rows: Rows) -> Floats:
        values: Floats = picked(column.values, rows)
        if isinstance(self.fill, str) or column.missing is None:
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
