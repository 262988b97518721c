"""The one check of which settings go together."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache

from engine.finding import Refusal, Remedy
from engine.language import N_, _
from engine.learners.catalog import CHOICES, MODELS, model_kind
from engine.learners.multiclass import SCHEMES
from engine.optimize import OPTIMIZERS
from engine.recipe import DEFAULTS, ROUTE, SETTINGS, Recipe

PARTICULAR = (
    *("multiclass", "class_order", "degree", "l2", "l1", "scale", "balance", "firth"),
    *("priors", "smoothing", *ROUTE, "keep", "threshold"),
)
"""The settings that only some models or optimizers heed."""
_HARMLESS = frozenset({"scale", "iterations", "multiclass"})
"""Where these do not apply, the answer is the one that was asked for anyway."""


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
    """Refuse a given setting that would be ignored."""
    for name in _unsuited(recipe, class_count):
        is_harmless = name in _HARMLESS and (name != "multiclass" or class_count == 2)
        if name in given and not is_harmless and not (name == "l2" and not recipe.l2):
            raise _refusal_of(name, recipe, class_count)


def _refusal_of(name: str, recipe: Recipe, class_count: int) -> Refusal:
    """It names a combination that heeds the setting, where there is one."""
    label = [_(SETTINGS[name].label)]
    if name in CHOICES and (choices := offered(recipe, class_count).get(name)):
        return Refusal(
            N_("{model} cannot use {value}. It works with {choices}."),
            model=_(MODELS[recipe.model].label),
            value=[getattr(recipe, name)],
            choices=list(choices),
            setting=name,
        )
    for changes in _alternatives(recipe, may_change_optimizer=name != "optimizer"):
        if name not in _unsuited(recipe.changed(**changes), class_count):
            return Refusal(
                N_(
                    "{setting_label} has no effect on this model with this optimizer. Leave it out."
                ),
                setting_label=label,
                remedy=Remedy(N_("Or switch to one that uses it"), changes),
                setting=name,
            )
    template = (
        N_("{setting_label} needs exactly two classes.")
        if class_count > 2
        else N_(
            "{setting_label} does not go with the other settings. Leave it out, or leave out "
            "the penalty and the class weights."
        )
    )
    return Refusal(template, setting_label=label, setting=name)


def _alternatives(recipe: Recipe, may_change_optimizer: bool) -> Iterator[dict[str, str]]:
    """The smallest changes first."""
    if may_change_optimizer:
        yield from ({"optimizer": each} for each in ["auto", *MODELS[recipe.model].optimizers])
    yield {"multiclass": "codes"}
    yield from ({"model": each} for each in MODELS)
    if may_change_optimizer:
        yield from ({"model": model, "optimizer": each} for model in MODELS for each in OPTIMIZERS)
