"""A lecturer's file: its conditions, its text, and its mistakes."""

import pytest

from engine.finding import Refusal
from engine.lessons.acting import acted, fit_of
from engine.lessons.conditions import parse
from engine.lessons.lesson import Action
from engine.lessons.loading import load_lesson
from engine.lessons.markup import Span, filled
from engine.lessons.quantities import QUANTITIES, read
from tests.engine.support import EVERY_MODEL, named

HEAD = 'title = "Mine"\nsample = "exams.csv"\n[[step]]\n'


@pytest.fixture
def load(tmp_path):
    def from_text(text):
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        return load_lesson(tmp_path / "mine.toml")

    return from_text


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("cost < 0.5 * a.cost", True),
        ("cost < 0.2*a.cost", False),
        ("cost ~ 0.3002", True),
        ("cost ~ 0.301", False),
        ("cost >= 3e-1", True),
        ('model == "lda"', True),
        ('model != "lda"', False),
        ("model > 1", False),
        ("start == [-3, 1]", True),
        ("rate == null", True),
        ("rate < 1", False),
        ("finished == true", False),
    ],
)
def test_conditions(condition, holds):
    readings = {
        "cost": 0.3,
        "a.cost": 1,
        "model": "lda",
        "start": (-3.0, 1.0),
        "rate": None,
        "finished": False,
    }
    assert parse(condition).holds(readings.__getitem__) is holds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = ", "Invalid value"),
        ('title = "Mine"', "`step`"),
        (HEAD + 'txet = "Hello"', "txet"),
        (HEAD + 'show = ["moon"]', "moon"),
        (HEAD + '[[step]]\nclaims = ["len(rows) > 1"]', "step 2: “len(rows) > 1”"),
        (HEAD + 'claims = ["cost < 1 + 1"]', "not a condition"),
        (HEAD + 'claims = ["acuracy > 0"]', "“acuracy”"),
        (HEAD + 'text = "{cost.real}"', "No earlier step has the name “cost”"),
        (HEAD + 'name = "a"\nthen = "{a.cost}"', "No earlier step"),
        (HEAD + 'name = "before"', "already taken"),
        (HEAD + 'task = "Press Step."', "go together"),
        (HEAD + 'question = "Why?"\nchoices = [{ text = "So", reply = "No" }]', "“right”"),
        (HEAD + "setup = { settings = { degre = 2 } }", "“degre”"),
        (HEAD + "setup = { settings = { degree = 99 } }", "Degree cannot be 99"),
        (HEAD + 'setup = { settings = { model = "tree" } }', "“tree”"),
        (HEAD + "setup = { add = [{ height = 1 }] }", "“height”"),
        (HEAD + "text = '$x^$'", "cannot be typeset"),
        (HEAD.replace("exams", "nothing"), "“nothing.csv”"),
        (HEAD.replace("sample", "table"), "exams.csv"),
        (HEAD.replace('sample = "', 'table = "../'), "beside the lesson"),
        (HEAD.replace("sample", "about"), "either"),
    ],
)
def test_a_damaged_lesson_is_refused_by_naming_the_fault(load, text, cause):
    with pytest.raises(Refusal) as refusal:
        load(text)
    assert "mine.toml" in str(refusal.value) and cause in str(refusal.value)


def test_a_lesson_can_bring_its_own_table(load, tmp_path):
    (tmp_path / "ours.csv").write_text("x,y\n1,0\n2,1\n3,0\n4,1\n7,1\n")
    stage = load('title = "Mine"\ntable = "ours.csv"\n[[step]]\ntext = "{positive_share}"')
    assert stage.worded(stage.step.text, stage.start) == [[Span("words", "60.0%")]]


def test_marks_are_read_before_numbers_go_in():
    assert filled("**a** $x_{i}$\n{n} \\$\n\n$$y$$", lambda _name: "$z$") == [
        [
            Span("bold", "a"),
            Span("words", " "),
            Span("formula", "x_{i}"),
            Span("words", " "),
            Span("words", "$z$"),
            Span("words", " "),
            Span("words", "$"),
        ],
        [Span("display", "y")],
    ]


@pytest.mark.parametrize("sample", ["blobs", "symptoms", "study"])
@pytest.mark.parametrize("settings", EVERY_MODEL, ids=named)
def test_every_quantity_can_be_asked_of_every_model(load, sample, settings):
    start = load(HEAD.replace("exams", sample)).start.situation
    situation = acted(Action(settings=settings, iteration=2, select=1), start)
    readings = read(QUANTITIES, fit_of(situation.workspace), situation)
    assert readings["errors"] == round(readings["rows"] * (1 - readings["accuracy"]))
