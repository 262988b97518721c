"""The models on offer, and the terms that each one works on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from engine.data.features import Scaling
from engine.finding import Refusal
from engine.language import N_
from engine.learners.gaussian import GaussianLearner
from engine.learners.learner import Learner, Task
from engine.learners.linear import LinearLearner
from engine.learners.losses import (
    HingeLoss,
    LogLoss,
    Loss,
    PerceptronLoss,
    SquaredLoss,
    SquaredSigmoidLoss,
)
from engine.learners.multiclass import SCHEMES
from engine.learners.naive_bayes import NaiveBayesLearner
from engine.learners.perceptron import Perceptron
from engine.learners.svm import InteriorPoint
from engine.optimize import OPTIMIZERS
from engine.optimize.auto import Auto
from engine.optimize.objective import Optimizer
from engine.recipe import Recipe


@dataclass(frozen=True)
class ModelKind:
    label: str
    summary: str
    settings: frozenset[str]
    """Those of `PARTICULAR` that the model itself heeds."""
    loss: Loss | None = None
    exact: type[Optimizer] = Auto
    """What `auto` means for this loss."""
    schemes: tuple[str, ...] = ()
    """For three classes or more, the default first."""
    default_l2: float = 0.0
    generative: Callable[[Task], Learner] | None = None
    independent_features: bool = False

    @property
    def optimizers(self) -> dict[str, type[Optimizer]]:
        if self.loss is None:
            return {}
        textbook = self.exact is not Perceptron
        usable = {
            name: each
            for name, each in OPTIMIZERS.items()
            if textbook and (self.loss.smooth or not each.needs_smooth)
        }
        return {**usable, "auto": self.exact}

    def learner(self, task: Task) -> Learner:
        if self.generative:
            return self.generative(task)
        assert self.loss
        return LinearLearner(task, self.loss, self.exact, is_exact(task.recipe))


_STEPPED = frozenset({"degree", "scale", "start", "poor_guess", "iterations"})
_PENALISED = _STEPPED | {"l2", "balance"}
_GENERATIVE = frozenset({"priors", "threshold"})

MODELS = {
    "logistic": ModelKind(
        N_("Logistic regression"),
        N_("h(x) = g(θᵀx), trained on log loss"),
        _PENALISED | {"l1", "firth", "threshold"},
        LogLoss(),
        schemes=("softmax", "ovo", "ovr"),
    ),
    "squared-sigmoid": ModelKind(
        N_("Sigmoid, squared error"),
        N_("h(x) = g(θᵀx), trained on squared error, which is not convex"),
        _PENALISED | {"threshold"},
        SquaredSigmoidLoss(),
        schemes=("ovo", "ovr"),
    ),
    "least-squares": ModelKind(
        N_("Least squares"),
        N_("Linear regression on the classes, coded −1 and +1"),
        _PENALISED | {"l1"},
        SquaredLoss(),
        schemes=("ovr", "ovo", "codes"),
    ),
    "perceptron": ModelKind(
        N_("Perceptron"),
        N_("Moves the line towards one misclassified row at a time"),
        _STEPPED,
        PerceptronLoss(),
        Perceptron,
        ("ovo", "ovr"),
    ),
    "svm": ModelKind(
        N_("Support vector machine"),
        N_("The widest margin, trained on hinge loss"),
        _PENALISED,
        HingeLoss(),
        InteriorPoint,
        ("ovo", "ovr"),
        default_l2=1.0,
    ),
    "qda": ModelKind(
        N_("Gaussian per class (QDA)"),
        N_("Each class has its own mean and covariance"),
        _GENERATIVE | {"degree", "gaussians"},
        generative=partial(GaussianLearner, shared=False),
    ),
    "lda": ModelKind(
        N_("Shared covariance (LDA)"),
        N_("Each class has its own mean; all share one covariance"),
        _GENERATIVE | {"degree", "gaussians"},
        generative=partial(GaussianLearner, shared=True),
    ),
    "naive-bayes": ModelKind(
        N_("Naive Bayes"),
        N_("Each feature is independent of the others within a class"),
        _GENERATIVE | {"smoothing"},
        generative=NaiveBayesLearner,
        independent_features=True,
    ),
}

CHOICES: dict[str, Mapping[str, str]] = {
    "model": {name: kind.label for name, kind in MODELS.items()},
    "optimizer": {name: optimizer.label for name, optimizer in OPTIMIZERS.items()},
    "multiclass": SCHEMES,
}


def model_kind(recipe: Recipe) -> ModelKind:
    for name, choices in CHOICES.items():
        if (value := getattr(recipe, name)) is not None and value not in choices:
            raise Refusal(
                N_("{value} is not one of {choices}."),
                value=[value],
                choices=list(choices),
                setting=name,
            )
    return MODELS[recipe.model]


def scaling_for(recipe: Recipe) -> Scaling:
    """A textbook optimizer steps in the units that were asked for. An exact solver always works
    on standardised terms, where it is accurate, and only the penalty keeps the file's units."""
    kind = MODELS[recipe.model]
    if kind.independent_features:
        return "inputs"
    if recipe.scale:
        return "full"
    if not is_exact(recipe):
        return "none"
    return "terms" if recipe.l2 or recipe.l1 else "full"


def is_exact(recipe: Recipe) -> bool:
    return recipe.optimizer == "auto" and MODELS[recipe.model].exact is not Perceptron


def drops_redundant_terms(recipe: Recipe) -> bool:
    """Only where no prediction changes, and nobody is following the steps by hand."""
    unchanged = not (recipe.l2 or recipe.l1 or MODELS[recipe.model].independent_features)
    return unchanged and is_exact(recipe) and (recipe.start is None or recipe.firth)
