"""The Chinese catalogue against the source, and the commands in Chinese."""

import csv
import json
import os
import re
import runpy
import subprocess
import sys
from collections import Counter
from string import Formatter
from types import SimpleNamespace

import pytest

from engine.lessons.lesson import translatable_texts
from engine.lessons.markup import marked
from resources import FOLDER
from tests.engine.support import ROOT

script = SimpleNamespace(**runpy.run_path(str(ROOT / "packaging" / "translations.py")))
EXAMS = FOLDER / "samples" / "exams.csv"
CHINESE = re.compile(r"[\u4e00-\u9fff]")
IN_LESSONS = {text for _path, text in translatable_texts()}
KEPT = {"UTF-8", "UTF-16", "UTF-16 LE", "UTF-16 BE", "UTF-32", "Softmax", "Adam", "Sigmoid"}


@pytest.fixture(scope="module")
def catalog():
    return script.updated()


@pytest.fixture(scope="module")
def pairs(catalog):
    """English and Chinese. The one Chinese form of a counted text stands for the plural."""
    return [
        (message.id[1], message.string[0]) if message.pluralizable else (message.id, message.string)
        for message in catalog
        if message.id and any(message.string)
    ]


def placeholders(text):
    fields = [field[1:] for field in Formatter().parse(text) if field[1] is not None]
    return set(fields), Counter(re.findall(r"%(?:\(\w+\))?[sr]", text)), "&" in text


def numbers_and_formulas(text):
    return [Counter(marked(text, kind)) for kind in ("number", "formula", "display")]


def test_every_text_is_translated(catalog):
    missing = [message.id for message in script.untranslated(catalog)]
    assert not missing, "Run packaging/translations.py, and translate these."


def test_no_english_is_passed_off_as_a_translation(pairs):
    def has_words(text):
        return re.search(r"[A-Za-z]{3}", re.sub(r"\$[^$]+\$|\{[^}]*\}", "", text))

    assert {zh for _en, zh in pairs if has_words(zh) and not CHINESE.search(zh)} <= KEPT


def test_the_compiled_catalogue_is_up_to_date():
    is_current = script.MO.read_bytes() == script.compiled(script.stored())
    assert is_current, "Run packaging/translations.py."


def test_placeholders_and_their_formats_are_kept(pairs):
    assert not [
        (en, zh)
        for en, zh in pairs
        if en not in IN_LESSONS and placeholders(en) != placeholders(zh)
    ]


def test_lessons_keep_their_numbers_and_formulas(pairs):
    assert not [
        (en, zh)
        for en, zh in pairs
        if en in IN_LESSONS and numbers_and_formulas(en) != numbers_and_formulas(zh)
    ]


def test_lessons_call_controls_by_their_chinese_names(pairs):
    chinese = {en.replace("&", ""): re.sub(r"\(&\w\)", "", zh) for en, zh in pairs}
    chinese |= {
        "None": "无",  # The choice of test rows, not the checklist's link.
        "Rows": "逐行",  # The link in This step, not the counter.
        "L2 λ on θ′": chinese["{penalty} on {weights}"].format(penalty="L2 λ", weights="θ′"),
    }
    for en, zh in pairs:
        if en in IN_LESSONS:
            names = [chinese.get(name, name) for name in marked(en, "bold")]
            assert sorted(marked(zh, "bold")) == sorted(names), zh


def boundarylab(*words, **variables):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("LANG", "LC_"))
    }
    return subprocess.run(
        [sys.executable, "main.py", *map(str, words)],
        cwd=ROOT,
        env=inherited | {"PYTHONUTF8": "1"} | variables,
        capture_output=True,
        encoding="utf-8",
    )


def test_commands_speak_chinese_and_write_english_keys_and_headings(tmp_path):
    saved, scored = {}, {}
    for language, model_name in (("en", "Logistic regression"), ("zh", "逻辑回归")):
        path = tmp_path / f"{language}.json"
        fit = boundarylab("fit", EXAMS, "--iterations", 2, "-o", path, "--language", language)
        assert model_name in fit.stdout
        saved[language] = json.loads(path.read_text(encoding="utf-8"))
        scored[language] = boundarylab("--language", language, "predict", path, EXAMS).stdout

    [english], [chinese] = (saved[language].pop("findings") for language in ("en", "zh"))
    assert chinese.keys() == english.keys() and CHINESE.search(chinese["message"])
    assert saved["zh"] == saved["en"] and scored["zh"] == scored["en"]
    headings = next(csv.reader(scored["zh"].splitlines()))
    assert headings[-4:] == ["prediction", "p_rejected", "p_admitted", "note"]


@pytest.mark.parametrize(
    ("variables", "options", "title"),
    [
        ({"LANG": "zh_CN.UTF-8"}, [], "两个山谷"),
        ({"LANG": "en_US.UTF-8", "LC_ALL": "zh_CN.UTF-8"}, [], "两个山谷"),
        ({"LANG": "en_US.UTF-8", "LC_CTYPE": "zh_CN.UTF-8"}, [], "Two valleys"),
        ({"LANG": "zh_CN.UTF-8"}, ["--language", "en"], "Two valleys"),
    ],
)
def test_commands_follow_the_system_unless_told_otherwise(variables, options, title):
    assert title in boundarylab("lessons", *options, **variables).stdout


def test_help_and_refusals_are_in_chinese():
    assert boundarylab("--language", "zh", "fit", "--help").stdout.startswith("用法：")
    assert "缺少必需的参数：DATA" in boundarylab("--language", "zh", "fit").stderr
    refused = boundarylab("--language", "zh", "fit", EXAMS, "--target", "age")
    assert refused.returncode == 2 and "表格中没有“age”列" in refused.stderr
