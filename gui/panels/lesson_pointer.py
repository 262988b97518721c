"""Brings a step's views forward, and rings the controls that it asks for."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from engine.lessons.lesson import Action, ViewName
from gui.layouts import Tabs
from gui.theme import theme
from gui.workbench import Workbench

_ROOM_ABOVE = 34


class Ring(QWidget):
    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(control.size())
        control.installEventFilter(self)
        self.show()

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(control, QWidget):
            self.resize(control.size())
        return False

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colours.of_class(1)), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)
            if (control := self.parentWidget()) and control.hasFocus():  # It hides that border.
                painter.setPen(QPen(QColor(theme.colours.accent), 1.5))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(3, 3, -3, -3), 3, 3)


class Pointer:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._rings: list[Ring] = []
        results = bench.results
        second: dict[ViewName, QWidget] = {
            "landscape": bench.landscape,
            "sigmoid": bench.sigmoid,
            "loss": bench.loss,
            "pairs": bench.pairs,
            "distributions": bench.distributions,
        }
        in_results: dict[ViewName, QWidget] = {
            "metrics": results.summary,
            "parameters": results.parameters,
            "row": results.row,
            "generate": results.generative,
        }
        self.routes: dict[ViewName, list[tuple[Tabs, QWidget]]] = {
            **{name: [(bench.second, view)] for name, view in second.items()},
            **{
                name: [(bench.tabs, results), (results.tabs, page)]
                for name, page in in_results.items()
            },
            "runs": [(bench.tabs, bench.runs), (bench.runs, bench.runs.pinned)],
        }

    def bring_forward(self, views: tuple[ViewName, ...]) -> None:
        """Unless another is asked for, the table and This step are beneath the plots."""
        pages = {self._bench.tabs: self._bench.table} | {
            tabs: page for name in views for tabs, page in self.routes[name]
        }
        for tabs, page in pages.items():
            if tabs.offers(page):
                tabs.open(page)

    def ring(self, action: Action) -> None:
        for ring in self._rings:
            ring.hide()
            ring.deleteLater()
        controls = self._controls(action)
        self._rings = [Ring(control) for control in controls]
        page = self._bench.settings.widget()
        assert page
        heights = [
            control.mapTo(page, QPoint()).y()
            for control in controls
            if page.isAncestorOf(control) and control.isVisible()
        ]
        if heights:
            self._bench.settings.verticalScrollBar().setValue(min(heights) - _ROOM_ABOVE)

    def _controls(self, action: Action) -> list[QWidget]:
        bench = self._bench
        model, data, step = bench.model_settings, bench.data_settings, bench.step
        fields: dict[str, QWidget] = {
            name: field for form in (data.form, *model.forms) for name, field in form.fields.items()
        }
        fields |= dict.fromkeys(("train_where", "test_fraction"), data.split.way)
        fields |= {
            "poor_guess": model.start_from,
            "class_order": model.class_order,
            "threshold": bench.results.threshold,
            "gaussians": bench.boundary.editor.switch,
            "scale": step.by_hand,
        }
        if "train_where" in action.settings and data.split.value.isVisible():
            fields["train_where"] = data.split.value
        if step.by_hand.isChecked():
            fields |= {"rate": step.rate, "gradient": step.gradient}
        buttons: dict[QWidget, object] = {
            bench.transport.pin: action.pin,
            bench.transport.step: action.iteration == 1,
            bench.transport.end: action.iteration == "end",
            bench.boundary.editor.switch: action.add,
            bench.runs.pinned.race: action.race,
            bench.results.generative.draw: action.generate,
        }
        if action.start_here:
            return [bench.results.generative.to_logistic]
        return [
            *(fields[name] for name in (*action.settings, *action.unset) if name in fields),
            *(control for control, is_used in buttons.items() if is_used),
        ]
