"""Numbers, dates, labels and missing cells."""

import pytest


@pytest.fixture
def column(read):
    """Read these texts as the column x, beside a row count."""

    def column(texts, separator="\t", **options):
        rows = enumerate(texts)
        return read(
            f"n{separator}x\n" + "".join(f"{n}{separator}{t}\n" for n, t in rows), **options
        )

    return column


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["34.62365962451697", "1e-12", "+.5", "5."], [34.62365962451697, 1e-12, 0.5, 5]),
        (["1,234.5", "12", "1,234"], [1234.5, 12, 1234]),
        (["1.234,5", "12", "1.234"], [1234.5, 12, 1234]),
        (["0,125", "1,234", "2,5E-3"], [0.125, 1.234, 0.0025]),
        (["1 234,5", "1\u202f000", "1'000"], [1234.5, 1000, 1000]),
        (["1,23,456", "1,234,567"], [123456, 1234567]),
        (["$1,200.50", "-$3", "$-3", "($4.25)"], [1200.5, -3, -3, -4.25]),
        (["12,5 €", "EUR 3", "￥７"], [12.5, 3, 7]),
        (["−2", "3-", "１２．５"], [-2, -3, 12.5]),
        (["1700000000", "1700000060"], [1700000000, 1700000060]),
        (["1", "1.0", "0"], [1, 1, 0]),
        (["1", "", "?", "NA", "n/a", "null", "#N/A", "-", "NaN", "None"], [1] + [None] * 9),
        (["007", "012", "120"], ["007", "012", "120"]),
        (['="007"', '="120"'], ["007", "120"]),
        (["TRUE", "FALSE"], ["TRUE", "FALSE"]),
        (["1", "2", "3+", "1", "3+", "2"], ["1", "2", "3+", "1", "3+", "2"]),
        (["0", "1", "unknown", "0", "unknown"], ["0", "1", "unknown", "0", "unknown"]),
        (["1-2", "3-4", "10-12"], ["1-2", "3-4", "10-12"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (
            ["2010-11", "2011-12", "2012-13", "2013-14"],
            ["2010-11", "2011-12", "2012-13", "2013-14"],
        ),
        (["+", "-", "+"], ["+", "-", "+"]),
        (["none", "mild", "Na", "?"], ["none", "mild", "Na", None]),
    ],
)
def test_spellings_that_need_no_finding(column, texts, values):
    result = column(texts)
    assert (result.cells["x"], result.findings) == (values, [])


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31",
        "2024/1/31",
        "31/01/2024",
        "1/31/24",
        "31.01.2024",
        "31-Jan-24",
        "31JAN2024",
        "January 31st, 2024",
        "Wed, 31 Jan 2024",
        "31. Januar 2024",
        "2024年1月31日",
        "2024-01-31T01:00:00+01:00",
        "1/31/2024 12:00 AM",
        "Wed Jan 31 00:00:00 UTC 2024",
    ],
)
def test_dates_count_days_from_1970(column, text):
    result = column([text, "NA", text])
    dates = result.table.column("x")
    assert (dates.kind, dates.values[0], result.findings) == ("date", 19753, [])


@pytest.mark.parametrize(
    ("texts", "separator", "first", "other"),
    [
        (["1,234", "5,678"], "\t", 1234, 1.234),
        (["1,234", "5,678"], ";", 1.234, 1234),
        (["1.234", "5.678"], ";", 1.234, 1234),
        (["01/02/2024", "03/04/2024"], ",", "2024-01-02", "2024-02-01"),
        (["01/02/2024", "03/04/2024"], ";", "2024-02-01", "2024-01-02"),
    ],
)
def test_two_readings_make_a_finding_whose_remedy_gives_the_other(
    column, texts, separator, first, other
):
    result = column(texts, separator)
    (finding,) = result.table.findings
    assert (result.cells["x"][0], finding.column) == (first, "x")
    changed = column(texts, separator, **finding.remedy.changes)
    assert (changed.cells["x"][0], changed.findings) == (other, [])


def test_other_columns_settle_a_doubtful_one(read):
    result = read("a;b;c;d\n1.234;0,5;01/02/2024;13/02/2024\n5.678;1,5;03/02/2024;14/02/2024\n")
    assert (result.cells["a"][0], result.cells["c"][0], result.findings) == (1234, "2024-02-01", [])


