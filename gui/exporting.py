"""The Export menu's work. Each export is of the iteration on screen."""

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtGui import QGuiApplication

from engine.data.table import Table
from engine.diagnostics import worst_finding
from engine.exports.command_line import options_can_say, options_for, shell_line
from engine.exports.python import python_scorer
from engine.exports.report import report
from engine.exports.tables import write_predictions, write_table
from engine.files import refuse_overwriting, replacing, write_file
from engine.finding import Finding
from engine.fit import Fit
from engine.language import _
from engine.model import Model
from engine.model_file import describe, save_model
from engine.recipe import DEFAULTS
from engine.settings import Stage
from gui.folders import ask_to_save
from gui.panels.notice import remedies
from gui.part import Part
from gui.plots.figure import figure_bytes, figure_image
from gui.plots.view import PlotView
from gui.rereading import without_stage
from gui.worker import Job

_CSV = {".csv": "CSV"}


class Exporting(Part):
    def _ask(self, title: str, ending: str, kinds: dict[str, str]) -> Path | None:
        self._controller.playback.pause()
        workspace = self._document.workspace
        return ask_to_save(
            self._window,
            title,
            (Path(workspace.table.name).stem if workspace else "") + ending,
            kinds,
        )

    def _write(
        self, path: Path, work: Callable[[], Any], done: Callable[[Any], object] | None = None
    ) -> None:
        source = self._controller.opening.file

        def write() -> Any:
            refuse_overwriting(path, source)
            return work()

        self._document.workers.writing.queue(
            Job(write, done or (lambda _nothing: self._announce(path)), _("Saving…"))
        )

    def _announce(self, path: Path, worst: Finding | None = None) -> None:
        text = _("Saved {file}.").format(file=path.name)
        actions = remedies(worst, self._document.remedy) if worst else []
        self._window.notice.say(
            f"{text} {worst.message}" if worst else text,
            actions,
            serious=worst is not None,
            topic="export",
        )

    def _write_fit(self, path: Path | None, work: Callable[[Fit, Path], object]) -> None:
        """The notice afterwards says so if the fit is unfinished or cannot be trusted."""

        def write(fit: Fit) -> Finding | None:
            assert path
            work(fit, path)
            return worst_finding(fit)

        if path:
            self._document.when_shown(
                lambda fit: self._write(path, partial(write, fit), partial(self._announce, path))
            )

    def model(self) -> None:
        path = self._ask(_("Export the model"), "-model", {".json": _("JSON model")})
        self._write_fit(path, lambda fit, path: save_model(describe(fit), path))

    def python(self) -> None:
        path = self._ask(_("Export a Python scoring file"), "_score", {".py": _("Python file")})
        self._write_fit(
            path,
            lambda fit, path: write_file(
                path, python_scorer(fit.model, fit.run.recipe.missing_marks)
            ),
        )

    def predictions(self) -> None:
        path = self._ask(_("Export predictions"), "-predictions", _CSV)
        self._write_fit(path, lambda fit, path: _save_predictions(path, fit.model, fit.run.table))

    def scores(self) -> None:
        """The predictions of the Predict page."""
        page = self._controller.apply_page
        scores, model_file = page.scores, page.model_file
        if not (scores and model_file):
            return
        name = Path(scores.table.name).stem + "-predictions"
        if path := ask_to_save(self._window, _("Export predictions"), name, _CSV):

            def write() -> None:
                refuse_overwriting(path, scores.source if isinstance(scores.source, Path) else None)
                _save_predictions(path, model_file.model, scores.table)

            self._write(path, write)

    def table(self) -> None:
        if not (workspace := self._document.workspace):
            return
        if path := self._ask(
            _("Save the table"), "-synthetic" if workspace.draw else "-edited", _CSV
        ):

            def saved(_nothing: None) -> None:
                self._controller.saving.exported_table = workspace.table
                self._announce(path)

            self._write(path, partial(_save_table, path, workspace.table), saved)

    def generated_rows(self, table: Table) -> None:
        if path := self._ask(_("Save the table"), "-synthetic", _CSV):
            self._write(path, partial(_save_table, path, table))

    def report(self) -> None:
        if not (path := self._ask(_("Export a report"), "-report", {".html": _("Web page")})):
            return
        bench = self._controller.workbench
        curves = bench.results.curves

        def with_figures(fit: Fit) -> None:
            views: list[PlotView] = [
                bench.boundary,
                *[bench.cost] * bool(fit.run.learner.optimizer),
                curves.roc,
                curves.precision,
            ]
            views += [curves.calibration] * fit.model.scorer.probabilistic
            figures = {view.title: figure_bytes(view, ".png") for view in views}
            self._write_fit(path, lambda fit, path: write_file(path, report(fit, figures)))

        self._document.refresh(curves, bench.cost, even_if_hidden=True)
        self._document.when_shown(with_figures)

    def figure(self, view: PlotView) -> None:
        kinds = {".png": _("PNG image"), ".svg": _("SVG drawing"), ".pdf": "PDF"}
        if path := self._ask(
            _("Save the plot"), "-" + view.title.lower().replace(":", "").replace(" ", "-"), kinds
        ):
            self._write(path, partial(write_file, path, figure_bytes(view, path.suffix.lower())))

    def copy_figure(self, view: PlotView) -> None:
        QGuiApplication.clipboard().setImage(figure_image(view))
        self._window.notice.say(_("Copied the plot."), topic="export")

    def animation(self) -> None:
        from gui.plots.animation import Animation  # Pillow is slow to import.

        if path := self._ask(
            _("Save the run as an animation"), "-run", {".gif": _("Animated GIF")}
        ):
            Animation(self._controller.workbench, partial(self._write, path), path).start()

    def command(self) -> None:
        """Copy the `fit` line, saving the table and the recipe where options cannot say them."""
        self._controller.playback.pause()
        self._document.when_shown(self._copy_command)

    def _copy_command(self, fit: Fit) -> None:
        assert self._document.workspace
        source, recipe = self._document.workspace.source, fit.recipe
        if isinstance(source, Path) and options_can_say(recipe):
            self._copy_line([str(source.absolute()), *options_for(recipe.differences(DEFAULTS))])
        elif path := self._ask(
            _("The command needs a recipe file. Save it"), "-recipe", {".json": _("JSON model")}
        ):
            data = (
                source.absolute() if isinstance(source, Path) else _unused(path.with_suffix(".csv"))
            )

            def write() -> None:
                if isinstance(source, Path):
                    save_model(describe(fit), path)
                else:
                    _save_recipe_and_table(fit, path, data)

            words = [str(data), "--recipe", str(path)]
            self._write(path, write, lambda _nothing: self._copy_line(words))

    def _copy_line(self, words: list[str]) -> None:
        line = shell_line(["boundarylab", "fit", *words])
        QGuiApplication.clipboard().setText(line)
        self._window.notice.say(_("Copied: {line}").format(line=line), topic="export")


def _unused(path: Path) -> Path:
    """A name like this one that no file has, as nobody was asked whether to replace it."""
    names = (
        path if count == 1 else path.with_stem(f"{path.stem}-{count}")
        for count in itertools.count(1)
    )
    return next(name for name in names if not name.exists())


def _save_recipe_and_table(fit: Fit, recipe_path: Path, table_path: Path) -> None:
    """The recipe reads the saved table, and not the file that the table first came from."""
    model_file, table = describe(fit), fit.run.table
    _save_table(table_path, table)
    kinds = {column.name: column.kind for column in table.columns}
    recipe = without_stage(model_file.recipe, Stage.READING)
    recipe = recipe.changed(types=kinds, header="yes", exact_labels=True)
    save_model(msgspec.structs.replace(model_file, recipe=recipe), recipe_path)


def _save_table(path: Path, table: Table) -> None:
    with replacing(path) as file:
        write_table(file, table)


def _save_predictions(path: Path, model: Model, table: Table) -> None:
    with replacing(path) as file:
        write_predictions(file, model, table, model.predict(table))
