import zipfile
from datetime import date

import openpyxl
import pytest

from engine.data.reading import reading_line, sheet_names, workbook_size
from engine.finding import Refusal

ROWS = [["x", "day", "y"], [1.234, date(2024, 1, 2), True], ["#DIV/0!", date(2024, 3, 4), False]]
CELLS = {"x": [1.234, None], "day": ["2024-01-02", "2024-03-04"], "y": ["TRUE", "FALSE"]}


@pytest.fixture
def excel(tmp_path):
    def excel(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return excel


def open_document(path, rows, columns):
    """A sheet of sevens, padded to the edges with empty cells as LibreOffice does it."""
    content = f"""<office:document-content><office:body><office:spreadsheet>
    <table:table table:name="S">
    <table:table-row table:number-rows-repeated="{rows}"><table:table-cell
    office:value-type="float" office:value="7" table:number-columns-repeated="{columns}"
    /></table:table-row><table:table-row table:number-rows-repeated="1000000"><table:table-cell
    table:number-columns-repeated="16384"/></table:table-row></table:table>
    </office:spreadsheet></office:body></office:document-content>"""
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        package.writestr("content.xml", content)
    return path


def test_a_sheet_reads_like_text(read, excel):
    result = read(excel(Data=[[], *([None, *row] for row in ROWS)], Sheet2=[]))
    assert (result.cells, result.findings) == (CELLS, [])
    assert reading_line(result.table) == "2 rows · sheet “Data”"


def test_a_cover_sheet_is_passed_over_and_sheets_can_be_chosen(read, excel):
    path = excel(About=[["Our survey"]], Train=ROWS, Test=ROWS[:2])
    result = read(path)
    assert sheet_names(path) == ["About", "Train", "Test"]
    assert result.cells == CELLS
    assert "“About” and “Test”" in result.messages
    assert read(path, sheet="test").table.row_count == 1
    with pytest.raises(Refusal, match=r"no sheet “Other”.*“Train”"):
        read(path, sheet="Other")


def test_numbers_stored_as_text_do_not_change_true_numbers(read, excel):
    result = read(excel(S=[["a", "b"], [1.234, "0,5"], [5.678, "1,5"]]))
    assert result.cells == {"a": [1.234, 5.678], "b": [0.5, 1.5]}
    assert result.findings == ["two-readings"]


def test_a_csv_file_left_in_one_column_is_split(read, excel):
    assert read(excel(S=[["x,y"], ["1,a"], ["2,b"]])).cells == {"x": [1, 2], "y": ["a", "b"]}


def test_content_counts_for_more_than_the_name(read, excel, tmp_path):
    assert read(excel(S=ROWS).read_bytes()).cells == CELLS
    (tmp_path / "text.xls").write_text("x\ty\n1\t2\n")
    assert read(tmp_path / "text.xls").cells == {"x": [1], "y": [2]}
    assert sheet_names(tmp_path / "text.xls") == []


def test_open_document(read, tmp_path):
    cells = read(open_document(tmp_path / "book.ods", 3, 2)).cells
    assert cells == {"column 1": [7, 7, 7], "column 2": [7, 7, 7]}


def test_vast_workbooks_are_refused(read, excel, tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    for path in (tmp_path / "far.xlsx", open_document(tmp_path / "far.ods", 5000, 16000)):
        with pytest.raises(Refusal, match="spans more than"):
            read(path)
    monkeypatch.setattr(workbook_size, "MOST_WORKBOOK_BYTES", 1000)
    with pytest.raises(Refusal, match="unpacks to more"):
        read(excel(S=ROWS))


def test_damaged_and_empty_workbooks_are_refused(read, excel):
    path = excel(S=[])
    with pytest.raises(Refusal, match="is empty"):
        read(path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(Refusal, match="is damaged"):
        read(path)
