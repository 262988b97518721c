"""Everything that a shipped lesson says is true of the engine."""

import re
import subprocess
import sys

import numpy as np
import pytest
from scipy.special import expit

from engine import language
from engine.fit import finished
from engine.lessons.lesson import Action, Choice, Lesson, Step, shipped, translatable_texts
from engine.lessons.loading import load_lesson
from engine.lessons.markup import marked
from engine.lessons.quantities import QUANTITIES
from engine.optimize import OPTIMIZERS
from engine.synthetic import usual_draw
from engine.views.landscape import landscapes
from tests.engine.support import ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def play(path):
    stage = load_lesson(path)
    while not stage.is_ending:
        step, done, where = stage.step, stage.done_as_written(), f"step {stage.place + 1}"
        assert step.claims, where
        if step.task:
            assert stage.unmet(step.until, stage.start), f"{where} is done before it begins"
        assert stage.unmet(step.conditions, done) == [], where
        for text in step.texts():
            for name in marked(text, "number"):
                moment = done if text == step.then else stage.start
                assert stage.reading(name, moment) is not None, f"{where}: {name}"
        stage = stage.after(done)
    return stage


@pytest.mark.parametrize("name", shipped())
def test_each_step_is_undone_before_its_action_and_true_after(name):
    assert "of your own" in " ".join(play(shipped()[name]).lesson.ending.split())


def test_the_manuals_example_plays_to_its_end(tmp_path):
    [example] = re.findall(r"```toml\n(.*?)```", page("writing-lessons"), re.DOTALL)
    (tmp_path / "mine.toml").write_text(example, encoding="utf-8")
    assert play(tmp_path / "mine.toml").place == 2


def test_the_manual_has_the_whole_vocabulary():
    keys = [key for part in (Lesson, Step, Choice, Action) for key in part.__struct_encode_fields__]
    by_pattern = {f"{name}_iterations" for name in OPTIMIZERS}
    manual = page("writing-lessons")
    assert [name for name in {*keys, *QUANTITIES} - by_pattern if f"`{name}" not in manual] == []


def test_the_manual_leads_from_all_eighteen_ideas_to_the_lessons():
    lines = re.findall(r"^\| (\d+) \|.*?\|(.*?)\|", page("teaching"), re.MULTILINE)
    assert [int(number) for number, _lessons in lines] == list(range(1, 19))
    assert {name for _number, cell in lines for name in re.findall(r"\w+", cell)} == set(shipped())


def test_texts_are_translated_under_the_keys_that_are_extracted(monkeypatch):
    stage = load_lesson(shipped()["line"])
    catalogue = {text: "共 {rows} 行" for _path, text in translatable_texts()}
    monkeypatch.setattr(language._catalog, "gettext", catalogue.__getitem__)
    for text in stage.lesson.texts():
        [spans] = stage.worded(text, stage.start)
        assert "".join(span.text for span in spans) == "共 40 行"


def test_the_command_lists_names_and_titles_without_qt():
    script = "import sys, main; main.main(); assert 'PySide6' not in sys.modules"
    output = subprocess.check_output([sys.executable, "-c", script, "lessons"], cwd=ROOT, text=True)
    titles = dict(line.split(maxsplit=1) for line in output.splitlines())
    assert list(titles) == list(shipped()) and titles["valleys"] == "Two valleys"


def test_the_two_valleys_are_true_minima_that_the_landscape_shows():
    workspace = load_lesson(shipped()["valleys"]).opening
    table, dose = workspace.table, workspace.table.column("dose").values
    assert dose.tolist() == usual_draw("doses.csv").table().column("dose").values.tolist()
    fits = [finished(table, workspace.recipe.changed(start=start)) for start in (None, [9, -1])]
    assert fits[1].state.cost > 1.01 * fits[0].state.cost
    x = np.column_stack([np.ones_like(dose), (dose - dose.mean()) / dose.std()])
    landscape = next(landscapes(fits[0]))
    left, right, bottom, top = landscape.bounds

    for fit in fits:
        assert fit.outcome == "converged"
        h, y = expit(x @ fit.state.weights), fit.train.labels
        slope = h * (1 - h)
        assert abs(x.T @ ((h - y) * slope) / len(y)).max() < 1e-5
        curvature = slope**2 + (h - y) * slope * (1 - 2 * h)
        assert np.linalg.eigvalsh(x.T * curvature @ x / len(y)).min() > 1e-4
        (across,), (up,) = landscape.place(fit.state.weights)
        assert left < across < right and bottom < up < top

    between = np.linspace(fits[0].state.weights, fits[1].state.weights, 50)
    ridge = ((expit(between @ x.T) - y) ** 2 / 2).mean(axis=1).max()
    assert ridge > 1.02 * fits[1].state.cost
