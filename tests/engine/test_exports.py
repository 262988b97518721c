"""What leaves the application predicts as the live model does, and text stays text."""

import ast
import csv
import io
import runpy
import sys

import numpy as np
import pytest

from engine.data.reading import read_table
from engine.data.table import Table
from engine.exports.tables import as_text, write_table
from engine.model_file import describe, load_model, save_model
from tests.engine.support import (
    EVERY_MODEL,
    column_of,
    command,
    fit,
    fitted_file,
    named,
    overlapping,
    read_csv,
    table_of,
    write_csv,
)

LABELS = ['"""; raise SystemExit #', "=1+1", "是\\n{0}"]


def hostile(classes):
    x, y = overlapping(90, 2, classes)
    x[::11, 0] = np.nan
    days = np.datetime64("2024-01-01") + np.arange(90) * 7 % 53
    columns = {
        "MODEL: dict[str, Any] = {}": x[:, 0],
        "a'b\"c\\": x[:, 1],
        "@level": np.array(["-x", "__import__('os')", "é"])[np.arange(90) % 3],
        "day": days.astype(str),
        "class": np.array(LABELS)[y],
    }
    return Table(tuple(column_of(*each) for each in columns.items()))


def exported(folder):
    assert command("export", folder / "m.json", "-o", folder / "score.py") == 0
    return runpy.run_path(str(folder / "score.py"))["predict"]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("settings", EVERY_MODEL, ids=named)
def test_the_file_the_command_and_the_python_agree_with_the_model(tmp_path, settings, classes):
    data = write_csv(tmp_path / "data.csv", hostile(classes))
    table = read_table(data)
    missing = "fill" if classes == 2 else "drop"
    result = fit(table, features=table.names[:-1], degree=2, missing=missing, **settings)
    live = result.model.predict(table)
    save_model(describe(result), tmp_path / "m.json")
    reloaded = load_model(tmp_path / "m.json").model.predict(table)
    np.testing.assert_array_equal(reloaded.figures, live.figures)

    assert command("predict", tmp_path / "m.json", data, "-o", tmp_path / "out.csv") == 0
    written, answers = read_csv(tmp_path / "out.csv"), list(map(exported(tmp_path), read_csv(data)))
    for name, figures in zip(result.model.figure_names, live.figures, strict=True):
        np.testing.assert_array_equal([float(row[name] or "nan") for row in written], figures)
        ours = np.array([answer[name] for answer in answers], dtype=float)
        np.testing.assert_allclose(ours, figures, rtol=1e-12, atol=1e-12)
    for row, answer in zip(written, answers, strict=True):
        assert as_text(answer["prediction"] or "") == row["prediction"]
        assert answer["note"] == row["note"]


@pytest.fixture
def marked(tmp_path):
    x, y = overlapping(columns=1)
    x[:5] = -999
    data = write_csv(tmp_path / "data.csv", table_of(x, y))
    fitted_file(tmp_path / "m.json", data, "--missing-marks", -999, "--missing", "fill")
    return exported(tmp_path)


def test_the_python_file_knows_the_missing_marks(marked):
    assert marked({"x1": -999.0}) == marked({"x1": None}) != marked({"x1": -998})


def test_the_python_file_does_not_fill_a_number_that_it_cannot_read(marked):
    assert marked({"x1": "1,5"})["prediction"] is None


def test_the_python_file_needs_only_python(marked, tmp_path):
    nodes = list(ast.walk(ast.parse((tmp_path / "score.py").read_text(encoding="utf-8"))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert modules <= sys.stdlib_module_names


@pytest.mark.parametrize("cell", ["=1+1", "=1", "@SUM(A1)", "+A1", "-1+2", " =A1", "\t=A1"])
def test_a_formula_is_defused(cell):
    assert as_text(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["-1.5", "+3", "-2e-05", "-4%", "-", "a=b", ""])
def test_numbers_and_plain_text_are_left_alone(cell):
    assert as_text(cell) == cell


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize("cell", ["plain", "a,b", '"a', "a\nb", "a\rb", "é", None])
def test_a_written_cell_reads_back_the_same(cell, width):
    file, cells = io.BytesIO(), ["first", cell, "last"]
    write_table(file, Table(tuple(column_of(name, cells) for name in "xy"[:width])))
    _names, *rows = csv.reader(io.StringIO(file.getvalue().decode("utf-8-sig"), newline=""))
    assert rows == [[each or ""] * width for each in cells]


def test_no_cell_of_the_predictions_starts_a_formula(tmp_path):
    data = write_csv(tmp_path / "data.csv", hostile(2))
    fitted_file(tmp_path / "m.json", data)
    assert command("predict", tmp_path / "m.json", data, "-o", tmp_path / "out.csv") == 0
    cells = {cell for row in read_csv(tmp_path / "out.csv") for cell in (*row, *row.values())}
    assert {"'=1+1", "'@level", "'-x"} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "@", "-x"))]


@pytest.mark.parametrize(
    ("row", "cell"), [('1,="a"&B1&"c"', '="a"&B1&"c"'), ("1,=B1,extra", "=B1,extra")]
)
def test_a_formula_that_the_table_does_not_show_is_defused(tmp_path, row, cell):
    fitted_file(tmp_path / "m.json", write_csv(tmp_path / "a.csv", table_of(*overlapping(40, 1))))
    data = tmp_path / "new.csv"
    data.write_text(f"x1,remark\n2,fine\n{row}\n3,fine\n4,good\n")
    assert command("predict", tmp_path / "m.json", data, "-o", tmp_path / "out.csv") == 0
    assert read_csv(tmp_path / "out.csv")[1]["remark"] == "'" + cell
