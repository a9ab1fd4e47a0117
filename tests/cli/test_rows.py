import csv
import json
import sys
from io import StringIO

import pytest

import sitesift
from sitesift.service import Service
from sitesift.service.internal import store_of
from sitesift.store import schema
from sitesift.tables import TABLE_FORMATS
from tests.catalogue import Catalogue
from tests.shop import teapot


def lines_of(ran):
    assert ran.status == 0, ran.err
    return list(map(json.loads, ran.out.splitlines()))


@pytest.fixture
def shops(cli, site):
    """Three watches of one teapot. The second has gone from the dearest to the cheapest."""
    for number, price in enumerate(["24.50", "1,299.00", "19.00"], 1):
        site[f"/{number}"] = teapot(price)
        cli("add", site.url(f"/{number}"), "--price", "--tag", "teapot", "--name", f"Shop {number}")
    for page in (teapot("1,299.00", below="<p>Now in blue too</p>"), teapot("9.90")):
        site["/2"] = page
        cli("check", "--all")


@pytest.fixture
def catalogue(cli, site):
    shop = Catalogue(site, 4)
    cli("add", shop.url, "--gather")
    cli("check")
    return shop


def test_several_price_watches_give_one_table_with_the_cheapest_first(cli, site, shops):
    cheapest, *others = lines_of(cli("rows", "--tag", "teapot", "--sort", "price", "--format", "jsonl"))
    assert [line["watch"] for line in others] == [3, 1]
    assert cheapest.pop("first_seen_at") <= cheapest.pop("at")
    assert cheapest == {
        "watch": 2,
        "watch_name": "Shop 2",
        "source": site.url("/2"),
        "key": site.url("/2"),
        "gone_at": None,
        "data": {"price": "9.90", "currency": "EUR", "stock": "In stock"},
        "parsed": {"price": {"number": 9.9, "currency": "EUR"}},
    }


def test_sorting_prices_in_several_currencies_comes_with_a_warning(cli, site, shops):
    assert cli("rows", "--tag", "teapot", "--sort", "price").err == ""
    site["/4"] = "<h1>Teapot</h1><p class=price>£9.50</p><button>Add to cart</button>"
    cli("add", site.url("/4"), "--price", "--tag", "teapot")
    assert "The prices are in EUR, GBP." in cli("rows", "--tag", "teapot", "--sort", "price").err


def test_the_history_of_fields_has_first_values_and_changes_and_no_other_edit_of_the_page(cli, shops):
    lines = lines_of(cli("rows", 2, 1, "--history", "--format", "jsonl"))
    assert [(line["watch"], line["data"]["price"]) for line in lines] == [
        (1, "24.50"),
        (2, "1299.00"),
        (2, "9.90"),
    ]
    assert lines[1]["key"] == lines[2]["key"]


def test_a_flat_table_has_numbers_and_currencies_beside_the_text(cli, shops):
    rows = list(
        csv.DictReader(StringIO(cli("rows", 1, 2, "--sort", "price", "--descending", "--format", "csv").out))
    )
    assert [
        (row["watch_name"], row["price"], row["price.number"], row["price.currency"]) for row in rows
    ] == [
        ("Shop 1", "24.50", "24.5", "EUR"),
        ("Shop 2", "9.90", "9.9", "EUR"),
    ]


def test_every_format_is_written_by_the_files_ending(cli, shops, tmp_path):
    for known in TABLE_FORMATS.built_in.values():
        path = tmp_path / f"rows{known.suffixes[0]}"
        assert cli("rows", 1, "-o", path) == (0, "", "")
        assert (b"xl/worksheets" if path.suffix == ".xlsx" else b"24.50") in path.read_bytes()


