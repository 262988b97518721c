"""New rows from a generative model: pick a class by its prior, then draw from its density."""

import numpy as np

from engine.arrays import Floats
from engine.data.table import Column, Table
from engine.data.terms import CategoryInput, Input, Term
from engine.fit import Fit
from engine.learners.generative import GenerativeScorer


def generate(fit: Fit, count: int, seed: int) -> Table:
    """The features, the target, and a column that marks every row as synthetic."""
    model, scorer, random = fit.model, fit.model.scorer, np.random.default_rng(seed)
    assert isinstance(scorer, GenerativeScorer)
    sizes = random.multinomial(count, scorer.priors / scorer.priors.sum())
    drawn = np.hstack(
        [scorer.draw(place, size, random) for place, size in enumerate(sizes.tolist())]
    )
    lines = dict(zip(model.encoder.terms, drawn, strict=True))
    with_intercept = np.vstack([np.ones(count), drawn])
    lines |= {term: recipe.dot(with_intercept) for term, recipe in fit.run.problem.dropped.items()}
    columns = [_column(source, lines, count) for source in model.encoder.inputs]
    columns.append(Column.of_texts(model.target, np.repeat(model.classes, sizes).tolist()))
    mark = "synthetic"
    while mark in (column.name for column in columns):
        mark += "_"
    return Table((*columns, Column.of_texts(mark, ["yes"] * count)), "synthetic.csv")


def _column(source: Input, lines: dict[Term, Floats], count: int) -> Column:
    own = {
        term.level: term.mean + term.deviation * line
        for term, line in lines.items()
        if term.factors == (source.column,)
    }
    if not isinstance(source, CategoryInput):
        return Column(source.column, source.kind, source.mean + source.deviation * own[None])
    # A Gaussian gives a level's 0/1 term a fraction, so take the level that comes nearest to 1.
    own[source.reference] = np.ones(count) - sum(own.values())
    nearest = np.argmax([own[level] for level in source.levels], axis=0)
    return Column.of_texts(source.column, [source.levels[place] for place in nearest.tolist()])
