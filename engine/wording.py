"""Numbers and results in words, the same for the window, the commands and the report."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import UNSET

from engine.fit import Fit
from engine.inference import Deviance, Estimate, infer
from engine.language import N_, _, ngettext
from engine.metrics import Figure, Metrics, Rates
from engine.model import Model

OUTCOMES = {
    "converged": N_("converged"),
    "stopped": N_("stopped"),
    "separable": N_("separable"),
    "diverged": N_("diverged"),
}
RATE_NAMES = {
    "precision": N_("precision"),
    "recall": N_("recall"),
    "specificity": N_("specificity"),
    "f1": "F1",
    "auc": "AUC",
}


class Grid(NamedTuple):
    """A small table of plain texts. Each row starts with its name."""

    title: str
    headings: list[str]
    rows: list[list[str]]


def number(value: float, digits: int = 4, padded: bool = False) -> str:
    """`padded` keeps trailing zeros, so that a changing number keeps its width."""
    if 10**digits <= abs(value) < 1e9:
        return f"{value:.0f}".replace("-", "−")
    text = (
        format(value + 0.0, f"{'#' * padded}.{digits}g")
        .replace("e-0", "e-")
        .replace("e+0", "e")
        .replace("e+", "e")
    )
    return text.replace("-", "−").replace("inf", "∞")


def percent(share: Figure) -> str:
    if share is UNSET:
        return "–"
    # Rounding must not claim a perfect score.
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def decimal(value: Figure) -> str:
    return "–" if value is UNSET else f"{value:.3f}"


def p_value(p: float) -> str:
    return "< 2e−16" if p < 2e-16 else number(p, 3)


def headline(fit: Fit) -> str:
    """What is predicted, and from how many of the file's rows."""
    selection = fit.run.selection
    arguments = {
        "target": selection.target.name,
        "rows": fit.run.problem.design.row_count,
        "total": fit.run.table.row_count,
    }
    if len(selection.classes) == 2:
        template = _("Predicting {target} = {positive}, from {rows:,} of {total:,} rows")
    else:
        template = _("Predicting {target} ({count} classes), from {rows:,} of {total:,} rows")
    return template.format(
        positive=selection.classes[-1], count=len(selection.classes), **arguments
    )


def progress(fit: Fit) -> str:
    """The model, and how far it has got."""
    optimizer, model = fit.run.learner.optimizer, _(fit.run.kind.label)
    if optimizer is None:
        return _("{model}: solved in closed form, with no iterations").format(model=model)
    return _("{model}, {optimizer}: {outcome} at iteration {iteration:,}, cost {cost}").format(
        model=model,
        optimizer=_(optimizer.label),
        outcome=_(OUTCOMES[fit.outcome]),
        iteration=fit.state.iteration,
        cost=number(fit.state.cost, 7),
    )


def scored_rows(scored: int, total: int, left_out: Mapping[str, int]) -> str:
    """`left_out` counts the other rows by their reason."""
    text = _("Scored {scored:,} of {total:,} rows.").format(scored=scored, total=total)
    reasons = [_(reason).format(count=count) for reason, count in left_out.items() if count]
    return " ".join([text, *reasons])


def term_labels(names: Sequence[str]) -> list[str]:
    """To show. Files always name the intercept in English."""
    return [_("intercept"), *names[1:]]


def linear_sum(names: list[str], theta: list[float], most_terms: int) -> str:
    text = number(theta[0])
    for name, value in zip(names[1 : most_terms + 1], theta[1:], strict=False):
        name = f"[{name}]" if "=" in name else name
        text += f" {'−' if value < 0 else '+'} {number(abs(value))}·{name}"
    return text + (" + …" if len(names) > most_terms + 1 else "")


def formula(model: Model, most_terms: int = 12) -> str:
    parameters, scheme = model.theta(), model.scorer.scheme
    if parameters and len(parameters[1]) == 1:
        total = linear_sum(parameters[0], parameters[1][0].tolist(), most_terms)
        if scheme == "codes":
            return _("class number ≈ {sum}").format(sum=total)
        template = (
            _("P({label}) = g({sum})")
            if model.scorer.probabilistic
            else _("score for {label} = {sum}")
        )
        return template.format(label=model.classes[1], sum=total)
    return {
        None: _("P(C | x) = P(x | C)·P(C) / P(x)"),
        "softmax": _("P(k | x) = exp(θₖᵀx) / Σⱼ exp(θⱼᵀx), for {count} classes"),
        "ovr": _("The highest of {count} scores θₖᵀx wins, each fitted against the rest"),
        "ovo": _("{pairs} two-class models vote, and the most votes win"),
    }[scheme].format(count=len(model.classes), pairs=len(parameters[1]) if parameters else 0)


