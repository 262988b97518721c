"""Carries out a step's action as the learner would."""

from dataclasses import replace

from engine.data.edits import with_cells
from engine.fit import Fit
from engine.generation import generate
from engine.learners.generative import GenerativeScorer
from engine.lessons.lesson import Action
from engine.lessons.quantities import Situation
from engine.race import race
from engine.run import THE_END, Run
from engine.workspace import KeptRun, Workspace

_GENERATED_ROWS = 100


def fit_of(workspace: Workspace) -> Fit:
    run = Run(workspace.table, workspace.recipe)
    return Fit(run, run.seek(workspace.iteration))


def acted(action: Action, situation: Situation) -> Situation:
    workspace, changes = situation.workspace, dict(action.settings)
    if action.pin:
        kept = KeptRun.of(fit_of(workspace).run)
        workspace = replace(workspace, pinned=(*workspace.pinned, kept))
    if action.start_here and (parameters := fit_of(workspace).model.theta()):
        changes["start"] = parameters[1].ravel().tolist()
    for cells in action.add:
        table = workspace.table
        by_name = {table.column(name).name: cell for name, cell in cells.items()}
        workspace = workspace.edited(with_cells(table, table.row_count, by_name))
    workspace = replace(workspace, recipe=workspace.recipe.reset(*action.unset))
    if changes:
        workspace = workspace.changed(None, **changes)
    if action.iteration is not None:
        workspace = workspace.at(THE_END if action.iteration == "end" else action.iteration)
    if action.race:
        workspace = replace(workspace, pinned=race(fit_of(workspace).run), iteration=THE_END)
    generated = 0
    if action.generate and isinstance((fit := fit_of(workspace)).model.scorer, GenerativeScorer):
        generated = generate(fit, _GENERATED_ROWS, seed=0).row_count
    return Situation(workspace, action.select - 1 if action.select else situation.row, generated)