def test_a_unit_beside_measurements_is_left_off_and_named(column):
    result = column([f"{n}.5 kg" for n in range(20)] + ["9 lb"])
    assert result.cells["x"] == [n + 0.5 for n in range(20)] + [None]
    assert result.findings == ["units", "stray-cells"]
    assert column(["36 months", "60 months"]).cells["x"] == ["36 months", "60 months"]


def test_percentages_are_fractions(column):
    result = column(["12.3%", "5 %"])
    assert (result.cells["x"], result.findings) == ([0.123, 0.05], ["percentages"])


@pytest.mark.parametrize("word", ["oops", "about 3", "inf", "1e999", "1_0", "2²"])
def test_a_stray_word_is_missing_and_named(column, word):
    result = column(["0", "1", word, "1"])
    assert result.cells["x"] == [0, 1, None, 1]
    assert result.table.column("x").strays == {2: word}
    assert f"“{word}” in row 3" in result.messages


def test_a_repeated_word_among_measurements_is_a_stray(column):
    texts = [str(n / 4) for n in range(20)] + ["not measured"] * 8
    assert column(texts).cells["x"] == [n / 4 for n in range(20)] + [None] * 8


def test_a_rare_leading_zero_does_not_make_a_category(column):
    assert column([*map(str, range(30)), "05"]).cells["x"][-1] == 5


def test_long_ids_stay_apart(column):
    ids = ["123456789012345678", "123456789012345679"]
    result = column(ids)
    assert (result.cells["x"], result.findings) == (ids, ["read-as-text"])


def test_spellings_merge_into_the_commonest(column):
    texts = ["yes", "Yes", "Yes", " YES. ", "Ｙｅｓ", "café", "cafe\u0301"]
    result = column(texts)
    assert result.cells["x"] == ["Yes"] * 5 + ["café"] * 2
    assert result.table.findings[0].arguments["count"] == 3
    assert column(texts, exact_labels=True).cells["x"][:4] == ["yes", "Yes", "Yes", "YES."]


@pytest.mark.parametrize(
    ("number", "others", "mark", "value", "findings"),
    [
        ("NA", "ab", "NA", None, []),
        ("None", "ab", "None", None, []),
        ("", "ab", "NA", "NA", []),
        ("?", "ab", "None", "None", []),
        ("3", "ab", "NA", None, ["missing-mark"]),
        ("3", "ab", "None", "None", ["missing-mark"]),
        ("3", ["EU", "AS"], "NA", "NA", ["missing-mark"]),
    ],
)
def test_na_among_texts_follows_the_rest_of_the_file(read, number, others, mark, value, findings):
    text = f"n,t\n1,{others[0]}\n2,{mark}\n{number},{others[0]}\n4,{others[1]}\n"
    result = read(text)
    assert (result.cells["t"][1], result.findings) == (value, findings)
    for finding in result.table.findings:
        changed = read(text, **finding.remedy.changes)
        assert (changed.cells["t"][1], changed.findings) == (None if value else mark, [])


def test_marks_of_the_users_own(read):
    result = read("n,t\n1,a\n-999.0,unknown\nunknown,a\n", missing_marks=("-999", "unknown"))
    assert (result.cells, result.findings) == ({"n": [1, None, None], "t": ["a", None, "a"]}, [])


@pytest.mark.parametrize(
    ("texts", "kind", "values"),
    [
        (["1.50", "2"], "text", ["1.50", "2"]),
        (["007", "3+", "3+"], "number", [7, None, None]),
        (["20240131", "45323"], "date", ["2024-01-31", "2024-02-01"]),
    ],
)
def test_a_type_can_be_chosen(column, texts, kind, values):
    assert column(texts, types={"X": kind}).cells["x"] == values


@pytest.mark.parametrize("name", ["start_date", "Day"])
def test_a_spreadsheets_codes_for_dates_are_pointed_out(read, name):
    text = f"{name},salary\n45322,45322\n45323,51000\n"
    (finding,) = read(text).table.findings
    cells = read(text, **finding.remedy.changes).cells
    assert cells == {name: ["2024-01-31", "2024-02-01"], "salary": [45322, 51000]}
