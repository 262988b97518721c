"""A condition compares a quantity with a value or another quantity. It is never run as code."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from engine.finding import Refusal
from engine.language import N_

_NAME = r"[a-z]\w*(?:\.\w+)?"
_FORM = re.compile(
    rf"(?P<name>{_NAME}) *(?P<sign>[=!<>]=|[<>~]) *"
    rf"(?:(?!(?:true|false|null)$)(?:(?P<factor>-?\d+(?:\.\d+)?) *\* *)?(?P<other>{_NAME})"
    r"|(?P<value>.+))"
)
_ON_NUMBERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "~": lambda left, right: math.isclose(left, right, rel_tol=1e-3, abs_tol=1e-9),
}


class Condition(NamedTuple):
    name: str
    sign: str
    value: Any = None
    other: str = ""
    factor: float = 1.0

    @property
    def names(self) -> list[str]:
        return [self.name, self.other] if self.other else [self.name]

    def holds(self, reading: Callable[[str], Any]) -> bool:
        left, right = reading(self.name), reading(self.other) if self.other else self.value
        if isinstance(right, int | float):
            right = self.factor * right
        if self.sign in _ON_NUMBERS:
            are_numbers = isinstance(left, int | float) and isinstance(right, int | float)
            return are_numbers and _ON_NUMBERS[self.sign](left, right)
        return bool(left == right) == (self.sign == "==")


def parse(text: str) -> Condition:
    refusal = Refusal(
        N_(
            "{condition} is not a condition. Write a name, one of == != < <= > >= ~, and then a "
            "value or another name."
        ),
        condition=[text],
    )
    if not (form := _FORM.fullmatch(text.strip())):
        raise refusal
    if form["other"]:
        return Condition(
            form["name"], form["sign"], None, form["other"], float(form["factor"] or 1)
        )
    try:
        value = msgspec.json.decode(
            form["value"], type=bool | float | str | tuple[float | str, ...] | None
        )
    except msgspec.DecodeError as error:
        raise refusal from error
    return Condition(form["name"], form["sign"], value)
