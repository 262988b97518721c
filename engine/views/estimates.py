"""A generative model's estimates, and the reasons behind one row's prediction."""

import math
from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats
from engine.data.blocks import Block
from engine.data.terms import CategoryInput
from engine.fit import Fit
from engine.language import _
from engine.learners.gaussian import GaussianScorer
from engine.learners.generative import GenerativeScorer, log_unit_volume, to_file_units
from engine.learners.multiclass import LinearScorer, pairs
from engine.learners.naive_bayes import NaiveBayesScorer
from engine.model import Model
from engine.roots import solve_triangular
from engine.views.plane import terms_of
from engine.wording import Grid, number, term_labels

MOST_TERMS_IN_A_COVARIANCE, MOST_COVARIANCES = 40, 12


def log_likelihood(fit: Fit) -> float:
    return -fit.state.cost * fit.run.problem.design.row_count


def _cells(values: Floats) -> list[str]:
    return [number(value, 5) for value in values.tolist()]


def estimate_grids(fit: Fit) -> list[Grid]:
    model, scorer = fit.model, fit.model.scorer
    if not isinstance(scorer, GenerativeScorer):
        return []
    rows = [
        [_("rows"), *(f"{size:,}" for size in fit.run.problem.class_sizes.tolist())],
        [_("prior"), *_cells(scorer.priors)],
    ]
    covariances: list[Grid] = []
    if isinstance(scorer, GaussianScorer):
        offsets, factors = to_file_units(model.encoder)
        rows += map(_mean_row, _term_names(model), (offsets + factors * scorer.means).T)
        covariances = _covariance_grids(model, scorer)
    elif isinstance(scorer, NaiveBayesScorer):
        rows += _naive_bayes_rows(model, scorer)
    totals = [
        [_("log-likelihood"), number(log_likelihood(fit), 7)],
        [_("parameters"), f"{scorer.parameter_count:,}"],
    ]
    return [
        Grid(_("Estimates"), ["", *model.classes], rows),
        Grid(_("Fit"), ["", _("value")], totals),
        *covariances,
    ]


def _term_names(model: Model) -> list[str]:
    """A product has a prime, as it is made of standardised features."""
    return [term.name + ("′" if len(term.factors) > 1 else "") for term in model.encoder.terms]


def _mean_row(name: str, means: Floats) -> list[str]:
    return [_("mean of {name}").format(name=name), *_cells(means)]


def _covariance_grids(model: Model, scorer: GaussianScorer) -> list[Grid]:
    few = slice(MOST_TERMS_IN_A_COVARIANCE)
    names, factors = _term_names(model)[few], to_file_units(model.encoder)[1][few]
    titles = [_("Covariance of {label}").format(label=label) for label in model.classes]
    if len(scorer.covariances) == 1:
        titles = [_("Shared covariance")]
    grids = []
    for title, covariance in zip(titles[:MOST_COVARIANCES], scorer.covariances, strict=False):
        scaled = covariance[few, few] * factors * factors[:, None]
        rows = [[name, *_cells(line)] for name, line in zip(names, scaled, strict=True)]
        grids.append(Grid(title, ["", *names], rows))
    return grids


def _naive_bayes_rows(model: Model, scorer: NaiveBayesScorer) -> Iterator[list[str]]:
    names, (offsets, factors) = _term_names(model), to_file_units(model.encoder)
    bells = zip(scorer.gaussian_terms, scorer.means.T, scorer.variances.T, strict=True)
    for place, means, variances in bells:
        name, factor = names[place], factors[place]
        yield _mean_row(name, offsets[place] + factor * means)
        yield [_("variance of {name}").format(name=name), *_cells(factor**2 * variances)]
    for category in scorer.categories:
        for level, shares in level_chances(model, category.column).items():
            yield [f"P({category.column}={level})", *_cells(shares)]


def level_chances(model: Model, column: str) -> dict[str, Floats]:
    """For each level of a category, its share in each class as a generative model has it."""
    scorer, encoder = model.scorer, model.encoder
    source = encoder.inputs[encoder.input_places[column]]
    assert isinstance(source, CategoryInput)
    terms = {place: term for place, term in enumerate(encoder.terms) if term.factors == (column,)}
    if isinstance(scorer, NaiveBayesScorer):
        category = next(each for each in scorer.categories if each.column == column)
        shares = category.probabilities.T[1:]
    else:
        assert isinstance(scorer, GaussianScorer)
        shares = np.reshape(
            [term.mean + term.deviation * scorer.means[:, place] for place, term in terms.items()],
            (-1, len(scorer.priors)),
        )
    found = {term.level: share for term, share in zip(terms.values(), shares, strict=True)}
    found[source.reference] = 1 - shares.sum(axis=0)
    return {level: found[level] for level in source.levels if level in found}


