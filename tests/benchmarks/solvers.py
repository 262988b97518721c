"""Logistic regression from tiny to large, with and without a penalty, and what follows a fit."""

from dataclasses import replace
from functools import partial
from statistics import median

from engine.diagnostics import findings
from engine.fit import finished
from engine.inference import infer
from engine.metrics import measure
from engine.recipe import DEFAULTS
from tests.benchmarks import fits, peers
from tests.benchmarks.contest import Contest, Peer, Plan, print_contests, wanted
from tests.benchmarks.tables import correlated, ring
from tests.benchmarks.timing import duration, print_heading, print_row, timed

independent = partial(correlated, likeness=0)
WORK = (
    ("Logistic 100×2", correlated, (100, 2), 3, {}),
    ("Logistic 118×27, degree 6", ring, (118, 6), 2.5, {}),
    ("Logistic 10k×20", correlated, (10_000, 20), 2.5, {}),
    ("Logistic 1M×20", correlated, (1_000_000, 20), 5, {}),
    ("Logistic 100k×200", correlated, (100_000, 200), 4, {}),
    ("Logistic 200k×27, degree 6", ring, (200_000, 6), 8, {}),
    ("Softmax 100k×50, 10 classes", correlated, (100_000, 50, 10), 7, {}),
    ("One-vs-one 100k×50, 10 classes", correlated, (100_000, 50, 10), 5, {"multiclass": "ovo"}),
    ("Independent 1M×20", independent, (1_000_000, 20), 2, {}),
    ("Independent softmax 100k×50", independent, (100_000, 50, 10), 2, {}),
    ("Independent 100k×200", independent, (100_000, 200), 1, {}),
)


def report(seed):
    print_contests(_contests(seed))
    print()
    print_heading("After the fit", "Fit", "Findings", "Standard errors", "Metrics")
    for name, make, shape, _target, settings in WORK[:7]:
        if wanted(name):
            data = make(seed, *shape)
            readings = [_checks(data, settings) for _round in range(Plan.rounds)]
            print_row(name, *(duration(median(each)) for each in zip(*readings, strict=True)))


def _contests(seed):
    for name, make, shape, target, settings in WORK:
        if names := {l2: each for l2 in (1, 0) if wanted(each := f"{name}, λ = {l2}")}:
            data = make(seed, *shape)
        for l2, each in names.items():
            recipe = DEFAULTS.changed(degree=data.degree, l2=l2, **settings)
            if finished(data.table(), recipe).outcome == "separable":
                print_row(each, "no finite optimum", *[""] * 7)
            else:
                contest = fits.linear(each, data, target, l2=l2, **settings)
                # Beside this many rows, λ = 1 hardly changes the problem.
                alike = l2 == 0 and len(names) == 2 and len(data.labels) >= 100_000
                yield replace(contest, like_the_last=alike)
    if wanted(name := "Probabilities 1M×20"):
        yield _probabilities(name, correlated(seed, 1_000_000, 20))


def _probabilities(name, data):
    model = fits.fitter(data)(data.table())
    lines = model.scorer.linear_weights

    def predictor(library, module):
        peer = module.LogisticRegression().fit(data.terms[:1000], data.labels[:1000])
        peer.intercept_, peer.coef_ = lines[:, 0].copy(), lines[:, 1:].copy()
        return Peer(library, "predict_proba", lambda x, *_: peer.predict_proba(x), peers.EXACT)

    return Contest(
        name,
        data,
        model.predict,
        [predictor(*each) for each in peers.LINEAR_MODELS.items()],
        lambda ours, theirs: abs(ours.figures.T - theirs).max(),
        target=3,
        baseline_target=None,
    )


def _checks(data, settings):
    seconds, fit = timed(finished, data.table(), DEFAULTS.changed(degree=data.degree, **settings))
    checks = (findings, infer, lambda fit: measure(fit.train, 0))
    return [seconds, *(timed(check, fit)[0] for check in checks)]
