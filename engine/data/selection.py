"""The columns, classes and rows that a recipe picks from a table."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import EVERY_ROW, Integers, Mask, Rows
from engine.data.guessing import FEW_VALUES, guess_features, guess_positive, guess_target
from engine.data.labels import positions_among, sorted_labels
from engine.data.splits import random_test_rows, rows_meeting
from engine.data.table import Column, Table, add_up
from engine.finding import Refusal, Remedy
from engine.language import N_
from engine.limits import MOST_CLASSES
from engine.once import once
from engine.recipe import Recipe

NO_ROWS: Integers = np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Selection:
    table: Table
    target: Column
    """As text."""
    classes: tuple[str, ...]
    """Those with training rows, sorted; of two, the positive one is last."""
    labels: Integers
    """Each table row's position in `classes`, or −1."""
    features: tuple[Column, ...]
    left_out: dict[str, str]
    """The reason for each column that a guess left out."""
    train: Rows
    test: Integers
    fills: bool
    incomplete: Integers
    """Rows of the chosen classes with an empty feature cell: filled if `fills`, else dropped."""
    untrained: tuple[str, ...]
    """Chosen classes that were left with no training row."""

    @once
    def train_rows(self) -> Integers:
        return np.arange(self.table.row_count)[self.train]

    def resplit(self, train: Integers, test: Integers) -> "Selection":
        """The same choices with other training and test rows, as for one fold."""
        fold = replace(self, train=train, test=test)
        sizes = np.bincount(self.labels[train], minlength=len(self.classes))
        if sizes.all():
            return fold
        classes = [label for label, size in zip(self.classes, sizes, strict=True) if size]
        if len(classes) < 2:
            raise Refusal(
                N_("A fold is left with only the class {label} to train on."), label=classes
            )
        labels = _labels(self.target, classes)
        return replace(fold, classes=tuple(classes), labels=labels, test=test[labels[test] >= 0])


def choose_target(table: Table, recipe: Recipe) -> Column:
    if recipe.target is not None:
        return table.column(recipe.target, "target")
    return guess_target(
        table, [table.column(name, "features").name for name in recipe.features or ()]
    )


def select(table: Table, recipe: Recipe) -> Selection:
    if not table.row_count:
        raise Refusal(
            N_("The table has no rows yet. Type them in below; Tab moves to the next cell.")
        )
    if recipe.train_where and recipe.test_fraction:
        raise Refusal(
            N_("Choose the test rows by a rule or at random, not both."), setting="test_fraction"
        )
    target = _as_classes(choose_target(table, recipe), recipe)
    features, left_out = _choose_features(table, recipe, target.name)
    chosen = _chosen_classes(target, recipe)
    labels = _labels(target, chosen)

    usable = labels >= 0 if target.missing is not None or len(chosen) < len(target.levels) else None
    incomplete, fills = NO_ROWS, recipe.missing == "fill"
    if gaps := [column.missing for column in features if column.missing is not None]:
        usable, incomplete, fills = _without_gaps(labels >= 0, gaps, recipe)
    train, test = _split(table, recipe, labels, usable)

    counts = dict(zip(target.levels, target.level_counts(train), strict=True))
    classes = _ordered([label for label in chosen if counts[label]], counts, target, recipe)
    if classes != chosen:
        labels = _labels(target, classes)
    untrained = tuple(label for label in chosen if not counts[label])
    if untrained:
        test = test[labels[test] >= 0]
    return Selection(
        table,
        target,
        tuple(classes),
        labels,
        features,
        left_out,
        train,
        test,
        fills,
        incomplete,
        untrained,
    )


def _without_gaps(labelled: Mask, gaps: list[Mask], recipe: Recipe) -> tuple[Mask, Integers, bool]:
    """The usable rows, the incomplete ones, and whether those are filled and not dropped."""
    has_gap = np.logical_or.reduce(gaps)
    incomplete = np.flatnonzero(labelled & has_gap)
    loses_too_many = 4 * len(incomplete) > int(labelled.sum())
    if recipe.missing == "fill" or (recipe.missing is None and loses_too_many):
        return labelled, incomplete, True
    if not (usable := labelled & ~has_gap).any():
        raise Refusal(
            N_("Every row has an empty cell, so dropping them leaves none."),
            remedy=Remedy(N_("Fill the empty cells"), {"missing": "fill"}),
        )
    return usable, incomplete, False


