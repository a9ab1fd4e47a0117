"""The lists of pages that are data."""

import json

import pytest

from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists import read_lists
from sitesift.model.pages import Page


def lists_of(body, name):
    return read_lists(ParsedPage(Page(body.encode(), f"https://town.example/{name}")))


RSS = """<rss><channel><title>Town news</title><item><title>Wall &amp; quay</title><link>/n/1</link>
<pubDate>Sat, 09 Mar 2024 10:00:00 GMT</pubDate>
<description>&lt;p&gt;It &lt;b&gt;stands&lt;/b&gt;.</description>
</item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Town news</title><entry><title>Wall & quay</title>
<link rel="edit" href="/e/1"/><link href="/n/1"/><updated>2024-03-09T10:00:00Z</updated>
<author><name>Town hall</name></author></entry></feed>"""


@pytest.mark.parametrize(
    ("body", "rest"),
    [
        (RSS, {"date": "Sat, 09 Mar 2024 10:00:00 GMT", "description": "It stands."}),
        (ATOM, {"date": "2024-03-09T10:00:00Z", "author.name": "Town hall"}),
    ],
)
def test_a_feed_gives_its_entries(body, rest):
    (found,) = lists_of(body, "feed")
    assert (found.heading, found.is_main) == ("Town news", True)
    assert found.items == [{"title": "Wall & quay", "url": "https://town.example/n/1", **rest}]


def test_the_largest_array_of_a_json_reply_is_its_main_list():
    hits = [
        {"id": 1, "name": "Jug", "price": {"amount": 4.5}, "tags": ["new"]},
        {"id": 2, "name": "Pot", "href": "/p"},
    ]
    main, other = lists_of(json.dumps({"facets": [{"k": "a"}, {"k": "b"}], "data": {"hits": hits}}), "s.json")
    assert [(each.heading, each.is_main) for each in (main, other)] == [("hits", True), ("facets", False)]
    assert main.items == [
        {"title": "Jug", "url": None, "price": "4.5", "id": "1", "tags": ["new"]},
        {"title": "Pot", "url": "https://town.example/p", "price": None, "id": "2", "tags": None},
    ]


def test_the_variants_of_one_product_are_no_main_list():
    product = {"name": "Jug", "price": 4, "variants": [{"size": size, "sku": size} for size in "SML"]}
    assert [found.is_main for found in lists_of(json.dumps(product), "p.json")] == [False]


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("Name;Price;Colour\nJug;4.50;blue\nPot;6\n", "a.csv"),
        (
            "<?xml version='1.0'?><all><g Colour='blue'><name>Jug</name><price>4.50</price></g>"
            "<g><name>Pot</name><price>6</price></g></all>",
            "a.xml",
        ),
    ],
)
def test_csv_and_xml_keep_their_own_names_after_the_usual_ones(body, name):
    assert lists_of(body, name)[0].items == [
        {"title": "Jug", "price": "4.50", "Colour": "blue"},
        {"title": "Pot", "price": "6", "Colour": None},
    ]


@pytest.mark.parametrize(
    ("body", "name"), [("One line.\nAnother.", "a.txt"), ("[1, 2]", "a.json"), ("{", "a.json"), ("", "a.csv")]
)
def test_text_and_plain_values_are_no_list(body, name):
    assert lists_of(body, name) == []
