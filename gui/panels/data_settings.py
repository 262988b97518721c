"""The target, its classes, the features and the test rows."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QTreeWidgetItem

from engine.data.encoder import CategoryInput
from engine.language import _
from engine.recipe import SETTINGS
from engine.views.scene import Scene
from engine.views.survey import Offer
from gui.document import Document, View
from gui.forms import Form
from gui.layouts import column
from gui.panels.checklist import Checklist, Entry
from gui.panels.split_settings import SplitSettings
from gui.widgets import label, literal

_MOST_LEVELS_IN_A_MENU = 60


class DataSettings(View):
    needs_fit = False
    always = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._shown: Any = None
        self.form = Form(["target"])
        self.classes = Checklist(_("Classes"), _(SETTINGS["classes"].help))
        self.form.add(self.classes)
        self.form.add_setting("positive")
        self.features = Checklist(
            _("Features"),
            _(
                "The columns that the prediction is made from. The menu key offers each one's "
                "type and reference level."
            ),
        )
        self.form.add(self.features)
        self.form.add_setting("missing")
        self.split = SplitSettings(document)
        self.setLayout(column(label(_("Data"), "section"), self.form, self.split))

        self.form.edited.connect(self._change)
        self.classes.ticked.connect(
            lambda names: document.change(
                classes=names, positive=None, class_order=None, start=None
            )
        )
        self.features.ticked.connect(lambda names: document.change(features=names, start=None))
        self.features.list.itemClicked.connect(self._switch)
        self.features.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.features.list.customContextMenuRequested.connect(self._ask_about_current)

    def _change(self, name: str, value: Any) -> None:
        outdated = (
            ("classes", "positive", "features", "class_order", "start") if name == "target" else ()
        )
        self.document.change(**{name: value}, **dict.fromkeys(outdated))

    def _offer_at(self, item: QTreeWidgetItem) -> Offer:
        assert self.document.scene
        return self.document.scene.survey.offers[self.features.list.indexOfTopLevelItem(item)]

    def _switch(self, item: QTreeWidgetItem, place: int) -> None:
        offer = self._offer_at(item)
        if place == 1 and offer.used and offer.column.kind != "text":
            self._make_category(offer.column.name, not offer.is_category)
        elif place == 1 and offer.used:
            self._ask_about_current()

    def _make_category(self, name: str, is_category: bool) -> None:
        assert self.document.workspace
        recipe = self.document.workspace.recipe
        self.document.change(
            categorical=[each for each in recipe.categorical if each != name]
            + [name] * is_category,
            reference={key: level for key, level in recipe.reference.items() if key != name},
            start=None,
        )

    def _ask_about_current(self, _place: QPoint | None = None) -> None:
        tree, fit = self.features.list, self.document.fit
        if not (item := tree.currentItem()):
            return
        offer, menu = self._offer_at(item), QMenu(self)
        name = offer.column.name
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if offer.column.kind != "text":
            text = _("Use as a number") if offer.is_category else _("Use as a category")
            menu.addAction(text, partial(self._make_category, name, not offer.is_category))
        source = (
            next((each for each in fit.model.encoder.inputs if each.column == name), None)
            if fit
            else None
        )
        if fit and isinstance(source, CategoryInput):
            menu.addAction(_("Compare the other levels with:")).setEnabled(False)
            for level in source.levels[:_MOST_LEVELS_IN_A_MENU]:
                action = menu.addAction(
                    literal(level),
                    partial(
                        self.document.change, reference={**fit.run.recipe.reference, name: level}
                    ),
                )
                action.setCheckable(True)
                action.setChecked(level == source.reference)
        menu.popup(tree.viewport().mapToGlobal(tree.visualItemRect(item).bottomLeft()))

    def present(self, scene: Scene, _result: None) -> None:
        survey, recipe, form = scene.survey, scene.workspace.recipe, self.form
        selection = scene.fit.run.selection if scene.fit else None
        if self._shown == (
            shown := (
                id(survey),
                id(selection),
                recipe.missing,
                recipe.train_where,
                recipe.test_fraction,
            )
        ):
            return
        self._shown = shown
        form.choice("target").offer(
            {name: name for name in scene.workspace.table.names}, translated=True
        )
        form.fields["target"].show_value(survey.target)

        form.offer(
            self.classes, len(survey.class_rows) > 2 or len(survey.chosen) < len(survey.class_rows)
        )
        self.classes.show_entries(
            [
                Entry(name, name in survey.chosen, f"{rows:,}")
                for name, rows in survey.class_rows.items()
            ]
        )
        pair = (
            sorted(selection.classes, key=lambda name: name not in survey.chosen[:1])
            if selection and len(selection.classes) == 2
            else []
        )
        form.offer(form.fields["positive"], bool(pair))
        if selection and pair:
            form.choice("positive").offer(
                {name: f"{name} ({survey.class_rows.get(name, 0):,})" for name in pair},
                translated=True,
            )
            form.fields["positive"].show_value(selection.classes[1])

        self.features.show_entries(list(map(_entry, survey.offers)))
        form.offer(
            form.fields["missing"], bool(len(selection.incomplete) if selection else recipe.missing)
        )
        form.fields["missing"].show_value(
            recipe.missing, "fill" if selection and selection.fills else "drop"
        )
        self.split.present(scene)


def _entry(offer: Offer) -> Entry:
    name = offer.column.name
    if not offer.used:
        help = (
            _("Left out unless you tick it: {reason}.").format(reason=offer.reason)
            if offer.reason
            else ""
        )
        return Entry(name, False, offer.reason, help)
    if offer.column.kind == "text":
        return Entry(
            name,
            True,
            _("category"),
            _("Click to choose the level that the others are compared with."),
            True,
        )
    if offer.is_category:
        return Entry(
            name,
            True,
            _("category"),
            _("Click to use it as a number. Right-click for its reference level."),
            True,
        )
    return Entry(
        name,
        True,
        _("date") if offer.column.kind == "date" else _("number"),
        _("Click to treat each value as a group of its own."),
        True,
    )
