"""Opening tables, models, projects and samples. What is open stays until the new one is read."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSettings
from PySide6.QtGui import QGuiApplication

from engine.data.edits import blank_table
from engine.data.reading import TABLE_SUFFIXES, Pasted
from engine.file_options import FileOptions
from engine.finding import Finding
from engine.language import _
from engine.lessons import lesson
from engine.model_file import ModelFile, load_model
from engine.project import SUFFIX, load_project
from engine.recipe import DEFAULTS, Recipe
from engine.samples import Sample
from engine.settings import settings_of
from engine.workspace import ON_OPENING, Workspace
from gui.folders import ask_to_open, remember_folder_of
from gui.panels.notice import remedies
from gui.panels.reading import ReadingDialog
from gui.part import Part
from gui.window import files_in
from gui.worker import Job

if TYPE_CHECKING:
    from gui.controller import Controller

MOST_RECENT = 8


def recent_files() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).splitlines()]


class Opening(Part):
    def __init__(self, controller: "Controller") -> None:
        super().__init__(controller)
        self.file: Path | None = None
        """The file that the open table was first read from. It is never written to."""

    def ask(self) -> None:
        patterns = " ".join(
            f"*{suffix}" for suffix in (*TABLE_SUFFIXES, ".json", SUFFIX, lesson.SUFFIX)
        )
        filters = [
            _("Tables, models, projects and lessons") + f" ({patterns})",
            _("All files") + " (*)",
        ]
        if path := ask_to_open(self._window, _("Open"), filters):
            self.open(path)

    def paste(self) -> None:
        if data := QGuiApplication.clipboard().mimeData():
            self.receive(files_in(data), data.text())

    def receive(self, files: list[Path], text: str) -> None:
        """What was dropped or pasted. A model and a table together score the table."""
        models = [path for path in files if path.suffix.lower() == ".json"]
        others = [path for path in files if path not in models]
        if models and others:
            self.open(models[0], then=partial(self.open, others[0]))
        elif len(files) > 1:
            self.open(
                files[0],
                then=lambda: self._window.notice.say(
                    _("Only one file can be open at a time, so this is the first of them.")
                ),
            )
        elif files:
            self.open(files[0])
        else:
            self._read(Pasted(text))

    def open(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        def noted() -> None:
            _note(path)
            then()

        def use_model(model: ModelFile) -> None:
            self._controller.show_model(model, path.name)
            noted()

        if path.suffix.lower() == ".json":
            self.start(partial(load_model, path), use_model)
        elif path.suffix.lower() == SUFFIX:
            self.load(partial(load_project, path), noted, project=path)
        elif path.suffix.lower() == lesson.SUFFIX:
            self._controller.teaching.open(path, noted)
        else:
            self._read(path, then=noted)

    def open_sample(self, sample: Sample) -> None:
        self.load(partial(Workspace.of_sample, sample))

    def new_canvas(self) -> None:
        self.load(
            partial(_blank, _("Drawing")), self._controller.workbench.boundary.editor.begin_drawing
        )

    def new_table(self) -> None:
        self.load(partial(_blank, _("New table")), self._controller.workbench.table.view.setFocus)

    def load(
        self,
        work: Callable[[], Workspace],
        then: Callable[[], object] = lambda: None,
        project: Path | None = None,
        refused: Callable[[Finding], object] | None = None,
    ) -> None:
        self.start(work, lambda workspace: self.adopt(workspace, project) and then(), refused)

    def adopt(self, workspace: Workspace, project: Path | None = None) -> bool:
        """Put it in place of what is open, unless the user would rather keep that."""
        if not self._controller.saving.may_discard():
            return False
        self._controller.saving.start_from(workspace, project)
        self.file = workspace.source if isinstance(workspace.source, Path) else None
        self._document.open(workspace)
        return True

    def start(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        refused: Callable[[Finding], object] | None = None,
    ) -> None:
        self._document.workers.reading.replace(Job(work, done, _("Reading…"), refused))

    def _read(
        self,
        source: Path | Pasted,
        recipe: Recipe | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        controller = self._controller
        chosen = recipe or (DEFAULTS if controller.is_applying else ON_OPENING)

        def again(changed: Recipe) -> None:
            self._read(source, changed, then)

        def refused(finding: Finding) -> None:
            actions = remedies(finding, lambda **changes: again(chosen.changed(**changes)))
            if actions or finding.setting in settings_of(FileOptions):
                actions.append(
                    (_("Reading options…"), partial(self._dialog, source, chosen, again))
                )
            name = source.name if isinstance(source, Path) else ""
            text = finding.message if name in finding.message else f"{name}: {finding.message}"
            self._window.notice.say(text, actions, serious=True, topic="refusal")

        if controller.is_applying:
            self._window.notice.hide()
            controller.apply_page.score(source, chosen, refused)
        else:
            self.load(partial(Workspace.read, source, chosen), then, refused=refused)

    def ask_how_to_read(self) -> None:
        workspace = self._document.workspace
        if self._controller.is_applying:
            if scores := self._controller.apply_page.scores:
                self._dialog(scores.source, scores.reading, partial(self._read, scores.source))
        elif workspace and workspace.source:
            self._dialog(
                workspace.source,
                workspace.recipe,
                lambda recipe: self._document.change(**recipe.differences(workspace.recipe)),
            )

    def _dialog(
        self, source: Path | Pasted, recipe: Recipe, chosen: Callable[[Recipe], object]
    ) -> None:
        dialog = ReadingDialog(self._window, self._document.workers.preview, source, recipe)
        dialog.chosen.connect(chosen)
        dialog.open()


def _blank(name: str) -> Workspace:
    return Workspace(
        blank_table(name, ("x1", "x2"), "class"),
        ON_OPENING.changed(target="class", features=("x1", "x2")),
    )


def _note(path: Path) -> None:
    remember_folder_of(path)
    recent = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue("recent", "\n".join(map(str, list(recent)[:MOST_RECENT])))
