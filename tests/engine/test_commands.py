"""The commands, as a user meets them."""

import json
import shlex
import subprocess
import sys

import numpy as np
import pytest

from engine.history import COST
from engine.model_file import describe, save_model
from tests.engine.support import (
    ROOT,
    SAMPLES,
    command,
    fit,
    fitted_file,
    overlapping,
    read_csv,
    table_of,
    write_csv,
)

X, Y = overlapping(300)
TABLE = table_of(X, Y)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "data.csv", TABLE)
    save_model(describe(fit(TABLE)), tmp_path / "model.json")
    write_csv(tmp_path / "few.csv", table_of(X[:60], Y[:60]))
    (tmp_path / "empty.csv").touch()
    (tmp_path / "binary.csv").write_bytes(bytes(range(256)) * 9)
    (tmp_path / "strange.csv").write_text("x1,x2,x3,y\n1,2,3,maybe\n3,2,1,1\n")
    (tmp_path / "short.csv").write_text("x1,x3\n1,2\n3,4\n")
    return tmp_path


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit absent.csv", "absent.csv"),
        ("fit empty.csv", "empty.csv"),
        ("fit binary.csv", "binary.csv"),
        ("fit data.csv --target z", "“z”"),
        ("fit data.csv --target x1", "measurement"),
        ("fit few.csv --target x1", "measurement"),
        ("fit data.csv --features x1 y --target y", "“y” is the target"),
        ("fit data.csv --classes 1", "two classes"),
        ("fit data.csv --positive 5", "--positive"),
        ("fit data.csv --reference x1=2", "--categorical x1"),
        ("fit data.csv --train-where 'x1<-999'", "--train-where"),
        ("fit data.csv --train-where x1", "--train-where"),
        ("fit data.csv --test-fraction 1", "--test-fraction"),
        ("fit data.csv --degree 0", "--degree"),
        ("fit data.csv --degree 30", "5,455 terms"),
        ("fit data.csv --l2 -1", "--l2"),
        ("fit data.csv --l2 nan", "--l2"),
        ("fit data.csv --start 1 2", "needs 4"),
        ("fit data.csv --start inf 0 0 0", "--start"),
        ("fit data.csv --rate 1", "--optimizer gd"),
        ("fit data.csv --model svm --l1 1", "--model logistic"),
        ("fit data.csv --model svm --l2 0", "--l2 1"),
        ("fit data.csv --model svm --optimizer newton", "“gd”"),
        ("fit data.csv --model forest", "logistic"),
        ("fit data.csv --firth --l2 1", "--firth"),
        ("fit data.csv --trace no/such/folder.csv", "folder.csv"),
        ("fit data.csv --trace data.csv", "never written"),
        ("fit data.csv --trace kept", "--trace"),
        ("fit data.csv --trace away/../kept", "a file each"),
        ("fit data.csv --recipe data.csv", "format"),
        ("predict model.json short.csv", "“x2”"),
        ("predict data.csv model.json", "format"),
        ("evaluate model.json strange.csv", "“maybe”"),
        ("compare data.csv --folds 1", "--folds"),
        ("compare data.csv --folds 301", "--folds"),
        ("compare data.csv --reference z=1", "“z”"),
        ("export absent.json", "absent.json"),
    ],
)
def test_bad_input_is_refused_and_leaves_the_output_whole(folder, capsys, line, words):
    (folder / "kept").write_text("earlier")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert command(*shlex.split(line), "-o", "kept") == 2
    assert words in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_model_too_large_for_memory_is_refused(folder, capsys):
    write_csv(folder / "many.csv", table_of(*overlapping(1000, 30, 200)))
    assert command("fit", "many.csv", "--degree", 2) == 2
    assert "GB" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--iterations 1", "finished fit: leave out --iterations]"),
        (
            "--optimizer gd --rate 1 --iterations 1",
            "--optimizer auto, leave out --iterations --rate]",
        ),
    ],
)
def test_a_remedy_says_which_options_to_change(capsys, options, remedy):
    assert command("fit", "data.csv", *options.split()) == 0
    assert remedy in capsys.readouterr().out


def test_predict_matches_columns_by_name_and_overwrites_none(folder):
    (folder / "new.csv").write_text("note,x3,x2,x1,prediction\nmine,1.50,2,3,old\nours,1,,3,old\n")
    assert command("predict", "model.json", "new.csv", "-o", "out.csv") == 0
    scored, unscored = read_csv(folder / "out.csv")
    theta = json.loads((folder / "model.json").read_text(encoding="utf-8"))["theta"]
    assert list(scored.values())[:5] == ["mine", "1.50", "2", "3", "old"]
    assert list(scored)[5:] == ["prediction_2", "p_0", "p_1", "note_2"]
    assert float(scored["p_1"]) == pytest.approx(1 / (1 + np.exp(-np.dot(theta, [1, 3, 2, 1.5]))))
    assert (unscored["prediction_2"], unscored["note_2"]) == ("", "“x2” is empty")


