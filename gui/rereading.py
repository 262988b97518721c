"""Reading the open table's file again, with other options."""

from dataclasses import replace
from pathlib import Path

from engine.data.reading import Pasted
from engine.recipe import SETTINGS, Recipe
from engine.settings import Stage
from engine.workspace import Workspace


def without_stage(recipe: Recipe, stage: Stage) -> Recipe:
    return recipe.reset(*(name for name, each in SETTINGS.items() if each.outdates is stage))


def read_again(workspace: Workspace, source: Path | Pasted) -> Workspace:
    table, recipe = Workspace.read(source, workspace.recipe).table, workspace.recipe
    if table.names != workspace.table.names:  # The old names mean nothing now.
        recipe = without_stage(recipe, Stage.FEATURES)
    return replace(workspace, table=table, recipe=recipe)
