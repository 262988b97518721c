"""Findings about how a run ended, each with its remedy."""

from collections.abc import Iterator

import numpy as np

from engine.diagnostics.remedies import FINISH, PENALISE, STANDARDISE
from engine.diagnostics.separation import separation
from engine.finding import Finding, Remedy
from engine.fit import Fit
from engine.history import COST
from engine.language import N_
from engine.optimize.objective import Status
from engine.run import Run

_CRAWL = 30
_RECENT_STEPS = 20


def about_outcome(fit: Fit) -> Iterator[Finding]:
    if fit.outcome == "diverged":
        yield _diverged(fit)
    if fit.run.runaways:
        yield separation(fit.run.goal)
    if fit.outcome != "diverged" and fit.state.status is not Status.ARRIVED:
        yield _stopped(fit)


def _diverged(fit: Fit) -> Finding:
    if fit.state.status is Status.OVERFLOWED:
        template = N_(
            "The rate α = {rate:g} is too large: the next step overflows, so the last finite "
            "parameters are kept. A safe rate here is {safe:g}."
        )
    else:
        template = N_(
            "The rate α = {rate:g} is too large: it drove the cost from {start:.4g} up to "
            "{cost:.4g}. A safe rate here is {safe:g}."
        )
    arguments = _rates(fit) | {"start": float(fit.trace[COST, 0]), "cost": fit.state.cost}
    return Finding("diverged", template, arguments, _safe_rate(fit), serious=True)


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
            Remedy(N_("Use the SVM"), {**FINISH.changes, "model": "svm", "keep": "best"}),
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
    return (
        _stuck(fit, fit.goal, arguments)
        or _at_a_poor_rate(fit, arguments)
        or _unfinished(fit, arguments)
    )


def _stuck(fit: Fit, goal: Fit, arguments: dict[str, float]) -> Finding | None:
    run, state = fit.run, fit.state
    if goal.state.status is not Status.ARRIVED and _is_convex(run) and fit.is_final:
        return Finding(
            "stuck",
            N_(
                "The run stopped at iteration {iteration:,}, with the cost at {cost:.6g}. Some "
                "terms are so nearly alike that rounding hides the way to the minimum."
            ),
            arguments,
            STANDARDISE if not run.recipe.scale and run.recipe.l2 else PENALISE,
            "degree" if run.recipe.degree > 1 else "features",
            serious=True,
        )
    if state.status is Status.STUCK or (fit.is_final and goal.state.status is Status.STUCK):
        return Finding(
            "stuck",
            N_(
                "The cost is all but flat at iteration {iteration:,}, where J = {cost:.6g}, but "
                "this is a plateau and no minimum. A penalty or another start may find one."
            ),
            arguments,
            FINISH if goal.state.status is Status.ARRIVED else PENALISE,
            serious=True,
        )
    return None


def _at_a_poor_rate(fit: Fit, arguments: dict[str, float]) -> Finding | None:
    iteration = fit.state.iteration
    if not (fit.run.takes_rate and iteration):
        return None
    rates = _rates(fit)
    recent = fit.trace[COST, max(0, iteration - _RECENT_STEPS) : iteration + 1]
    if rates["rate"] > rates["safe"] and np.count_nonzero(np.diff(recent) > 0) > 2:
        template = N_(
            "At iteration {iteration:,} the cost is {cost:.6g} and bouncing, as α = {rate:g} "
            "overshoots the minimum of {best:.6g}. A safe rate here is {safe:g}."
        )
    elif _CRAWL * rates["rate"] <= rates["safe"]:
        template = N_(
            "At iteration {iteration:,} the cost is {cost:.6g}, short of the minimum of "
            "{best:.6g}. The rate α = {rate:g} crawls: {safe:g} is safe here."
        )
    else:
        return None
    return Finding(
        "stopped",
        template,
        arguments | rates,
        _safe_rate(fit),
        serious=True,
        other_remedies=(FINISH,),
    )


def _unfinished(fit: Fit, arguments: dict[str, float]) -> Finding:
    run, state = fit.run, fit.state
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
    helps = () if run.recipe.scale else (STANDARDISE,)
    return Finding("stopped", template, arguments, FINISH, serious=True, other_remedies=helps)
