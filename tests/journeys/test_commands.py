"""The built application's commands, which must find every library that they import late."""

import io
import json
import subprocess

import pandas as pd
import pytest
import statsmodels.api as sm


@pytest.fixture
def boundarylab(application, environment):
    def run(*arguments):
        return subprocess.run(
            [application, *arguments],
            env=environment,
            cwd=environment["HOME"],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            timeout=60,
            check=True,
        ).stdout

    return run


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
