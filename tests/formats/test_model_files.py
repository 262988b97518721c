"""Model files from earlier releases still open, and predict what their numbers say.

Never rewrite them. They were fitted on the Palmer penguins (Kristen Gorman and Palmer Station
LTER, CC0).
"""

import json
from pathlib import Path

import pytest

from tests.engine.by_hand import figures_by_hand
from tests.engine.support import command, read_csv

ROWS = """bill length (mm),flipper length (mm),sex,species
39.1,181,male,Adelie
50.0,196,male,Chinstrap
46.1,211,female,Gentoo
"""


@pytest.mark.parametrize("scorer", ["linear", "gaussian", "naive-bayes"])
def test_version_1(tmp_path, scorer):
    path = Path(__file__).with_name(f"model-1-{scorer}.json")
    document = json.loads(path.read_text(encoding="utf-8"))
    (tmp_path / "rows.csv").write_text(ROWS)
    assert command("predict", path, tmp_path / "rows.csv", "-o", tmp_path / "out.csv") == 0
    rows = read_csv(tmp_path / "out.csv")
    assert [row["prediction"] for row in rows] == ["Adelie", "Chinstrap", "Gentoo"]
    for row in rows:
        written = [float(row[f"p_{label}"]) for label in document["classes"]]
        assert written == pytest.approx(figures_by_hand(document, row), abs=1e-12)
