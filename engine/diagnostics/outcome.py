"""Findings about how a run ended, each with its remedy."""

from collections.abc import Iterator

import numpy as np

from engine.data.encoder import INTERCEPT
from engine.diagnostics.rows import row_numbers
from engine.diagnostics.terms import columns_of
from engine.finding import Finding, Remedy
from engine.fit import Fit
from engine.history import COST
from engine.language import N_, Nn_
from engine.learners.catalog import offered
from engine.optimize.objective import Status
from engine.run import THE_END, Run

_FINISH = Remedy(
    N_("Show the finished fit"),
    {
        "optimizer": "auto",
        "iterations": None,
        "start": None,
        "poor_guess": False,
        "rate": None,
        "rate_changes": (),
        "gradient": "mean",
    },
)
_PENALISE = Remedy(N_("Add an L2 penalty"), {"l2": 1.0})
_STANDARDISE = Remedy(
    N_("Standardise the features"), {"scale": True, "rate": None, "rate_changes": ()}
)
_RARE_LEVEL = 10
_CRAWL = 30


def about_outcome(fit: Fit) -> Iterator[Finding]:
    if fit.outcome == "diverged":
        yield Finding(
            "diverged",
            N_(
                "The rate α = {rate:g} is too large: it drove the cost from {start:.4g} up to "
                "{cost:.4g}. A safe rate here is {safe:g}."
            )
            if fit.state.status is not Status.OVERFLOWED
            else N_(
                "The rate α = {rate:g} is too large: the next step overflows, so the last finite "
                "parameters are kept. A safe rate here is {safe:g}."
            ),
            _rates(fit) | {"start": float(fit.trace[COST, 0]), "cost": fit.state.cost},
            _safe_rate(fit),
            serious=True,
        )
    if fit.run.runaways:
        yield _separable(fit.run.goal)
    if fit.outcome != "diverged" and fit.state.status is not Status.ARRIVED:
        yield _stopped(fit)


def _rates(fit: Fit) -> dict[str, float]:
    rate = fit.run.rate_at(fit.state.iteration - (fit.state.status is not Status.OVERFLOWED))
    safe = fit.run.learner.safe_rate()
    # Momentum, Adam and SGD can overshoot a good start at any rate, if less at a lower one.
    return {
        "rate": rate,
        "safe": safe if safe < rate or fit.outcome != "diverged" else float(f"{rate / 10:.1g}"),
    }


def _safe_rate(fit: Fit) -> Remedy:
    return Remedy(
        N_("Restart with α = {safe:g}"), {"rate": _rates(fit)["safe"], "rate_changes": ()}
    )


def _is_convex(run: Run) -> bool:
    return run.kind.loss is not None and run.kind.loss.convex


def _stopped(fit: Fit) -> Finding:
    run, state = fit.run, fit.state
    arguments = {"iteration": state.iteration, "cost": state.cost}
    if not run.has_goal:
        return Finding(
            "stopped",
            N_(
                "After {iteration:,} iterations the perceptron still misclassifies some rows. "
                "Where no line separates the classes, it never settles."
            ),
            arguments,
            Remedy(N_("Use the SVM"), {**_FINISH.changes, "model": "svm", "keep": "best"}),
            serious=True,
        )
    assert fit.goal
    if run.recipe.gaussians:
        return Finding(
            "by-hand",
            N_(
                "These Gaussians were set by hand. Their log-likelihood is {lost:.4g} below the "
                "maximum."
            ),
            {"lost": (state.cost - fit.goal.state.cost) * run.problem.design.row_count},
            Remedy(N_("Fit them by maximum likelihood"), {"gaussians": None}),
        )
    arguments["best"] = fit.goal.state.cost
    if fit.goal.state.status is not Status.ARRIVED and _is_convex(run) and fit.is_final:
        return Finding(
            "stuck",
            N_(
                "The run stopped at iteration {iteration:,}, with the cost at {cost:.6g}. Some "
                "terms are so nearly alike that rounding hides the way to the minimum."
            ),
            arguments,
            _STANDARDISE if not run.recipe.scale and run.recipe.l2 else _PENALISE,
            "degree" if run.recipe.degree > 1 else "features",
            serious=True,
        )
    if state.status is Status.STUCK or (fit.is_final and fit.goal.state.status is Status.STUCK):
        return Finding(
            "stuck",
            N_(
                "The cost is all but flat at iteration {iteration:,}, where J = {cost:.6g}, but "
                "this is a plateau and no minimum. A penalty or another start may find one."
            ),
            arguments,
            _FINISH if fit.goal.state.status is Status.ARRIVED else _PENALISE,
            serious=True,
        )
    if run.takes_rate and state.iteration:
        arguments |= _rates(fit)
        recent = fit.trace[COST, max(0, state.iteration - 20) : state.iteration + 1]
        template = None
        if arguments["rate"] > arguments["safe"] and np.count_nonzero(np.diff(recent) > 0) > 2:
            template = N_(
                "At iteration {iteration:,} the cost is {cost:.6g} and bouncing, as α = {rate:g} "
                "overshoots the minimum of {best:.6g}. A safe rate here is {safe:g}."
            )
        elif _CRAWL * arguments["rate"] <= arguments["safe"]:
            template = N_(
                "At iteration {iteration:,} the cost is {cost:.6g}, short of the minimum of "
                "{best:.6g}. The rate α = {rate:g} crawls: {safe:g} is safe here."
            )
        if template:
            return Finding(
                "stopped",
                template,
                arguments,
                _safe_rate(fit),
                serious=True,
                other_remedies=(_FINISH,),
            )
    if run.runaways:
        template = N_(
            "The run stopped at iteration {iteration:,}, with the cost at {cost:.6g} and still "
            "falling."
        )
    elif arguments["best"] > state.cost:
        template = N_(
            "The run stopped at iteration {iteration:,}, with the cost at {cost:.6g}, before it "
            "reached a minimum."
        )
    else:
        template = N_(
            "The run stopped at iteration {iteration:,}, short of the minimum: the cost is "
            "{cost:.8g} and can reach {best:.8g}."
        )
    helps = () if run.recipe.scale else (_STANDARDISE,)
    return Finding("stopped", template, arguments, _FINISH, serious=True, other_remedies=helps)


