"""Separators, quotes, encodings, and what stands above, below and inside a table."""

import pytest

from engine.data.reading import Pasted, read_cells, reading_line

CLEAN = "x,z,label\n1.5,20,yes\n2.25,31,no\n-3,47,yes\n4.5,12,no\n0.5,9,no\n"
HEADER, BODY = CLEAN.split("\n", 1)
CELLS = {
    "x": [1.5, 2.25, -3, 4.5, 0.5],
    "z": [20, 31, 47, 12, 9],
    "label": ["yes", "no", "yes", "no", "no"],
}


def each_line(form):
    return "".join(form(line) + "\n" for line in CLEAN.splitlines())


SAME = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "full-width commas": CLEAN.replace(",", "，"),
    "spaces": CLEAN.replace(",", " "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "aligned": each_line(lambda line: "".join(f"{cell:^9}" for cell in line.split(","))),
    "uneven tabs": CLEAN.replace(",", "\t").replace("\t31", "\t\t31"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "double quotes": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "single quotes": each_line(lambda line: "'" + line.replace(",", "', '") + "'"),
    "whole rows in quotes": each_line(lambda line: '"' + line.replace("yes", '""yes""') + '"'),
    "padded": CLEAN.replace(",", " , "),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "blank lines around": "\n\n" + CLEAN + "\n \n,,\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in the data": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing separator in the header": HEADER + ",\n" + BODY,
    "empty margin": each_line(lambda line: ",," + line),
    "numpy header": "# " + CLEAN,
    "numpy header with spaces": "# " + CLEAN.replace(",", " "),
    "markdown": each_line(lambda line: "| " + line.replace(",", " | ") + " |").replace(
        "\n", "\n|---|--:|:-:|\n", 1
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_a_saved_form_gives_the_clean_table_without_findings(read, form):
    result = read(SAME[form].encode())
    assert (result.cells, result.findings) == (CELLS, [])


EXTRAS = {
    "title": ("My survey\n\n" + CLEAN, "skip-lines"),
    "padded title": ("My survey,,\n,,\n" + CLEAN, "skip-lines"),
    "title with a comma": ("Survey, March 2024\n" + CLEAN, "skip-lines"),
    "title with two commas": ("Survey, wave two, final\n\n" + CLEAN, "skip-lines"),
    "details": ("Rows,5\nExported,2024-01-31\nBy,Ann\n" + CLEAN, "skip-lines"),
    "padded details": ("Rows:,5,\nBy:,Ann,\n,,\n" + CLEAN, "skip-lines"),
    "many comments": ("# one, two\n" * 300 + CLEAN, "skip-lines"),
    "group names": ("Inputs,,Output\n" + CLEAN, "skip-lines"),
    "repeated group names": ("Inputs,Inputs,Output\n" + CLEAN, "skip-lines"),
    "names merged downwards": ("Inputs,,label\nx,z,\n" + BODY, "skip-lines"),
    "units": (f"{HEADER}\ncm,kg,\n{BODY}", "skip-units"),
    "no units": (f"{HEADER}\n-,-,\n{BODY}", "skip-units"),
    "descriptions": (f"{HEADER}\nHow long?,How old?,Agreed?\n{BODY}", "skip-units"),
    "total": (CLEAN + "Total,119,\n", "skip-footer"),
    "total without a label": (CLEAN + "5.75,119,\n", "skip-footer"),
    "total labelled last": (CLEAN + "5.75,119,Total\n", "skip-footer"),
    "mean and total": (CLEAN + "\nMean,23.8,\nSum,119,\n", "skip-footer"),
    "notes": (CLEAN + "\nSource: our survey, 2024\n* provisional,,\n", "skip-footer"),
    "row count": (CLEAN + "(5 rows)\n", "skip-footer"),
    "blank row": (CLEAN.replace("-3", "\n,,\n-3"), "blank-rows"),
    "comment": (CLEAN.replace("-3", "# checked\n-3"), "comment-rows"),
    "files joined": (CLEAN.replace("-3", f"{HEADER}\n-3"), "repeated-header"),
}


@pytest.mark.parametrize("form", EXTRAS)
def test_what_is_not_data_is_skipped_with_a_finding(read, form):
    text, kind = EXTRAS[form]
    result = read(text)
    assert (result.cells, result.findings) == (CELLS, [kind])


@pytest.mark.parametrize(
    ("encoding", "label", "shown"),
    [
        ("utf-8", "größer 是", "UTF-8"),
        ("utf-8-sig", "größer", "UTF-8"),
        ("utf-16", "größer 是", "UTF-16"),
        ("utf-16-le", "fine", "UTF-16 LE"),
        ("utf-32", "größer", "UTF-32"),
        ("cp1252", "größer café", "Windows Western"),
        ("gbk", "录取通过", "Chinese (GBK)"),
    ],
)
def test_encodings(read, encoding, label, shown):
    result = read(CLEAN.replace("yes", label).encode(encoding))
    assert result.cells["label"][0] == label
    assert reading_line(result.table) == f"5 rows · comma · {shown}"


def test_an_encoding_can_be_chosen(read):
    result = read(CLEAN.replace("yes", "да").encode("cp1251"), encoding="cp1251")
    assert result.cells["label"][0] == "да"


def test_a_late_accent_counts(read):
    result = read((CLEAN + BODY * 5000 + "1,2,café crème\n").encode("cp1252"))
    assert result.cells["label"][-1] == "café crème"


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ('n,t\n1,"a, b"\n2,c\n', "a, b"),
        ('n,t\n1,"a\nb"\n2,c\n', "a\nb"),
        ('n,t\n1,"say ""hi"""\n2,c\n', 'say "hi"'),
        ('n,t\n1,"say \\"hi\\", Al"\n2,c\n', 'say "hi", Al'),
        ('n,t\n1,"C:\\data\\"\n2,"c"\n', "C:\\data\\"),
        ("n,t\n1,'a, b'\n2,'c'\n", "a, b"),
        ("n,t\n1,'tis\n2,c\n", "'tis"),
        ("n,t\n1,5'10\"\n2,c\n", "5'10\""),
        ("n,t\n1,a;b\n2,c;d\n", "a;b"),
        ("n;t\n1;a, b\n2;c, d\n", "a, b"),
        ('n t\n1 "a b"\n2 c\n', "a b"),
        ("n   t\n1   New York\n2   Oslo\n", "New York"),
    ],
)
def test_quotes_and_separators_inside_cells(read, text, cell):
    cells = read(text).cells
    assert (cells["n"], cells["t"][0]) == ([1, 2], cell)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["column 1", "column 2", "column 3"], 5),
        ("Title\n" + BODY, ["column 1", "column 2", "column 3"], 5),
        ("?,,yes\n" + BODY, ["column 1", "column 2", "column 3"], 6),
        ("oops,3,yes\n" + BODY, ["column 1", "column 2", "column 3"], 6),
        ("1,5;2,5;0\n3,5;4,5;1\n", ["column 1", "column 2", "column 3"], 2),
        ("0,1,2\n1,0,1\n0,2,0\n2,1,2\n1,1,0\n", ["column 1", "column 2", "column 3"], 5),
        ("red,y,a\nred,n,b\nblue,y,a\nblue,n,b\n", ["column 1", "column 2", "column 3"], 4),
        ("colour,vote,y\nred,y,n\nred,n,y\nblue,y,y\nblue,n,n\n", ["colour", "vote", "y"], 4),
        ("Poll\ncolour,vote\nred,y\nred,n\nblue,y\nblue,n\n", ["colour", "vote"], 4),
        ("2019,2020,label\n" + BODY, ["2019", "2020", "label"], 5),
        ("0,1,2\n.5,.1,0\n.2,.7,1\n.9,.3,1\n.4,.4,0\n", ["0", "1", "2"], 4),
        ("x,,x\n" + BODY, ["x", "column 2", "x (2)"], 5),
        (",x,y\n0,1.5,a\n1,2.5,b\n", ["(index)", "x", "y"], 2),
        ("Unnamed: 0,x,y\n0,1.5,a\n1,2.5,b\n", ["(index)", "x", "y"], 2),
        ('"x" "y"\n"1" 1.5 "a"\n"2" 2.5 "b"\n', ["(index)", "x", "y"], 2),
        ("mpg,am\nMazda,21,1\nDatsun,22.8,1\nHornet,18.7,0\n", ["(index)", "mpg", "am"], 3),
        ('"body\nmass",y\n1,a\n2,b\n', ["body mass", "y"], 2),
        ("x\n1,5\n2,5\n", ["x"], 2),
        ("@relation r\n@attribute x real\n@data\n1,a\n2,b\n", ["column 1", "column 2"], 2),
    ],
)
def test_headers(read, text, names, rows):
    table = read(text).table
    assert (table.names, table.row_count) == (names, rows)


