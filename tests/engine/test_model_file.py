"""The model file follows its schema, and a damaged one is refused by what is wrong."""

import json
from functools import reduce
from operator import getitem

import pytest
from jsonschema import Draft202012Validator

from engine.finding import Refusal
from engine.model_file import as_json, describe, load_model, schema
from tests.engine.support import EVERY_MODEL, ROOT, fit, named, overlapping, table_of

PUBLISHED = json.loads((ROOT / "docs" / "model.schema.json").read_text(encoding="utf-8"))


def document(classes, **settings):
    x, y = overlapping(90, 2, classes)
    table = table_of(x, y, site=[*"abc"] * 30)
    return json.loads(as_json(describe(fit(table, test_fraction=0.2, **settings))))


def test_the_published_schema_is_current():
    assert json.loads(as_json(schema())) == PUBLISHED, "Run packaging/write_schema.py."


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("settings", EVERY_MODEL, ids=named)
def test_model_files_follow_the_schema_and_hold_no_null(settings, classes):
    written = document(classes, **settings)
    assert list(Draft202012Validator(PUBLISHED).iter_errors(written)) == []
    assert "null" not in json.dumps(written, allow_nan=False)


def test_the_schema_rejects_a_wrong_outcome():
    written = document(2)
    written["training"]["outcome"] = "finished"
    assert not Draft202012Validator(PUBLISHED).is_valid(written)


@pytest.mark.parametrize(
    ("model", "keys", "value", "words"),
    [
        ("logistic", ["format"], "other", "format"),
        ("logistic", ["version"], 2, "newer version"),
        ("logistic", ["classes"], ["a", "a"], "classes"),
        ("logistic", ["threshold"], 7, "threshold"),
        ("logistic", ["scorer", "weights"], [[1, 2]], "scorer"),
        ("logistic", ["scorer", "weights", 0, 0], None, "weights"),
        ("logistic", ["preprocessing", "inputs", 0, "deviation"], 0, "preprocessing"),
        ("logistic", ["preprocessing", "terms", 0, "factors"], ["z"], "preprocessing"),
        ("logistic", ["recipe", "degree"], -1, "Degree"),
        ("qda", ["scorer", "covariances", 0, 1, 0], -50, "scorer"),
        ("qda", ["scorer", "priors"], [0, 1], "scorer"),
        ("naive-bayes", ["scorer", "variances", 0, 0], 0, "scorer"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, model, keys, value, words):
    written = document(2, model=model)
    reduce(getitem, keys[:-1], written)[keys[-1]] = value
    (tmp_path / "m.json").write_text(json.dumps(written))
    with pytest.raises(Refusal, match=words):
        load_model(tmp_path / "m.json")


def test_a_file_cut_short_is_refused(tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(document(2))[:500])
    with pytest.raises(Refusal, match="damaged"):
        load_model(tmp_path / "m.json")