def explain_row(model: Model, cells: list[Floats]) -> list[Grid]:
    """For a row that can be scored, given as the encoder's cells."""
    terms = terms_of(model.encoder, cells)
    if isinstance(model.scorer, GenerativeScorer):
        return [_bayes_rule(model, model.scorer, terms)]
    assert isinstance(model.scorer, LinearScorer)
    if model.scorer.scheme == "ovo":
        return [vote_grid(model, terms)]
    return [_contributions(model, model.scorer, terms)]


def _from_log(log: float) -> str:
    """A density's digits, however far beyond a float's range it lies."""
    if abs(log) < 600 or not math.isfinite(log):
        return number(math.exp(log), 5)
    power, fraction = divmod(log / math.log(10), 1)
    return f"{10**fraction:.4f}e{power:.0f}".replace("-", "−")


def _bayes_rule(model: Model, scorer: GenerativeScorer, terms: Floats) -> Grid:
    densities = scorer.log_densities(Block(terms))[:, 0] - log_unit_volume(model.encoder)
    joints = densities + np.log(scorer.priors)
    evidence = float(np.logaddexp.reduce(joints))
    rows = [
        [
            label,
            number(prior, 5),
            _from_log(density),
            _from_log(joint),
            number(math.exp(joint - evidence), 5),
        ]
        for label, prior, density, joint in zip(
            model.classes, scorer.priors, densities, joints, strict=True
        )
    ]
    rows.append([_("P(x), their sum"), "", "", _from_log(evidence), "1"])
    headings = ["", _("prior P(C)"), _("density P(x|C)"), "P(x|C)·P(C)", _("posterior P(C|x)")]
    return Grid(_("Bayes' rule"), headings, rows)


def _contributions(model: Model, scorer: LinearScorer, terms: Floats) -> Grid:
    names = model.encoder.file_units.names
    if len(scorer.weights) > 1 or len(names) > len(terms):
        shares = (scorer.weights * terms.T).T
        rows = [
            [name, *_cells(share)]
            for name, share in zip(term_labels(model.encoder.names), shares, strict=True)
        ]
        return Grid(
            _("Each working term's share of the score"),
            [_("term"), *model.line_names()],
            [*rows, [_("score"), *_cells(shares.sum(axis=0))]],
        )
    to_terms = model.encoder.file_units.to_terms
    theta = scorer.weights[0].dot(to_terms)
    values = solve_triangular(to_terms, terms[:, 0], lower=True)
    rounding_error = 1e-12 * abs(to_terms[:, 0] / to_terms.diagonal())
    values[abs(values) < rounding_error] = 0
    rows = [
        [name, *_cells(np.array([value, weight, value * weight]))]
        for name, value, weight in zip(term_labels(names), values, theta, strict=True)
    ]
    score = scorer.weights[0].dot(terms)
    rows.append([_("score z"), "", "", *_cells(score)])
    if scorer.probabilistic:
        rows.append([f"P({model.classes[1]}) = g(z)", "", "", *_cells(model.figures(score)[1])])
    return Grid(_("Each term's share of the score"), [_("term"), "x", "θ", "θ·x"], rows)


def vote_grid(model: Model, terms: Floats) -> Grid:
    """Each pair's vote at one place, under a title that says who won and how."""
    scorer, classes = model.scorer, model.classes
    assert isinstance(scorer, LinearScorer)
    scores = scorer.weights.dot(terms[:, 0]).tolist()
    rows = [
        [name, number(score, 3), classes[pair[score >= 0]]]
        for name, score, pair in zip(model.line_names(), scores, pairs(len(classes)), strict=True)
    ]
    votes, leads = (each[:, 0] for each in scorer.tally(terms))
    winner, tied = int(scorer.scores(terms).argmax()), np.flatnonzero(votes == votes.max())
    title = _("{label} wins, with {votes:.0f} of its {contests} contests")
    if len(tied) > 1:
        title = _("A tie at {votes:.0f} each. {label} wins on summed scores: {leads}")
    summed = ", ".join(f"{classes[place]} {number(leads[place], 3)}" for place in tied)
    title = title.format(
        label=classes[winner], votes=votes[winner], contests=len(classes) - 1, leads=summed
    )
    return Grid(title, [_("pair"), _("score"), _("vote")], rows)
