import csv
import io
import json
import os
import pty
import subprocess
import sys

import pytest

from tests.extract.pages import data_sheet
from tests.extract.records.lists import shown
from tests.gather.shop import ITEMS, item_page

FIRST = {"name": ITEMS[0]["name"], "price": ITEMS[0]["price"]}
FLAGS = [part for pair in FIRST.items() for part in ("--field", "=".join(pair))]


@pytest.fixture(autouse=True)
def pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pages" / "0_files").mkdir(parents=True)
    (tmp_path / "pages" / "0_files" / "advert.html").write_text("<p>Buy now")
    for number, item in enumerate(ITEMS[:3]):
        (tmp_path / "pages" / f"{number}.html").write_bytes(item_page(item))


@pytest.fixture
def wrapper(cli):
    assert cli("learn", "pages/0.html", *FLAGS, "-o", "shop.json").status == 0
    return "shop.json"


def data(cli, wrapper, *pages):
    return [
        json.loads(line)["data"]
        for line in cli("extract", wrapper, *pages, "--format", "jsonl").out.splitlines()
    ]


@pytest.mark.parametrize(("count", "rest"), [(30, "… and 22 more"), (2500, "… and about 2,492 more")])
def test_learn_previews_the_first_rows_of_a_list_and_counts_the_rest(cli, tmp_path, count, rest):
    rows = "".join(f"<tr><td>Item {number}<td>{number}.50" for number in range(count))
    (tmp_path / "list.html").write_text(f"<table><tr><th>Name<th>Price{rows}</table>")
    lines = cli("learn", "list.html", "-o", "list.json").out.splitlines()
    assert [line.split("  ")[0] for line in lines[2:]] == [*(f"Item {number}" for number in range(8)), rest]


def test_learn_previews_what_it_finds_on_each_page(cli):
    ran = cli("learn", "pages", *FLAGS, "-o", "shop.json")
    assert ran.status == 0
    assert [line.split("  ")[0] for line in ran.out.splitlines()[2:]] == [item["name"] for item in ITEMS[:3]]


def in_a_terminal(*arguments):
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "wb") as both:
        subprocess.run([sys.executable, "-m", "sitesift", *arguments], stdout=both, stderr=both, check=True)
        return shown.read(10_000).decode()


def test_fields_past_the_first_dozen_are_folded_away_in_a_terminal_and_nowhere_else(cli, tmp_path):
    for number in range(2):
        (tmp_path / f"{number}.html").write_text(data_sheet(number))
    learned = cli("learn", "0.html", "1.html", "-o", "all.json")
    assert len(learned.out.splitlines()[2:]) == 12
    assert "12 of 15 fields. For all: sitesift wrapper show all.json" in learned.err

    folded = in_a_terminal("extract", "all.json", "0.html")
    assert folded.count("fact_") == 11
    assert "12 of 15 fields. For all, add --all-columns" in folded
    assert in_a_terminal("extract", "all.json", "0.html", "--all-columns").count("fact_") == 14
    assert cli("extract", "all.json", "0.html").out.count("fact_") == 14


def test_the_values_may_be_those_of_any_of_the_pages(cli):
    assert cli("learn", "pages/1.html", "pages/0.html", *FLAGS, "-o", "shop.json").status == 0
    assert data(cli, "shop.json", "pages/0.html") == [FIRST]


def test_a_line_has_the_source_the_text_and_what_was_parsed(cli, wrapper):
    line = json.loads(cli("extract", wrapper, "pages/0.html", "--format", "jsonl").out)
    assert (line["source"], line["data"]) == ("pages/0.html", FIRST)
    assert line["parsed"] == {"price": {"number": float(FIRST["price"].split()[0]), "currency": "EUR"}}
    assert 0.5 < line["confidence"]["price"] <= 1


def test_the_format_follows_the_name_of_the_file(cli, wrapper, tmp_path):
    assert cli("extract", wrapper, "pages", "-o", "out.csv", "--parsed").status == 0
    header, *rows = csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8")))
    assert (header, len(rows)) == (["source", "name", "price", "price.number", "price.currency"], 3)


