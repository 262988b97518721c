"""What cannot be read is refused, with the cause."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine.data.reading import Pasted, layout, read_table
from engine.file_options import FileOptions
from engine.finding import Refusal

TABLE = b"x,y\n1,a\n2,b\n3,a\n"


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (b"", {}, "is empty"),
        (b"\xef\xbb\xbf \r\n,,\r\n", {}, "is empty"),
        (b"x,y\n", {}, "no rows of data"),
        (b"x,y\n# nothing yet\n", {}, "no rows of data"),
        (bytes(range(256)) * 9, {}, "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(50), {}, "image/png"),
        (b"%PDF-1.4\n1 0 obj\n", {}, "(?i)pdf"),
        (gzip.compress(TABLE), {}, "Unpack it"),
        (b'[{"x": 1, "y": "a"}]', {}, "JSON"),
        (b"<!DOCTYPE html><p>Sign in</p>", {}, "HTML"),
        (b'x,y\n1,"a\n2,b\n3,"a"\n', {}, "quote on line 2"),
        (b"x,y\n1,caf\xe9\n", {"encoding": "utf-8"}, "another encoding"),
        (TABLE, {"skip_lines": 9}, "Skip fewer"),
        (TABLE, {"skip_footer": 3}, "Skip fewer"),
        (TABLE, {"skip_units": 3}, "Skip fewer"),
        (TABLE, {"types": {"z": "text"}}, "no column “z”"),
        pytest.param(b"1," * 20_001 + b"1\n", {}, "20,002 columns", id="wide"),
        pytest.param(b"1\n" * 20_000_001, {}, "20,000,000 rows", id="long"),
    ],
)
def test_content(read, content, options, words):
    with pytest.raises(Refusal, match=words):
        read(content, **options)


def test_paths(tmp_path):
    with pytest.raises(Refusal, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(Refusal, match="There is no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(Refusal, match="Could not read"):
        read_table(tmp_path / ("long" * 100))


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_is_refused_rather_than_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(Refusal, match="not an ordinary file"):
        read_table(tmp_path / "pipe")


def test_too_many_cells(monkeypatch):
    monkeypatch.setattr(layout, "MOST_CELLS", 5)
    with pytest.raises(Refusal, match="3 rows of 2 cells"):
        read_table(Pasted(TABLE.decode()))


def test_the_remedy_for_an_open_quote_keeps_every_row(read):
    text = 'x,y\n1,"a\n2,b\n3,c\n'
    with pytest.raises(Refusal) as refused:
        read(text)
    assert read(text, **refused.value.finding.remedy.changes).cells["y"] == ['"a', "b", "c"]


def test_a_subclass_of_the_options_is_read_as_plain_options():
    class More(FileOptions, frozen=True):
        degree: int = 2

    read_as = read_table(Pasted(TABLE.decode()), More(header="no")).read_as
    assert (type(read_as), read_as.header) == (FileOptions, "no")


def test_heavy_libraries_load_only_when_needed():
    script = (
        "import sys; from engine.data.reading import *; read_table(Pasted('x,y\\n1,a\\n'));"
        "print(*{'pandas', 'chardet', 'clevercsv', 'python_calamine'} & set(sys.modules))"
    )
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b""
