"""Every setting of a fit. Forms, command options and files all make one of these."""

import math
from typing import Annotated, Any, Literal

import msgspec

from engine.file_options import FileOptions
from engine.finding import Refusal
from engine.language import N_, _
from engine.limits import MOST_ITERATIONS
from engine.settings import Setting, Stage, declare, settings_of

FEATURES, RUN = Stage.FEATURES, Stage.RUN


class Recipe(
    FileOptions, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    """A setting left at None is worked out from the table or the model."""

    target: Annotated[
        str | None,
        declare(
            N_("Target"),
            N_("The column that holds the class to predict."),
            FEATURES,
            placeholder="COLUMN",
        ),
    ] = None
    classes: Annotated[
        tuple[str, ...] | None,
        declare(
            N_("Classes"), N_("Keep only the rows of these classes."), FEATURES, placeholder="LABEL"
        ),
    ] = None
    positive: Annotated[
        str | None,
        declare(
            N_("Positive class"),
            N_("The class whose probability is modelled: y = 1."),
            FEATURES,
            placeholder="LABEL",
        ),
    ] = None
    features: Annotated[
        tuple[str, ...] | None,
        declare(
            N_("Features"),
            N_("The columns that the prediction is made from."),
            FEATURES,
            placeholder="COLUMN",
        ),
    ] = None
    categorical: Annotated[
        tuple[str, ...],
        declare(
            N_("Categories"),
            N_("Columns whose numbers are really the names of groups."),
            FEATURES,
            placeholder="COLUMN",
        ),
    ] = ()
    reference: Annotated[
        dict[str, str],
        declare(
            N_("Reference level"),
            N_("The level that a category's others are compared with."),
            FEATURES,
            placeholder="COLUMN=LEVEL",
        ),
    ] = {}
    merge_rare: Annotated[
        int,
        declare(
            N_("Merge levels under"),
            N_("A level with fewer training rows than this joins its column's commonest level."),
            FEATURES,
            minimum=0,
            maximum=1_000_000,
            placeholder="ROWS",
        ),
    ] = 0
    missing: Annotated[
        Literal["drop", "fill"] | None,
        declare(
            N_("Empty cells"),
            N_(
                "Drop incomplete rows, or give a number the training mean and a category a level "
                "of its own. Unless you choose, rows are dropped if that loses at most a "
                "quarter."
            ),
            FEATURES,
            choices={"drop": N_("Drop the row"), "fill": N_("Fill the cell")},
        ),
    ] = None
    train_where: Annotated[
        str | None,
        declare(
            N_("Train where"),
            N_(
                "Rows that meet this rule train the model, and the rest test it. Compare a "
                "column with <, <=, >, >=, == or !=."
            ),
            FEATURES,
            placeholder="'COLUMN<VALUE'",
        ),
    ] = None
    test_fraction: Annotated[
        float,
        declare(
            N_("Test share"),
            N_("The share of each class that is set aside at random to test the model."),
            FEATURES,
            minimum=0,
            maximum=0.95,
            placeholder="F",
        ),
    ] = 0.0
    seed: Annotated[
        int,
        declare(
            N_("Seed"),
            N_("The same seed gives the same random split, batches and poor guess."),
            FEATURES,
            minimum=0,
            maximum=2**32 - 1,
            placeholder="N",
        ),
    ] = 0

    model: Annotated[str, declare(N_("Model"), N_("The kind of classifier."), RUN)] = "logistic"
    multiclass: Annotated[
        str | None,
        declare(
            N_("Many classes"), N_("How a two-class model handles three classes or more."), RUN
        ),
    ] = None
    class_order: Annotated[
        tuple[str, ...] | None,
        declare(
            N_("Class order"),
            N_("The classes to number 1, 2, 3… when regressing on the class number."),
            RUN,
            placeholder="LABEL",
        ),
    ] = None
    degree: Annotated[
        int,
        declare(
            N_("Degree"),
            N_(
                "Adds products and powers of the numeric features, which bend the boundary. A "
                "high degree overfits."
            ),
            RUN,
            minimum=1,
            maximum=30,
            placeholder="N",
        ),
    ] = 1
    l2: Annotated[
        float | None,
        declare(
            N_("L2 penalty λ"),
            N_("Adds (λ/2m)·Σw² to the cost, which shrinks the weights and smooths the boundary."),
            RUN,
            minimum=0,
            maximum=1e15,
            placeholder="λ",
        ),
    ] = None
    l1: Annotated[
        float,
        declare(
            N_("L1 penalty λ"),
            N_("Adds (λ/m)·Σ|w| to the cost, which sets weak weights to exactly zero."),
            RUN,
            minimum=0,
            maximum=1e15,
            placeholder="λ",
        ),
    ] = 0.0
    scale: Annotated[
        bool,
        declare(
            N_("Standardise features"),
            N_(
                "Steps and penalties act on features with mean 0 and deviation 1, not in the "
                "file's units. Descent is much quicker that way."
            ),
            RUN,
        ),
    ] = True
    balance: Annotated[
        bool,
        declare(
            N_("Weight classes equally"),
            N_("Each class counts the same in the cost, however few its rows."),
            RUN,
        ),
    ] = False
    firth: Annotated[
        bool,
        declare(
            N_("Firth's correction"),
            N_(
                "Reduces small-sample bias, and keeps the parameters finite even when the "
                "classes are separable."
            ),
            RUN,
        ),
    ] = False
    priors: Annotated[
        Literal["shares", "equal"],
        declare(
            N_("Priors"),
            N_("P(class) before any feature is seen."),
            RUN,
            choices={"shares": N_("Class shares"), "equal": N_("Equal")},
        ),
    ] = "shares"
    smoothing: Annotated[
        float,
        declare(
            N_("Smoothing"),
            N_(
                "Laplace's count, added to every level in every class so that none has "
                "probability zero."
            ),
            RUN,
            minimum=0,
            maximum=1e9,
            placeholder="A",
        ),
    ] = 1.0

    optimizer: Annotated[
        str, declare(N_("Optimizer"), N_("How the minimum of the cost is searched for."), RUN)
    ] = "auto"
    rate: Annotated[
        float | None,
        declare(
            N_("Rate α"),
            N_(
                "The size of each step. Too small crawls; too large overshoots. Unless you "
                "choose, it is one that is safe for this table."
            ),
            RUN,
            minimum=1e-300,
            maximum=1e15,
            placeholder="A",
        ),
    ] = None
    rate_changes: Annotated[
        tuple[tuple[int, float], ...],
        declare(
            N_("Rate changes"),
            N_("New rates, each with the iteration that it starts from."),
            Stage.LATER_STEPS,
        ),
    ] = ()
    gradient: Annotated[
        Literal["mean", "sum"],
        declare(
            N_("Gradient"),
            N_("Some notes drop the 1/m from the update. That only rescales α."),
            RUN,
            choices={"mean": N_("Mean, with 1/m"), "sum": N_("Sum, without 1/m")},
        ),
    ] = "mean"
    batch_size: Annotated[
        int,
        declare(
            N_("Batch size"),
            N_("How many rows each step looks at."),
            RUN,
            minimum=1,
            maximum=1_000_000,
            placeholder="ROWS",
        ),
    ] = 32
    start: Annotated[
        tuple[float, ...] | None,
        declare(
            N_("Start θ"),
            N_("Starting parameters in the file's units, intercept first."),
            RUN,
            placeholder="θ",
        ),
    ] = None
    poor_guess: Annotated[
        bool,
        declare(
            N_("A poor guess"), N_("Start from a seeded random boundary instead of zeros."), RUN
        ),
    ] = False
    gaussians: Annotated[
        tuple[float, ...] | None,
        declare(
            N_("Gaussians by hand"),
            N_(
                "Each class's mean and then each covariance, line by line, in the file's units, "
                "in place of the fitted ones."
            ),
            RUN,
            placeholder="X",
        ),
    ] = None
    keep: Annotated[
        Literal["best", "last"],
        declare(
            N_("End on"),
            N_("Which weights to keep when the iterations run out."),
            RUN,
            choices={"best": N_("Fewest errors seen"), "last": N_("The last weights")},
        ),
    ] = "best"
    iterations: Annotated[
        int | None,
        declare(
            N_("Iteration limit"),
            N_(
                "Stop after at most this many iterations. Unless you choose, a run goes on until "
                "it converges or has used a fixed amount of work."
            ),
            RUN,
            minimum=0,
            maximum=MOST_ITERATIONS,
            placeholder="N",
        ),
    ] = None
    threshold: Annotated[
        float,
        declare(
            N_("Threshold"),
            N_("Predict the positive class at this probability or above."),
            Stage.DECISIONS,
            minimum=0,
            maximum=1,
            placeholder="P",
        ),
    ] = 0.5

    def changed(self, **changes: Any) -> "Recipe":
        """A copy with these settings, each checked against its declaration."""
        checked = {name: _checked(SETTINGS[name], value) for name, value in changes.items()}
        return msgspec.structs.replace(self, **checked)

    def reset(self, *names: str) -> "Recipe":
        return msgspec.structs.replace(self, **{name: SETTINGS[name].default for name in names})

    def outdates(self, earlier: "Recipe") -> Stage:
        """The first stage of the earlier recipe's work that does not hold for this one."""
        return min(
            (SETTINGS[name].outdates for name in self.differences(earlier)), default=Stage.NOTHING
        )

    def differences(self, other: "Recipe") -> dict[str, Any]:
        """This recipe's value for each setting on which the two disagree."""
        pairs = zip(
            SETTINGS, msgspec.structs.astuple(self), msgspec.structs.astuple(other), strict=True
        )
        return {name: ours for name, ours, theirs in pairs if ours != theirs}

    def rate_at(self, iteration: int) -> float | None:
        """The rate chosen for the step that leaves this iteration, if one was."""
        rate = self.rate
        for since, changed_rate in self.rate_changes:
            if since <= iteration:
                rate = changed_rate
        return rate


SETTINGS = settings_of(Recipe)
DEFAULTS = Recipe()
ROUTE = (
    "optimizer",
    "rate",
    "rate_changes",
    "gradient",
    "batch_size",
    "start",
    "poor_guess",
    "gaussians",
    "iterations",
)
"""The settings that change the way to the optimum, and not where it is."""
STEPPING = (*ROUTE, "threshold")
"""Those that leave the optimum's parameters as they are."""
_TYPES = {field.name: field.type for field in msgspec.structs.fields(Recipe)}


def _checked(setting: Setting, value: Any) -> Any:
    def refusal(template: str, **arguments: Any) -> Refusal:
        return Refusal(template, name=_(setting.label), setting=setting.name, **arguments)

    try:
        value = msgspec.convert(value, _TYPES[setting.name])
    except msgspec.ValidationError as error:
        raise refusal(
            N_("{name} cannot be {value}: {reason}."), value=[value], reason=str(error)
        ) from error
    if value is None:
        return None
    lowest, highest = setting.minimum, setting.maximum
    if lowest is not None and highest is not None and not lowest <= value <= highest:
        raise refusal(
            N_("{name} cannot be {value}. Choose a number from {lowest:,.10g} to {highest:,.10g}."),
            value=value,
            lowest=lowest,
            highest=highest,
        )
    if setting.item is float and not all(map(math.isfinite, value)):
        raise refusal(N_("{name} must be finite numbers."))
    if setting.name == "rate_changes":
        return tuple(sorted((since, _checked(SETTINGS["rate"], rate)) for since, rate in value))
    return value