def test_a_page_that_fails_is_reported_and_the_rest_come_out(cli, wrapper, site):
    site["/item"] = item_page(ITEMS[4])
    ran = cli("extract", wrapper, "gone.html", site.url("/gone"), site.url("/item"), "--format", "json")
    assert (ran.status, [row["data"]["name"] for row in json.loads(ran.out)]) == (1, [ITEMS[4]["name"]])
    assert ["gone" in line for line in ran.err.splitlines()] == [True, True]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["extract", "shop.json", "gone.html", "-o", "pages/1.html"], 1, "gone.html"),
        (["extract", "shop.json", "pages", "-o", "pages/1.html"], 2, "also an input"),
        (["extract", "pages/0.html", "pages/2.html", "-o", "pages/1.html"], 2, "pages/0.html"),
        (["extract", "shop.json", "pages", "-o", "nowhere/out.csv"], 2, "no folder"),
        (["learn", "pages/0.html", "--field", "name=Zebra", "-o", "pages/1.html"], 2, "Zebra"),
        (["learn", "pages/0.html", "--field", "name", "-o", "pages/1.html"], 2, "NAME=VALUE"),
        (["learn", "gone.html", "-o", "pages/1.html"], 2, "gone.html"),
        (["wrapper", "drop", "shop.json", "colour"], 2, "no field"),
        (["wrapper", "teach", "shop.json", "pages/0.html", "--field", "nme=x"], 2, "wrapper add"),
    ],
)
def test_trouble_is_one_line_and_destroys_nothing(cli, wrapper, tmp_path, arguments, status, cause):
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    ran = cli(*arguments)
    assert (ran.status, len(ran.err.splitlines())) == (status, 1)
    assert cause in ran.err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "key", ["pages/0.html", " .\\pages\\0.html ", "0.HTML", "../pages/0.html", "{}/pages/0.html"]
)
def test_examples_are_read_as_people_save_them(cli, tmp_path, encoding, key):
    examples = {key.format(tmp_path): {" name": FIRST["name"].upper(), "price": f"{FIRST['price']} "}}
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/ex.json").write_text(
        json.dumps(examples, indent=1, ensure_ascii=False), encoding, newline="\r\n"
    )
    assert cli("learn", "pages", "--examples", "notes/ex.json", "-o", "shop.json").status == 0
    assert data(cli, "shop.json", "pages/0.html") == [FIRST]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"pages/0.html":\n {"a": "b",}}', "line 2"),
        ('{"pages/0.html": {"a": "b", "a": "c"}}', "twice"),
        ('{"pages/0.html": {"a": {"b": 1}}}', "should be text"),
        ('{"other.html": {"a": "b"}}', "other.html"),
        ("[]", "should look like"),
        ("[" * 100_000, "too deeply"),
    ],
    ids=range(6),
)
def test_a_bad_file_of_examples_is_named_with_its_fault(cli, tmp_path, text, cause):
    (tmp_path / "ex.json").write_text(text)
    ran = cli("learn", "pages", "--examples", "ex.json", "-o", "shop.json")
    assert ran.status == 2
    assert "ex.json" in ran.err
    assert cause in ran.err


def test_records_can_be_given_on_the_command_line(cli, tmp_path):
    page, records = shown("grid_rows", 0)
    (tmp_path / "list.html").write_bytes(page.page.body)
    flags = [
        part for record in records[:2] for pair in record.items() for part in ("--field", "=".join(pair))
    ]
    assert cli("learn", "list.html", "--records", *flags, "-o", "list.json").status == 0
    assert data(cli, "list.json", "list.html") == records


def test_a_wrapper_is_edited_in_place(cli, wrapper):
    assert cli("wrapper", "add", wrapper, "pages/1.html", "--field", f"code={ITEMS[1]['code']}").status == 0
    assert cli("wrapper", "rename", wrapper, "name", "title").status == 0
    assert cli("wrapper", "drop", wrapper, "price").status == 0
    assert (
        cli("wrapper", "teach", wrapper, "pages/1.html", "--field", f"title={ITEMS[1]['name']}").status == 0
    )
    assert data(cli, wrapper, "pages/2.html") == [{"title": ITEMS[2]["name"], "code": ITEMS[2]["code"]}]
    assert json.loads(cli("wrapper", "show", wrapper, "--json").out)["fields"] == ["title", "code"]
    assert ITEMS[1]["code"] in cli("wrapper", "show", wrapper).out