def parameter_grid(fit: Fit) -> Grid | None:
    """In the file's units, with R's columns where they are valid."""
    if inference := infer(fit):
        headings = [
            _("term"),
            _("estimate"),
            _("std. error"),
            "z",
            "p",
            _("odds ratio"),
            _("its 95% interval"),
        ]
        labels = term_labels([estimate.term for estimate in inference.estimates])
        return Grid(
            _("Parameters"), headings, list(map(_estimate_row, labels, inference.estimates))
        )
    return theta_grid(fit.model)


def theta_grid(model: Model) -> Grid | None:
    if (parameters := model.theta()) is None:
        return None
    names, theta = parameters
    headings = ["θ"] if len(model.classes) == 2 else model.line_names()
    rows = [
        [name, *(number(value, 6) for value in values)]
        for name, values in zip(term_labels(names), theta.T.tolist(), strict=True)
    ]
    return Grid(_("Parameters"), [_("term"), *headings], rows)


def _estimate_row(label: str, estimate: Estimate) -> list[str]:
    if estimate.error is None:
        return [label, _("unbounded"), *["–"] * 5]
    z, p, odds, low, high = estimate.wald()
    digits = next((count for count in range(4, 12) if not high - low < 10 ** (2 - count) * low), 12)
    interval = _("{low} to {high}").format(low=number(low, digits), high=number(high, digits))
    return [
        label,
        number(estimate.value, 6),
        number(estimate.error, 5),
        number(z),
        p_value(p),
        number(odds, digits),
        interval,
    ]


def deviance_grid(deviance: Deviance) -> Grid:
    statistic, freedom, p = deviance.likelihood_ratio()
    rows = [
        [_("deviance"), number(deviance.residual, 6)],
        [_("null deviance"), number(deviance.null, 6)],
        ["AIC", number(deviance.aic, 6)],
        [_("likelihood ratio χ² ({freedom} df)").format(freedom=freedom), number(statistic, 6)],
        [_("its p-value"), p_value(p)],
        [_("McFadden's R²"), number(deviance.mcfadden)],
    ]
    return Grid(_("Fit"), ["", _("value")], rows)


def metrics_grid(measured: dict[str, Metrics], classes: tuple[str, ...]) -> Grid:
    """One column for each set of rows."""
    sets = list(measured.values())
    named = _("{rate} for {label}") if len(classes) == 2 else _("mean {rate}")
    rates = zip(RATE_NAMES.values(), zip(*map(_rate_cells, sets), strict=True), strict=True)
    rows = [
        [_("rows"), *(f"{each.rows:,}" for each in sets)],
        [_("accuracy"), *(percent(each.accuracy) for each in sets)],
        [_("always the majority"), *(percent(each.baseline) for each in sets)],
        *([named.format(rate=_(rate), label=classes[-1]), *cells] for rate, cells in rates),
        [
            _("log loss"),
            *("–" if each.log_loss is UNSET else number(each.log_loss) for each in sets),
        ],
    ]
    return Grid(_("Metrics"), ["", *measured], rows)


def _rate_cells(rates: Rates) -> list[str]:
    return [
        percent(rates.precision),
        percent(rates.recall),
        percent(rates.specificity),
        decimal(rates.f1),
        decimal(rates.auc),
    ]


def by_class_grid(which: str, metrics: Metrics) -> Grid:
    rows = [[label, *_rate_cells(rates)] for label, rates in metrics.by_class.items()]
    return Grid(
        _("By class: {which}").format(which=which), [_("class"), *map(_, RATE_NAMES.values())], rows
    )


def confusion_grid(which: str, metrics: Metrics, classes: tuple[str, ...]) -> Grid:
    rows = [
        [label, *(f"{count:,}" for count in counts)]
        for label, counts in zip(classes, metrics.confusion, strict=True)
    ]
    return Grid(
        _("Confusion: {which}").format(which=which), [_("true \\ predicted"), *classes], rows
    )


def judgement_grids(measured: dict[str, Metrics], classes: tuple[str, ...]) -> list[Grid]:
    """The metrics, each set of rows' confusion matrix and, for many classes, their own rates."""
    grids = [
        metrics_grid(measured, classes),
        *(confusion_grid(*each, classes) for each in measured.items()),
    ]
    return grids + [by_class_grid(*each) for each in measured.items() if len(classes) > 2]


def unscored_rows(count: int) -> str:
    return ngettext(
        "{count:,} row could not be scored. Its note says why.",
        "{count:,} rows could not be scored. Their notes say why.",
        count,
    ).format(count=count)
