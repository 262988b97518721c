"""The models on offer, and the one check of which settings go together."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, partial

from engine.data.features import Scaling
from engine.finding import Refusal, Remedy
from engine.language import N_, _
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
from engine.recipe import DEFAULTS, SETTINGS, Recipe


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
        return LinearLearner(task, self.loss, self.exact)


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
PARTICULAR = (
    *(
        "multiclass",
        "class_order",
        "degree",
        "l2",
        "l1",
        "scale",
        "balance",
        "firth",
        "priors",
        "smoothing",
        "gaussians",
        "optimizer",
    ),
    *(
        "rate",
        "rate_changes",
        "gradient",
        "batch_size",
        "start",
        "poor_guess",
        "keep",
        "iterations",
        "threshold",
    ),
)
"""The settings that only some models or optimizers heed."""
_HARMLESS = frozenset({"scale", "iterations", "multiclass"})
"""Where these do not apply, the answer is the one that was asked for anyway."""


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


def offered(recipe: Recipe, class_count: int) -> dict[str, Mapping[str, str]]:
    """The particular settings that apply, each with the choices that work."""
    kind = model_kind(recipe)
    on_offer = _offered(recipe.model, recipe.optimizer, class_count > 2)
    without = set()
    if recipe.multiclass != "codes" or "codes" not in kind.schemes:
        without.add("class_order")
    if recipe.l2 or recipe.l1 or recipe.balance:
        without.add("firth")
    return {name: choices for name, choices in on_offer.items() if name not in without}


@cache
def _offered(model: str, optimizer_name: str, many_classes: bool) -> dict[str, Mapping[str, str]]:
    kind = MODELS[model]
    names = set(kind.settings)
    choices: dict[str, Mapping[str, str]] = {}
    if optimizers := kind.optimizers:
        heeded = optimizers.get(optimizer_name, kind.exact).settings
        needs_both = {"l1", "firth"}
        names = (names | heeded) - needs_both | (names & heeded)
        if "rate" in names:
            names.add("rate_changes")
        if len(optimizers) > 1:
            choices["optimizer"] = {name: optimizer.label for name, optimizer in optimizers.items()}
    if many_classes:
        names -= {"threshold", "firth"}
        if kind.schemes:
            names.add("class_order")
            choices["multiclass"] = {name: SCHEMES[name] for name in kind.schemes}
    return {name: SETTINGS[name].choices for name in names} | choices


def _unsuited(recipe: Recipe, class_count: int) -> list[str]:
    """The settings that were moved off their defaults, and cannot be honoured."""
    on_offer, chosen = offered(recipe, class_count), recipe.differences(DEFAULTS)
    return [
        name
        for name in PARTICULAR
        if name in chosen
        and (name not in on_offer or (name in CHOICES and chosen[name] not in on_offer[name]))
    ]


def harmonised(recipe: Recipe, class_count: int) -> Recipe:
    """The recipe without what does not apply, and with the model's own defaults filled in."""
    if unsuited := _unsuited(recipe, class_count):
        recipe = recipe.reset(*unsuited)
    kind = MODELS[recipe.model]
    if kind.default_l2 and recipe.l2 is None:
        recipe = recipe.changed(l2=kind.default_l2)
    if kind.default_l2 and not recipe.l2:
        raise Refusal(
            N_(
                "{model} needs an L2 penalty above zero: the penalty is what makes the margin wide."
            ),
            model=_(kind.label),
            remedy=Remedy(N_("Use λ = 1"), {"l2": kind.default_l2}),
        )
    if class_count > 2 and kind.schemes and recipe.multiclass is None:
        recipe = recipe.changed(multiclass=kind.schemes[0])
    return recipe


def check(recipe: Recipe, class_count: int, given: Collection[str]) -> None:
    """Refuse a given setting that would be ignored, by naming a combination that heeds it."""
    for name in _unsuited(recipe, class_count):
        if name not in given or (name == "l2" and not recipe.l2):
            continue
        if name in _HARMLESS and (name != "multiclass" or class_count == 2):
            continue
        kind = MODELS[recipe.model]
        trials = [
            *({"optimizer": each} for each in ["auto", *kind.optimizers] if name != "optimizer"),
            {"multiclass": "codes"},
            *({"model": each} for each in MODELS),
            *(
                {"model": each, "optimizer": other}
                for each in MODELS
                for other in OPTIMIZERS
                if name != "optimizer"
            ),
        ]
        if name in ("optimizer", "multiclass") and (
            choices := offered(recipe, class_count).get(name)
        ):
            raise Refusal(
                N_("{model} cannot use {value}. It works with {choices}."),
                model=_(kind.label),
                value=[getattr(recipe, name)],
                choices=list(choices),
                setting=name,
            )
        for changes in trials:
            if name not in _unsuited(recipe.changed(**changes), class_count):
                raise Refusal(
                    N_(
                        "{setting_label} has no effect on this model with this optimizer. Leave "
                        "it out."
                    ),
                    setting_label=[_(SETTINGS[name].label)],
                    remedy=Remedy(N_("Or switch to one that uses it"), changes),
                    setting=name,
                )
        raise Refusal(
            N_("{setting_label} needs exactly two classes.")
            if class_count > 2
            else N_(
                "{setting_label} does not go with the other settings. Leave it out, or leave out "
                "the penalty and the class weights."
            ),
            setting_label=[_(SETTINGS[name].label)],
            setting=name,
        )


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
