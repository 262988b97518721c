"""What the data settings list. It is there even when the settings make no fit."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.data.guessing import guess_features, split_rule
from engine.data.labels import positions_among, sorted_labels
from engine.data.selection import choose_target
from engine.data.table import Column, Table, date_label
from engine.finding import Refusal
from engine.language import _
from engine.recipe import Recipe

MOST_LISTED_CLASSES = 500
_MOST_SUGGESTIONS = 50


class Offer(NamedTuple):
    """A column that could be a feature."""

    column: Column
    used: bool
    is_category: bool
    reason: str
    """Why the guess leaves it out, if it does."""


@dataclass(frozen=True)
class Survey:
    target: str | None
    class_rows: dict[str, int]
    chosen: list[str]
    offers: list[Offer]


def survey(table: Table, recipe: Recipe) -> Survey:
    target = None
    with suppress(Refusal):
        target = choose_target(table, recipe)
    class_rows = _class_rows(target) if target else {}
    chosen = labels = list(class_rows)
    if recipe.classes is not None:
        chosen = [labels[place] for place in positions_among(labels, recipe.classes) if place >= 0]
    offers = list(_offers(table, recipe, target))
    return Survey(target.name if target else None, class_rows, chosen, offers)


def _class_rows(target: Column) -> dict[str, int]:
    if not target.has_at_most(MOST_LISTED_CLASSES):
        return {}
    counts = dict(zip(target.as_text.levels, target.as_text.level_counts(), strict=True))
    return {label: counts[label] for label in sorted_labels(counts)}


def _offers(table: Table, recipe: Recipe, target: Column | None) -> Iterator[Offer]:
    reasons = guess_features(table, target.name if target else "")[1] if table.row_count else {}
    categorical = {table.find(name) for name in recipe.categorical}
    if recipe.features is None:
        used = categorical | {column for column in table.columns if column.name not in reasons}
    else:
        used = {table.find(name) for name in recipe.features}
    for column in table.columns:
        if column is not target:
            is_category = column.kind == "text" or column in categorical
            yield Offer(column, column in used, is_category, _(reasons.get(column.name, "")))


def rule_values(column: Column) -> list[str]:
    """Values for a split rule on this column: its own, or round ones in its range."""
    if column.kind == "text":
        return sorted_labels(column.levels[:_MOST_SUGGESTIONS])
    values = column.values[:: 1 + len(column.values) // 10_000]
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) > 20:
        step = 10 ** np.floor(np.log10((distinct[-1] - distinct[0]) / 4))
        step /= 2 if distinct[-1] - distinct[0] < 12 * step else 1
        distinct = np.arange(np.floor(distinct[0] / step) + 1, distinct[-1] / step) * step
    return [date_label(value) if column.kind == "date" else f"{value:.12g}" for value in distinct]


def suggested_rule(table: Table, target: str | None, column: Column | None = None) -> str:
    """A rule that leaves rows on both sides, on this column or on a likely one."""
    others = (
        [column]
        if column
        else [each for each in table.columns if each.name != target] or list(table.columns)
    )
    if flag := next(filter(None, map(split_rule, others)), None):
        return flag
    column = next((each for each in others if each.kind != "text"), others[0])
    values = rule_values(column) or ["0"]
    return (
        f"{column.name}!={values[-1]}"
        if column.kind == "text"
        else f"{column.name}<{values[len(values) * 3 // 4]}"
    )
