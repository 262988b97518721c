"""The manual's formulas and examples do what it says."""

import json
import re
import shlex

import numpy as np
import pytest

from engine import limits
from engine.exports.command_line import WITHOUT_AN_OPTION
from engine.model_file import ModelFile, as_json, describe
from engine.recipe import SETTINGS
from engine.settings import Stage
from tests.engine.by_hand import figures_by_hand
from tests.engine.support import EVERY_MODEL, ROOT, command, fit, named, overlapping, table_of


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("settings", EVERY_MODEL, ids=named)
def test_a_row_can_be_scored_by_hand_from_the_json(settings, classes):
    x, y = overlapping(200, 2, classes)
    x[2, 0] = np.nan
    table = table_of(x, y, site=["rare", *["a", "b", None, "c", "a"] * 40][:200])
    result = fit(table, degree=2, missing="fill", merge_rare=2, **settings)
    document = json.loads(as_json(describe(result)))
    for row, expected in enumerate(result.train.figures.T[:6]):
        cells = {column.name: column.text(row) for column in table.columns}
        assert figures_by_hand(document, cells) == pytest.approx(expected, abs=1e-9)


def test_the_commands_examples_run_and_print_what_is_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^\$ boundarylab (.*)", page("commands"), re.MULTILINE)
    assert {line.split()[0] for line in lines} == {
        "fit",
        "predict",
        "evaluate",
        "compare",
        "export",
    }
    for line in lines:
        words = [ROOT / word if "resources/" in word else word for word in shlex.split(line)]
        assert command(*words) == 0, line
    [shown] = re.findall(r"```text\n(.*?)```", page("commands"), re.DOTALL)
    assert shown in capsys.readouterr().out


def test_every_option_and_key_is_in_the_manual():
    for name, setting in SETTINGS.items():
        if setting.outdates > Stage.READING and name not in WITHOUT_AN_OPTION:
            assert f"`{setting.option}" in page("commands")
    for key in ModelFile.__struct_fields__:
        assert f"`{key}" in page("model-file")


def test_the_stated_limits_are_the_real_ones():
    for name in ("ROWS", "CELLS", "COLUMNS", "TERMS", "CLASSES", "ITERATIONS"):
        assert f"| {name.title()} | {getattr(limits, f'MOST_{name}'):,}" in page(
            "findings-and-limits"
        )