@pytest.mark.parametrize(
    "rows",
    [
        "low,5more high,5more low,3 high,4 low,2 high,3 low,4 high,2",
        "low,5more low,2 high,3 low,5more high,2 low,4 high,3 high,4",
        "?,setosa ?,setosa n,setosa y,virginica ?,setosa n,virginica y,setosa ?,virginica",
        "Jo,big Ed,big Flo,big Di,small Ed,big Flo,big Di,big Ed,small",
    ],
)
@pytest.mark.parametrize("header", ["", "first,second\n"])
def test_a_table_of_labels_keeps_every_row(read, header, rows):
    table = read(header + rows.replace(" ", "\n")).table
    assert (table.row_count, table.read_as.header) == (8, "yes" if header else "no")


def test_a_header_in_doubt_is_said_and_can_be_overridden(read):
    text = "name,town\nAnn,Oslo\nBo,Rome\n"
    (finding,) = read(text).table.findings
    assert read(text, **finding.remedy.changes).cells["column 1"] == ["name", "Ann", "Bo"]


@pytest.mark.parametrize(
    "text",
    [
        "firm,sales,land\nShell,10,NL\nEni,20,IT\nTotal,30,FR\n",
        "firm,sales,y\nShell,10,0\nEni,25,1\nTotal,17,1\n",
        "kind,x\nmean,1\nmax,2\nmean,1.5\n",
        "a,b\n1,1\n2,2\n3,3\n",
        "name,x\nAnn,1\nBo,2\nCy,\n",
        "x,y\n1,a\n2,b\n3,\n",
        "x,y\n1,a\n2,b\noops,a\n",
    ],
)
def test_a_last_row_that_only_looks_like_a_footer_stays(read, text):
    assert read(text).table.row_count == 3


