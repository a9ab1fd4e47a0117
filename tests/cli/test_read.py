import csv
import io
import json

import pytest

import sitesift

MENU = '<nav><a href="/">Home</a> <a href="/about">About</a></nav>'
SHOP = MENU + "<main><h1>{}</h1><p class=price>{}</p><p>In stock</p><button>Add to basket</button></main>"
STORY = (
    '<li><h2><a href="/news/{0}">Harbour works reach stage {0} this week</a></h2><time>{0} May 2026</time>'
)
NEWS = (
    f'<link rel=canonical href="https://town.example/news">{MENU}<main><h1>News</h1>'
    f"<ul>{''.join(map(STORY.format, range(1, 9)))}</ul></main>"
)
GUIDE = f"""<title>Descaling | Acme</title><base href="https://acme.example/help/">{MENU}<main>
<h1>Descaling<a href="#top">#</a></h1>
<p>Use <b>vinegar</b> once a month, as <a href="water#hard">hard water</a> leaves scale on the element.
<span hidden>Saved</span></p>
<h2>Steps</h2><ol><li>Fill the kettle to the mark.<li>Boil it, and leave it for an hour.</ol>
<p><img src="kettle.jpg" alt="A clean kettle"></p>
<table><tr><th>Water<th>Weeks<tr><td>Hard<td>4</table>
<p>Never put *soap* in it, and <a href="javascript:print()">print this page</a> for later.</p></main>"""


@pytest.fixture(autouse=True)
def pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "kettle": SHOP.format("Steel kettle", "17,49 €"),
        "toaster": SHOP.format("=Toaster", "£24.00"),
        "news": NEWS,
        "guide": GUIDE,
        "blank": "<html><body></body></html>",
    }
    for name, markup in files.items():
        (tmp_path / f"{name}.html").write_text(markup, "utf-8")


def lines(ran):
    return [json.loads(line) for line in ran.out.splitlines()]


def table(ran):
    return list(csv.DictReader(io.StringIO(ran.out.removeprefix("\ufeff"))))


def test_a_line_of_json_has_the_text_the_product_and_the_items(cli):
    kettle, news = lines(cli("read", "kettle.html", "news.html", "--format", "jsonl"))
    assert list(kettle) == ["source", "title", "text", "product", "items", "entities"]
    assert (kettle["title"], kettle["items"], news["product"]) == ("Steel kettle", [], None)
    assert kettle["text"].startswith("Steel kettle\n17,49 €\nIn stock")
    assert [kettle["product"][key] for key in ("price", "currency", "stock")] == ["17.49", "EUR", "In stock"]
    assert news["items"][0] == {
        "title": "Harbour works reach stage 1 this week",
        "url": "https://town.example/news/1",
        "date": "1 May 2026",
    }


def test_markdown_has_headings_lists_tables_and_absolute_links(cli, tmp_path):
    assert cli("read", "guide.html", "-o", "guide.md").status == 0
    assert (tmp_path / "guide.md").read_text("utf-8").split("\n\n") == [
        "# Descaling",
        "Use **vinegar** once a month, as [hard water](https://acme.example/help/water#hard) "
        "leaves scale on the element.",
        "## Steps",
        "1. Fill the kettle to the mark.\n2. Boil it, and leave it for an hour.",
        "![A clean kettle](https://acme.example/help/kettle.jpg)",
        "| Water | Weeks |\n| --- | --- |\n| Hard | 4 |",
        "Never put \\*soap\\* in it, and print this page for later.\n",
    ]


def test_plain_text_has_a_line_for_each_block_and_keeps_cells_apart(cli):
    assert cli("read", "guide.html", "--format", "text").out.splitlines()[2:7] == [
        "Steps",
        "Fill the kettle to the mark.",
        "Boil it, and leave it for an hour.",
        "Water | Weeks",
        "Hard | 4",
    ]


def test_a_table_with_spanning_cells_stays_markdown():
    rows = '<tr><th>Day<th colspan=2 onclick="go()">Hours<tr><td rowspan=2>Monday<td>9<td>12<tr><td>14<td>17'
    assert sitesift.read(f"<table>{rows}</table>").markdown.splitlines() == [
        "| Day | Hours |  |",
        "| --- | --- | --- |",
        "| Monday | 9 | 12 |",
        "|  | 14 | 17 |",
    ]


