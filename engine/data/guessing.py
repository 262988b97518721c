"""What a user most likely means: the target, the features and the positive class."""

import re
from collections.abc import Sequence

import numpy as np

from engine.data.labels import is_number, label_key
from engine.data.table import Column, Table, add_up
from engine.finding import Refusal
from engine.language import N_
from engine.limits import MOST_CLASSES

FEW_VALUES = 20
MOST_GUESSED_LEVELS = 1000
LONG_TEXT = 40

_TARGET_NAME = re.compile(
    r"y|class(es)?|labels?|target|species|outcome|diagnosis|survived|churn"
    r"|(class|target)[ _.-]?(label|name|class)|类别|标签|分类|目标|结果"
)
_ID_NAME = re.compile(
    r"(?i:#|no|nr|\(?index\)?|unnamed: 0|row[ _.]?(names?|num(ber)?|no)?"
    r"|id[ _.-].*|(.*[ _.-])?(id|uuid)"
    r"|(sample|case|serial|record|s|sl|sr)[ _.]*(no|number)|(user|customer|patient|passenger)id)\.?"
    r"|.*[a-z]I[dD]|.*(编号|序号|学号)"
)
_YEAR_NAME = re.compile(r"(.*[ _.-])?(year|yr)|年份?|年度")
_SPLIT_NAME = re.compile(
    r"(is[ _.]?)?train(ing)?([ _.]?(set|flag))?|is[ _.]?test|test[ _.]?(set|flag)"
)
_TRAINING_LEVELS = {"train", "training", "训练", "训练集"}
_SPLIT_LEVELS = _TRAINING_LEVELS | {
    "test",
    "testing",
    "val",
    "valid",
    "validation",
    "dev",
    "测试",
    "测试集",
}
_CODE_NAME = re.compile(
    r"(.*[ _.-])?(zip|zipcode|postcode|code|rank|pclass|region|type|group|category)|邮编|.*代码"
)

_KNOWN_PAIRS = """
yes/no y/n true/false t/f pass/fail passed/failed positive/negative pos/neg +/-
diseased/healthy disease/healthy sick/healthy ill/healthy ill/well abnormal/normal
present/absent malignant/benign spam/ham fraud/legit fraud/legitimate
fraudulent/legitimate success/failure admitted/rejected admit/reject
accepted/rejected accept/reject approved/rejected approved/denied win/loss win/lose
won/lost case/control on/off ja/nein oui/non sí/no si/no 是/否 患病/健康 阳性/阴性 有/无 真/假
恶性/良性 异常/正常 成功/失败 录取/拒绝
"""
_EVENT_AND_OTHER = {tuple(pair.split("/")) for pair in _KNOWN_PAIRS.split()}
_NEGATION = re.compile(r"(not?|non|un)[ _-]?|[不未非无]")


def guess_target(table: Table, features: Sequence[str] = ()) -> Column:
    others = [column for column in table.columns if column.name not in features]
    telling = [
        column
        for column in others
        if _TARGET_NAME.fullmatch(label_key(column.name))
        and _may_be_target(column, MOST_CLASSES, least=1)
    ]
    # A constant column called "class" is still what was meant, and its refusal says what is wrong.
    candidates = [column for column in telling if not column.has_at_most(1)] or telling
    if len(candidates) == 1:
        return candidates[0]
    ends = others[-1:] + others[:1]
    for ends_only, most in (
        (True, 2),
        (True, FEW_VALUES),
        (False, 2),
        (False, FEW_VALUES),
        (True, MOST_CLASSES),
    ):
        for column in ends if ends_only else reversed(others):
            if (not candidates or column in candidates) and _may_be_target(column, most):
                return column
    if candidates:
        return candidates[-1]
    raise Refusal(
        N_(
            "No column looks like a class: none has a few values that repeat. Choose the target "
            "among {names}."
        ),
        names=table.names,
        setting="target",
    )


