"""The arithmetic of the step that led to an iteration."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.encoder import Encoder
from engine.data.terms import NumberInput, Term
from engine.fit import Fit
from engine.language import _
from engine.learners.linear import LinearLearner
from engine.learners.losses import sigmoid
from engine.learners.softmax import softmax
from engine.optimize.first_order import GradientDescent, StochasticDescent
from engine.optimize.objective import State
from engine.views.estimates import estimate_grids
from engine.wording import Grid, number, term_labels, theta_grid

DIGITS = 6
MOST_ROWS, MOST_TERMS_BESIDE_ROWS = 1000, 8
_ROUNDING = 1e-13
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Step(NamedTuple):
    rule: str
    remark: str
    """The step's single numbers, or what there is to say in their place."""
    units: str
    grids: list[Grid]
    lines: list[str]
    """The scores to choose among, where there are several."""
    scaling: Grid | None = None


def explain_step(fit: Fit, line: int = 0, by_row: bool = False) -> Step:
    learner = fit.run.learner
    if not isinstance(learner, LinearLearner):
        return Step(_generative_rule(fit), "", _("the file's units"), estimate_grids(fit), [])
    names = fit.model.line_names()
    line = min(line, len(names) - 1)
    scaled = fit.run.problem.scaling != "none"
    if learner.optimizer is None:
        grid = row_arithmetic(fit, line) if by_row else theta_grid(fit.model)
        assert grid
        return Step(
            "θ = (XᵀX)⁻¹·Xᵀt",
            _("Least squares needs no iterations."),
            _("the file's units"),
            [grid],
            names if by_row else [],
        )

    state = _part(fit, line)
    rule = _rule(fit, learner)
    return Step(
        rule.replace("θ", "θ′") if scaled else rule,
        _remark(fit, learner, line),
        _("θ′: standardised") if scaled else _("the file's units"),
        [row_arithmetic(fit, line) if by_row else _parameters(fit, learner, state, line)],
        names,
        _scaling(fit.model.encoder) if scaled else None,
    )


def _generative_rule(fit: Fit) -> str:
    if fit.run.kind.independent_features:
        return "P(x | C) = P(x₁ | C)·P(x₂ | C)·…"
    rule = "μₖ = (1/Nₖ)·Σx,   Σₖ = (1/Nₖ)·Σ(x − μₖ)(x − μₖ)ᵀ"
    return rule if fit.model.scorer.linear_weights is None else rule + ",   Σ = Σ(Nₖ/N)·Σₖ"


def _part(fit: Fit, line: int) -> State:
    state = fit.state if fit.state.iteration else fit.measured  # Only the start shows its gradient.
    return state.parts[line] if state.parts else state


def _rule(fit: Fit, learner: LinearLearner) -> str:
    assert learner.optimizer
    recipe = fit.run.recipe
    if type(learner.optimizer) not in (GradientDescent, StochasticDescent):
        return learner.optimizer.rule
    total = f"Σ {learner.loss.slope}·x"
    if recipe.balance:
        total = total.replace("Σ ", "Σ c·")
    if recipe.l2:
        total = f"[{total} + λ·θ]"
    rule = f"θ ← θ − α·{total}" if recipe.gradient == "sum" else f"θ ← θ − α·(1/m)·{total}"
    return _("{rule}, then shrink towards 0 for L1").format(rule=rule) if recipe.l1 else rule


def _remark(fit: Fit, learner: LinearLearner, line: int) -> str:
    assert learner.optimizer
    state = _part(fit, line)
    notes = dict(state.notes)
    if not fit.state.iteration:
        return _("Press Step for the first update.")
    if state.iteration < fit.state.iteration:
        return _("This score arrived at iteration {iteration:,}.").format(iteration=state.iteration)
    if "pocket" in notes and "change" not in notes:
        return _("The run ends on the weights with the fewest errors seen.")
    if (row := corrected_row(fit, line)) is not None:
        notes["row"] = row + 1
    shown = {"rate": "α", **learner.optimizer.shows}
    singles = [
        f"{_(label)} = {number(notes[name], DIGITS)}"
        for name, label in shown.items()
        if name in notes and not np.ndim(notes[name])
    ]
    if isinstance(learner.optimizer, GradientDescent) and "batch" not in notes:
        singles.append(f"m = {learner.objectives[line if fit.state.parts else 0].row_count:,}")
    return " · ".join(singles)


