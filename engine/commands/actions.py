"""What each command does. What only one of them needs is imported there, for a quick start."""

import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, TextIO

from msgspec import UNSET

from engine import wording
from engine.commands.parser import settings_in
from engine.commands.terminal import advice, say, show
from engine.data.reading import read_cells, read_table, reading_line
from engine.data.selection import select
from engine.data.table import Table
from engine.diagnostics import findings
from engine.diagnostics.columns import about_columns
from engine.diagnostics.rows import about_rows
from engine.exports.command_line import WITHOUT_AN_OPTION
from engine.exports.tables import write_predictions, write_trace
from engine.files import refuse_overwriting, replacing, write_file
from engine.finding import Finding, Refusal
from engine.fit import end_of
from engine.inference import infer
from engine.language import N_, _
from engine.learners.suitability import check
from engine.metrics import Metrics, measure
from engine.model_file import ModelFile, as_json, describe, load_model, save_model
from engine.preparation import Preparation
from engine.recipe import DEFAULTS, Recipe
from engine.run import Run
from engine.scoring import score_labelled

if TYPE_CHECKING:
    from engine.comparison import Candidate


def lessons(_options: Namespace) -> None:
    from engine.lessons.lesson import shipped_lessons

    say(*(f"{name:<12}{_(lesson.title)}" for name, lesson in shipped_lessons().items()))


def fit(options: Namespace) -> None:
    for output in (options.output, options.trace):
        refuse_overwriting(output, options.data)
    if options.output and options.trace and options.output.resolve() == options.trace.resolve():
        raise Refusal(N_("The model and the trace need a file each."), setting="trace")
    recipe = _recipe(options)
    table = read_table(options.data, recipe)
    selection = select(table, recipe)
    check(recipe, len(selection.classes), settings_in(options))
    result = end_of(Run(table, recipe, preparation=Preparation(selection)))
    document = describe(result)
    with replacing(options.trace) if options.trace else nullcontext() as trace:
        if trace:
            write_trace(trace, result)
        if options.output:
            save_model(document, options.output)

    say(_how_read(table), wording.headline(result), wording.progress(result))
    if grid := wording.parameter_grid(result):
        show(grid)
    if (inference := infer(result)) and inference.deviance:
        show(wording.deviance_grid(inference.deviance))
    measured = {_("training"): document.metrics.train}
    if document.metrics.test is not UNSET:
        measured[_("test")] = document.metrics.test
    _show_metrics(measured, document.classes)
    _show_findings(findings(result), recipe)


def _recipe(options: Namespace) -> Recipe:
    given = settings_in(options)
    recipe = load_model(options.recipe).recipe if getattr(options, "recipe", None) else DEFAULTS
    if given.get("target", recipe.target) != recipe.target:
        recipe = recipe.reset("classes", "positive", "features", "class_order")
    if "classes" in given:
        recipe = recipe.reset("positive")
    for rivals in (("train_where", "test_fraction"), ("start", "poor_guess")):
        if given.keys() & rivals:
            recipe = recipe.reset(*rivals)
    return (recipe.reset("rate_changes") if "rate" in given else recipe).changed(**given)


def _model_and_table(options: Namespace, recipe: Recipe) -> tuple[ModelFile, Table]:
    refuse_overwriting(options.output, options.data, options.model_file)
    document = load_model(options.model_file)
    return document, read_table(options.data, document.reading(recipe), like=document.expected)


def predict(options: Namespace) -> None:
    recipe = _recipe(options)
    document, table = _model_and_table(options, recipe)
    prediction = document.model.predict(table)
    reading = document.reading(recipe)
    cells = read_cells(options.data, reading, like=document.expected, may_stay_joined=True)
    with replacing(options.output) if options.output else nullcontext(sys.stdout.buffer) as file:
        write_predictions(file, document.model, table, prediction, cells)
    _show_findings(document.relevant(table.findings), recipe, sys.stderr)
    if prediction.notes:
        say(wording.unscored_rows(len(prediction.notes)), to=sys.stderr)


def evaluate(options: Namespace) -> None:
    recipe = _recipe(options)
    document, table = _model_and_table(options, recipe)
    scored, left_out = score_labelled(document.model, table)
    metrics = measure(scored, document.majority)
    if options.output:
        write_file(options.output, as_json(metrics))
    say(_how_read(table), wording.scored_rows(metrics.rows, table.row_count, left_out))
    _show_metrics({table.name: metrics}, document.classes)
    _show_findings(document.relevant(table.findings), recipe)


def compare(options: Namespace) -> None:
    from engine.comparison import cross_validate, every_model

    refuse_overwriting(options.output, options.data)
    recipe = _recipe(options)
    table = read_table(options.data, recipe)
    selection = select(table, recipe)
    # What even the least demanding model refuses or finds is about the data, and holds for all.
    plainest = Run(table, recipe.changed(model="naive-bayes"), preparation=Preparation(selection))
    about_data = [*about_columns(plainest), *about_rows(plainest)]
    del plainest
    [standings] = deque(
        cross_validate(selection, recipe, every_model(recipe), options.folds), maxlen=1
    )
    if options.output:
        write_file(options.output, as_json(list(map(_result, standings))))
    say(_how_read(table))
    say(
        _("Cross-validating {target} on {rows:,} training rows").format(
            target=selection.target.name, rows=len(selection.train_rows)
        )
    )
    _show_standings(standings)
    _show_findings(about_data, recipe)


def _result(standing: "Candidate") -> dict[str, Any]:
    model = standing.changes["model"]
    if standing.reason:
        return {"model": model, "reason": standing.reason}
    accuracy, spread, folds = standing.accuracy, standing.spread, standing.validation
    return {"model": model, "accuracy": accuracy, "spread": spread, "folds": folds}


def _show_standings(standings: Sequence["Candidate"]) -> None:
    ranked = sorted(
        (each for each in standings if not each.reason), key=lambda each: -each.accuracy
    )
    rows = [
        [each.changes["model"], wording.percent(each.accuracy), "± " + wording.percent(each.spread)]
        for each in ranked
    ]
    show(wording.Grid(_("Model"), ["", _("accuracy"), _("spread")], rows))
    say(*(f"  {each.changes['model']}: {each.reason}" for each in standings if each.reason))


def export(options: Namespace) -> None:
    from engine.exports.python import python_scorer

    refuse_overwriting(options.output, options.model_file)
    document = load_model(options.model_file)
    write_file(options.output, python_scorer(document.model, document.recipe.missing_marks))


def _how_read(table: Table) -> str:
    return f"{table.name}: {reading_line(table)}"


def _show_metrics(measured: dict[str, Metrics], classes: tuple[str, ...]) -> None:
    show(wording.metrics_grid(measured, classes))
    for which, metrics in measured.items():
        grid = wording.confusion_grid(which, metrics, classes)
        show(grid._replace(title=f"{grid.title} ({grid.headings[0]})"))


def _show_findings(found: Iterable[Finding], recipe: Recipe, to: TextIO | None = None) -> None:
    given = recipe.differences(DEFAULTS).keys() - WITHOUT_AN_OPTION
    if lines := [f"  {'!' if each.serious else '-'} {advice(each, given)}" for each in found]:
        say("", _("Findings"), *lines, to=to)
