"""The model and its optimizer. Only the settings that apply appear."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QListWidget

from engine.language import _
from engine.learners.catalog import CHOICES, MODELS
from engine.learners.multiclass import LinearScorer
from engine.learners.suitability import offered
from engine.recipe import SETTINGS, Recipe
from engine.views.scene import Scene
from gui.document import Document
from gui.forms import ChoiceField, Form
from gui.layouts import STRETCH, column, row
from gui.view import Order, SettingsView
from gui.widgets import Choice, described, label, toggle

_SELDOM_NEEDED = ("l1", "balance", "firth", "gradient", "keep", "iterations", "merge_rare", "seed")
_REMEDIED = {"l1", "balance", "firth", "merge_rare"}


def _rate_in_force(scene: Scene) -> float | None:
    """An automatic rate takes an eigenvalue of the terms, which is slow when they are many."""
    fit = scene.fit
    return fit.run.rate_at(fit.state.iteration) if fit and fit.run.takes_rate else None


class ModelSettings(SettingsView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._recipe: Recipe | None = None
        self._order: list[str] = []
        self.summary = label(role="muted", wrap=True)
        self.class_order = described(
            QListWidget(),
            _(SETTINGS["class_order"].label),
            _("Click a class to move it one place up, and watch the answer change."),
        )
        self.class_order.setMaximumHeight(84)
        self.start_from = Choice(
            _("Start from"),
            _("Where the search begins. For a convex cost it changes the path, and not the end."),
        )
        self.start_from.offer(
            {"zeros": _("Zeros"), "poor": _("A poor guess"), "typed": _("Typed values")}
        )
        self.optimizer_title = label(_("Optimizer"), "section")
        self.optimizer_title.setContentsMargins(0, 8, 0, 0)
        self.model, self.optimizer, self.more = (
            self._model_form(),
            self._optimizer_form(),
            Form(_SELDOM_NEEDED),
        )
        self.forms = [form.drive(document) for form in (self.model, self.optimizer, self.more)]
        self.more.hide()
        self.unfold = toggle(
            _("More settings"), _("Show or hide the settings that are seldom needed.")
        )
        self.setLayout(
            column(
                label(_("Model"), "section"),
                self.model,
                self.optimizer_title,
                self.optimizer,
                row(self.unfold, STRETCH),
                self.more,
            )
        )

        self.class_order.itemClicked.connect(self._promote)
        self.class_order.itemActivated.connect(self._promote)
        self.start_from.chosen.connect(self._start_from)
        self.unfold.toggled.connect(self.more.setVisible)

    def _model_form(self) -> Form:
        form = Form()
        form.add_setting("model", spans=True)
        form.choice("model").offer(CHOICES["model"])
        form.add(self.summary)
        form.add_setting("multiclass")
        form.add(self.class_order, self.class_order.accessibleName())
        for name in ("degree", "l2", "priors", "smoothing", "scale"):
            form.add_setting(name)
        return form

    def _optimizer_form(self) -> Form:
        form = Form()
        form.add_setting("optimizer", spans=True)
        form.add_setting("rate")
        form.add_setting("batch_size")
        form.add(self.start_from, _("Start from"))
        form.add_setting("start")
        return form

    def _promote(self) -> None:
        order, place = self._order[:], self.class_order.currentRow()
        order.insert(place - 1 if place else len(order), order.pop(place))
        self.document.change(class_order=order)

    def _start_from(self, way: str) -> None:
        start, fit = None, self.document.fit
        if way == "typed" and fit and (parameters := fit.model.theta()):
            start = [float(f"{value:.4g}") for value in parameters[1].ravel().tolist()]
        self.document.change(start=start, poor_guess=way == "poor")

    def order(self) -> Order:
        return _rate_in_force

    def present(self, scene: Scene, rate: float | None) -> None:
        recipe, fit = scene.workspace.recipe, scene.fit
        class_count = len(fit.model.classes) if fit else len(scene.survey.chosen)
        if self._shown != (shown := (recipe, class_count, rate, fit and fit.model.classes)):
            self._shown = shown
            self._unfold_for_changes(recipe)
            self._show(scene, class_count, rate)

    def _unfold_for_changes(self, recipe: Recipe) -> None:
        """A remedy must not change a setting out of sight."""
        if self._recipe and recipe.differences(self._recipe).keys() & _REMEDIED:
            self.unfold.setChecked(True)
        self._recipe = recipe

    def _show(self, scene: Scene, class_count: int, rate: float | None) -> None:
        recipe, fit = scene.workspace.recipe, scene.fit
        kind, on_offer = MODELS[recipe.model], offered(recipe, class_count)
        self.summary.setText(_(kind.summary))
        automatic = {
            "rate": rate,
            "l2": kind.default_l2,
            "optimizer": "auto",
            "multiclass": next(iter(kind.schemes), None),
            "iterations": _("automatic"),
        }
        values = {"rate": recipe.rate_at(fit.state.iteration) if fit else recipe.rate}
        steps = not fit or fit.run.learner.optimizer is not None
        for form in self.forms:
            for name, field in form.fields.items():
                applies = name in on_offer or name in ("model", "merge_rare", "seed")
                form.offer(
                    field,
                    applies
                    and (name != "start" or recipe.start is not None)
                    and (steps or name != "iterations"),
                )
                if isinstance(field, ChoiceField) and on_offer.get(name):
                    field.offer(on_offer[name])
                field.show_value(values.get(name, getattr(recipe, name)), automatic.get(name))
        self.optimizer_title.setVisible("start" in on_offer)
        self.optimizer.offer(self.start_from, "start" in on_offer and steps)
        self.start_from.select(
            "typed" if recipe.start is not None else "poor" if recipe.poor_guess else "zeros"
        )
        self._show_class_order(scene, on_offer)
        self._say_where_penalties_act(recipe)

    def _show_class_order(self, scene: Scene, on_offer: Mapping[str, Any]) -> None:
        model = scene.fit.model if scene.fit else None
        codes = model.scorer.codes if model and isinstance(model.scorer, LinearScorer) else ()
        self.model.offer(self.class_order, "class_order" in on_offer and bool(codes))
        current = self.class_order.currentRow()
        followed = self._order[current] if current >= 0 else None
        classes = model.classes if model else ()
        self._order = [name for _code, name in sorted(zip(codes, classes, strict=False))]
        self.class_order.clear()
        self.class_order.addItems([f"{code}  {name}" for code, name in enumerate(self._order, 1)])
        if followed in self._order:  # So that Enter goes on moving the same class.
            self.class_order.setCurrentRow(self._order.index(followed))

    def _say_where_penalties_act(self, recipe: Recipe) -> None:
        where = (
            _("It acts on the standardised weights θ′.")
            if recipe.scale
            else _("It acts on the weights θ in the file's units.")
        )
        for form, name in ((self.model, "l2"), (self.more, "l1")):
            field = form.fields[name]
            form.retitle(
                field,
                _("{penalty} on {weights}").format(
                    penalty="L2 λ" if name == "l2" else "L1 λ",
                    weights="θ′" if recipe.scale else "θ",
                ),
                f"{field.help} {where}",
            )
