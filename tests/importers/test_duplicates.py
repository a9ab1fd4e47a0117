import pytest

from sitesift.model.options import WatchOptions
from tests.importers.files import URL, backup, distill, workbook

BOOKMARK = '<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><H3>%s</H3><DL><DT><A HREF="%s">Tea</A></DL></DL>'
FILES = {
    "text": f"{URL}\n",
    "csv": f"name,url\nTea,{URL}\n",
    "xlsx": workbook(lambda sheet: sheet.write_row(0, 0, ["Tea", URL])),
    "bookmarks": BOOKMARK % ("Shops", URL),
    "opml": f'<opml version="2.0"><body><outline text="Tea" xmlUrl="{URL}"/></body></opml>',
    "urlwatch": f"name: Tea\nurl: {URL}\n",
    "changedetection": backup({"title": "Tea"}),
    "distill": distill(),
    "own": f"watches:\n- url: {URL}\n",
    "own with an id": f"watches:\n- id: 0123456789ab\n  url: {URL}\n",
}


def add(db, url=URL, **options):
    db.service.watches.add([url], WatchOptions.from_json({"select": ["main"], **options}))


@pytest.mark.parametrize("file", FILES.values(), ids=FILES)
def test_a_page_that_is_watched_already_is_reported_and_added_only_on_request(db, file):
    add(db)
    before = db.watch
    [item] = db.import_files(file).watches
    assert (item.duplicate, item.id, item.reason) == (True, before.id, "watch 1 has this page already")
    assert (db.report.summary, db.watch) == ("0 watches added, 1 already there", before)
    assert db.import_files(file, add_duplicates=True).summary == "1 watch added"
    assert db.import_files(file, add_duplicates=True).summary == "0 watches added, 1 unchanged"


@pytest.mark.parametrize(
    ("url", "is_there"),
    [
        ("http://WWW.Example.com/tea/?b=2&a=1&utm_source=mail#top", True),
        ("example.com:443/tea?a=1&b=2", True),
        ("https://example.com/tea?a=1&b=3", False),
        ("https://example.com/Tea?a=1&b=2", False),
        ("https://example.com:8443/tea?a=1&b=2", False),
        ("https://example.com/tea?a=1&b=2#/cart", False),
    ],
)
def test_other_spellings_of_an_address_are_the_same_page(db, url, is_there):
    add(db, f"{URL}?a=1&b=2")
    assert db.import_files(url).duplicates == is_there


def test_another_request_body_is_another_page(db):
    add(db, body="q=green")
    assert db.import_files(f"url: {URL}\ndata: q=black\n").summary == "1 watch added"


def test_a_file_may_watch_a_page_in_several_ways_and_gain_another(db):
    jobs = [f"url: {URL}\nfilter:\n- css: {selector}\n" for selector in ("h1", "p", "li")]
    assert db.import_files("---\n".join(jobs[:2])).summary == "2 watches added"
    assert db.import_files("---\n".join(jobs)).summary == "1 watch added, 2 unchanged"


def test_a_page_that_a_list_names_twice_is_added_once(db):
    file = f"Tea {URL} shops\nGreen tea {URL}/ gifts\n"
    assert db.import_files(file).summary == "1 watch added, 1 already there"
    assert db.import_files(file).summary == "0 watches added, 1 unchanged, 1 already there"


def test_the_command_names_the_watch_that_is_there_and_the_flag(cli, tmp_path):
    (file := tmp_path / "list.txt").write_text(f"Tea {URL}\n")
    cli("add", URL)
    out = cli("import", file).out
    assert "Tea: watch 1 has this page already" in out
    assert "--add-duplicates" in out
    assert "1 watch added" in cli("import", file, "--add-duplicates").out
