"""The target, features, positive class and split that a table gets when nothing is chosen."""

import numpy as np
import pytest

from engine.data.selection import select
from engine.data.table import Table
from engine.recipe import DEFAULTS
from tests.engine.support import column_of

ROW = np.arange(60)
SIZE, TWO, THREE = np.sin(ROW), ROW % 2, ROW % 3


def selected(columns, **settings):
    table = Table(tuple(column_of(*each) for each in columns.items()))
    return select(table, DEFAULTS.changed(**settings))


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"a": TWO, "Species": THREE, "b": TWO}, "Species"),
        ({"a": TWO, "类别": THREE, "b": TWO}, "类别"),
        ({"a": TWO, "size": SIZE, "b": TWO}, "b"),
        ({"a": TWO, "size": SIZE, "b": THREE}, "a"),
        ({"a": THREE, "size": SIZE, "b": THREE}, "b"),
        ({"y": SIZE, "a": THREE, "size": SIZE}, "a"),
        ({"a": THREE, "size": SIZE, "season": TWO + 2020}, "a"),
        ({"a": THREE, "size": SIZE, "is_train": TWO}, "a"),
    ],
)
def test_target(columns, target):
    assert selected(columns).target.name == target


@pytest.mark.parametrize(
    ("name", "cells", "used"),
    [
        ("id", ROW * 7, False),
        ("line", ROW + 1, False),
        ("customer", [f"C{row}" for row in ROW], False),
        ("flat", 0 * ROW, False),
        ("mostly empty", np.where(THREE, np.nan, SIZE), False),
        ("part", np.where(THREE, "train", "test"), False),
        ("time", 1_700_000_000 + 60 * ROW, True),
        ("paid", ROW * 7, True),
        ("colour", np.where(THREE, "red", "blue"), True),
    ],
)
def test_features(name, cells, used):
    columns = {name: cells, "size": SIZE, "y": TWO}
    assert (name in [column.name for column in selected(columns).features]) == used
    assert selected(columns, features=[name]).features[0].name == name


@pytest.mark.parametrize(
    ("positive", "other", "positive_rows"),
    [
        ("10", "9", 55),
        ("diseased", "healthy", 55),
        ("Yes", "No", 55),
        ("是", "否", 55),
        ("approved", "not approved", 55),
        ("apple", "pear", 19),
        ("Pear", "apple", 40),
    ],
)
def test_positive_class(positive, other, positive_rows):
    labels = np.where(positive_rows > ROW, positive, other)
    assert selected({"size": SIZE, "y": labels}).classes == (other, positive)


@pytest.mark.parametrize(("empty", "rows"), [(15, 45), (16, 60)])
def test_incomplete_rows_are_dropped_unless_that_loses_over_a_quarter(empty, rows):
    assert len(selected({"size": np.where(empty > ROW, np.nan, SIZE), "y": TWO}).train_rows) == rows


def test_a_random_split_is_stratified_and_seeded():
    columns = {"size": SIZE, "y": 1 * (ROW < 10)}
    first, again, other = (selected(columns, test_fraction=0.2, seed=seed) for seed in (1, 1, 2))
    assert np.bincount(first.labels[first.test]).tolist() == [10, 2]
    assert sorted([*first.test, *first.train_rows]) == ROW.tolist()
    assert first.test.tolist() == again.test.tolist() != other.test.tolist()


@pytest.mark.parametrize(
    ("rule", "rows"), [("n<10", 10), ("n <= 10", 11), ("n>10", 49), ("n!=3", 59), ("a<b==Red", 40)]
)
def test_a_split_by_rule(rule, rows):
    columns = {"n": ROW, "a<b": np.where(THREE, "red", "blue"), "y": TWO}
    assert len(selected(columns, train_where=rule).train_rows) == rows