def test_a_skipped_total_can_be_brought_back(read):
    text = CLEAN + "Total,119,\n"
    (finding,) = read(text).table.findings
    assert "“Total, 119”" in finding.message
    assert read(text, **finding.remedy.changes).cells["z"][-1] == 119


def test_uneven_rows_keep_their_place_and_are_named(read):
    text = CLEAN.replace("2.25,31,no", "2,25,31,no").replace("4.5,12,no", "4.5,12")
    result = read(text)
    assert result.cells["z"] == [20, None, 47, 12, 9]
    assert [(each.kind, each.arguments["lines"]) for each in result.table.findings] == [
        ("long-rows", [3]),
        ("short-rows", [5]),
    ]
    (chunk,) = read_cells(Pasted(text))
    assert list(chunk[2]) == ["yes", "31,no", "yes", "", "no"]


def test_the_reading_line_names_what_is_unusual(read):
    table = read(b"1,5;13/01/2024\n2,5;14/01/2024\n").table
    assert (
        reading_line(table) == "2 rows · semicolon · UTF-8 · no header · decimal comma · day first"
    )


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Title\ncolour,x\n#ff0000,1\n#00ff00,2\n@ann,3\n", 3),
        ("Title\n?,a\n?,b\n1,a\n2,b\n3,a\n", 5),
        ("x,y\n1,y\n2,n\n3,y\n", 3),
        ('x t\n1 "a, b"\n2 "c, d"\n3 "e, f"\n', 3),
        ("x,note\n1,good\n2,fine\n,it was not at all good\n", 3),
        ("x,year,kind\n0.8,2000,a\n0.5,2001,b\n0.1,2002,a\n0.6,2003,mean\n", 4),
        ("Year,2024\nSite,Oslo\nx,y\n1,2\n3,4\n5,6\n", 3),
        ("a,b\n" + "y,n\nn,y\n" * 3 + "Total,6\n", 6),
        ("a,b\n" + ("y,n\nn,y\n" * 3 + "a,b\n") + "y,n\nn,y\n" * 3, 12),
    ],
)
def test_every_row_of_data_is_kept_and_no_other(read, text, rows):
    assert read(text).table.row_count == rows


def test_a_row_that_equals_a_numeric_header_is_data(read):
    assert read("0,1\n1,1\n0,1\n", header="yes").cells == {"0": [1, 0], "1": [1, 1]}


def test_decimal_commas_without_quotes_are_not_taken_for_an_index(read):
    assert read("x,y\n1,5,0\n2,7,1\n1,25,1\n").findings == ["short-header"]
