"""Findings about which columns are used, and how."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Integers
from engine.data.guessing import looks_like_codes, split_rule
from engine.data.table import Column
from engine.data.terms import CategoryInput
from engine.diagnostics.rows import row_numbers
from engine.finding import Finding, Phrase, Remedy
from engine.language import N_, Nn_
from engine.run import Run

_FIRST_LOOK = 2000
_ROWS_A_CLASS = 5
_ENOUGH_VALUES, _EXTREME = 10, 10_000


def about_columns(run: Run) -> Iterator[Finding]:
    features = run.selection.features
    used = {None, run.selection.target.name, *(column.name for column in features)}
    yield from (finding for finding in run.table.findings if finding.column in used)
    yield from _left_out(run)
    for column, source in zip(features, run.problem.encoder.inputs, strict=True):
        if isinstance(source, CategoryInput):
            yield from _merged(source)
        else:
            yield from _codes(column, run)
            yield from _extreme_value(column, run)
        if len(features) > 1 and _gives_away(column, isinstance(source, CategoryInput), run):
            yield _giveaway(column, run)


def _left_out(run: Run) -> Iterator[Finding]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in run.selection.left_out.items():
        if not (rule := split_rule(run.table.column(name))):
            by_reason.setdefault(reason, []).append(name)
        elif not run.recipe.train_where:
            yield Finding(
                "split-flag",
                N_(
                    "{name} marks rows as training or test rows, so it is no feature. It is not "
                    "being used to split the rows."
                ),
                {"name": [name]},
                Remedy(N_("Split the rows by it"), {"train_where": rule, "test_fraction": 0.0}),
            )
    for reason, left_out in by_reason.items():
        yield Finding(
            "left-out",
            N_("Left out of the features ({reason}): {names}."),
            {"names": left_out, "reason": Phrase(reason)},
            setting="features",
        )


def _codes(column: Column, run: Run) -> Iterator[Finding]:
    if looks_like_codes(column):
        categorical = (*run.recipe.categorical, column.name)
        yield Finding(
            "codes",
            N_(
                "{name} is used as a number, so each step up in it has the same effect. Its "
                "name suggests that its values only name groups."
            ),
            {"name": [column.name]},
            Remedy(N_("Make it a category"), {"categorical": categorical}),
        )


def _giveaway(column: Column, run: Run) -> Finding:
    others = tuple(each.name for each in run.selection.features if each.name != column.name)
    return Finding(
        "gives-target-away",
        N_(
            "{name} alone gives {target} away in every training row. If it is only known "
            "after the class is, the accuracy means nothing."
        ),
        {"name": [column.name], "target": [run.selection.target.name]},
        Remedy(N_("Leave it out"), {"features": others}),
        serious=True,
    )


def _merged(source: CategoryInput) -> Iterator[Finding]:
    if source.merged:
        yield Finding(
            "levels-merged",
            N_(
                "In {name}, rows with {levels} are too few, and now count as the commonest "
                "level, {into}."
            ),
            {
                "name": [source.column],
                "levels": list(source.merged),
                "into": list({*source.merged.values()}),
            },
            Remedy(N_("Keep every level"), {"merge_rare": 0}),
        )


def _extreme_value(column: Column, run: Run) -> Iterator[Finding]:
    """A code such as 99999999 swamps the mean and the deviation, and so hides the real values."""
    rows, values = run.selection.train_rows, column.values[run.selection.train]
    some = np.unique(values[:: 1 + len(values) // _FIRST_LOOK])
    some = some[~np.isnan(some)]
    if len(some) < _ENOUGH_VALUES or column.kind != "number":
        return
    low, high = some[len(some) // 10], some[-1 - len(some) // 10]
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    if max(highest - high, low - lowest) > _EXTREME * (high - low):
        places = rows[values == (highest if highest - high > low - lowest else lowest)]
        value = column.text(int(places[0]))
        yield Finding(
            "extreme-value",
            Nn_(
                "{name} is {value} in row {rows}, far beyond its usual {low:.4g} to {high:.4g}. "
                "That can swamp every other row. It may be a code for a missing value.",
                "{name} is {value} in rows {rows}, far beyond its usual {low:.4g} to {high:.4g}. "
                "That can swamp every other row. It may be a code for a missing value.",
            ),
            {
                "name": [column.name],
                "value": value,
                "count": len(places),
                "rows": row_numbers(places),
                "low": float(low),
                "high": float(high),
            },
            Remedy(N_("Read it as missing"), {"missing_marks": (*run.recipe.missing_marks, value)}),
        )


def _gives_away(column: Column, is_category: bool, run: Run) -> bool:
    rows, labels = run.selection.train_rows, run.problem.labels
    if len(rows) < _ROWS_A_CLASS * run.problem.class_count:
        return False
    decides = _levels_decide if is_category else _ranges_decide
    column = column.as_text if is_category else column
    stride = len(rows) // _FIRST_LOOK
    if stride > 1 and not decides(column, rows[::stride], labels[::stride]):
        return False
    if not decides(column, rows, labels):
        return False
    # Levels that are seen only once or twice agree with any class by chance.
    return not is_category or 3 * len(np.unique(column.values[rows])) <= len(rows)


def _levels_decide(column: Column, rows: Integers, labels: Integers) -> bool:
    codes = column.values[rows]
    class_of = np.empty(len(column.levels) + 1, dtype=labels.dtype)
    class_of[codes] = labels
    return bool((class_of[codes] == labels).all())


def _ranges_decide(column: Column, rows: Integers, labels: Integers) -> bool:
    """Whether each class has a range of values to itself."""
    values = column.values[rows]
    if np.isnan(values).any():
        return False
    lowest, highest = np.full(labels.max() + 1, np.inf), np.full(labels.max() + 1, -np.inf)
    np.minimum.at(lowest, labels, values)
    np.maximum.at(highest, labels, values)
    order = lowest.argsort()
    return bool((highest[order][:-1] < lowest[order][1:]).all())
