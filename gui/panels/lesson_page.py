"""One step of a lesson as the learner reads it: the text, a question, a task and what follows."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from engine.language import _
from engine.lessons.lesson import Choice
from engine.lessons.markup import Paragraphs, Span
from engine.lessons.stage import Moment, Stage
from gui.layouts import STRETCH, column, empty, holder, row
from gui.prose import Prose
from gui.widgets import button, label, styled


def _led_by(lead: str, paragraphs: Paragraphs) -> Paragraphs:
    return [[Span("bold", lead + " "), *spans] for spans in paragraphs[:1]] + paragraphs[1:]


class LessonPage(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.text, self.question, self.reply, self.task, self.then = (Prose() for _each in range(5))
        self.choices: list[QPushButton] = []
        self._choices = column(spacing=4)
        self._reply_box = holder(row(self.reply))
        self._task_box = holder(row(self.task, margins=(8, 6, 8, 6)), "notice")
        self.astray = label(
            _(
                "Something else has changed, so this is not the run that the lesson describes. "
                "Undo the change, or press Do it for me."
            ),
            "muted",
            wrap=True,
        )
        parts = (self.text, self.question, self._choices, self._reply_box, self._task_box)
        self.setLayout(column(*parts, self.astray, self.then, STRETCH, spacing=7))

    def offer_choices(self, stage: Stage) -> None:
        empty(self._choices)
        self.choices = []
        for choice in stage.step.choices:
            made = button("", _("Choose this answer."), partial(self.chosen.emit, choice), "tile")
            prose = Prose()
            made.setLayout(row(prose, margins=(9, 4, 6, 4)))
            made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            prose.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            prose.say(stage.worded(choice.text, stage.start))
            made.setAccessibleName(prose.accessibleName())
            self._choices.addWidget(made)
            self.choices.append(made)

    def show_step(self, stage: Stage, answer: Choice | None, now: Moment, is_done: bool) -> None:
        """What is behind the learner gives way, so that what matters now needs no scrolling."""
        step, start = stage.step, stage.start
        is_asking = bool(step.choices) and not (answer and answer.right)
        has_result = is_done and bool(step.task and step.then)

        self.text.say([] if has_result else stage.worded(step.text, start))
        self.question.say(stage.worded(step.question, start) if is_asking else [])
        for made, choice in zip(self.choices, step.choices, strict=True):
            made.setVisible(is_asking)
            made.setCheckable(choice is answer)
            made.setChecked(choice is answer)
        self._reply_box.setVisible(answer is not None and not has_result)
        if answer:
            styled(self._reply_box, "" if answer.right else "warning")
            margins = (0, 0, 0, 0) if answer.right else (8, 6, 8, 6)
            self._reply_box.setContentsMargins(*margins)
            lead = _("Right.") if answer.right else _("Not quite.")
            self.reply.say(_led_by(lead, stage.worded(answer.reply, start)))
        self._task_box.setVisible(bool(step.task) and not is_asking)
        lead = _("✓ Done.") if is_done else _("Your turn.")
        self.task.say(_led_by(lead, stage.worded(step.task, now)))
        self.astray.setVisible(not (is_asking or is_done or stage.unmet(step.until, now)))
        self.then.say(stage.worded(step.then, now) if is_done else [])
