"""Where a learner is in a lesson. It is an immutable value, so going back is keeping one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from engine.fit import Fit
from engine.language import _
from engine.lessons.acting import acted, fit_of
from engine.lessons.conditions import parse
from engine.lessons.lesson import Lesson, Step
from engine.lessons.markup import Paragraphs, filled, marked
from engine.lessons.quantities import Readings, Situation, read, worded
from engine.workspace import Workspace

BEFORE = "before"


def names_in(step: Step) -> list[str]:
    tested = [name for text in step.conditions for name in parse(text).names]
    return tested + [name for text in step.texts() for name in marked(text, "number")]


@dataclass(frozen=True, eq=False)
class Moment:
    situation: Situation
    readings: Readings


@dataclass(frozen=True, eq=False)
class Stage:
    lesson: Lesson
    opening: Workspace
    names: frozenset[str]
    """The quantities that the lesson mentions. No others are worked out."""
    place: int
    start: Moment
    """As this step began."""
    earlier: dict[str, Readings] = field(default_factory=dict)
    """As each named step was done."""

    @staticmethod
    def first(lesson: Lesson, opening: Workspace) -> "Stage":
        mentioned = [name for step in lesson.steps for name in names_in(step)]
        names = frozenset(
            name.rpartition(".")[2] for name in mentioned + marked(lesson.ending, "number")
        )
        start = Moment(Situation(opening), {})
        return Stage(lesson, opening, names, -1, start).after(start)

    @property
    def is_ending(self) -> bool:
        return self.place == len(self.lesson.steps)

    @property
    def step(self) -> Step:
        """Before the first step and after the last, it is one that asks nothing."""
        steps = self.lesson.steps
        return steps[self.place] if 0 <= self.place < len(steps) else Step(self.lesson.ending)

    def moment(self, situation: Situation, fit: Fit | None = None) -> Moment:
        return Moment(situation, read(self.names, fit or fit_of(situation.workspace), situation))

    def after(self, done: Moment) -> "Stage":
        earlier = self.earlier | {self.step.name: done.readings} if self.step.name else self.earlier
        following = replace(self, place=self.place + 1, earlier=earlier)
        return replace(following, start=self.moment(acted(following.step.setup, done.situation)))

    def done_as_written(self) -> Moment:
        return self.moment(acted(self.step.do, self.start.situation))

    def as_written(self) -> "Stage":
        """This step, for someone who has done exactly what the earlier ones ask."""
        stage = Stage.first(self.lesson, self.opening)
        while stage.place < self.place:
            stage = stage.after(stage.done_as_written())
        return stage

    def reading(self, name: str, now: Moment) -> Any:
        step, _dot, quantity = name.rpartition(".")
        return {**self.earlier, BEFORE: self.start.readings, "": now.readings}[step][quantity]

    def unmet(self, conditions: Iterable[str], now: Moment) -> list[str]:
        return [
            text
            for text in conditions
            if not parse(text).holds(lambda name: self.reading(name, now))
        ]

    def is_done(self, now: Moment) -> bool:
        """The claims count too, so that what the step goes on to say is true of this run."""
        return not self.unmet(self.step.conditions, now)

    def worded(self, text: str, now: Moment) -> Paragraphs:
        return filled(
            _(text), lambda name: worded(name.rpartition(".")[2], self.reading(name, now))
        )
