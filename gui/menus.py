"""Every action, with its key."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from engine.language import _, current_language
from engine.lessons.lesson import shipped, shipped_lessons
from engine.run import THE_END
from engine.samples import samples
from gui.help import About, Manual
from gui.languages import NAMES
from gui.opening import recent_files
from gui.part import Part
from gui.plots.view import PlotView
from gui.theme import theme
from gui.widgets import literal, tooltip

if TYPE_CHECKING:
    from gui.controller import Controller


class Menus(Part):
    def __init__(self, controller: "Controller") -> None:
        super().__init__(controller)
        self._menus = controller.window.menus
        self.actions: dict[str, QAction] = {}
        self._need_table: list[QAction] = []
        self._need_fit: list[QAction] = []
        self._need_steps: list[QAction] = []
        for fill in (
            self._file,
            self._edit,
            self._samples,
            self._lessons,
            self._run,
            self._export,
            self._view,
        ):
            fill()
        self._add("help", "manual", _("Manual"), lambda: Manual(controller.window).show(), "F1")
        self._add("help", "about", _("About Boundary Lab"), lambda: About(controller.window).open())
        controller.document.shown.connect(self._enable)
        controller.window.pages.currentChanged.connect(self._enable)
        self._enable()

    def _add(
        self,
        menu: str,
        name: str,
        text: str,
        act: Callable[[], object],
        key: str = "",
        needs: list[QAction] | None = None,
    ) -> QAction:
        action = self.actions[name] = QAction(text, self)
        action.triggered.connect(lambda: act())
        action.setShortcut(QKeySequence(key))
        if menu:
            self._menus[menu].addAction(action)
        if needs is not None:
            needs.append(action)
        return action

    def _file(self) -> None:
        controller, menu = self._controller, self._menus["file"]
        opening = controller.opening
        self._add("file", "open", _("Open…"), opening.ask, "Ctrl+O")
        self.recent = menu.addMenu(_("Open recent"))
        menu.aboutToShow.connect(self._list_recent)
        self._add("file", "paste", _("Paste a table"), opening.paste, "Ctrl+V")
        self._add("file", "canvas", _("New drawing"), opening.new_canvas, "Ctrl+N")
        self._add("file", "new_table", _("New table"), opening.new_table, "Ctrl+Shift+N")
        menu.addSeparator()
        self._add(
            "file", "save", _("Save project"), controller.saving.save, "Ctrl+S", self._need_table
        )
        self._add(
            "file",
            "save_as",
            _("Save project as…"),
            partial(controller.saving.save, ask=True),
            "Ctrl+Shift+S",
            self._need_table,
        )
        menu.addSeparator()
        self._add("file", "quit", _("Quit"), controller.window.close, "Ctrl+Q")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            self.recent.addAction(literal(str(path)), partial(self._controller.opening.open, path))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _edit(self) -> None:
        stack = self._controller.document.undo_stack
        undo = stack.createUndoAction(self, _("Undo"))
        redo = stack.createRedoAction(self, _("Redo"))
        undo.setShortcut(QKeySequence("Ctrl+Z"))
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self.actions |= {"undo": undo, "redo": redo}
        self._menus["edit"].addActions([undo, redo])
        self._need_table.append(self._menus["edit"].menuAction())  # Its keys go with it.

    def _samples(self) -> None:
        self._menus["samples"].setToolTipsVisible(True)
        for sample in samples():
            action = self._add(
                "samples",
                sample.file,
                _(sample.title),
                partial(self._controller.opening.open_sample, sample),
            )
            action.setToolTip(tooltip(f"{_(sample.about)} {_(sample.credit)}"))

    def _lessons(self) -> None:
        controller, menu = self._controller, self._menus["lessons"]
        menu.setToolTipsVisible(True)
        for name, lesson in shipped_lessons().items():
            begin = partial(controller.teaching.open, shipped()[name])
            action = self._add("lessons", f"lesson {name}", _(lesson.title), begin)
            action.setToolTip(tooltip(_(lesson.about)))
        menu.addSeparator()
        self._add("lessons", "open_lesson", _("Open a lesson file…"), controller.opening.ask)

    def _run(self) -> None:
        controller, steps = self._controller, self._need_steps
        playback, bar = controller.playback, controller.window.bar
        self._add("run", "play", _("Play or pause"), playback.toggle, "F5", steps)
        self._add("run", "step", _("Step"), playback.step, "F8", steps)
        self._add("run", "back", _("Back"), partial(playback.step, -1), "F7", steps)
        self._add(
            "run", "end", _("To the end"), partial(playback.go_to, THE_END), "Shift+F8", steps
        )
        self._add("run", "reset", _("Reset"), partial(playback.go_to, 0), "Shift+F7", steps)
        for name, text, act in (
            ("compare", _("&Compare models"), controller.compare),
            ("predict", _("&Predict"), controller.predict),
        ):
            bar.insertAction(
                self._menus["export"].menuAction(),
                self._add("", name, text, act, needs=self._need_fit),
            )

    def _export(self) -> None:
        exporting, fits, menu = self._controller.exporting, self._need_fit, self._menus["export"]
        self._add("export", "model", _("Model as JSON…"), exporting.model, "Ctrl+E", fits)
        self._add(
            "export", "predictions", _("Predictions as CSV…"), exporting.predictions, needs=fits
        )
        self._add("export", "report", _("Report as HTML…"), exporting.report, needs=fits)
        self._add("export", "python", _("Python scoring file…"), exporting.python, needs=fits)
        self._add("export", "command", _("Copy the fit command"), exporting.command, needs=fits)
        self._add("export", "table", _("Table as CSV…"), exporting.table, needs=self._need_table)
        menu.addSeparator()
        self.save_plot = menu.addMenu(_("Save a plot"))
        self.copy_plot = menu.addMenu(_("Copy a plot"))
        self._add(
            "export",
            "animation",
            _("Run as animated GIF…"),
            exporting.animation,
            needs=self._need_steps,
        )
        self._plots = self._controller.workbench.findChildren(PlotView)
        menu.aboutToShow.connect(self._list_plots)
        for view in self._plots:
            view.plot.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            for text, act in (
                (_("Save this plot…"), exporting.figure),
                (_("Copy this plot"), exporting.copy_figure),
            ):
                view.plot.addAction(text, partial(act, view))

    def _list_plots(self) -> None:
        exporting = self._controller.exporting
        acts = {self.save_plot: exporting.figure, self.copy_plot: exporting.copy_figure}
        for menu, act in acts.items():
            menu.clear()
            for view in filter(PlotView.isVisible, self._plots):
                menu.addAction(view.title, partial(act, view))
            menu.setEnabled(not menu.isEmpty())

    def _view(self) -> None:
        controller = self._controller
        presenting = self._add(
            "view",
            "presentation",
            _("Presentation mode"),
            lambda: controller.present_to_a_room(presenting.isChecked()),
            "F11",
            self._need_table,
        )
        presenting.setCheckable(True)
        themes = {"system": _("Follow the system's theme"), "light": _("Light"), "dark": _("Dark")}
        self._one_of(themes, theme.choice, theme.choose)
        self._one_of(NAMES, current_language(), controller.switch_language)

    def _one_of(self, choices: dict[str, str], chosen: str, choose: Callable[[str], None]) -> None:
        self._menus["view"].addSeparator()
        group = QActionGroup(self)
        for name, text in choices.items():
            action = group.addAction(self._add("view", name, text, partial(choose, name)))
            action.setCheckable(True)
            action.setChecked(name == chosen)

    def _enable(self) -> None:
        controller = self._controller
        document = controller.document
        has_table = document.workspace is not None and not controller.is_applying
        has_fit = has_table and document.fit is not None
        has_steps = has_fit and bool(document.fit and document.fit.run.learner.optimizer)
        for actions, enabled in (
            (self._need_table, has_table),
            (self._need_fit, has_fit),
            (self._need_steps, has_steps),
        ):
            for action in actions:
                action.setEnabled(enabled)
