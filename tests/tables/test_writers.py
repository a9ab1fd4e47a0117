import csv
import io
import json
import shutil
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
import turbohtml
from python_calamine import CalamineWorkbook

from sitesift.errors import InputError
from sitesift.tables import TABLE_FORMATS, format_of, workbook, write_table
from sitesift.tables.files import replacing
from sitesift.tables.terminal import table_lines

COLUMNS = ["name", "tags", "price", "on"]
ROWS = [
    {"name": 'Café, "noir"', "tags": ["a", "b"], "price": Decimal("-1.5"), "on": date(2024, 3, 15)},
    {"name": "茶", "price": None, "not a column": 1},
]


def written(format_name, rows=ROWS, columns=COLUMNS):
    stream = io.BytesIO()
    write_table(stream, format_name, columns, iter(rows))
    return stream.getvalue()


def one_cell(format_name, value):
    return written(format_name, [{"a": value}], ["a"])


def csv_rows(data):
    return list(csv.reader(io.StringIO(data.decode(), newline="")))


def sheet_rows(data):
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()


def test_json_and_json_lines_hold_every_column_of_every_row():
    expected = [
        {"name": 'Café, "noir"', "tags": ["a", "b"], "price": -1.5, "on": "2024-03-15"},
        {"name": "茶", "tags": None, "price": None, "on": None},
    ]
    assert json.loads(written("json")) == expected
    assert list(map(json.loads, written("jsonl").splitlines())) == expected
    assert json.loads(written("json", [])) == []
    assert len(one_cell("jsonl", "a\u2028b").decode().splitlines()) == 1


def test_csv_reads_back():
    assert csv_rows(written("csv")) == [
        COLUMNS,
        ['Café, "noir"', "a; b", "-1.5", "2024-03-15"],
        ["茶", "", "", ""],
    ]


def test_a_workbook_has_real_numbers_and_dates():
    assert sheet_rows(written("xlsx"))[:2] == [COLUMNS, ['Café, "noir"', "a; b", -1.5, date(2024, 3, 15)]]


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-1+1", "@A1", " =1", "-2+cmd|x!A0", "-A1"])
def test_a_formula_stays_text_in_csv(text):
    assert csv_rows(one_cell("csv", text))[1] == [f"'{text}"]


@pytest.mark.parametrize("text", ["-5", "-1.299,00 €", "-$5.00", "+3.2%", "-4 °C", "-", "+0:15"])
def test_a_signed_number_is_left_alone_in_csv(text):
    assert csv_rows(one_cell("csv", text))[1] == [text]


@pytest.mark.parametrize("text", ["=1+1", "{=1+1}", "007", "-5", "<r>&</r>"])
def test_text_stays_as_it_is_in_a_workbook(text):
    assert sheet_rows(one_cell("xlsx", text))[1] == [text]


def test_a_workbook_refuses_more_rows_than_it_holds(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 1)
    with pytest.raises(InputError, match="use csv"):
        written("xlsx")


def test_page_text_is_not_markup_in_html():
    tree = turbohtml.parse(written("html", [{"a": "<img src=x>"}, {"a": "javascript:x"}], ["a"]).decode())
    assert [cell.text for cell in tree.select("td")] == ["<img src=x>", "javascript:x"]
    assert not tree.select("img, a")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_html_table_sorts_by_value_with_empty_cells_last():
    playwright = pytest.importorskip("playwright.sync_api")
    prices = ["1.299,00 €", None, "5,50 €", "20,00 €"]
    quiet = ["background-networking", "component-update", "sync", "quic"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--no-first-run", *(f"--disable-{x}" for x in quiet)],
        )
        page = browser.new_page(offline=True)
        page.set_content(written("html", [{"price": price} for price in prices], ["price"]).decode())
        page.click("th button")
        assert page.locator("td").all_text_contents() == ["5,50 €", "20,00 €", "1.299,00 €", ""]
        page.click("th button")
        assert page.locator("td").all_text_contents() == ["1.299,00 €", "20,00 €", "5,50 €", ""]


def test_a_table_lines_up_wide_characters_and_drops_controls():
    lines = table_lines(["a", "b"], [{"a": "茶茶", "b": "x\x1b[2J"}, {"a": "t", "b": "y\nz"}])
    assert list(lines) == ["a     b", "────  ────", "茶茶  x[2J", "t     y z"]


def test_a_narrow_terminal_cuts_the_widest_column_and_then_lists_rows_downwards():
    rows = [{"a": "x" * 40, "b": "short"}]
    assert list(table_lines(["a", "b"], rows, 22))[-1] == "x" * 14 + "…  short"
    assert list(table_lines(["a", "b"], rows, 10)) == ["a  xxxxxx…", "b  short"]


@pytest.mark.parametrize("format_name", sorted(TABLE_FORMATS.built_in.keys() - {"xlsx"}))
def test_rows_are_written_as_they_come(format_name):
    stream = io.BytesIO()

    def rows():
        yield from ({"a": f"row {n}"} for n in range(500))
        assert b"row 499" in stream.getvalue()

    write_table(stream, format_name, ["a"], rows())


def test_the_format_follows_the_suffix():
    assert format_of(Path("Prices.XLSX")) == "xlsx"
    with pytest.raises(InputError, match="--format"):
        format_of(Path("prices.xls"))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")

    def interrupted():
        with replacing(path) as stream:
            stream.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_replaced_file_keeps_its_mode_and_the_links_to_it(tmp_path):
    path, link = tmp_path / "out.csv", tmp_path / "link.csv"
    path.touch(0o600)
    link.symlink_to(path)
    with replacing(link) as stream:
        stream.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)
