import json

import pytest

from sitesift.errors import InputError
from tests.importers.files import workbook

A, B = "https://example.com/a", "https://example.com/b"
BOTH = [(A, "Café", ("shops",)), (B, "Tea, green", ())]
TABLE = f'Name,URL,Tags\nCafé,{A},shops\n"Tea, green",example.com/b,\n'


def imported(db, data, name="file"):
    db.import_files(data, name=name)
    return [(watch.url, watch.options.name, watch.options.tags) for watch in db.watches]


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.replace("\n", "\r\n").encode("utf-16"),
        TABLE.encode("cp1252"),
        TABLE.replace("é", "e\u0301"),
        f"```csv\n{TABLE}```\n",
        f"sep=;\nMy pages;;\n;;\n TITLE ; Link ;Folder\nCafé; {A} ;shops\n\nTea, green;{B};\n",
        f"url\tname\ttag\n{A}\tCafé\tshops\n{B}\tTea, green\n",
        f"My pages\n\n# A comment\n- Café: {A} shops\n[Tea, green]({B})\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(db, data):
    assert imported(db, data) == BOTH
    assert db.report.counts["skipped"] == 0


@pytest.mark.parametrize("title", ["", "My pages\n"])
def test_without_a_header_the_words_are_the_names(db, title):
    data = f"{title}1,Shop.com,{A}\n2,Tea,{B}\n"
    assert imported(db, data, "a.csv") == [(A, "Shop.com", ()), (B, "Tea", ())]


@pytest.mark.parametrize(("header", "name"), [("", "a.txt"), ("url\n", "a.csv")])
def test_commas_and_semicolons_inside_urls_split_nothing(db, header, name):
    urls = [f"{A}?ids=1,2", f"{B}?at=3,4;5"]
    assert [url for url, *_ in imported(db, header + "\n".join(urls), name)] == urls


def test_urls_may_lack_a_scheme_and_be_in_any_script(db):
    urls = [url for url, *_ in imported(db, " bücher.example.com/ä \nlocalhost:8080\n")]
    assert urls == ["https://bücher.example.com/ä", "http://localhost:8080"]


def test_bad_rows_cells_and_columns_are_named(db):
    report = db.import_files(
        f"url,every,price\n{A},soon,5\nhunter2,1h,\nftp://a:hunter2@example.com,,\n{A},,\n"
    )
    assert [(item.name, item.status) for item in report.watches] == [
        *((A, "added"), ("line 3", "skipped"), ("line 4", "skipped"), (A, "unchanged"))
    ]
    assert (db.noted, report.files[0].notes[0].setting) == (["every"], "column price")
    assert "hunter2" not in json.dumps(report.to_json())


def test_a_workbook_is_read_like_a_table(db):
    def fill(sheet):
        sheet.write("B1", "My pages")
        for row, cells in enumerate([["Name", "URL", "Tags"], ["Café", A, "shops"], ["Tea, green", B]], 2):
            sheet.write_row(row, 1, cells)

    assert imported(db, workbook(fill)) == BOTH


def test_a_link_behind_a_name_is_found(db):
    def fill(sheet):
        sheet.write_row(0, 0, ["Shop", "Tags"])
        sheet.write_url("A2", A, string="Café")
        sheet.write("B2", "shops")
        sheet.write_formula("A3", f'=HYPERLINK("{B}", "Tea, green")', value="Tea, green")

    assert imported(db, workbook(fill)) == BOTH


def test_a_sheet_with_a_cell_in_its_far_corner_is_refused(db):
    with pytest.raises(InputError, match="cells"):
        db.import_files(workbook(lambda sheet: (sheet.write("A1", A), sheet.write("XFD1048576", "x"))))


MARKUP = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bar</H3><DL><p>
<DT><H3>shops</H3><DL><p><DT><A HREF="{A}" ICON="data:,>">Caf&eacute;</A></DL><p>
<DT><A HREF="{B}">Tea, green</A><DT><A HREF="{A}">Again</A></DL><p></DL>"""
CHROME = {
    "roots": {
        "bookmark_bar": {
            "name": "Bar",
            "children": [{"name": "shops", "children": [{"name": "Café", "url": A}]}],
        },
        "other": {"name": "Other", "children": [{"name": "Tea, green", "url": B}]},
    }
}
FIREFOX = {
    "root": "placesRoot",
    "children": [
        {
            "title": "menu",
            "root": "bookmarksMenuFolder",
            "children": [{"title": "Café", "uri": A, "tags": "shops"}, {"title": "Tea, green", "uri": B}],
        }
    ],
}
OPML = f"""<?xml version="1.0"?><opml version="2.0"><body><outline text="shops">
<outline text="Café" xmlUrl="{A}" htmlUrl="https://example.com/?a&b"/></outline>
<outline title="Tea, green" xmlurl="{B}"/></body></opml>"""


@pytest.mark.parametrize(
    "data",
    [MARKUP, json.dumps(CHROME), f"// Saved today\n{json.dumps(FIREFOX)}", OPML, OPML.encode("utf-16")],
    ids=["html", "chrome", "firefox", "opml", "utf-16"],
)
def test_folders_of_bookmarks_and_feeds_become_tags(db, data):
    assert imported(db, data) == BOTH


def test_a_bookmark_keeps_its_query_and_a_bookmarklet_is_named(db):
    report = db.import_files(
        f'<DL><DT><A HREF="{A}?a&copy=1&amp;b">A</A><DT><A HREF="javascript:x()">Clip</A></DL>'
    )
    assert db.watch.url == f"{A}?a&copy=1&b"
    assert (report.watches[1].name, report.watches[1].status) == ("Clip (bookmark 2)", "skipped")


@pytest.mark.parametrize("data", ["", "Dear Ann,\nhello", "<p>A page</p>", '{"a": 1}', bytes(range(256))])
def test_any_other_file_is_refused_with_what_would_do(db, data):
    with pytest.raises(InputError, match=r"cannot import file: .* give a backup"):
        db.import_files(data)
