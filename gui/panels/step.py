"""This step: the update rule with this iteration's own numbers."""

from engine.language import N_, _
from engine.recipe import Recipe
from engine.views.scene import Scene
from engine.views.step import Step, explain_step
from gui.document import Document
from gui.forms import field_driving
from gui.layouts import card, holder, row
from gui.panels.grids import GridRow, copy_grids
from gui.view import Order, View
from gui.widgets import Choice, Line, button, checkbox, label, toggle

_BY_HAND = {"scale": False, "optimizer": "gd", "start": None, "poor_guess": False}
_MARGINS, _MOST_SHARE = 24, 0.62
_AS_USUAL = {"scale": True, "gradient": "mean"}


def _is_by_hand(recipe: Recipe) -> bool:
    return recipe.optimizer == "gd" and not recipe.scale


class StepPanel(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.units, self.rule, self.remark = Line("muted"), label(), Line("muted", right=True)
        self.by_hand = checkbox(
            _("By hand"),
            _(
                "Gradient descent from zeros in the file's own units, so that a calculator gives "
                "the same digits."
            ),
        )
        self.by_row = toggle(
            _("Rows"), _("Show each row's own score, error and loss."), self.refresh
        )
        self.scaling = toggle(
            _("Scaling"),
            _("Show the means and deviations that standardise the features."),
            self.refresh,
        )
        self.grids = GridRow(titled=False, widest_column=150)
        self.line = Choice(
            _("Score"), _("The model is made of several scores. Choose the one to follow.")
        )
        self.rate = field_driving(document, "rate")
        self.gradient = field_driving(document, "gradient")
        self.hand_settings = holder(row(label("α"), (self.rate, 1), (self.gradient, 1)))
        self.rule.setMinimumWidth(1)
        self._lay_out()

        self.by_row.clicked.connect(lambda: self.scaling.setChecked(False))
        self.scaling.clicked.connect(lambda: self.by_row.setChecked(False))
        self.line.chosen.connect(self.refresh)
        self.by_hand.clicked.connect(self._switch)

    def _lay_out(self) -> None:
        copy = button(_("Copy"), _("Copy these numbers as a table."), self._copy, "link")
        links = (self.scaling, self.by_row, copy, self.by_hand)
        header = row(label(_("This step"), "title"), (self.units, 1), *links, spacing=4)
        choices = row((self.line, 1), (self.hand_settings, 2))
        self.setLayout(
            row(card(header, row(self.rule, (self.remark, 1)), choices, (self.grids, 1)))
        )

    def _copy(self) -> None:
        copy_grids(self.grids.grids)

    def _switch(self, by_hand: bool) -> None:
        if workspace := self.document.workspace:
            changed = workspace.changed(None, rate=None, **(_BY_HAND if by_hand else _AS_USUAL))
            self.document.apply(changed.at(0), N_("By hand"))

    def order(self) -> Order:
        line, by_row = self.line.value or 0, self.by_row.isChecked()

        def explained(scene: Scene) -> tuple[Step, float | None]:
            assert scene.fit
            run = scene.fit.run
            safe_rate = run.learner.safe_rate() if _is_by_hand(run.recipe) else None
            return explain_step(scene.fit, line, by_row), safe_rate

        return explained

    def present(self, scene: Scene, explained: tuple[Step, float | None]) -> None:
        assert scene.fit
        (step, safe_rate), run = explained, scene.fit.run
        by_hand = _is_by_hand(run.recipe)
        self.by_hand.setVisible("gd" in run.kind.optimizers)
        self.by_hand.setChecked(by_hand)
        self.by_row.setVisible(run.kind.loss is not None)
        self.hand_settings.setVisible(by_hand)
        if by_hand:
            self.rate.show_value(run.recipe.rate_at(scene.fit.state.iteration), safe_rate)
            self.gradient.show_value(run.recipe.gradient)
        self.line.offer(dict(enumerate(step.lines[:500])))
        self.line.setVisible(len(step.lines) > 1)
        self.units.say(step.units)
        self.rule.setText(step.rule)
        self.remark.say(step.remark)
        self.scaling.setVisible(step.scaling is not None)
        self.grids.show_grids(
            [step.scaling] if step.scaling and self.scaling.isChecked() else step.grids
        )
        self._claim_room()

    def _claim_room(self) -> None:
        """The step's result is its last column, so the table beside it gives way."""
        shown, beside = self.grids.views[: min(len(self.grids.grids), 2)], self.parentWidget()
        wanted = sum(view.natural_width + _MARGINS for view in shown)
        self.setMinimumWidth(min(wanted, int(_MOST_SHARE * beside.width())) if beside else 0)
