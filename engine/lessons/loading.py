"""Opens a lesson at its first step, or refuses it by naming what is wrong."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from engine.finding import Refusal
from engine.language import N_, _
from engine.learners.catalog import model_kind
from engine.lessons.formulas import typeset
from engine.lessons.lesson import Action, Lesson, Step, read_lesson
from engine.lessons.markup import marked
from engine.lessons.quantities import NAMES
from engine.lessons.stage import BEFORE, Stage, names_in
from engine.recipe import DEFAULTS, SETTINGS
from engine.samples import samples
from engine.workspace import ON_OPENING, Workspace


def load_lesson(path: Path) -> Stage:
    lesson, named = read_lesson(path), {"", BEFORE}
    for number, step in enumerate(lesson.steps, 1):
        with _blaming(N_("{file}, step {number}: {reason}"), path, number):
            _check_step(step, named)
        named.add(step.name)
    with _blaming(N_("{file}: {reason}"), path):
        _check_action(Action(settings=lesson.settings))
        _check_names(marked(lesson.ending, "number"), named)
        _check_formulas([lesson.ending])
        return Stage.first(lesson, _opening(lesson, path.parent))


@contextmanager
def _blaming(template: str, path: Path, number: int = 0) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(template, file=[path.name], number=number, reason=str(refusal)) from refusal


def _opening(lesson: Lesson, folder: Path) -> Workspace:
    if bool(lesson.sample) == bool(lesson.table):
        raise Refusal(N_("A lesson needs either a “sample” or a “table”."))
    if lesson.table:
        if Path(lesson.table).name != lesson.table:
            raise Refusal(
                N_("The table must be a file beside the lesson, and {table} is a path."),
                table=[lesson.table],
            )
        return Workspace.read(folder / lesson.table, ON_OPENING.changed(**lesson.settings))
    by_file = {sample.file: sample for sample in samples()}
    if lesson.sample not in by_file:
        raise Refusal(
            N_("{value} is not one of {choices}."), value=[lesson.sample], choices=list(by_file)
        )
    workspace = Workspace.of_sample(by_file[lesson.sample])
    return replace(workspace, recipe=workspace.recipe.changed(**lesson.settings))


def _check_step(step: Step, named: Collection[str]) -> None:
    if (step.question or step.choices) and not (
        step.question and any(choice.right for choice in step.choices)
    ):
        raise Refusal(N_("A “question” needs “choices”, and one of them must be “right”."))
    if len({bool(step.task), bool(step.until), step.do != Action()}) > 1:
        raise Refusal(N_("“task”, “do” and “until” go together: give all three or none."))
    if step.name and step.name in named:
        raise Refusal(N_("The name {name} is already taken."), name=[step.name])
    _check_action(step.setup)
    _check_action(step.do)
    _check_names(names_in(step), named)
    _check_formulas(step.texts())


def _check_action(action: Action) -> None:
    if unknown := [name for name in (*action.settings, *action.unset) if name not in SETTINGS]:
        raise Refusal(N_("There is no setting {name}."), name=unknown[:1])
    model_kind(DEFAULTS.changed(**action.settings))


def _check_names(names: Iterable[str], named: Collection[str]) -> None:
    for name in names:
        step, _dot, quantity = name.rpartition(".")
        if step not in named:
            raise Refusal(N_("No earlier step has the name {name}."), name=[step])
        if quantity not in NAMES:
            raise Refusal(N_("{name} is neither a quantity nor a setting."), name=[quantity])


def _check_formulas(texts: Iterable[str]) -> None:
    """They stay typeset, so the window finds them ready."""
    for text in map(_, texts):
        for kind in ("formula", "display"):
            for latex in marked(text, kind):
                typeset(latex, kind == "formula")
