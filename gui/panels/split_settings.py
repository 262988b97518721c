"""Which rows test the model: none, a random share, or those that fail a rule."""

from contextlib import suppress

from engine.data.splits import COMPARISONS, parse_rule
from engine.finding import Refusal
from engine.language import _
from engine.recipe import SETTINGS
from engine.views.scene import Scene
from engine.views.survey import rule_values, suggested_rule
from gui.document import Document
from gui.forms import Form
from gui.layouts import column, holder, row
from gui.widgets import Choice, label

_FIRST_SHARE = 0.25


class SplitSettings(Form):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.way = Choice(
            _("Test rows"),
            _("Rows that are kept out of training show how the model does on new data."),
        )
        self.way.offer({"none": _("None"), "random": _("A random share"), "rule": _("By a rule")})
        self.add(self.way, _("Test rows"))
        self.add_setting("test_fraction")

        help = _(SETTINGS["train_where"].help)
        self.column = Choice(_("Rule column"), help, shortest=4)
        self.sign = Choice(_("Rule comparison"), help, {sign: sign for sign in COMPARISONS})
        self.value = Choice(_("Rule value"), help, shortest=4)
        self.value.setEditable(True)
        self.value.setInsertPolicy(Choice.InsertPolicy.NoInsert)
        self.value.setCompleter(None)  # type: ignore[arg-type]
        self.rule = holder(
            column(
                label(_("Train on the rows where"), "muted"),
                row((self.column, 5), self.sign, (self.value, 4), spacing=3),
                spacing=2,
            )
        )
        self.add(self.rule)

        self.drive(document)
        self.way.chosen.connect(self._choose_way)
        self.column.chosen.connect(self._suggest)
        for box in (self.sign, self.value):
            box.chosen.connect(self._write_rule)
        editor = self.value.lineEdit()
        assert editor
        editor.editingFinished.connect(lambda: self._write_rule() if editor.isModified() else None)

    def _choose_way(self, way: str) -> None:
        if way == "rule":
            self._suggest(None)
        else:
            self.document.change(
                test_fraction=_FIRST_SHARE if way == "random" else 0.0, train_where=None
            )

    def _suggest(self, name: str | None) -> None:
        if scene := self.document.scene:
            table = scene.workspace.table
            rule = suggested_rule(
                table, scene.survey.target, None if name is None else table.find(name)
            )
            self.document.change(train_where=rule, test_fraction=0.0)

    def _write_rule(self) -> None:
        self.document.change(
            train_where=f"{self.column.value}{self.sign.value}{self.value.currentText()}"
        )

    def present(self, scene: Scene) -> None:
        table, recipe = scene.workspace.table, scene.workspace.recipe
        way = "rule" if recipe.train_where else "random" if recipe.test_fraction else "none"
        self.way.select(way)
        self.offer(self.fields["test_fraction"], way == "random")
        self.offer(self.rule, way == "rule")
        self.fields["test_fraction"].show_value(recipe.test_fraction)
        if recipe.train_where:
            self.column.offer_names(table.names)
            with suppress(Refusal):
                compared, sign, value = parse_rule(table, recipe.train_where)
                self.column.select(compared.name)
                self.sign.select(sign)
                self.value.offer_names(rule_values(compared))
                self.value.setEditText(value)
