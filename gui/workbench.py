"""The page for an open table: settings, plots, the transport, and the tabs beneath."""

from PySide6.QtCore import QByteArray, QSettings, Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from engine.data.reading import reading_line
from engine.finding import Finding
from engine.fit import Fit
from engine.language import _, ngettext
from engine.views.scene import Scene
from gui.document import Document
from gui.layouts import ACROSS, DOWN, STRETCH, Tabs, card, column, holder, row, scrolling, splitter
from gui.panels.data_settings import DataSettings
from gui.panels.findings import FindingsPanel
from gui.panels.model_settings import ModelSettings
from gui.panels.notice import Message, remedies
from gui.panels.reading import reading_link
from gui.panels.results import ResultsPanel
from gui.panels.runs import RunsPanel
from gui.panels.sample_settings import SampleSettings
from gui.panels.step import StepPanel
from gui.panels.table import TablePanel
from gui.panels.transport import Transport
from gui.playback import Playback
from gui.plots.base import Plot
from gui.plots.boundary import BoundaryView
from gui.plots.cost import CostView
from gui.plots.distributions import DistributionsView
from gui.plots.landscape import LandscapeView
from gui.plots.pairs import PairsView
from gui.plots.scores import LossView, SigmoidView
from gui.plots.view import PlotView
from gui.widgets import Line

_ROOMY = [330, 340]
"""The other tabs need more room than the data does."""
_TALL_ENOUGH = 900


