"""The built application's commands, which must find every library that they import late."""

import io
import json
import re
import runpy
from pathlib import Path

import pandas as pd
import pytest
import statsmodels.api as sm

LESSONS = Path(__file__).parents[2] / "resources" / "lessons"


@pytest.mark.parametrize(
    ("name", "save"),
    [("students.csv", pd.DataFrame.to_csv), ("students.xlsx", pd.DataFrame.to_excel)],
)
def test_fit_and_predict(boundarylab, students, tmp_path, name, save):
    table, model = tmp_path / name, tmp_path / "model.json"
    save(students, table, index=False)
    design = sm.add_constant(students[["hours", "score"]])
    expected = sm.Logit(students["passed"] == "yes", design).fit(disp=False)

    boundarylab("fit", table, "-o", model)
    scored = pd.read_csv(io.StringIO(boundarylab("predict", model, table)))

    theta = json.loads(model.read_text(encoding="utf-8"))["theta"]
    assert theta == pytest.approx(list(expected.params), rel=1e-5)
    assert list(scored["p_yes"]) == pytest.approx(expected.predict(), abs=1e-6)


def test_separable_classes_are_recognised(boundarylab, students, tmp_path):
    table, model = tmp_path / "separable.csv", tmp_path / "model.json"
    students.assign(passed=students["hours"] > 6).to_csv(table, index=False)

    boundarylab("fit", table, "-o", model)

    assert json.loads(model.read_text(encoding="utf-8"))["training"]["outcome"] == "separable"


def test_a_regional_file_is_read(boundarylab, students, tmp_path):
    table, model = tmp_path / "regional.csv", tmp_path / "model.json"
    french = students.rename(columns={"hours": "durée d'étude", "score": "résultat à l'écrit"})
    french.to_csv(table, index=False, sep=";", decimal=",", encoding="cp1252")

    boundarylab("fit", table, "-o", model)

    terms = json.loads(model.read_text(encoding="utf-8"))["terms"]
    assert terms == ["intercept", "durée d'étude", "résultat à l'écrit"]


def test_the_exported_python_scores_like_the_command(boundarylab, students, tmp_path):
    table, model, script = (tmp_path / name for name in ("students.csv", "model.json", "score.py"))
    students.to_csv(table, index=False)
    boundarylab("fit", table, "-o", model)

    boundarylab("export", model, "-o", script)

    predict = runpy.run_path(script)["predict"]
    scored = pd.read_csv(io.StringIO(boundarylab("predict", model, table)))
    chances = [predict(row)["p_yes"] for row in students.to_dict("records")]
    assert chances == pytest.approx(list(scored["p_yes"]), abs=1e-6)


def test_every_lesson_is_listed(boundarylab):
    names = [line.split()[0] for line in boundarylab("lessons").splitlines()]
    assert names == [path.stem.partition("-")[2] for path in sorted(LESSONS.glob("*.toml"))]


def test_the_commands_speak_chinese(boundarylab):
    assert re.search("[一-鿿]", boundarylab("--language", "zh", "lessons"))
