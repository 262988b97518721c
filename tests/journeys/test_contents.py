"""What the bundle must carry although no import leads to it."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def bundle(application):
    return application.parent / "_internal"


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*")}


def test_the_whole_manual_is_there(bundle):
    assert files_in(bundle / "resources" / "docs") == files_in(DOCS)


def test_qt_can_translate_its_own_dialogs(bundle):
    assert (bundle / "PySide6" / "Qt" / "translations" / "qtbase_zh_CN.qm").exists()


def test_the_notices_name_every_bundled_package_and_font(bundle):
    licences = (bundle / "resources" / "licences.txt").read_text(encoding="utf-8")
    notices = (bundle / "resources" / "notices.md").read_text(encoding="utf-8").lower()
    names = re.findall(r"^===== Package (\S+)", licences, re.MULTILINE)
    names += re.findall(r"^===== Font (.+) =====", licences, re.MULTILINE)

    assert {"numpy", "PySide6_Essentials", "STIX Two Math"} <= set(names)
    assert [name for name in names if name.lower() not in notices] == []
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in licences