def test_a_terminal_gets_the_columns_that_a_reader_needs(cli, shops, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    header, _, first, *_ = cli("rows", "--tag", "teapot", "--sort", "price").out.splitlines()
    assert header.split() == ["watch", "site", "price", "stock", "at"]
    assert first.split()[:5] == ["Shop", "2", "127.0.0.1", "9.90", "EUR"]


def test_a_row_keeps_its_key_and_its_history_says_when_it_left(cli, catalogue):
    before = lines_of(cli("rows", 1, "--format", "jsonl"))
    catalogue.items[1] |= {"name": "Renamed", "price": "1.50 €"}
    cli("check", 1)
    del catalogue.items[1]
    cli("check", 1)
    assert lines_of(cli("rows", 1, "--format", "jsonl")) == [before[0], *before[2:]]
    first, last = lines_of(cli("rows", 1, "--history", "--key", before[1]["key"], "--format", "jsonl"))
    assert (first["data"], last["data"]["title"]) == (before[1]["data"], "Renamed")
    assert last["parsed"]["price"] == {"number": 1.5, "currency": "EUR"}
    assert last["gone_at"] >= last["at"]


def test_records_that_an_earlier_release_read_are_rows_before_the_next_check_and_keep_their_keys(cli, site):
    def page(*prices):
        return "<ul>" + "".join(map("<li><b>{}</b> <i>${}</i>".format, ("Kettle", "Jug", "Cup"), prices))

    site["/"] = page(20, 9, 4)
    wrapper = sitesift.learn(
        page(20, 9, 4), [{"name": "Kettle", "price": "$20"}, {"name": "Jug", "price": "$9"}]
    )
    with sitesift.Monitor() as monitor:
        monitor.check(monitor.add(site.url(), wrapper=wrapper))
    with Service.open() as service, store_of(service).database.writing() as connection:
        connection.execute(schema.list_rows.delete())
        connection.execute(schema.watches.update().values(state="{}"))
    before = lines_of(cli("rows", 1, "--format", "jsonl"))
    assert [line["data"]["price"] for line in before] == ["$20", "$9", "$4"]
    site["/"] = page(20, 8, 4)
    cli("check", 1)
    *first, change = lines_of(cli("rows", 1, "--history", "--format", "jsonl"))
    assert (first, change["key"], change["data"]["price"]) == (before, before[1]["key"], "$8")


def test_the_counters_and_ages_of_items_make_no_line(cli, site):
    def page(hours):
        story = '<li><a href="/{0}">The council debates plan {0}</a> <i>{1} hours ago</i> <b>{2} comments</b>'
        return f"<h1>News</h1><ul>{''.join(story.format(n, hours + n, 3 * hours + n) for n in range(6))}</ul>"

    site["/"] = page(2)
    cli("add", site.url(), "--items")
    site["/"] = page(5)
    cli("check", 1)
    assert len(lines_of(cli("rows", 1, "--history", "--format", "jsonl"))) == 6


def test_a_login_that_was_typed_in_the_url_is_in_no_row(cli, site):
    site["/teapot"] = teapot("24.50")
    for url, flag in ((Catalogue(site, 4).url, "--gather"), (site.url("/teapot"), "--price")):
        cli("add", url.replace("//", "//ann:secret@"), flag)
    cli("check")
    ran = cli("rows", "1", "2", "--format", "jsonl")
    assert (len(lines_of(ran)), "secret" in ran.out) == (5, False)


def test_python_gives_the_same_rows(cli, catalogue):
    with sitesift.Monitor() as monitor:
        assert monitor.rows(1) == lines_of(cli("rows", 1, "--format", "jsonl"))
        flat = monitor.rows(1, history=True, flat=True)
    assert [row["price.number"] for row in flat] == [float(item["price"][:-2]) for item in catalogue.items]


def test_a_field_keeps_its_name_where_a_column_of_ours_has_it_too(cli, site):
    site["/"] = teapot()
    cli("add", site.url(), "--field", "key=24.50")
    [row] = csv.DictReader(StringIO(cli("rows", 1, "--format", "csv").out))
    assert (row["key"], row["key_"]) == ("24.50", site.url())


def test_rows_outlast_pruning_a_backup_and_an_export_that_is_imported_again(cli, catalogue, tmp_path):
    catalogue.items[0]["price"] = "1.50 €"
    cli("check", 1)
    history = lines_of(cli("rows", 1, "--history", "--format", "jsonl"))
    for command in (
        ("prune", "--keep-versions", 1),
        ("export", "-o", tmp_path / "watches.yaml"),
        ("import", tmp_path / "watches.yaml"),
        ("backup", tmp_path / "backup.db"),
        ("remove", 1),
        ("restore", tmp_path / "backup.db"),
    ):
        assert cli(*command).status == 0
    assert lines_of(cli("rows", 1, "--history", "--format", "jsonl")) == history
    assert len(history) == 5


def test_an_exported_catalogue_is_gathered_again_elsewhere_without_an_alert(
    cli, catalogue, tmp_path, monkeypatch
):
    cli("export", "-o", tmp_path / "watches.yaml")
    monkeypatch.setenv("SITESIFT_DB", str(tmp_path / "other.db"))
    cli("import", tmp_path / "watches.yaml")
    assert "has not been checked yet" in cli("rows", 1).err
    assert lines_of(cli("check", "--json"))[0]["alert"] is False
    assert len(lines_of(cli("rows", 1, "--format", "jsonl"))) == 4


def test_the_rows_of_a_failing_watch_come_with_a_warning(cli, site, shops):
    del site.pages["/1"]
    cli("check", 1)
    ran = cli("rows", 1)
    assert (ran.status, "24.50" in ran.out, "may be out of date" in ran.err) == (0, True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "name a watch"),
        ((9,), "there is no watch"),
        ((2,), "has no rows"),
        (("--tag", "none"), "no watch with rows has the tag"),
        ((1, "--sort", "colour"), "choose from price"),
        ((1, "--descending"), "needs --sort"),
        ((1, "-o", "rows.pdf"), "does not tell a format"),
    ],
)
def test_trouble_is_one_line(cli, site, arguments, cause):
    site["/"] = teapot()
    cli("add", site.url(), "--price")
    cli("add", site.url())
    ran = cli("rows", *arguments)
    assert (ran.status, ran.out, ran.err.count("\n"), cause in ran.err) == (2, "", 1, True)