def _may_be_target(column: Column, most: int, least: int = 2) -> bool:
    if column.kind == "date" or not column.has_at_most(most):
        return False
    levels = column.as_text.levels
    if len(levels) < least or len(levels) > max(2, len(column.values) * 2 // 3):
        return False
    if column.kind == "number":
        numbers = [float(level) for level in levels]
        if len(levels) > 2 and not all(number.is_integer() for number in numbers):
            return False
        if all(1900 <= number <= 2100 for number in numbers):
            return False
    return not _YEAR_NAME.fullmatch(label_key(column.name)) and split_rule(column) is None


def split_rule(column: Column) -> str | None:
    """The rule that picks the training rows, if this column is a train/test flag."""
    if column.kind == "text" and 2 <= len(column.levels) <= 3:
        keys = {label_key(level): level for level in column.levels}
        if keys.keys() <= _SPLIT_LEVELS and (training := keys.keys() & _TRAINING_LEVELS):
            return f"{column.name}=={keys[min(training)]}"
    name = column.name.casefold()
    if _SPLIT_NAME.fullmatch(name) and column.has_at_most(2):
        for level in column.as_text.levels:
            if label_key(level) in ("1", "true", "t", "yes", "y"):
                return f"{column.name}{'==' if 'train' in name else '!='}{level}"
    return None


def reason_to_leave_out(column: Column) -> str | None:
    """Why this column makes no feature by default, as a text to translate."""
    values = column.values
    filled = len(values) - (0 if column.missing is None else int(column.missing.sum()))
    if 2 * filled < len(values):
        return N_("over half empty")
    if column.is_constant:
        return N_("constant")
    if column.kind == "date":
        return N_("a date")
    if values.item(0) % 1 > 0:  # No flag, ID or row number has a fraction.
        return None
    if split_rule(column):
        return N_("a train/test flag")
    named_id = _ID_NAME.fullmatch(column.name.strip())
    if column.kind == "number":
        if named_id and _whole(column):
            return N_("an ID")
        return N_("a row number") if counts_rows(column) else None
    levels = column.levels
    wordy = sum(map(len, levels[:100])) > LONG_TEXT * len(levels[:100])
    if len(levels) == filled > 4 or len(levels) > max(FEW_VALUES // 2, filled // 2):
        return N_("free text") if wordy or " " in levels[0] else N_("an ID")
    if len(levels) > FEW_VALUES and (named_id or wordy):
        return N_("an ID") if named_id else N_("free text")
    return N_("too many levels") if len(levels) > MOST_GUESSED_LEVELS else None


def guess_features(table: Table, target: str) -> tuple[list[Column], dict[str, str]]:
    """The columns to use, and the reason for each of the rest."""
    others = [column for column in table.columns if column.name != target]
    add_up(others)
    reasons = {column.name: reason for column in others if (reason := reason_to_leave_out(column))}
    if len(reasons) == len(others):  # With nothing else to go on, 1, 2, 3… is a measurement.
        reasons = {name: reason for name, reason in reasons.items() if reason != "a row number"}
    return [column for column in others if column.name not in reasons], reasons


def counts_rows(column: Column) -> bool:
    values = column.values
    if (
        len(values) <= FEW_VALUES
        or values.item(0) not in (0, 1)
        or values[-1] - values[0] != len(values) - 1
    ):
        return False
    return bool((np.diff(values) == 1).all())


def looks_like_codes(column: Column) -> bool:
    """Whether a number column's name says that its values only name groups."""
    named = column.kind == "number" and _CODE_NAME.fullmatch(label_key(column.name))
    return bool(named) and _whole(column) and not column.has_at_most(2)


def _whole(column: Column) -> bool:
    return not (column.values[:1000] % 1 > 0).any()


def guess_positive(classes: Sequence[str], counts: Sequence[int]) -> str:
    """Which of two sorted classes is the event."""
    if all(map(is_number, classes)):
        return classes[1]
    keys = [label_key(label) for label in classes]
    for event, other in ((0, 1), (1, 0)):
        negated = keys[other].endswith(keys[event]) and _NEGATION.fullmatch(
            keys[other].removesuffix(keys[event])
        )
        if negated or (keys[event], keys[other]) in _EVENT_AND_OTHER:
            return classes[event]
    return classes[0] if 3 * counts[0] < sum(counts) else classes[1]
