"""The lesson file, and the lessons that come with the application. It needs no numpy."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from engine.files import refusing_unreadable
from engine.finding import Refusal
from engine.language import N_
from resources import FOLDER

SUFFIX = ".toml"
_LARGEST_FILE = 200_000

ViewName = Literal[
    "landscape",
    "sigmoid",
    "loss",
    "pairs",
    "distributions",
    "metrics",
    "parameters",
    "row",
    "generate",
    "runs",
]


class _Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is refused, and not ignored."""


class Action(_Part, frozen=True):
    """What a learner could do in the window. The parts happen in this order."""

    pin: bool = False
    start_here: bool = False
    add: tuple[dict[str, str | float], ...] = ()
    unset: tuple[str, ...] = ()
    settings: dict[str, Any] = {}
    iteration: Annotated[int, msgspec.Meta(ge=0)] | Literal["end"] | None = None
    race: bool = False
    select: Annotated[int, msgspec.Meta(ge=1)] | None = None
    generate: bool = False


class Choice(_Part, frozen=True):
    text: str
    reply: str
    right: bool = False


class Step(_Part, frozen=True):
    text: str = ""
    name: str = ""
    setup: Action = Action()
    show: tuple[ViewName, ...] = ()
    question: str = ""
    choices: tuple[Choice, ...] = ()
    task: str = ""
    do: Action = Action()
    until: tuple[str, ...] = ()
    then: str = ""
    claims: tuple[str, ...] = ()

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.until + self.claims

    def texts(self) -> Iterator[str]:
        answers = [text for choice in self.choices for text in (choice.text, choice.reply)]
        return filter(None, (self.text, self.question, *answers, self.task, self.then))


class Lesson(_Part, frozen=True):
    title: str
    steps: Annotated[tuple[Step, ...], msgspec.Meta(min_length=1)] = msgspec.field(name="step")
    about: str = ""
    ending: str = ""
    sample: str = ""
    table: str = ""
    settings: dict[str, Any] = {}

    def texts(self) -> Iterator[str]:
        in_steps = [text for step in self.steps for text in step.texts()]
        return filter(None, (self.title, self.about, *in_steps, self.ending))


def read_lesson(path: Path) -> Lesson:
    with refusing_unreadable(path), path.open("rb") as file:
        content = file.read(_LARGEST_FILE + 1)
    if len(content) > _LARGEST_FILE:
        raise Refusal(N_("{file} is too large to be a lesson."), file=[path.name])
    try:
        return msgspec.convert(tomllib.loads(content.decode("utf-8-sig")), Lesson)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise Refusal(
            N_("{file} is not a usable lesson: {reason}."), file=[path.name], reason=str(error)
        ) from error


@cache
def shipped() -> dict[str, Path]:
    """By name, in teaching order. A file is called NUMBER-NAME.toml."""
    paths = sorted((FOLDER / "lessons").glob(f"*{SUFFIX}"))
    return {path.stem.partition("-")[2]: path for path in paths}


@cache
def shipped_lessons() -> dict[str, Lesson]:
    return {name: read_lesson(path) for name, path in shipped().items()}


def find_lesson(name: str) -> Path:
    """The file of a shipped lesson's name, or of a path."""
    if name in shipped():
        return shipped()[name]
    if name.lower().endswith(SUFFIX):
        return Path(name)
    raise Refusal(
        N_("There is no lesson {name}. The lessons are {names}. A .toml file also works."),
        name=[name],
        names=list(shipped()),
    )


def translatable_texts() -> Iterator[tuple[Path, str]]:
    """Every text of the shipped lessons with its file, exactly as it is looked up when shown."""
    for name, lesson in shipped_lessons().items():
        for text in lesson.texts():
            yield shipped()[name], text
