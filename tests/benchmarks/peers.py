"""Every way that the other libraries have of minimising each of our costs."""

from functools import partial
from importlib.util import find_spec

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy.optimize import minimize
from scipy.special import expit
from sklearn import discriminant_analysis, linear_model, naive_bayes, svm
from sklearn.multiclass import OneVsOneClassifier

from tests.benchmarks.contest import BASELINE, Peer

EXACT = (None,)
MANY = 10_000
INTELEX = "intelex"
HAS_INTELEX = find_spec("sklearnex") is not None  # It is made for x86 alone.
if HAS_INTELEX:
    import sklearnex.linear_model
    import sklearnex.svm
LINEAR_MODELS = {BASELINE: linear_model} | (
    {INTELEX: sklearnex.linear_model} if HAS_INTELEX else {}
)


def estimator(library, solver, make, efforts=Peer.efforts, effort="tol", wrap=None, signed=False):
    def fit(terms, labels, amount, threads):
        settings = {} if amount is None else {effort: amount}
        model = make(**settings, **({"n_jobs": threads} if library == INTELEX else {}))
        return (wrap(model) if wrap else model).fit(terms, 2.0 * labels - 1 if signed else labels)

    return Peer(library, solver, fit, efforts)


def logistic(data, l2=0, l1=0, multiclass=None):
    rows, width = data.terms.shape
    binary, narrow = data.labels.max() == 1, width < rows
    wrap = OneVsOneClassifier if multiclass == "ovo" else None
    settings = {"C": 1 / (l2 or l1) if l2 or l1 else np.inf, "max_iter": MANY}
    if l1:
        make = partial(linear_model.LogisticRegression, l1_ratio=1, **settings)
        # liblinear penalises the intercept, but hardly at all once its column is this large.
        liblinear = partial(make, solver="liblinear", intercept_scaling=1e4, max_iter=100)
        return [
            estimator(BASELINE, "liblinear", liblinear),
            estimator(BASELINE, "saga", partial(make, solver="saga")),
            _glum("binomial", rows, "irls-cd", l2, l1),
        ]
    peers = [
        estimator(
            library,
            solver,
            partial(module.LogisticRegression, solver=solver, **settings),
            wrap=wrap,
        )
        for library, module in LINEAR_MODELS.items()
        for solver in ("lbfgs", "newton-cg", "newton-cholesky")
        if solver != "newton-cholesky" or (library == BASELINE and narrow)
    ]
    if binary:
        solvers = ("irls-ls", "lbfgs") if narrow else ("lbfgs",)
        peers += [_glum("binomial", rows, solver, l2, l1) for solver in solvers]
    if binary and narrow:
        peers += [_statsmodels(data, method, l2) for method in ("newton", "lbfgs")]
    return peers


def _glum(family, rows, solver, l2, l1):
    make = partial(
        GeneralizedLinearRegressor,
        family=family,
        alpha=(l2 + l1) / rows,
        l1_ratio=float(l1 > 0),
        solver=solver,
        max_iter=MANY,
    )
    return estimator("glum", solver, make, effort="gradient_tol", signed=family == "normal")


class _RidgeLogit(sm.Logit):
    """statsmodels' own solvers, with the L2 penalty that its Logit lacks."""

    def loglike(self, weights):
        return super().loglike(weights) - self.ridge @ weights**2 / 2

    def score(self, weights):
        return super().score(weights) - self.ridge * weights

    def hessian(self, weights):
        return super().hessian(weights) - np.diag(self.ridge)


def _statsmodels(data, method, l2):
    design = sm.add_constant(data.terms)

    def fit(_terms, labels, tolerance, _threads):
        model = (_RidgeLogit if l2 else sm.Logit)(labels, design[: len(labels)], check_rank=False)
        model.ridge = np.append(0, np.full(design.shape[1] - 1, l2))
        effort = {"tol": tolerance} if method == "newton" else {"pgtol": tolerance, "factr": 1}
        return model.fit(method=method, maxiter=MANY, disp=0, skip_hessian=True, **effort).params

    return Peer("statsmodels", method, fit)


def least_squares(data, l2=0, l1=0):
    rows, exact = len(data.labels), partial(estimator, efforts=EXACT, signed=True)
    if l1:
        lasso = partial(linear_model.Lasso, l1 / rows, max_iter=MANY, precompute=True)
        return [
            estimator(BASELINE, "Lasso", lasso, signed=True),
            exact(BASELINE, "LassoLars", partial(linear_model.LassoLars, l1 / rows)),
            _glum("normal", rows, "irls-cd", l2, l1),
        ]
    design = sm.add_constant(data.terms)

    def ordinary(_terms, labels, _effort, _threads):
        return sm.OLS(2.0 * labels - 1, design[: len(labels)], hasconst=True).fit("qr").params

    peers = [
        exact(BASELINE, "LinearRegression", linear_model.LinearRegression),
        exact(BASELINE, "Ridge", partial(linear_model.Ridge, l2, solver="cholesky")),
        Peer("statsmodels", "OLS", ordinary, EXACT),
    ]
    if HAS_INTELEX:
        peers.append(exact(INTELEX, "LinearRegression", sklearnex.linear_model.LinearRegression))
    return peers


def hinge(_data, l2):
    # LinearSVC penalises the intercept, so it counts only where that is lost in the tolerance.
    liblinear = partial(svm.LinearSVC, loss="hinge", C=1 / l2, intercept_scaling=10, max_iter=10**5)
    peers = [
        estimator(BASELINE, "SVC", partial(svm.SVC, kernel="linear", C=1 / l2)),
        estimator(BASELINE, "LinearSVC", liblinear, Peer.efforts[:5]),
    ]
    if HAS_INTELEX:
        peers.append(
            estimator(INTELEX, "SVC", partial(sklearnex.svm.SVC, kernel="linear", C=1 / l2))
        )
    return peers


def squared_sigmoid(_data, l2):
    """No library offers this cost, so the peer is the few lines that a user would write."""

    def fit(method, terms, labels, tolerance, _threads):
        def cost(weights):
            chances = expit(terms @ weights[1:] + weights[0])
            errors = chances - labels
            slopes = errors * chances * (1 - chances)
            gradient = np.append(slopes.sum(), slopes @ terms + l2 * weights[1:])
            total = errors @ errors + l2 * weights[1:] @ weights[1:]
            return total / 2 / len(labels), gradient / len(labels)

        start = np.zeros(terms.shape[1] + 1)
        return minimize(cost, start, jac=True, method=method, tol=tolerance).x

    return [Peer("scipy", method, partial(fit, method)) for method in ("L-BFGS-B", "BFGS")]


def perceptron():
    epochs = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128)
    return [
        estimator(
            BASELINE,
            "shuffled" if shuffle else "in order",
            partial(linear_model.Perceptron, tol=None, shuffle=shuffle),
            epochs,
            "max_iter",
        )
        for shuffle in (False, True)
    ]


def generative(model):
    lda = discriminant_analysis.LinearDiscriminantAnalysis
    qda = discriminant_analysis.QuadraticDiscriminantAnalysis
    makers = {
        "lda": {solver: partial(lda, solver=solver) for solver in ("lsqr", "eigen", "svd")},
        "qda": {solver: partial(qda, solver=solver, tol=1e-12) for solver in ("eigen", "svd")},
        "naive-bayes": {"GaussianNB": partial(naive_bayes.GaussianNB, var_smoothing=0)},
    }
    return [estimator(BASELINE, name, make, EXACT) for name, make in makers[model].items()]
