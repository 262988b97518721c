"""Reading a table for a fitted model, and passing its cells through untouched."""

import pytest

from engine.data.reading import Expected, Pasted, read_cells
from engine.file_options import FileOptions


def test_kinds_and_levels_come_from_the_model(read):
    like = Expected({"Zip": "text", "age": "number", "area": "text"}, {"area": ["NA", "Europe"]})
    result = read("zip,AGE,area\n10115,old,NA\n90210,NA,EUROPE.\n10115,old,Asia\n", like)
    assert result.cells == {
        "zip": ["10115", "90210", "10115"],
        "AGE": [None, None, None],
        "area": ["NA", "Europe", "Asia"],
    }
    assert result.table.column("age").strays == {0: "old", 2: "old"}


@pytest.mark.parametrize(
    ("text", "kinds", "cells"),
    [
        ("town\nNew York\nSan Jose\n", {"town": "text"}, {"town": ["New York", "San Jose"]}),
        ("body mass\n1,5\n", {"body mass": "number"}, {"body mass": [1.5]}),
        ("1,2\n1,3\n", {"1": "number", "2": "number"}, {"1": [1], "2": [3]}),
        ("y,n\ny,y\nn,n\n", {"y": "text", "n": "text"}, {"y": ["y", "n"], "n": ["y", "n"]}),
        ("x,t\nabc,\n", {"x": "number", "t": "text"}, {"x": [None], "t": [None]}),
        ("x,t\nabc,u\n1,v\n", {"x": "number", "t": "text"}, {"x": [None, 1], "t": ["u", "v"]}),
        ("x,t\n1,v\nabc,\n", {"x": "number", "t": "text"}, {"x": [1, None], "t": ["v", None]}),
        ("x,t\n1,v\n,\n2,u\n", {"x": "number", "t": "text"}, {"x": [1, 2], "t": ["v", "u"]}),
    ],
)
def test_known_names_settle_small_files(read, text, kinds, cells):
    assert read(text, Expected(kinds)).cells == cells


def test_one_row_of_known_labels_without_a_header(read):
    kinds = {"column 1": "text", "column 2": "text"}
    like = Expected(kinds, {"column 1": ["red"], "column 2": ["y"]}, FileOptions(header="no"))
    assert read("red,y\n", like).cells == {"column 1": ["red"], "column 2": ["y"]}


def test_the_training_file_settles_what_this_one_leaves_open(read):
    trained = read("x;d;t\n0,5;13/01/2024;NA\nNA;14/01/2024;a\n").table.read_as
    like = Expected({"x": "number", "d": "date", "t": "text"}, {"t": ["a"]}, trained)
    result = read("x\td\tt\tother\n1,234\t01/02/2024\tNA\t\n", like)
    assert result.cells == {"x": [1.234], "d": ["2024-02-01"], "t": [None], "other": [None]}
    assert result.findings == []
    assert read("x,d,t\n1.234,01/02/2024,a\n", like).cells["x"] == [1.234]


def test_cells_pass_through_as_spelled():
    text = 'Title\nid,price,t\n007,"$1,200",NA\n\n012,1.50,Yes.\nTotal,,\n'
    (chunk,) = read_cells(Pasted(text))
    assert list(map(list, chunk)) == [["007", "012"], ["$1,200", "1.50"], ["NA", "Yes."]]


def test_a_training_file_from_another_locale_settles_nothing(read):
    like = Expected({"x": "number"}, {}, read("x,y\n0.5,a\n").table.read_as)
    result = read("x;y\n1,234;a\n", like)
    assert (result.cells["x"], result.findings) == ([1.234], ["two-readings"])


def test_the_header_is_known_without_the_target(read):
    result = read("colour\nred\n", Expected({"colour": "text", "y": "text"}))
    assert (result.cells, result.findings) == ({"colour": ["red"]}, [])