def test_a_ragged_table_brings_none_of_the_pages_html():
    cells = '<tr><td colspan=100>Fees<tr><td><img src=a.png onerror="go()"><td><form action="go">Pay</form>'
    markdown = sitesift.read(f'<table onclick="go()">{cells}</table>').markdown
    assert markdown.splitlines() == ["| Fees |  |", "| --- | --- |", "| ![](a.png) | Pay |"]


def test_a_table_that_lays_out_a_page_gives_paragraphs():
    page = "<table><tr><td><h1>Notice</h1><p>The pool is closed.<p>It opens in June.</table>"
    assert sitesift.read(page).markdown == "# Notice\n\nThe pool is closed.\n\nIt opens in June."


def test_pages_of_different_shops_give_one_table(cli):
    rows = table(cli("read", "kettle.html", "toaster.html", "--format", "csv"))
    assert [(row["source"], row["price"], row["currency"]) for row in rows] == [
        ("kettle.html", "17.49", "EUR"),
        ("toaster.html", "24.00", "GBP"),
    ]
    assert not rows[1]["name"].startswith("=")


def test_a_table_of_lists_has_a_row_for_each_item_unless_pages_are_asked_for(cli):
    assert [row["date"] for row in table(cli("read", "news.html", "--format", "csv"))][:2] == [
        "1 May 2026",
        "2 May 2026",
    ]
    assert [
        row["items"] for row in table(cli("read", "news.html", "--format", "csv", "--rows", "pages"))
    ] == ["8"]
    assert [row["items"] for row in table(cli("read", "news.html", "kettle.html", "--format", "csv"))] == [
        "8",
        "0",
    ]


def test_a_pages_lists_can_be_shown_and_chosen(cli, tmp_path):
    rows = "".join(f"<tr><td>Pier {number}<td>{number}0 m" for number in range(1, 5))
    (tmp_path / "both.html").write_text(f"{NEWS}<h2>Berths</h2><table><tr><th>Berth<th>Length{rows}</table>")
    headings = [
        line for line in cli("read", "both.html", "--lists").out.splitlines() if line.startswith("List")
    ]
    assert headings[:2] == ["List 1: News, 8 items, the main list", "List 2: Berths, 4 items"]
    assert "Pier 4" in table(cli("read", "both.html", "--list", 2, "--format", "csv"))[3].values()
    ran = cli("read", "both.html", "--list", 9)
    assert (ran.status, ran.out) == (1, "")
    assert "not 9: see --lists" in ran.err


def test_the_overview_shows_the_product_before_the_text(cli):
    shown = [line.split() for line in cli("read", "kettle.html").out.splitlines()]
    assert shown[:3] == [["Product"], ["name", "Steel", "kettle"], ["price", "17.49"]]
    assert ["Text"] in shown


def test_a_page_with_nothing_to_read_gives_empty_readings(cli):
    ran = cli("read", "blank.html", "--format", "jsonl")
    empty = {"title": None, "text": "", "product": None, "items": [], "entities": []}
    assert (ran.status, lines(ran)) == (0, [{"source": "blank.html"} | empty])


def test_a_file_that_is_no_page_gets_one_line_and_the_others_come_out(cli, tmp_path):
    (tmp_path / "photo.html").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    ran = cli("read", "photo.html", "gone.html", "kettle.html", "--format", "jsonl")
    assert (ran.status, [line["source"] for line in lines(ran)]) == (1, ["kettle.html"])
    assert [("photo.html" in line, "gone.html" in line) for line in ran.err.splitlines()] == [
        (True, False),
        (False, True),
    ]


def test_a_run_in_which_every_page_fails_leaves_the_file_as_it_was(cli, tmp_path):
    (tmp_path / "prices.csv").write_text("kept")
    assert cli("read", "gone.html", "-o", "prices.csv").status == 1
    assert (tmp_path / "prices.csv").read_text() == "kept"


def test_links_of_a_fetched_page_start_from_its_url(cli, site):
    site["/news"] = NEWS
    [page] = lines(cli("read", site.url("/news"), "--format", "jsonl"))
    assert page["items"][0]["url"] == site.url("/news/1")


def test_python_is_told_where_a_page_came_from():
    reading = sitesift.read(NEWS, url="https://mirror.example/")
    assert reading.items[0]["url"] == "https://mirror.example/news/1"
    assert "(https://mirror.example/news/1)" in reading.markdown


def test_text_cannot_drive_the_terminal(cli, tmp_path):
    (tmp_path / "odd.html").write_text("<p>Plain \x1b[2Jwords")
    assert cli("read", "odd.html", "--format", "text").out == "Plain [2Jwords\n"
