"""Findings about terms that are redundant, too many, or too flat for a Gaussian."""

from collections.abc import Iterable, Iterator

import numpy as np

from engine.data.terms import CategoryInput, Term
from engine.diagnostics.remedies import PENALISE
from engine.finding import Finding, Phrase, Remedy
from engine.language import N_
from engine.learners.generative import GenerativeLearner
from engine.run import Run

_DROPPED = N_("The fit does without that, which changes no prediction.")
_SHARED = N_("The penalty shares the weight among them, which changes the answer a little.")
_COUNTED_TWICE = N_(
    "Naive Bayes counts the same evidence more than once, which changes the answer."
)
_NOT_UNIQUE = N_("The best predictions stay the same, but many sets of parameters give them.")


def columns_of(terms: Iterable[Term]) -> list[str]:
    return list(dict.fromkeys(name for term in terms for name in term.factors))


def about_terms(run: Run) -> Iterator[Finding]:
    problem = run.problem
    terms, rows = len(problem.encoder.terms) + len(problem.dropped), problem.design.row_count
    if terms >= rows:
        penalty_helps = "l2" in run.kind.settings and not (run.recipe.l2 or run.recipe.l1)
        yield Finding(
            "more-terms-than-rows",
            N_(
                "There are {terms:,} terms and only {rows:,} training rows, so some boundary "
                "fits any classes at all. Only test rows can show whether the model has learnt "
                "anything."
            ),
            {"terms": terms, "rows": rows},
            PENALISE if penalty_helps else None,
            serious=penalty_helps,
        )
    else:
        yield from _redundant(run)
    if isinstance(run.learner, GenerativeLearner):
        yield from _regularised(run, run.learner)


def _redundant(run: Run) -> Iterator[Finding]:
    problem = run.problem
    if problem.scaling in ("none", "inputs"):  # Rank can only be judged on standardised terms.
        problem = run.preparation.standardised(problem)
    reduced = problem.independent
    kept, features = reduced.encoder.terms, [column.name for column in run.selection.features]
    made = {
        term: [kept[line] for line in np.flatnonzero(abs(how[1:]) > 1e-6)]
        for term, how in reduced.dropped.items()
    }
    constant = [term.name for term, sources in made.items() if not sources]
    constant += [
        each.column
        for each in problem.encoder.inputs
        if isinstance(each, CategoryInput) and len(each.levels) < 2
    ]
    if constant:
        yield Finding(
            "constant",
            N_(
                "These never vary in the training rows, so they do not affect the answer: "
                "{dropped}."
            ),
            {"dropped": constant},
            _leaving_out(constant, features),
        )
    for columns, names in _linked(made):
        arguments = {"columns": [name for name in features if name in columns], "dropped": names}
        yield Finding(
            "collinear",
            N_(
                "Information is repeated in {columns}: {dropped} can be worked out exactly from "
                "the other terms. {effect}"
            ),
            arguments | {"effect": Phrase(_effect_of_repeats(run))},
            _leaving_out(names, features),
        )


def _leaving_out(names: list[str], features: list[str]) -> Remedy | None:
    rest = tuple(name for name in features if name not in names)
    if not rest or not set(names) <= set(features):
        return None
    return Remedy(N_("Leave out {dropped}"), {"features": rest})


def _effect_of_repeats(run: Run) -> str:
    if run.problem.dropped:
        return _DROPPED
    if run.kind.independent_features:
        return _COUNTED_TWICE
    return _SHARED if run.recipe.l1 or run.recipe.l2 else _NOT_UNIQUE


def _linked(made: dict[Term, list[Term]]) -> list[tuple[set[str], list[str]]]:
    """Dependencies that share a column go together: their columns, and the terms made of others."""
    groups: list[tuple[set[str], list[str]]] = []
    for term, sources in made.items():
        if sources:
            own = set(columns_of([term, *sources]))
            linked = [group for group in groups if group[0] & own]
            groups = [group for group in groups if not group[0] & own]
            names = [name for _columns, earlier in linked for name in earlier] + [term.name]
            groups.append((own.union(*(columns for columns, _names in linked)), names))
    return groups


def _regularised(run: Run, learner: GenerativeLearner) -> Iterator[Finding]:
    terms, flat = run.problem.encoder.terms, learner.regularised
    if None in flat:
        yield Finding(
            "regularised",
            N_(
                "Within every class, {columns} cannot vary freely, so the shared covariance was "
                "singular. A little spread was added to it."
            ),
            {"columns": columns_of(terms[place] for place in flat[None])},
        )
    if classes := [label for place, label in enumerate(run.selection.classes) if place in flat]:
        places = sorted(
            {place for own, found in flat.items() if own is not None for place in found}
        )
        yield Finding(
            "regularised",
            N_(
                "Within {classes}, the rows are too few or too alike to show a spread in "
                "{columns}. A little spread was added, and probabilities there may be "
                "overconfident."
            ),
            {"classes": classes, "columns": columns_of(terms[place] for place in places)},
            None if None in flat else Remedy(N_("Share one covariance"), {"model": "lda"}),
        )
