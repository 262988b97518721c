"""Synthetic random tables, saved in random forms, read back equal."""

import csv
import io
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.data.reading import Pasted, read_cells, read_table
from engine.finding import Refusal

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
LABELS = ["red", "dark blue", "a, b", "x;y", 'the "best"', "it's", "two\nlines", "größer", "是"]
NAMES = ["age", "body mass", "y", "Größe", "price, net", "年龄", "x1"]
VALUES = {
    "real": st.floats(-1e15, 1e15),
    "whole": st.integers(-(10**12), 10**12),
    "label": st.sampled_from(LABELS),
    "date": st.dates(date(1900, 1, 1), date(2100, 1, 1)),
}
FIRST = {"real": 0.5, "whole": 7, "label": "red", "date": date(2024, 1, 31)}
"""Each column opens with a value that settles its decimal mark or date order."""


@st.composite
def tables(draw, rows):
    kinds = ["real", *draw(st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=4))]
    count = draw(rows)
    table = {}
    for place, (name, kind) in enumerate(zip(draw(st.permutations(NAMES)), kinds, strict=False)):
        cell = VALUES[kind] | st.none() if place else VALUES[kind]
        table[name] = [FIRST[kind], *draw(st.lists(cell, min_size=count, max_size=count))]
    return table


forms = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|"),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "decimal": st.sampled_from(".,"),
        "dates": st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
        "mark": st.sampled_from(["", "?", "N/A", "null"]),
        "above": st.sampled_from(["", "Our survey\n\n", "# made by a script\n"]),
        "below": st.sampled_from(["", "\n\n", "\nSource: synthetic\n"]),
        "trailing": st.booleans(),
    }
)


def saved(table, form):
    def spelled(value):
        if isinstance(value, date):
            return value.strftime(form["dates"])
        if isinstance(value, float):
            return repr(value).replace(".", form["decimal"])
        return form["mark"] if value is None else value

    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=form["delimiter"], quoting=form["quoting"], lineterminator="\n"
    )
    for row in [list(table), *zip(*table.values(), strict=True)]:
        writer.writerow([*map(spelled, row), *[""] * form["trailing"]])
    whole = form["above"] + text.getvalue() + form["below"]
    return whole.replace("\n", form["line_end"]).encode(form["encoding"])


def in_plain_lists(table):
    return {
        name: [str(value) if isinstance(value, date) else value for value in values]
        for name, values in table.items()
    }


@seeded
@given(tables(st.integers(2, 12)), forms)
def test_small_tables(read, table, form):
    assert read(saved(table, form)).cells == in_plain_lists(table)


@pytest.mark.usefixtures("as_if_large")
@settings(seeded, max_examples=25)
@given(tables(st.integers(30, 50)), forms)
def test_large_tables(read, table, form):
    assert read(saved(table, form)).cells == in_plain_lists(table)


@settings(seeded, max_examples=200)
@given(
    st.lists(st.sampled_from([*",;\t |\"'\n\n\n#\\.-", "1", "25", "x", "NA", "Total"]), max_size=40)
)
def test_any_text_gives_a_refusal_or_a_table_whose_cells_line_up(pieces):
    source = Pasted("".join(pieces))
    try:
        table = read_table(source)
    except Refusal:
        return
    chunks = list(read_cells(source))
    assert {len(chunk) for chunk in chunks} == {len(table.columns)}
    assert sum(len(chunk[0]) for chunk in chunks) == table.row_count
