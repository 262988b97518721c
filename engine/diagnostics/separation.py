"""The finding that a cost has no minimum, as some rows can be told apart without error."""

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.encoder import Encoder
from engine.data.terms import INTERCEPT, Term
from engine.diagnostics.remedies import FINISH, PENALISE
from engine.diagnostics.rows import row_numbers
from engine.diagnostics.terms import columns_of
from engine.finding import Finding, Remedy
from engine.fit import Fit
from engine.language import N_, Nn_
from engine.learners.suitability import offered
from engine.run import THE_END, Run

_RARE_LEVEL = 10


def separation(goal: Run) -> Finding:
    selection, runaways = goal.selection, goal.runaways.values()
    certain_rows = np.unique(np.concatenate([runaway.rows for runaway in runaways]))
    frees = [runaway.free for runaway in runaways if runaway.free is not None]
    may_be_complete = len(frees) < len(runaways) or len(selection.classes) > 2
    if may_be_complete and (apart := _classes_within(goal, certain_rows)):
        template, classes = _who_stands_apart(goal, apart)
        arguments = {"classes": classes, "columns": [each.name for each in selection.features]}
        best, *others = _remedies(goal)
        return Finding(
            "separable", template, arguments, best, serious=True, other_remedies=tuple(others)
        )
    return _quasi_complete(goal, certain_rows, frees)


def _remedies(goal: Run) -> list[Remedy]:
    if "firth" not in offered(goal.recipe, len(goal.selection.classes)):
        return [PENALISE]
    return [Remedy(N_("Apply Firth's correction"), {**FINISH.changes, "firth": True}), PENALISE]


def _classes_within(goal: Run, rows: Integers) -> list[str]:
    """The classes that have all of their rows among these."""
    classes = goal.selection.classes
    counts = np.bincount(goal.problem.labels[rows], minlength=len(classes))
    return [classes[place] for place in np.flatnonzero(counts == goal.problem.class_sizes)]


def _who_stands_apart(goal: Run, apart: list[str]) -> tuple[str, list[str]]:
    """The template, and the classes to name. Of many, those that are never confused say most."""
    classes, confusion = goal.selection.classes, Fit(goal, goal.seek(THE_END)).train.confusion
    errors = confusion.sum(axis=0) + confusion.sum(axis=1) - 2 * confusion.diagonal()
    alone = [label for label in apart if not errors[classes.index(label)]]
    if len(classes) == 2 or len(alone) == len(classes):
        return N_(
            "Complete separation: the model tells {classes} apart without a single error. The cost "
            "keeps falling as the parameters grow, so their size is arbitrary and the "
            "probabilities are overconfident. The model uses {columns}."
        ), apart
    if alone:
        return N_(
            "Separation: the model tells {classes} from every other class without a single error. "
            "The cost keeps falling as the parameters grow, so their size is arbitrary and the "
            "probabilities are overconfident. The model uses {columns}."
        ), alone
    return N_(
        "Separation: some of the classes {classes} can be told from another without a single "
        "error. The cost keeps falling as the parameters grow, so their size is arbitrary and the "
        "probabilities are overconfident. The model uses {columns}."
    ), apart


def _quasi_complete(goal: Run, rows: Integers, frees: list[Floats]) -> Finding:
    """`frees` are the directions in which the weights can grow for ever."""
    encoder = goal.problem.encoder
    terms = _growing_terms(encoder, frees)
    intercept = [INTERCEPT] if _intercept_grows(encoder, frees) else []
    best, *others = *_merging(goal, terms), *_remedies(goal)
    return Finding(
        "quasi-separable",
        Nn_(
            "Quasi-complete separation in {columns}: {count:,} row can be predicted with "
            "certainty (row {rows}). The parameters are sound, except for those that grow "
            "without limit: {terms}.",
            "Quasi-complete separation in {columns}: {count:,} rows can be predicted with "
            "certainty (rows {rows}). The parameters are sound, except for those that grow "
            "without limit: {terms}.",
        ),
        {
            "columns": columns_of(terms),
            "terms": intercept + [term.name for term in terms],
            "count": len(rows),
            "rows": row_numbers(goal.selection.train_rows[rows]),
        },
        best,
        serious=True,
        other_remedies=tuple(others),
    )


def _growing_terms(encoder: Encoder, frees: list[Floats]) -> list[Term]:
    by_weight = np.concatenate([abs(free).max(axis=1) for free in frees])
    reach = by_weight.reshape(-1, len(encoder.terms) + 1).max(axis=0)
    return [term for term, moved in zip(encoder.terms, reach[1:], strict=True) if moved > 1e-5]


def _intercept_grows(encoder: Encoder, frees: list[Floats]) -> bool:
    """The file's intercept is a mixture of working weights."""
    mixture = encoder.file_units.terms_at_zero
    drift = max(abs(free.T.reshape(-1, len(mixture)).dot(mixture)).max() for free in frees)
    return bool(drift > 1e-6 * abs(mixture).max())


def _merging(goal: Run, terms: list[Term]) -> list[Remedy]:
    """The remedy, where nothing but rare levels is to blame."""
    if not terms or any(term.level is None for term in terms):
        return []
    largest = max(round(term.mean * goal.problem.design.row_count) for term in terms)
    remedy = Remedy(N_("Merge rare levels into the commonest"), {"merge_rare": largest + 1})
    return [remedy] if largest < _RARE_LEVEL else []