@pytest.mark.parametrize("label", ["plain", 'with, "signs"'])
@pytest.mark.parametrize("separator", [",", ";"])
def test_predict_keeps_every_cell_of_a_plain_file(folder, label, separator):
    write_csv(folder / "named.csv", table_of(X, [label if one else "other" for one in Y]))
    fitted_file(folder / "m.json", "named.csv")
    lines = [["x1", "x2", "x3", "who"], ["1.50", "2", "3e0", "a b"], ["-9", "-2", "0", ""]]
    (folder / "new.csv").write_text("\n".join(map(separator.join, lines)))
    assert command("predict", "m.json", "new.csv", "-o", "out.csv") == 0
    rows = read_csv(folder / "out.csv")
    assert [list(row.values())[:4] for row in rows] == lines[1:]
    for row in rows:
        assert float(row["p_" + row["prediction"]]) > 0.5 and not row["note"]
    assert {row["prediction"] for row in rows} == {label, "other"}


def test_evaluate_agrees_with_the_test_rows_of_a_fit(folder):
    model = fitted_file(folder / "m.json", "data.csv", "--train-where", "x1<1")
    write_csv(folder / "test.csv", table_of(X[X[:, 0] >= 1], Y[X[:, 0] >= 1]))
    assert command("evaluate", "m.json", "test.csv", "-o", "r.json") == 0
    assert json.loads((folder / "r.json").read_text()) == model["metrics"]["test"]


def test_a_recipe_repeats_a_run_whose_rate_changed(folder):
    first = fit(TABLE, optimizer="momentum", rate=0.01, rate_changes=[(4, 0.1)], iterations=9)
    save_model(describe(first), folder / "first.json")
    again = fitted_file(folder / "m.json", "data.csv", "--recipe", "first.json", "--trace", "t.csv")
    assert again["scorer"]["weights"] == [first.state.weights.tolist()]
    assert [float(row["cost"]) for row in read_csv(folder / "t.csv")] == first.trace[COST].tolist()


def test_an_option_replaces_its_rival_in_the_recipe(folder):
    fitted_file(folder / "first.json", "data.csv", "--train-where", "x1<1")
    options = ["--recipe", "first.json", "--test-fraction", 0.1]
    assert fitted_file(folder / "m.json", "data.csv", *options)["training"]["rows"] == 270


def test_a_negative_exponent_is_a_value_and_not_an_option(folder):
    options = ["--start", "-2.5e-05", "1", "-1", "0", "--iterations", 0]
    theta = fitted_file(folder / "m.json", "data.csv", *options)["theta"]
    assert theta == pytest.approx([-2.5e-05, 1, -1, 0])


def test_compare_counts_the_rows_that_it_drops(capsys):
    options = ["--features", "bill length (mm)", "--classes", "Adelie", "Gentoo", "--folds", 2]
    assert command("compare", SAMPLES / "penguins.csv", *options) == 0
    assert "2 rows were dropped" in capsys.readouterr().out


def test_no_command_imports_qt():
    program = """if True:
        import sys
        sys.path.insert(0, sys.argv[1])
        import main
        for line in ("fit data.csv", "predict model.json data.csv", "evaluate model.json data.csv",
                     "compare data.csv --folds 2", "export model.json -o score.py"):
            sys.argv[1:] = line.split()
            assert main.main() == 0
        assert not {"PySide6", "pyqtgraph", "gui"} & sys.modules.keys()
    """
    done = subprocess.run([sys.executable, "-c", program, ROOT], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_piped_output_keeps_its_minus_signs_under_a_windows_code_page(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    line = [sys.executable, ROOT / "main.py", "fit", SAMPLES / "exams.csv"]
    assert "−27.5767" in subprocess.check_output(line, encoding="utf-8")


def test_evaluate_counts_the_rows_that_it_leaves_out_by_their_reason(tmp_path, capsys):
    rows = [f"{row % 7},{'ab'[row % 2]},{row % 3 % 2}" for row in range(60)]
    odd = ["1,a,", ",a,1", "2,,1", ",b,0", "1,c,1", ",c,0"]
    for name, lines in (("train.csv", rows), ("test.csv", rows + odd)):
        (tmp_path / name).write_text("\n".join(["x,kind,y", *lines]))
    assert command("fit", tmp_path / "train.csv", "-o", tmp_path / "m.json") == 0
    assert command("evaluate", tmp_path / "m.json", tmp_path / "test.csv") == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "60 of 66 rows. Without a class: 1." in said
    assert "never seen: 2. With an empty cell: 3." in said
