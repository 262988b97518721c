"""The target, its classes, the features and the test rows."""

import operator
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QTreeWidgetItem

from engine.data.selection import Selection
from engine.data.terms import CategoryInput
from engine.language import _
from engine.recipe import SETTINGS
from engine.views.scene import Scene
from engine.views.survey import Offer, Survey
from gui.document import Document
from gui.forms import Form
from gui.layouts import column
from gui.panels.checklist import Checklist, Entry
from gui.panels.split_settings import SplitSettings
from gui.view import SettingsView
from gui.widgets import label, literal

_MOST_LEVELS_IN_A_MENU = 60


class DataSettings(SettingsView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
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
        survey, recipe = scene.survey, scene.workspace.recipe
        selection = scene.fit.run.selection if scene.fit else None
        shown = (survey, selection, recipe.missing, recipe.train_where, recipe.test_fraction)
        if self._shown and all(map(operator.is_, shown, self._shown)):
            return
        self._shown = shown
        target, missing = self.form.choice("target"), self.form.choice("missing")
        target.box.offer_names(scene.workspace.table.names)
        target.show_value(survey.target)
        self._show_classes(survey)
        self._show_positive(survey, selection)
        self.features.show_entries(list(map(_entry, survey.offers)))
        self.form.offer(missing, bool(len(selection.incomplete) if selection else recipe.missing))
        missing.show_value(recipe.missing, "fill" if selection and selection.fills else "drop")
        self.split.present(scene)

    def _show_classes(self, survey: Survey) -> None:
        counts, chosen = survey.class_rows, survey.chosen
        self.form.offer(self.classes, len(counts) > 2 or len(chosen) < len(counts))
        self.classes.show_entries(
            [Entry(name, name in chosen, f"{rows:,}") for name, rows in counts.items()]
        )

    def _show_positive(self, survey: Survey, selection: Selection | None) -> None:
        field, classes = self.form.choice("positive"), selection.classes if selection else ()
        self.form.offer(field, len(classes) == 2)
        if len(classes) == 2:
            pair = sorted(classes, key=lambda name: name not in survey.chosen[:1])
            field.box.offer({name: f"{name} ({survey.class_rows.get(name, 0):,})" for name in pair})
            field.show_value(classes[1])


def _entry(offer: Offer) -> Entry:
    name, kind = offer.column.name, offer.column.kind
    if not offer.used:
        help = _("Left out unless you tick it: {reason}.").format(reason=offer.reason)
        return Entry(name, False, offer.reason, help if offer.reason else "")
    if kind == "text":
        remark = _("category")
        help = _("Click to choose the level that the others are compared with.")
    elif offer.is_category:
        remark = _("category")
        help = _("Click to use it as a number. Right-click for its reference level.")
    else:
        remark = _("date") if kind == "date" else _("number")
        help = _("Click to treat each value as a group of its own.")
    return Entry(name, True, remark, help, is_switch=True)
