"""Past its first rows a large file goes through pandas, which must change nothing."""

import pytest

from engine.data.reading import Pasted, read_cells, read_table
from engine.progress import Cancelled, watched_by

HEADER = "x,zip,t\n"
ROWS = [f"{n / 7},{10000 + n},{'ab'[n % 2]}\n" for n in range(120)]
LATE_ROWS = [
    "0.1,12345,a\n",
    "\n",
    ",,\n",
    " \n",
    HEADER,
    "# checked\n",
    "0.1,12345\n",
    "0.1,12345,\n",
    "0,1,12345,a\n",
    "0.1,12345,a,\n",
    "oops,12345,a\n",
    "inf,12345,a\n",
    "True,12345,a\n",
    "NA,12345,NA\n",
    ",12345,NA\n",
    '"1,200.5",12345,a\n',
    "0.1,02134,a\n",
    "0.1,123456789012345678,a\n0.1,123456789012345679,a\n",
    '0.1,12345,"a,\n' + "b\n" * 200 + '"\n',
    '0.1,12345,5" disk\n',
    " 0.1 , 12345 , A \n",
]


@pytest.mark.parametrize("late", LATE_ROWS, ids=lambda row: row[:20])
@pytest.mark.parametrize("place", [20, 70])
def test_a_late_surprise_reads_as_in_a_small_file(read, request, late, place):
    text = HEADER + "".join(ROWS[:place]) + late + "".join(ROWS[place:])
    small, (cells,) = read(text), read_cells(Pasted(text))
    request.getfixturevalue("as_if_large")
    large, chunks = read(text), list(read_cells(Pasted(text)))
    assert (large.cells, large.messages) == (small.cells, small.messages)
    assert len(chunks) > 5
    for at, column in enumerate(cells):
        assert [text for chunk in chunks for text in chunk[at]] == list(column)


@pytest.mark.parametrize("row", ["{},1.05,a", "1.05,{},a", '1.05,"{}","a, b"', "1.05, {},a"])
@pytest.mark.parametrize("early", ["5", "12"])
def test_late_leading_zeros_make_codes(read, as_if_large, row, early):
    codes = [early, "130"] * 40 + ["012"] * 10 + [early] * 30
    cells = read("x,y,t\n" + "".join(row.format(code) + "\n" for code in codes)).cells
    assert cells["x" if row.startswith("{}") else "y"] == codes


def test_a_wide_table_keeps_its_one_column_of_codes(read, as_if_large):
    names = [f"x{place}" for place in range(60)]
    rows = [",".join([*[f"{n}.5"] * 60, f"{n:03}"]) for n in range(40)]
    cells = read("\n".join([",".join([*names, "id"]), *rows])).cells
    assert cells["x59"] == [n + 0.5 for n in range(40)]
    assert cells["id"] == [f"{n:03}" for n in range(40)]


def test_numbers_that_turn_into_words_become_categories(read, as_if_large):
    result = read("n,t\n" + "1,2\n" * 50 + "1,3+\n" * 50)
    assert result.cells["t"] == ["2"] * 50 + ["3+"] * 50


def test_a_late_decimal_comma_settles_the_earlier_numbers(read, as_if_large):
    result = read("n\tx\n" + "1\t1.234\n" * 50 + "1\t1.234,5\n")
    assert result.cells["x"] == [1234] * 50 + [1234.5]


def test_a_total_below_a_large_table(read, as_if_large):
    total = f"{sum(range(120)) / 7},{sum(range(10000, 10120))},\n"
    result = read(HEADER + "".join(ROWS) + total + "\nSource: our survey\n")
    assert (result.table.row_count, result.table.read_as.skip_footer) == (120, 2)


def test_a_late_cell_in_the_margin_is_counted(read, as_if_large):
    lines = [line.replace("\n", ",\n") for line in (HEADER, *ROWS)]
    lines[80] = lines[80].replace("\n", "check this\n")
    result = read("".join(lines))
    assert (result.table.row_count, result.findings) == (120, ["outside-cells"])


def test_a_preview_reads_only_the_start(tmp_path):
    path = tmp_path / "large.csv"
    rows = '1,"é\né"\n' * 100_000
    path.write_bytes(f"x,t\n{rows}".encode() + b'2,"never closed\n3,c\n')
    table = read_table(path, most_rows=3)
    assert (table.row_count, table.column("t").levels) == (3, ("é\né",))


def test_progress_rises_and_the_read_can_be_cancelled(as_if_large):
    seen = []

    def watcher(fraction):
        seen.extend([fraction] if fraction else [])
        if fraction and fraction > 0.5:
            raise Cancelled

    with watched_by(watcher), pytest.raises(Cancelled):
        read_table(Pasted(HEADER + "".join(ROWS)))
    assert len(seen) > 3
    assert seen == sorted(seen)
