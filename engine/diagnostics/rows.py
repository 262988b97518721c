"""Findings about which rows are used, and the classes that they make up."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Integers
from engine.finding import Finding, Remedy
from engine.language import N_, Nn_
from engine.run import Run

FEW_ROWS = 5
RARE_SHARE = 0.2
"""A class is rare with under this much of an equal share: under 10% of the rows, for two."""
_ROWS_NAMED = 5


def row_numbers(rows: Integers) -> str:
    """The first few, as the table numbers them."""
    return ", ".join(str(row + 1) for row in rows[:_ROWS_NAMED].tolist()) + (
        "…" if len(rows) > _ROWS_NAMED else ""
    )


def about_rows(run: Run) -> Iterator[Finding]:
    yield from _missing(run)
    yield from _test_rows(run)
    yield from _class_sizes(run)


def _missing(run: Run) -> Iterator[Finding]:
    selection = run.selection
    if selection.target.missing is not None:
        rows: Integers = np.flatnonzero(selection.target.missing)
        yield Finding(
            "no-class",
            Nn_(
                "{count:,} row has no class in {target} and is not used (row {rows}).",
                "{count:,} rows have no class in {target} and are not used (rows {rows}).",
            ),
            {"count": len(rows), "target": [selection.target.name], "rows": row_numbers(rows)},
        )
    if not len(rows := selection.incomplete):
        return
    gappy = [
        each.name
        for each in selection.features
        if each.missing is not None and each.missing[rows].any()
    ]
    arguments = {"count": len(rows), "names": gappy, "rows": row_numbers(rows)}
    if selection.fills:
        yield Finding(
            "filled",
            Nn_(
                "{count:,} row has an empty cell in {names} (row {rows}). A number was given the "
                "training mean, and a category the level (missing).",
                "{count:,} rows have empty cells in {names} (rows {rows}). Numbers were given "
                "the training mean, and categories the level (missing).",
            ),
            arguments,
            Remedy(N_("Drop those rows"), {"missing": "drop"}),
        )
    else:
        yield Finding(
            "dropped",
            Nn_(
                "{count:,} row was dropped for an empty cell in {names} (row {rows}).",
                "{count:,} rows were dropped for empty cells in {names} (rows {rows}).",
            ),
            arguments,
            Remedy(N_("Fill the empty cells"), {"missing": "fill"}),
        )


def _test_rows(run: Run) -> Iterator[Finding]:
    selection = run.selection
    if selection.untrained:
        yield Finding(
            "untrained-class",
            N_(
                "No training row is left for {classes}, so the model never predicts that, and "
                "those rows are not tested."
            ),
            {"classes": selection.untrained},
            serious=True,
        )
    if not len(selection.test):
        if run.recipe.train_where or run.recipe.test_fraction:
            yield Finding(
                "no-test-rows",
                N_("Every row trains, so none is left to test on."),
                setting="train_where" if run.recipe.train_where else "test_fraction",
            )
    elif len(unscored := np.setdiff1d(selection.test, run.problem.test[0], assume_unique=True)):
        yield Finding(
            "unseen-level",
            Nn_(
                "{count:,} test row is not scored (row {rows}): {reason}.",
                "{count:,} test rows are not scored, as they hold levels that no training row "
                "has (rows {rows}). In the first, {reason}.",
            ),
            {
                "count": len(unscored),
                "rows": row_numbers(unscored),
                "reason": _first_reason(run, unscored),
            },
        )


def _first_reason(run: Run, rows: Integers) -> str:
    encoder, columns = run.problem.encoder, run.selection.features
    return encoder.why_unscorable(
        columns, [cells[0] for cells in encoder.cells(columns, rows[:1])], int(rows[0])
    )


def _class_sizes(run: Run) -> Iterator[Finding]:
    classes, sizes = run.selection.classes, run.problem.class_sizes.tolist()
    if tiny := [label for label, size in zip(classes, sizes, strict=True) if size < FEW_ROWS]:
        rest = tuple(label for label in classes if label not in tiny)
        yield Finding(
            "tiny-class",
            N_(
                "There are fewer than {few} training rows of {classes}. What the model learns "
                "about so few is mostly chance."
            ),
            {"classes": tiny, "few": FEW_ROWS},
            Remedy(N_("Leave out the tiny classes"), {"classes": rest}) if len(rest) > 1 else None,
        )
    smallest = min(sizes)
    rare = smallest >= FEW_ROWS and smallest < RARE_SHARE * sum(sizes) / len(sizes)
    if rare and not run.recipe.balance and run.recipe.priors != "equal":
        changes = (
            {"balance": True, "firth": False}
            if "balance" in run.kind.settings
            else {"priors": "equal"}
        )
        yield Finding(
            "imbalance",
            N_(
                "Only {share:.1%} of the training rows are {rare}. Always answering {common} is "
                "already {baseline:.1%} right, so judge the model by its recall, not its "
                "accuracy."
            ),
            {
                "share": smallest / sum(sizes),
                "rare": [classes[sizes.index(smallest)]],
                "common": [classes[sizes.index(max(sizes))]],
                "baseline": max(sizes) / sum(sizes),
            },
            Remedy(N_("Weight the classes equally"), dict(changes))
            if run.kind.settings & changes.keys()
            else None,
        )
