"""The lesson panel. It watches the scene, and notices when a step is done."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal

from engine.finding import Refusal
from engine.language import N_, _
from engine.lessons.lesson import Action, Choice
from engine.lessons.quantities import Situation
from engine.lessons.stage import Moment, Stage
from engine.views.scene import Scene
from gui.layouts import STRETCH, card, column, row, scrolling
from gui.panels.lesson_page import LessonPage
from gui.panels.lesson_pointer import Pointer
from gui.view import Order, View
from gui.widgets import button, label, symbol_button
from gui.workbench import Workbench
from gui.worker import Job

_AT_FAULT = N_("The lesson is at fault: after its own action, {conditions} did not hold.")


class Progress(NamedTuple):
    """All that another panel needs to go on with a lesson."""

    stages: list[Stage]
    done: Moment | None
    answer: Choice | None
    sequel: Path | None
    has_generated: bool


class LessonPanel(View):
    ended = Signal()
    close_asked = Signal()
    own_table_asked = Signal()
    next_lesson_asked = Signal(object)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.document)
        self._bench, self._pointer = bench, Pointer(bench)
        self.stages: list[Stage] = []
        """The steps so far, the open one last."""
        self._sequel: Path | None = None
        self.done: Moment | None = None
        self._answer: Choice | None = None
        self._should_point = False

        self.title, self.count = label(role="title", wrap=True), label(role="muted")
        self.leave = symbol_button(
            "×",
            _("Close the lesson"),
            _("Close the lesson, and keep the table open."),
            self.close_asked.emit,
        )
        self.page = LessonPage()
        self.area = scrolling(column(self.page, margins=(0, 2, 2, 2)))
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.back = button(
            _("‹ Previous"), _("Take the previous step again."), self._go_back, "link"
        )
        self.do_it = button(
            _("Do it for me"), _("Carry out this step as written. It can be undone."), self._do_it
        )
        self.next = button(
            _("Next ›"), _("Go on from the run that completed this step."), self._go_on, "primary"
        )
        self.own_table = button(
            _("Open my table…"), _("Try the same on a file of your own."), self.own_table_asked.emit
        )
        self.next_lesson = button(
            _("Next lesson"),
            _("Open the lesson that follows."),
            lambda: self.next_lesson_asked.emit(self._sequel),
            "primary",
        )
        header = row((self.title, 1), self.count, self.leave)
        footer = row(
            self.back, STRETCH, self.do_it, self.next, self.own_table, self.next_lesson, spacing=4
        )
        self.setLayout(row(card(header, (self.area, 1), footer)))

        self.page.chosen.connect(self._choose)
        self.document.selection.changed.connect(self._look_again)
        bench.results.generative.generated.connect(self._look_again)
        self.document.shown.connect(self._after_scene)

    @property
    def stage(self) -> Stage:
        return self.stages[-1]

    @property
    def _is_asking(self) -> bool:
        return bool(self.stage.step.choices) and not (self._answer and self._answer.right)

    @property
    def progress(self) -> Progress:
        has_generated = self._bench.results.generative.table is not None
        return Progress(self.stages, self.done, self._answer, self._sequel, has_generated)

    def begin(self, stage: Stage, sequel: Path | None) -> None:
        self._sequel = sequel
        self._bench.settings.verticalScrollBar().setValue(0)
        self._enter([stage])
        self._focus_the_way_on()

    def resume(self, progress: Progress) -> None:
        """The workspace stays as the learner has it."""
        self.stages, self.done, self._answer, self._sequel, has_generated = progress
        self._introduce_step()
        self._turn_page(self.done or self.stage.start)
        self._focus_the_way_on()
        if has_generated:
            self._generate()

    def stop(self) -> None:
        self.stages = []
        self._pointer.ring(Action())

    def forget_earlier_steps(self) -> None:
        self.stages = self.stages[-1:]
        self.back.hide()

    def _enter(self, stages: list[Stage]) -> None:
        self.stages, self.done, self._answer = stages, None, None
        stage = self.stage
        self._introduce_step()
        self._arrange(stage.start.situation)
        if stage.is_ending:
            self.done = stage.start
            self.ended.emit()
        self._turn_page(stage.start)

    def _introduce_step(self) -> None:
        stage = self.stage
        count = _("{step} of {total}").format(step=stage.place + 1, total=len(stage.lesson.steps))
        self.title.setText(_(stage.lesson.title))
        self.count.setText("" if stage.is_ending else count)
        self.page.offer_choices(stage)

    def _arrange(self, situation: Situation) -> None:
        self._bench.playback.pause()
        self._bench.boundary.editor.switch.setChecked(False)
        self.document.apply(situation.workspace, N_("Lesson step"))
        self.document.selection.pick([] if situation.row is None else [situation.row])
        if situation.generated:
            self._generate()

    def _generate(self) -> None:
        self.document.when_shown(lambda _fit: self._bench.results.generative.draw.click())

    def _turn_page(self, now: Moment) -> None:
        stage, is_done = self.stage, self.done is not None
        had_focus = self.isAncestorOf(self.window().focusWidget() or self._bench)
        self.page.show_step(stage, self._answer, now, is_done)
        self.area.verticalScrollBar().setValue(0)
        self.back.setVisible(len(self.stages) > 1)
        self.do_it.setVisible(not is_done and not self._is_asking)
        self.next.setVisible(not stage.is_ending)
        self.next.setEnabled(is_done)
        self.own_table.setVisible(stage.is_ending)
        self.next_lesson.setVisible(stage.is_ending and self._sequel is not None)
        if had_focus:
            self._focus_the_way_on()
        self._should_point = True
        self.refresh()

    def _focus_the_way_on(self) -> None:
        tried = [each for each in self.page.choices if each.isChecked()]
        ways_on = (*tried, *self.page.choices, self.do_it, self.next, self.own_table)
        next(each for each in ways_on if not each.isHidden()).setFocus()

    def _choose(self, answer: Choice) -> None:
        if self.stages:  # Another file may have ended the lesson since the click.
            self._answer = answer
            self._turn_page(self.stage.start)

    def _go_back(self) -> None:
        self._enter(self.stages[:-1])

    def _go_on(self) -> None:
        stages, done = self.stages, self.done
        assert done
        self._work(lambda: stages[-1].after(done), lambda stage: self._enter([*stages, stage]))

    def _do_it(self) -> None:
        stage = self.stage

        def work() -> tuple[Stage, Moment]:
            written = stage.as_written()
            return written, written.done_as_written()

        def show(result: tuple[Stage, Moment]) -> None:
            self.stages[-1], moment = result
            self._arrange(moment.situation)
            if self.stage.is_done(moment):
                self._complete(moment)
            else:
                unmet = self.stage.unmet(self.stage.step.conditions, moment)
                self.document.refused.emit(Refusal(_AT_FAULT, conditions=unmet).finding)

        self._work(work, show)

    def _work(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        stages = self.stages
        self.document.workers.reading.replace(
            Job(work, lambda result: self.stages is stages and done(result), _("Fitting…"))
        )

    def _complete(self, moment: Moment) -> None:
        self.done = moment
        self._turn_page(moment)

    def _look_again(self) -> None:
        if self.stages and not self.done:
            self.refresh()

    def order(self) -> Order | None:
        if not self.stages or self.done or self._is_asking:
            return None
        stage, row = self.stage, self.document.selection.row
        drawn = self._bench.results.generative.table
        count = drawn.row_count if drawn else 0
        return lambda scene: (
            stage,
            stage.moment(Situation(scene.workspace, row, count), scene.fit),
        )

    def present(self, scene: Scene, result: tuple[Stage, Moment] | None) -> None:
        if not result or not self.stages or result[0] is not self.stage or self.done:
            return
        stage, now = result
        if not scene.moving and stage.is_done(now):
            self._complete(now)
        else:
            self.page.show_step(stage, self._answer, now, is_done=False)

    def _after_scene(self) -> None:
        if self._should_point and not self.document.is_working:
            self._should_point = False
            QTimer.singleShot(0, self, self._point)  # Once the settings have been laid out anew.

    def _point(self) -> None:
        if self.stages and not self.stage.is_ending:
            self._pointer.bring_forward(self.stage.step.show)
        is_waiting = self.stages and not self.done and not self._is_asking
        self._pointer.ring(self.stage.step.do if is_waiting else Action())
