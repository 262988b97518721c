import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.data.edits import with_cells
from engine.finding import Refusal
from engine.learners.catalog import MODELS
from engine.optimize import OPTIMIZERS
from engine.project import load_project, save_project
from engine.recipe import DEFAULTS
from engine.run import THE_END, Run
from engine.synthetic import usual_draw
from engine.views.scene import Request, Studio
from engine.workspace import KeptRun, Workspace

VERSION_1 = Path(__file__).with_name("project-1.blab")
ROOT = Path(__file__).parents[2]


def test_a_project_of_version_1_opens_whole():
    scene = Studio().scene(Request(load_project(VERSION_1)))
    table = scene.workspace.table
    assert (table.names, table.row_count, table.columns[0].values[0]) == (
        ["exam 1", "exam 2", "decision"],
        120,
        41.5,
    )
    assert (scene.fit.state.iteration, scene.fit.trace.shape[1], scene.fit.run.rate_at(3)) == (
        3,
        7,
        0.25,
    )
    cells = np.column_stack([column.values for column in table.columns[:2]])
    terms = np.column_stack([np.ones(120), (cells - cells.mean(0)) / cells.std(0)])
    theta = np.zeros(3)
    for rate in (1, 1, 0.25):
        theta -= rate * terms.T @ (1 / (1 + np.exp(-terms @ theta)) - scene.fit.train.labels) / 120
    assert scene.fit.state.weights == pytest.approx(theta)
    [pinned] = scene.pinned
    assert (pinned.run.recipe.optimizer, pinned.run.table.columns[0].values[0]) == ("bfgs", 67.7)


@pytest.mark.parametrize(
    "chosen",
    [*({"optimizer": name} for name in OPTIMIZERS), *({"model": name} for name in MODELS)],
    ids=str,
)
def test_a_reopened_run_goes_on_bit_for_bit(tmp_path, chosen):
    table, recipe = usual_draw("blobs.csv").table(), DEFAULTS.changed(**chosen)
    run = Run(table, recipe)
    run.seek(3)
    save_project(Workspace(table, recipe, 3, saved_run=KeptRun.of(run)), tmp_path / "a.blab")
    reopened = load_project(tmp_path / "a.blab").saved_run
    resumed = reopened.resumed()
    assert resumed.history is reopened.history
    assert resumed.seek(6).weights.tolist() == run.seek(6).weights.tolist()


def rewritten(path, change):
    with zipfile.ZipFile(VERSION_1) as original, zipfile.ZipFile(path, "w") as copy:
        document = json.loads(original.read("project.json"))
        change(document)
        copy.writestr("project.json", json.dumps(document))
        copy.writestr("arrays.bin", original.read("arrays.bin"))
    return path


def test_a_newer_project_is_refused_by_saying_so(tmp_path):
    with pytest.raises(Refusal, match="newer version"):
        load_project(rewritten(tmp_path / "a.blab", lambda document: document.update(version=2)))


@settings(
    derandomize=True,
    max_examples=300,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.data())
def test_a_damaged_project_opens_or_is_refused(tmp_path, data):
    def damage(node):
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 9)):
            damage(node[key])
        else:
            node[key] = data.draw(
                st.sampled_from([None, -1, 0, 1, 7, 10**12, "x", "<i4", [], [2, 2], {}])
            )

    try:
        workspace = load_project(rewritten(tmp_path / "a.blab", damage))
    except Refusal as refusal:
        assert str(refusal)
    else:
        for iteration in (1, 9):
            scene = Studio().scene(Request(workspace.at(iteration)))
            assert scene.refusal or scene.fit.model.scorer.linear_weights.shape == (
                1,
                len(scene.fit.model.encoder.names),
            )


def test_a_damaged_project_that_was_compressed_is_refused(tmp_path):
    path = tmp_path / "a.blab"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project.json", "{}")
    content = bytearray(path.read_bytes())
    content[content.index(b"project.json") + len("project.json")] = 0xFF
    path.write_bytes(content)
    with pytest.raises(Refusal, match="damaged"):
        load_project(path)


KILLED_IN_MID_WRITE = """
import os, sys
from pathlib import Path
from engine.progress import watched_by
from engine.project import load_project, save_project
workspace = load_project(Path(sys.argv[1]))
with watched_by(lambda fraction: os._exit(9)):
    save_project(workspace.at(0), Path(sys.argv[1]))
"""


def test_a_kill_in_mid_write_leaves_the_previous_project_whole(tmp_path):
    path = tmp_path / "a.blab"
    path.write_bytes(VERSION_1.read_bytes())
    assert (
        subprocess.run(
            [sys.executable, "-c", KILLED_IN_MID_WRITE, path], cwd=ROOT, check=False
        ).returncode
        == 9
    )
    assert len(list(tmp_path.iterdir())) == 2, "The kill should have come after writing began."
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_a_full_disk_leaves_the_previous_project_whole(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.blab"
    path.write_bytes(VERSION_1.read_bytes())
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(Refusal, match="No space left"):
        save_project(replace(load_project(path), iteration=0), path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == VERSION_1.read_bytes()


def test_a_run_that_searched_past_its_newton_step_is_saved(tmp_path):
    table = with_cells(usual_draw("exams.csv").table(), 0, {"exam 1": 99_999_999.0})
    run = Run(table, DEFAULTS)
    end = run.seek(THE_END)
    assert any(value is None for state in run.history.checkpoints for value in state.notes.values())
    save_project(Workspace(table, DEFAULTS, saved_run=KeptRun.of(run)), tmp_path / "a.blab")
    assert load_project(tmp_path / "a.blab").saved_run.resumed().seek(THE_END).cost == end.cost
