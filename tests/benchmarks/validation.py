"""Cross-validation on 100,000×20: of every model, and of twenty penalties."""

from collections import deque
from functools import partial

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import (
    LogisticRegression,
    LogisticRegressionCV,
    Perceptron,
    RidgeClassifier,
)
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from engine.comparison import Candidate, cross_validate, every_model, fold_numbers
from engine.data.selection import select
from engine.recipe import DEFAULTS
from tests.benchmarks.contest import BASELINE, Contest, Peer, print_contests, wanted
from tests.benchmarks.peers import EXACT
from tests.benchmarks.tables import correlated

FOLDS = 5
PENALTIES = np.logspace(3, -3, 20)
SAME_COST = {
    "logistic": LogisticRegression(C=np.inf, solver="newton-cholesky"),
    "least-squares": RidgeClassifier(0),
    "qda": QuadraticDiscriminantAnalysis(solver="eigen"),
    "lda": LinearDiscriminantAnalysis(solver="lsqr"),
    "naive-bayes": GaussianNB(var_smoothing=0),
}
# SVC would take minutes, so the SVM's peer is the quick default, which solves an easier cost.
ALIKE = {"svm": LinearSVC(), "perceptron": Perceptron()}


def report(seed):
    data = correlated(seed, 100_000, 20)
    folds = PredefinedSplit(fold_numbers(select(data.table(), DEFAULTS), FOLDS, DEFAULTS.seed))
    contest = partial(Contest, data=data, within=1e-4, pilots_on_fewer_rows=False)

    def compare(name, models):
        def theirs(terms, labels, _effort, threads):
            pipelines = (make_pipeline(StandardScaler(), model) for model in models.values())
            score = partial(cross_val_score, X=terms, y=labels, cv=folds, n_jobs=threads)
            return np.array([score(pipeline).mean() for pipeline in pipelines])

        def excess(ours, theirs):
            """Where the costs are not the same, ours may be more accurate, but not less."""
            same, leads = np.isin(list(models), list(SAME_COST)), ours - theirs
            return max(abs(leads[same]).max(), (-leads[~same] - 1e-3).max(initial=0))

        candidates = {each.changes["model"]: each for each in every_model(DEFAULTS)}
        ours = partial(_accuracies, [candidates[model] for model in models])
        peer = Peer(BASELINE, "cross_val_score", theirs, EXACT)
        return contest(name, ours=ours, peers=[peer], excess=excess, target=2)

    def path(solver, terms, labels, tolerance, threads):
        search = LogisticRegressionCV(
            Cs=1 / PENALTIES,
            cv=folds,
            solver=solver,
            tol=tolerance,
            scoring="accuracy",
            refit=False,
            n_jobs=threads,
            use_legacy_attributes=False,
        )
        return search.fit(terms, labels).scores_.reshape(FOLDS, -1).mean(axis=0)

    contests = (
        compare("compare, the five models with the same cost", SAME_COST),
        compare("compare, with the SVM and the perceptron", SAME_COST | ALIKE),
        contest(
            "5 folds × 20 λ",
            ours=partial(
                _accuracies,
                [Candidate({"l2": l2}) for l2 in PENALTIES.tolist()],
                with_training=True,
            ),
            peers=[
                Peer(BASELINE, f"CV {solver}", partial(path, solver), Peer.efforts[3:])
                for solver in ("newton-cholesky", "lbfgs")
            ],
            excess=lambda ours, theirs: abs(ours - theirs).max(),
            target=5,
        ),
    )
    print_contests(each for each in contests if wanted(each.name))


def _accuracies(candidates, table, with_training=False):
    selection = select(table, DEFAULTS)
    [standings] = deque(cross_validate(selection, DEFAULTS, candidates, FOLDS, with_training), 1)
    return np.array([each.accuracy for each in standings])
