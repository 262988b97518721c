"""Learns an encoder from the training rows alone."""

import itertools
import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from engine.arrays import EVERY_ROW, Floats
from engine.data.design import Design
from engine.data.encoder import Encoder
from engine.data.forms import design_of
from engine.data.labels import positions_among, sorted_labels
from engine.data.selection import Selection
from engine.data.table import Column, sums_of
from engine.data.terms import MISSING_LEVEL, CategoryInput, Input, NumberInput, Term
from engine.finding import Refusal, Remedy
from engine.language import N_
from engine.limits import MOST_TERMS
from engine.parallel import each_column
from engine.recipe import Recipe

Scaling = Literal["full", "terms", "inputs", "none"]
"""What is standardised: the number columns before they are multiplied, the terms after, or both."""

_ROUNDING = 1e-12


def training_columns(selection: Selection) -> Sequence[Column]:
    """The features on the training rows alone. Numbers are gathered side by side."""
    features, rows = selection.features, selection.train
    if isinstance(rows, slice):
        return features
    numbers = [column for column in features if column.kind != "text"]
    room = dict(zip(numbers, np.empty((len(numbers), len(rows))), strict=True))

    def gathered(column: Column) -> Column:
        values = column.values.take(rows, out=room.get(column), mode="wrap")
        return Column(column.name, column.kind, values, column.levels)

    return each_column(gathered, features, rows=len(rows))


def learn_inputs(
    selection: Selection, columns: Sequence[Column], recipe: Recipe, two_values_are_levels: bool
) -> list[Input]:
    table = selection.table
    categorical = {table.column(name, "categorical").name for name in recipe.categorical}
    references = {
        table.column(name, "reference").name: level for name, level in recipe.reference.items()
    }

    def learn(column: Column) -> Input:
        if (
            column.kind == "text"
            or column.name in categorical
            or (two_values_are_levels and column.has_at_most(2) and not column.is_constant)
        ):
            return _category(column, references.get(column.name), recipe.merge_rare)
        if column.name in references:
            raise Refusal(
                N_(
                    "{name} holds numbers, so it has no reference level unless it is made a "
                    "category."
                ),
                name=[column.name],
                remedy=Remedy(
                    N_("Make it a category"), {"categorical": (*recipe.categorical, column.name)}
                ),
            )
        return _number(column, selection.fills)

    return each_column(learn, columns, rows=table.row_count)


def _number(column: Column, fills: bool) -> NumberInput:
    values, sums = column.values, column.sums  # First, as the sums tell whether any is missing.
    present = values
    if column.missing is not None:
        present = values[~column.missing]
        sums = sums_of(present)
    mean, deviation = _quick_spread(*sums, len(present)) or _careful_spread(present)
    deviation *= math.sqrt(len(present) / len(values))  # Filled cells sit on the mean.
    return NumberInput(column.name, column.kind, mean, deviation or 1.0, mean if fills else "none")


def _category(column: Column, reference: str | None, least: int) -> CategoryInput:
    if not column.has_at_most(10 * MOST_TERMS):
        raise _too_many_levels(column.name)
    text = column.as_text
    counts = {
        level: count for level, count in zip(text.levels, text.level_counts(), strict=True) if count
    }
    levels = sorted_labels(counts)
    if text.missing is not None and (empty := int(text.missing.sum())):
        levels += [] if MISSING_LEVEL in counts else [MISSING_LEVEL]
        counts[MISSING_LEVEL] = counts.get(MISSING_LEVEL, 0) + empty
    commonest = max(levels, key=counts.__getitem__)
    merged = {level: commonest for level in levels if counts[level] < least and level != commonest}
    levels = [level for level in levels if level not in merged]
    if len(levels) > MOST_TERMS + 1:
        raise _too_many_levels(column.name)
    [place] = [0] if reference is None else positions_among(levels, [reference])
    if place < 0:
        raise Refusal(
            N_("{level} is not a level of {name} in the training rows. Its levels are {levels}."),
            level=[reference],
            name=[column.name],
            levels=levels,
            setting="reference",
        )
    return CategoryInput(column.name, column.kind, tuple(levels), levels[place], merged)


def _too_many_levels(name: str) -> Refusal:
    return Refusal(
        N_("{name} has more than {most:,} levels, and each would be a term. Leave it out."),
        name=[name],
        most=MOST_TERMS,
        setting="features",
    )