class Workbench(QWidget):
    reading_asked = Signal()

    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self.document, self.playback = document, playback
        self.splitters: dict[str, QSplitter] = {}
        self.data_settings = DataSettings(document)
        self.model_settings = ModelSettings(document)
        self.sample_settings = SampleSettings(document)
        self.settings = scrolling(
            column(
                self.data_settings,
                self.model_settings,
                self.sample_settings,
                STRETCH,
                margins=(4, 2, 4, 2),
                spacing=14,
            )
        )
        self.settings.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.settings.setMinimumWidth(250)
        self.transport, self.step = Transport(document, playback), StepPanel(document)
        plots, tabs = self._plots(), self._tabs()
        self.beneath = self._split("beneath", ACROSS, [tabs, self.step], [520, 470])
        self.heights = self._split(
            "heights", DOWN, [holder(column((plots, 1), self.transport)), self.beneath], [480, 190]
        )
        self.setLayout(
            row(self._split("sides", ACROSS, [self.settings, self.heights], [264, 1000]), margins=8)
        )
        self.splitters["sides"].setStretchFactor(0, 0)
        self._other_heights = _ROOMY
        self._was_roomy = False
        self._note_widths()

        for plot in self.findChildren(Plot):
            playback.lend_keys_to(plot)
        self.cost.plot.clicked.connect(self._go_to_iteration)
        self.results.rows_picked.connect(lambda: self.tabs.open(self.table))
        self.results.generative.generated.connect(self.boundary.show_generated)
        self.sample_settings.truth.toggled.connect(self._show_truth)
        self.runs.pinned.raced.connect(self.cost.show_logs)
        self.findings.found.connect(self._count_findings)
        self.tabs.bar.currentChanged.connect(self._make_room)
        self.second.bar.tabBarClicked.connect(self._prefer)
        self.beneath.splitterMoved.connect(self._note_widths)
        document.opened.connect(self._restore_widths)
        document.shown.connect(self._present)

    def _plots(self) -> QStackedWidget:
        document = self.document
        self.boundary, self.cost = BoundaryView(document), CostView(document)
        self.landscape = LandscapeView(document)
        self.sigmoid = SigmoidView(document)
        self.loss = LossView(document)
        self.pairs, self.distributions = PairsView(document), DistributionsView(document)
        self.second_views: list[PlotView] = [
            self.pairs,
            self.landscape,
            self.distributions,
            self.sigmoid,
            self.loss,
        ]
        self._preferred: QWidget | None = None
        self.second = Tabs(
            _("Second view"), [(view.title, view.help, view) for view in self.second_views]
        )
        self.second_card = card((self.second, 1))
        self.beside = self._split("beside", DOWN, [self.cost, self.second_card], [185, 245])
        self.obstacle = Message()
        self.stack = QStackedWidget()
        self.stack.addWidget(self._split("plots", ACROSS, [self.boundary, self.beside], [590, 400]))
        self.stack.addWidget(holder(column(STRETCH, self.obstacle, STRETCH, margins=60), "card"))
        return self.stack

    def _tabs(self) -> QWidget:
        document = self.document
        self.table = TablePanel(document)
        self.results = ResultsPanel(document)
        self.runs = RunsPanel(document)
        self.findings = FindingsPanel(document)
        self.reading = Line("muted", right=True)
        self.change_reading = reading_link(self.reading_asked.emit)
        pages = [
            (_("Data"), _("The table, with each row's prediction."), self.table),
            (_("Results"), _("Metrics, parameters and curves."), self.results),
            (_("Runs"), _("Pinned runs, races, comparisons and sweeps."), self.runs),
            (_("Findings"), _("What you should know about this fit."), self.findings),
        ]
        self.tabs = Tabs(_("Details"), pages, (self.reading, 1), self.change_reading)
        return card((self.tabs, 1))

    def _split(
        self, name: str, direction: Qt.Orientation, parts: list[QWidget], sizes: list[int]
    ) -> QSplitter:
        made = self.splitters[name] = splitter(direction, *parts)
        for place in range(len(parts)):
            made.setStretchFactor(place, 1)
        made.setSizes(sizes)
        if isinstance(saved := QSettings().value(f"layout/{name}"), QByteArray):
            made.restoreState(saved)
        return made

    def _note_widths(self) -> None:
        self._chosen_widths = self.beneath.saveState()

    def _restore_widths(self) -> None:
        """Take back the room that a wide step has claimed."""
        self.step.setMinimumWidth(0)
        self.beneath.restoreState(self._chosen_widths)

    def remember_layout(self) -> None:
        self.tabs.open(self.table)
        self._restore_widths()
        for name, each in self.splitters.items():
            if all(each.sizes()):
                QSettings().setValue(f"layout/{name}", each.saveState())

    def _make_room(self) -> None:
        roomy = self.tabs.page in (self.results, self.runs, self.findings)
        if roomy != self._was_roomy:
            heights = self.heights.sizes()
            self.heights.setSizes(
                [size * sum(heights) // sum(self._other_heights) for size in self._other_heights]
            )
            self._was_roomy, self._other_heights = roomy, heights if all(heights) else _ROOMY
            self.step.setVisible(not roomy)
            self._share_the_side()

    def show_only_plots(self, only: bool) -> None:
        for part in (self.settings, self.beneath):
            part.setVisible(not only)
        self.boundary.stack_the_footer(only)
        self._share_the_side()

    def cover(self, text: str) -> None:
        """The plots belong to other settings than those on show."""
        self.obstacle.say(text)
        self.stack.setCurrentIndex(1)

    def _present(self, scene: Scene) -> None:
        fit, count = scene.fit, scene.workspace.table.row_count
        self.reading.say(
            reading_line(scene.workspace.table)
            if scene.workspace.source
            else ngettext("{count:,} row", "{count:,} rows", count).format(count=count)
        )
        self.change_reading.setVisible(scene.workspace.source is not None)
        for part in (self.step, self.results, self.runs.pinned):
            part.blank(fit is None)
        self.cost.blank(fit is None)  # Its place is kept, so that a drawing does not jump.
        if not fit:
            self.cost.show()
            self.second_card.hide()
        if fit or (scene.plane and self.boundary.editor.switch.isChecked()):
            self.stack.setCurrentIndex(0)
        elif scene.refusal:
            self._show_obstacle(scene.refusal)
        else:
            self.cover(_("Fitting…"))
        if fit:
            self._offer_second_views(fit)
            self._share_the_side()

    def _show_obstacle(self, refusal: Finding) -> None:
        actions = remedies(refusal, self.document.remedy)
        if self.document.undo_stack.canUndo():
            actions.append((_("Undo"), self.document.undo_stack.undo))
        self.obstacle.say(refusal.message, actions, serious=True)
        self.stack.setCurrentIndex(1)

    def _offer_second_views(self, fit: Fit) -> None:
        suited = [view for view in self.second_views if view.suits(fit)]
        if suited == list(filter(self.second.offers, self.second_views)):
            return
        for view in self.second_views:
            self.second.offer(view, view in suited)
        if suited:
            self.second.open(next((view for view in suited if view is self._preferred), suited[0]))

    def _share_the_side(self) -> None:
        """A closed form has no cost curve, and under tall tabs there is room for one plot only."""
        if (scene := self.document.scene) and scene.fit:
            has_second = any(map(self.second.offers, self.second_views))
            has_cost = (
                scene.fit.run.learner.optimizer is not None or not has_second or bool(scene.pinned)
            )
            cramped = self._was_roomy and self.beneath.isVisible() and self.height() < _TALL_ENOUGH
            self.second_card.setVisible(has_second and not (cramped and has_cost))
            self.cost.setVisible(has_cost)

    def _prefer(self, place: int) -> None:
        self._preferred = self.second.stack.widget(place)

    def _count_findings(self) -> None:
        found = self.findings.findings
        title = _("Findings ({count})").format(count=len(found)) if found else _("Findings")
        if title != self.tabs.bar.tabText(place := self.tabs.stack.indexOf(self.findings)):
            self.tabs.bar.setTabText(place, title)

    def _show_truth(self, shown: bool) -> None:
        self.boundary.shows_truth = shown
        self.boundary.refresh()

    def _go_to_iteration(self, x: float, _y: float) -> None:
        if (iteration := self.cost.iteration_at(x)) is not None:
            self.playback.go_to(iteration)