def _as_classes(column: Column, recipe: Recipe) -> Column:
    most = min(MOST_CLASSES, max(FEW_VALUES, len(column.values) // 2))  # Classes repeat.
    if recipe.classes is None and not column.has_at_most(most):
        raise Refusal(
            N_(
                "{name} has more than {most} different values, so it is a measurement or an ID, "
                "not a class. Choose another target."
            ),
            name=[column.name],
            most=most,
            setting="target",
        )
    if column.strays:  # Among class codes, a word such as "3+" is one more class.
        return Column.of_texts(
            column.name, [column.text(row) or None for row in range(len(column.values))]
        )
    return column.as_text


def _choose_features(
    table: Table, recipe: Recipe, target: str
) -> tuple[tuple[Column, ...], dict[str, str]]:
    left_out: dict[str, str] = {}
    if recipe.features is None:
        features, left_out = guess_features(table, target)
        for name in recipe.categorical:
            left_out.pop(table.column(name, "categorical").name, None)
        if recipe.categorical:
            features = [each for each in table.columns if each.name not in (target, *left_out)]
    else:
        features = list(dict.fromkeys(table.column(name, "features") for name in recipe.features))
        add_up(features)
    if any(column.name == target for column in features):
        raise Refusal(
            N_("{name} is the target, so it cannot also be a feature."),
            name=[target],
            setting="features",
        )
    if not features:
        raise Refusal(
            N_("There is no feature to predict {name} from. Choose at least one other column."),
            name=[target],
            setting="features",
        )
    return tuple(features), left_out


def _chosen_classes(target: Column, recipe: Recipe) -> list[str]:
    if recipe.classes is None:
        return sorted_labels(target.levels)
    chosen = {class_named(label, target.levels, target.name, "classes") for label in recipe.classes}
    if not chosen:
        raise Refusal(N_("Choose at least two classes."), setting="classes")
    if len(chosen) > MOST_CLASSES:
        raise Refusal(N_("Choose at most {most} classes."), most=MOST_CLASSES, setting="classes")
    return sorted_labels(chosen)


def class_named(label: str, classes: tuple[str, ...] | list[str], target: str, setting: str) -> str:
    [place] = positions_among(classes, [label])
    if place < 0:
        raise Refusal(
            N_("{label} is not one of the classes of {target}, which are {classes}."),
            label=[label],
            target=[target],
            classes=sorted_labels(classes),
            setting=setting,
        )
    return classes[place]


def _labels(target: Column, classes: list[str]) -> Integers:
    if tuple(classes) == target.levels:
        return target.values
    places = {label: place for place, label in enumerate(classes)}
    lookup = np.array([*(places.get(level, -1) for level in target.levels), -1], dtype=np.int32)
    return lookup.take(target.values)


def _split(
    table: Table, recipe: Recipe, labels: Integers, usable: Mask | None
) -> tuple[Rows, Integers]:
    rows = None if usable is None else np.flatnonzero(usable)
    if not recipe.train_where and not recipe.test_fraction:
        return EVERY_ROW if rows is None else rows, NO_ROWS
    if rows is None:
        rows = np.arange(table.row_count)
    if recipe.train_where:
        is_test = ~rows_meeting(table, recipe.train_where)[rows]
        if is_test.all():
            raise Refusal(
                N_(
                    "No row meets the rule {rule}, so there is nothing to train on. Change the "
                    "rule."
                ),
                rule=[recipe.train_where],
                setting="train_where",
            )
    else:
        is_test = random_test_rows(labels[rows], recipe.test_fraction, recipe.seed)
    return rows[~is_test], rows[is_test]


def _ordered(
    classes: list[str], counts: dict[str, int], target: Column, recipe: Recipe
) -> list[str]:
    if not classes:
        raise Refusal(
            N_("{target} has no class in any row. Choose another target."),
            target=[target.name],
            setting="target",
        )
    if len(classes) == 1:
        raise Refusal(
            N_(
                "Every training row has the class {label} in {target}. A classifier needs two "
                "classes: choose another target, or include rows of another class."
            ),
            label=classes,
            target=[target.name],
            setting="target",
        )
    if len(classes) > 2:
        if recipe.positive is not None:
            raise Refusal(
                N_(
                    "{target} has {count} classes, and only a pair has a positive one. Choose "
                    "two of {classes}, or no positive class."
                ),
                target=[target.name],
                count=len(classes),
                classes=classes,
                setting="classes",
            )
        return classes
    if recipe.positive is None:
        positive = guess_positive(classes, [counts[label] for label in classes])
    else:
        positive = class_named(recipe.positive, classes, target.name, "positive")
    return classes if positive == classes[1] else classes[::-1]
