"""How a setting is declared. Forms, command options and the JSON Schema are all made from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import msgspec


class Stage(IntEnum):
    """What a change to a setting outdates, along with every later stage."""

    READING = 0
    FEATURES = 1
    RUN = 2
    LATER_STEPS = 3
    DECISIONS = 4
    NOTHING = 5


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    outdates: Stage
    default: Any
    holds: type
    """bool, int, float, str, tuple or dict. A default of None means "work it out"."""
    item: type | None
    """The type of a tuple's items."""
    minimum: float | None
    maximum: float | None
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each allowed value with its label."""
    placeholder: str = ""

    @property
    def option(self) -> str:
        """The command-line option that moves this setting off its default."""
        return ("--no-" if self.default is True else "--") + self.name.replace("_", "-")


def declare(label: str, help: str, outdates: Stage, **details: Any) -> msgspec.Meta:
    """Describe a setting. Details are `minimum`, `maximum`, `choices` and `placeholder`."""
    return msgspec.Meta(title=label, description=help, extra={"outdates": outdates, **details})


@cache
def settings_of(struct: type[msgspec.Struct]) -> dict[str, Setting]:
    return {found.name: _setting(found) for found in msgspec.structs.fields(struct)}


def _setting(found: msgspec.structs.FieldInfo) -> Setting:
    annotation, meta = get_args(found.type)
    if get_origin(annotation) in (Union, UnionType):
        annotation = next(each for each in get_args(annotation) if each is not NoneType)
    holds = get_origin(annotation) or annotation
    details: dict[str, Any] = {"minimum": None, "maximum": None, **meta.extra}
    return Setting(
        name=found.name,
        label=meta.title,
        help=meta.description,
        default=found.default_factory() if callable(found.default_factory) else found.default,
        holds=str if holds is Literal else holds,
        item=get_args(annotation)[0] if holds is tuple else None,
        **details,
    )
