"""The model and its optimizer. Only the settings that apply appear."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QListWidget

from engine.language import _
from engine.learners.catalog import CHOICES, MODELS
from engine.learners.suitability import offered
from engine.recipe import SETTINGS, Recipe
from engine.views.scene import Scene
from gui.document import Document, View
from gui.forms import ChoiceField, Form
from gui.layouts import STRETCH, column, row
from gui.widgets import Choice, described, label, toggle


class ModelSettings(View):
    needs_fit = False
    always = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._shown: Any = None
        self.model, self.summary = Form(), label(role="muted", wrap=True)
        self.model.add_setting("model", spans=True)
        self.model.choice("model").offer(CHOICES["model"])
        self.model.add(self.summary)
        self.model.add_setting("multiclass")
        self.class_order = described(
            QListWidget(),
            _(SETTINGS["class_order"].label),
            _("Click a class to move it one place up, and watch the answer change."),
        )
        self.class_order.setMaximumHeight(84)
        self.class_order.itemClicked.connect(self._promote)
        self.class_order.itemActivated.connect(self._promote)
        self.model.add(self.class_order, self.class_order.accessibleName())
        for name in ("degree", "l2", "priors", "smoothing", "scale"):
            self.model.add_setting(name)

        self.optimizer_title, self.optimizer = label(_("Optimizer"), "section"), Form()
        self.optimizer.add_setting("optimizer", spans=True)
        for name in ("rate", "batch_size"):
            self.optimizer.add_setting(name)
        self.start_from = Choice(
            _("Start from"),
            _("Where the search begins. For a convex cost it changes the path, and not the end."),
        )
        self.start_from.offer(
            {"zeros": _("Zeros"), "poor": _("A poor guess"), "typed": _("Typed values")}
        )
        self.start_from.chosen.connect(self._start_from)
        self.optimizer.add(self.start_from, _("Start from"))
        self.optimizer.add_setting("start")

        self.more = Form(
            ["l1", "balance", "firth", "gradient", "keep", "iterations", "merge_rare", "seed"]
        )
        self.more.hide()
        self.unfold = toggle(
            _("More settings"), _("Show or hide the settings that are seldom needed.")
        )
        self.unfold.toggled.connect(self.more.setVisible)
        self.forms = [form.drive(document) for form in (self.model, self.optimizer, self.more)]
        self.optimizer_title.setContentsMargins(0, 8, 0, 0)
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

    def _promote(self) -> None:
        order, place = self._order[:], self.class_order.currentRow()
        order.insert(place - 1 if place else len(order), order.pop(place))
        self.document.change(class_order=order)

    def _start_from(self, way: str) -> None:
        start, fit = None, self.document.fit
        if way == "typed" and fit and (parameters := fit.model.theta()):
            start = [float(f"{value:.4g}") for value in parameters[1].ravel().tolist()]
        self.document.change(start=start, poor_guess=way == "poor")

    def present(self, scene: Scene, _result: None) -> None:
        recipe, fit = scene.workspace.recipe, scene.fit
        class_count = len(fit.model.classes) if fit else len(scene.survey.chosen)
        rate = fit.run.rate_at(fit.state.iteration) if fit and fit.run.takes_rate else None
        if self._shown == (shown := (recipe, class_count, rate, fit and fit.model.classes)):
            return
        if self._shown and any(
            getattr(recipe, name) != getattr(self._shown[0], name)
            for name in ("l1", "balance", "firth", "merge_rare")
        ):
            self.unfold.setChecked(True)  # A remedy must not change a setting out of sight.
        self._shown = shown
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
        codes = getattr(model.scorer, "codes", ()) if model else ()
        self.model.offer(self.class_order, "class_order" in on_offer and bool(codes))
        self._order = (
            [name for _code, name in sorted(zip(codes, model.classes, strict=False))]
            if model
            else []
        )
        self.class_order.clear()
        self.class_order.addItems([f"{code}  {name}" for code, name in enumerate(self._order, 1)])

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