def corrected_row(fit: Fit, line: int = 0) -> int | None:
    """The table row that the perceptron last moved towards."""
    learner, state = fit.run.learner, _part(fit, line)
    if not isinstance(learner, LinearLearner) or state.notes.get("row", -1) < 0:
        return None
    return int(fit.run.selection.train_rows[learner.rows[line]][state.notes["row"]])


def _parameters(fit: Fit, learner: LinearLearner, state: State, line: int) -> Grid:
    assert learner.optimizer
    encoder, notes = fit.model.encoder, state.notes
    width, scaled = len(encoder.terms) + 1, fit.run.problem.scaling != "none"
    own = slice(line * width, (line + 1) * width) if learner.scheme == "softmax" else slice(None)
    columns: dict[str, Floats] = {
        "θ": state.weights,
        "∂J/∂θ": state.gradient * getattr(learner.optimizer, "rows_summed", 1),
    }
    if "before" in notes:
        between = {
            _(label): notes[name]
            for name, label in learner.optimizer.shows.items()
            if np.ndim(notes.get(name, 0))
        }
        columns = {_("before"): notes["before"], **between, _("after"): state.weights}
    prime = "θ′" if scaled else "θ"
    headings = ["", *(heading.replace("θ", prime) for heading in columns)]
    values = np.array([column[own] for column in columns.values()])
    if scaled:  # The terms share a unit, so what is this far under the rest is only rounding.
        values[abs(values) < _ROUNDING * abs(values).max(axis=1, keepdims=True)] = 0
    rows = [
        [
            f"{prime}{str(place).translate(_SUBSCRIPTS)} {name}",
            *(number(value, DIGITS) for value in row),
        ]
        for place, (name, row) in enumerate(
            zip(term_labels(encoder.names), values.T.tolist(), strict=True)
        )
    ]
    return Grid(_("Parameters"), headings, rows)


def _scaling(encoder: Encoder) -> Grid:
    """What x′ = (x − mean)/deviation does to each column, and then to each product of them."""
    scaled: list[tuple[str, NumberInput | Term]] = [
        (each.column, each) for each in encoder.inputs if isinstance(each, NumberInput)
    ]
    rows = [
        [name, number(each.mean, DIGITS), number(each.deviation, DIGITS)]
        for name, each in [*scaled, *((term.name, term) for term in encoder.terms)]
        if (each.mean, each.deviation) != (0, 1)
    ]
    return Grid(_("Scaling"), ["x′ = (x − μ)/σ", _("mean μ"), _("deviation σ")], rows)


def row_arithmetic(fit: Fit, line: int) -> Grid:
    """Each row's part in the step, at the weights that the step started from."""
    learner, state = fit.run.learner, _part(fit, line)
    assert isinstance(learner, LinearLearner)
    part = line if fit.state.parts else 0
    objective, weights = learner.objectives[part], state.notes.get("before", state.weights)
    places: Integers = np.arange(objective.row_count)
    sampler = learner.descents[part].optimizer
    if isinstance(sampler, StochasticDescent) and state.iteration:
        places = sampler.batch(state.iteration - 1)
    count, places = len(places), places[:MOST_ROWS]
    terms, targets = objective.design.rows(places), objective.targets[places]
    columns: dict[str, Floats]
    if learner.scheme == "softmax":
        scores = weights.reshape(-1, len(terms)).dot(terms)
        chances, own = softmax(scores), (targets == line).astype(float)
        losses = np.logaddexp.reduce(scores) - scores[targets, np.arange(len(places))]
        columns = {
            "y": own,
            "z": scores[line],
            "h(x)": chances[line],
            "h(x) − y": chances[line] - own,
        }
    else:
        scores = weights.dot(terms)
        losses = learner.loss(scores, targets).losses
        if learner.loss.probabilistic:
            chances, own = sigmoid(scores), (targets + 1) / 2
            columns = {"y": own, "z": scores, "h(x)": chances, "h(x) − y": chances - own}
        else:
            columns = {"t": targets, "z": scores, "z − t": scores - targets}
    columns[_("loss")] = losses
    numbers = fit.run.selection.train_rows[learner.rows[part]][places] + 1
    beside = slice(1, MOST_TERMS_BESIDE_ROWS + 1)
    values = np.array([*terms[beside], *columns.values()]).T.tolist()
    rows = [
        [str(name), *(number(value, DIGITS) for value in row)]
        for name, row in zip(numbers.tolist(), values, strict=True)
    ]
    title = (
        _("Rows")
        if count == len(places)
        else _("The first {shown:,} of {count:,} rows").format(shown=len(places), count=count)
    )
    return Grid(title, [_("row"), *fit.model.encoder.names[beside], *columns], rows)