def _who_stands_apart(goal: Run, apart: list[str]) -> tuple[str, list[str]]:
    """The template, and the classes to name. Of many, those that are never confused say most."""
    classes, confusion = goal.selection.classes, Fit(goal, goal.seek(THE_END)).train.confusion
    errors = confusion.sum(axis=0) + confusion.sum(axis=1) - 2 * confusion.diagonal()
    alone = [label for label in apart if not errors[classes.index(label)]]
    if len(classes) == 2 or len(alone) == len(classes):
        return N_(
            "Complete separation: on {columns}, the model tells {classes} apart without a single "
            "error. The cost keeps falling as the parameters grow, so their size is arbitrary and "
            "the probabilities are overconfident."
        ), apart
    if alone:
        return N_(
            "Separation: on {columns}, the model tells {classes} from every other class without a "
            "single error. The cost keeps falling as the parameters grow, so their size is "
            "arbitrary and the probabilities are overconfident."
        ), alone
    return N_(
        "Separation: on {columns}, some of the classes {classes} can be told from another without "
        "a single error. The cost keeps falling as the parameters grow, so their size is "
        "arbitrary and the probabilities are overconfident."
    ), apart


def _separable(goal: Run) -> Finding:
    selection, runaways = goal.selection, goal.runaways
    remedies = [_PENALISE]
    if "firth" in offered(goal.recipe, len(selection.classes)):
        remedies.insert(
            0, Remedy(N_("Apply Firth's correction"), {**_FINISH.changes, "firth": True})
        )

    rows = np.unique(np.concatenate([runaway.rows for runaway in runaways.values()]))
    frees = [runaway.free for runaway in runaways.values() if runaway.free is not None]
    if len(frees) < len(runaways) or len(selection.classes) > 2:
        sure = np.bincount(goal.problem.labels[rows], minlength=len(selection.classes))
        apart = [
            label
            for label, count, size in zip(
                selection.classes, sure, goal.problem.class_sizes, strict=True
            )
            if count == size
        ]
        if apart:
            who, classes = _who_stands_apart(goal, apart)
            return Finding(
                "separable",
                who,
                {"classes": classes, "columns": [column.name for column in selection.features]},
                remedies[0],
                serious=True,
                other_remedies=tuple(remedies[1:]),
            )

    encoder = goal.problem.encoder
    reach = np.max(
        [abs(free).max(axis=1).reshape(-1, len(encoder.terms) + 1).max(axis=0) for free in frees],
        axis=0,
    )
    terms = [term for term, moved in zip(encoder.terms, reach[1:], strict=True) if moved > 1e-5]
    offsets = encoder.in_file_units[1][
        :, 0
    ]  # The file's intercept is a mixture of working weights.
    drift = max(abs(free.T.reshape(-1, len(offsets)).dot(offsets)).max() for free in frees)
    intercept = [INTERCEPT] if drift > 1e-6 * abs(offsets).max() else []
    sizes = [
        round(term.mean * goal.problem.design.row_count) for term in terms if term.level is not None
    ]
    if len(sizes) == len(terms) > 0 and max(sizes) < _RARE_LEVEL:
        remedies.insert(
            0, Remedy(N_("Merge rare levels into the commonest"), {"merge_rare": max(sizes) + 1})
        )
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
            "rows": row_numbers(selection.train_rows[rows]),
        },
        remedies[0],
        serious=True,
        other_remedies=tuple(remedies[1:]),
    )
