"""Which rows train and which test."""

import operator
import re

import numpy as np

from engine.arrays import Integers, Mask
from engine.data.edits import date_value
from engine.data.labels import positions_among, sorted_labels
from engine.data.table import Column, Table
from engine.finding import Refusal
from engine.language import N_

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_SIGN = re.compile(r"<=|>=|==|!=|<|>|=")


def parse_rule(table: Table, rule: str) -> tuple[Column, str, str]:
    """The column, the comparison and the value. A name or a value may itself hold a sign."""
    readings = [
        (_unquoted(rule[: sign.start()]), sign.group(), _unquoted(rule[sign.end() :]))
        for sign in _SIGN.finditer(rule)
    ]
    if not readings:
        raise Refusal(
            N_("The rule {rule} needs a column, a comparison and a value, such as year<2020."),
            rule=[rule],
            setting="train_where",
        )
    name, sign, value = next((each for each in readings if table.find(each[0])), readings[0])
    return table.column(name, "train_where"), "==" if sign == "=" else sign, value


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text


def rows_meeting(table: Table, rule: str) -> Mask:
    column, sign, value = parse_rule(table, rule)
    meets: Mask = COMPARISONS[sign](column.values, _as_value_of(column, sign, value))
    return meets if column.missing is None else meets & ~column.missing


def _as_value_of(column: Column, sign: str, text: str) -> float:
    def refusal(template: str) -> Refusal:
        levels = sorted_labels(column.levels[:200])
        return Refusal(
            template, column=[column.name], value=[text], levels=levels, setting="train_where"
        )

    if column.kind == "text":
        if sign not in ("==", "!="):
            raise refusal(N_("{column} holds text, so compare it with == or !=."))
        [code] = positions_among(column.levels, [text])
        if code < 0:
            raise refusal(N_("{column} never holds {value}. Its values are {levels}."))
        return code
    try:
        return date_value(text) if column.kind == "date" else float(text)
    except ValueError:
        if column.kind == "date":
            raise refusal(N_("{column} holds dates. Write {value} like 2024-12-31.")) from None
        raise refusal(N_("{column} holds numbers, and {value} is not one.")) from None


def shuffled_by_class(labels: Integers, seed: int) -> Integers:
    """Positions in random order within each class, one class after another."""
    order = np.random.default_rng(seed).permutation(len(labels))
    return order[labels[order].argsort(kind="stable")]


def random_test_rows(labels: Integers, fraction: float, seed: int) -> Mask:
    """The same share of every class, leaving each at least one row to train on."""
    counts = np.bincount(labels)
    shares = counts * fraction
    taken = shares.astype(int)
    short = max(1, round(len(labels) * fraction)) - taken.sum()
    taken[np.argsort(taken - shares, kind="stable")[:short]] += 1
    taken = np.minimum(taken, counts - 1)
    place_in_class = np.arange(len(labels)) - np.repeat(counts.cumsum() - counts, counts)
    is_test = np.zeros(len(labels), dtype=bool)
    is_test[shuffled_by_class(labels, seed)] = place_in_class < np.repeat(taken, counts)
    return is_test