def _quick_spread(total: float, squares: float, count: int) -> tuple[float, float] | None:
    """The mean and population deviation, unless too many digits would cancel."""
    if not count:
        return 0.0, 0.0
    mean, mean_square = total / count, squares / count
    variance = mean_square - mean * mean
    if variance > 1e-3 * mean_square and 1e-200 < variance < 1e200:
        return mean, math.sqrt(variance)
    return None


def _careful_spread(values: Floats) -> tuple[float, float]:
    """Right at any offset and scale. A constant's deviation is exactly 0."""
    lowest, highest = float(values.min()), float(values.max())
    if lowest == highest:
        return lowest, 0.0
    half_range = highest / 2 - lowest / 2
    middle = lowest + half_range
    reduced = values - middle
    reduced /= half_range
    shift = float(reduced.mean())
    reduced -= shift
    return middle + half_range * shift, half_range * math.sqrt(reduced.dot(reduced) / len(values))


def count_terms(inputs: list[Input], degree: int) -> int:
    numbers = sum(isinstance(source, NumberInput) for source in inputs)
    levels = sum(len(source.levels) - 1 for source in inputs if isinstance(source, CategoryInput))
    return math.comb(numbers + degree, degree) - 1 + levels


def learn_encoder(
    columns: Sequence[Column], inputs: list[Input], degree: int, scaling: Scaling
) -> tuple[Encoder, Design]:
    """The encoder, and the training rows as it encodes them."""
    if scaling in ("terms", "none"):
        inputs = [
            NumberInput(source.column, source.kind, 0.0, 1.0, source.fill)
            if isinstance(source, NumberInput)
            else source
            for source in inputs
        ]
    encoder = Encoder(tuple(inputs), _terms(inputs, degree))
    cells = encoder.cells(columns, EVERY_ROW)
    design = design_of(encoder, cells)
    if scaling in ("terms", "none") and not (design.mean_squares < 1e290).all():
        raise Refusal(
            N_("In the file's units these terms are too large to compute with."),
            remedy=Remedy(N_("Standardise the features"), {"scale": True}),
        )
    if scaling in ("inputs", "none"):
        return encoder, design
    measured = _measured_terms(encoder.terms, design, inputs_are_standard=scaling == "full")
    if measured is not encoder.terms:
        encoder = Encoder(encoder.inputs, measured)
        if design.is_written_out:
            design.map(lambda block: encoder.standardise(block.terms))
            design = Design(design.width, [block for block, _rows in design.blocks])  # Sums anew.
        else:
            design = design_of(encoder, cells)
    design.standardised = True
    return encoder, design


def _measured_terms(
    terms: tuple[Term, ...], design: Design, inputs_are_standard: bool
) -> tuple[Term, ...]:
    """The terms with their own means and deviations, where they are not standard already."""
    lines = [
        line
        for line, term in enumerate(terms, 1)
        if not inputs_are_standard or term.level is not None or len(term.factors) > 1
    ]
    if not lines:
        return terms
    sums = np.array(design.line_sums()).T.tolist()
    measured = list(terms)
    for line in lines:
        term, (total, squares) = terms[line - 1], sums[line]
        quick = _quick_spread(total, squares, design.row_count)
        mean, deviation = quick or _careful_spread(design.lines(np.array([line]))[0])
        # The square of a ±1 column is constant but for rounding, which must not be magnified.
        noise = _ROUNDING * max(abs(mean), inputs_are_standard) if len(term.factors) > 1 else 0
        if deviation <= noise:
            deviation = max(abs(mean), 1.0)
        measured[line - 1] = Term(term.factors, mean, deviation, term.level)
    return tuple(measured)


def _terms(inputs: list[Input], degree: int) -> tuple[Term, ...]:
    terms: list[Term] = []
    for source in inputs:
        if isinstance(source, NumberInput):
            terms.append(Term((source.column,), 0.0, 1.0))
        else:
            terms += (
                Term((source.column,), 0.0, 1.0, level)
                for level in source.levels
                if level != source.reference
            )
    numbers = [source.column for source in inputs if isinstance(source, NumberInput)]
    for total in range(2, degree + 1):
        terms += (
            Term(factors, 0.0, 1.0)
            for factors in itertools.combinations_with_replacement(numbers, total)
        )
    return tuple(terms)
