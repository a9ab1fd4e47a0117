import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesift.document import check_scope, filters, read
from sitesift.document.text import normalise
from sitesift.errors import InputError, PageError
from sitesift.model.options import Scope
from sitesift.model.pages import MAX_PAGE_BYTES, Page

SHOP = """<title>Shop</title><nav><a href=/>Home</a></nav>
<main><h1>Kettle</h1><p>Now <span class=price data-cents=1999>19.99</span> EUR<p class=ad>Buy socks
<ul><li>Steel<li>Glass<li>Steel</ul></main><script id=state>stock = 4</script>"""
RECORDS = '{"at": 1, "items": [{"name": "Oak", "price": 5}, {"name": "Ash", "price": 6}]}'
STOCK = '<?xml version="1.0"?><s:Stock xmlns:s="u" at="1"><s:Item id="a"><Count>4</Count></s:Item></s:Stock>'


def texts(markup, **scope):
    return [block.text for block in read(Page.of_markup(markup), Scope.from_json(scope)).blocks]


def pdf(text, created):
    stream = f"BT /F 12 Tf 20 50 Td ({text}) Tj ET"
    return Page(
        f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length {len(stream)}>> stream
{stream}
endstream endobj
5 0 obj <</CreationDate(D:{created})/Title(Fees)>> endobj
trailer <</Root 1 0 R/Info 5 0 R>>""".encode()
    )


@pytest.mark.parametrize(
    ("body", "address", "content_type", "expected"),
    [
        (b'{"a": 1}', "", "text/html", "json"),
        (b'{"a": 1}\n{"a": 2}\n', "", "", "json"),
        (b'{"a": "<p>x</p>"', "a.json", "", "text"),
        (b"[Draft] <b>Terms</b>", "", "text/html", "html"),
        (b"<!doctype html><p>a", "a.txt", "text/plain", "html"),
        (b"Use <b>bold</b>", "a.txt", "", "text"),
        (b"Write to <help@example.org>", "", "", "text"),
        (b'<?xml version="1.0"?><html><p>a</p></html>', "", "application/xml", "html"),
        (b'<?xml version="1.0"?><rss><channel/></rss>', "", "text/html", "feed"),
        (b"<rss><channel>", "", "application/rss+xml", "text"),
        (b"<a><b/></a>", "", "text/xml", "xml"),
        (b"a,b", "https://example.com/a.CSV?x=1", "application/octet-stream", "csv"),
        (b"\x89PNG\r\n\x1a\n", "", "text/html", "binary"),
        (random.Random(0).randbytes(500), "", "text/html", "binary"),
        (bytes(500), "", "text/html", "binary"),
        (b"<p>a stray \0 byte", "", "text/html", "html"),
        (b"", "", "", "text"),
    ],
)
def test_the_bytes_decide_the_format_before_their_label(body, address, content_type, expected):
    assert read(Page(body, address, content_type)).format == expected


def test_blocks_know_their_heading_and_whether_they_are_items():
    document = read(Page.of_markup(SHOP))
    assert document.title == "Shop"
    assert [block[:3] for block in document.blocks[2:6]] == [
        ("Kettle", None, False),
        ("Now 19.99 EUR", "Kettle", False),
        ("Buy socks", "Kettle", False),
        ("Steel", "Kettle", True),
    ]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<table><tr><td><p>Oak</p><td><div>5</div></table>", ["Oak 5"]),
        ("<table><tr><td><h2>Menu</h2>Soup<td>Hours</table>", ["Menu", "Soup Hours"]),
        ("<p>a<br>b<br> <br>c", ["a b", "c"]),
        ("<pre>a  b\nc</pre>", ["a b", "c"]),
        ("<p>a <img alt=Map src=/m.png> b", ["a b", "[image] Map (/m.png)"]),
        ("<picture><source srcset=/m-2x.webp><img src=/m.png></picture>", ["[image] (/m.png)"]),
        ("<p><span>Ket</span><span>tle</span>", ["Kettle"]),
        ("<body hidden><p>a<noscript>Enable scripts</noscript>", ["a"]),
        (
            RECORDS,
            ["at: 1", "items[].name: Oak", "items[].price: 5", "items[].name: Ash", "items[].price: 6"],
        ),
        (STOCK, ['Stock at="1"', 'Item id="a"', "Count: 4"]),
    ],
)
def test_a_page_is_split_into_what_a_reader_takes_as_one_thing(markup, expected):
    assert texts(markup) == expected


def test_csv_is_read_by_row_whatever_its_quoting_and_delimiter():
    for body in (b'name,note\r\n"Oak","a\nb"\r\n', b'name;note\nOak;"a b"'):
        assert [block.text for block in read(Page(body, "a.csv")).blocks] == ["name | note", "Oak | a b"]


def test_a_pdf_is_its_text_whenever_it_was_made():
    first, remade, edited = map(read, (pdf("Fee: 5", 2024), pdf("Fee: 5", 2025), pdf("Fee: 6", 2025)))
    assert (first.title, first.blocks[0].text) == ("Fees", "Fee: 5")
    assert first.same_as(remade)
    assert not first.same_as(edited)


def test_a_pdf_that_cannot_be_read_says_why(monkeypatch):
    with pytest.raises(PageError, match="damaged"):
        read(Page(b"%PDF-1.4 and no more"))
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(PageError, match=r"sitesift\[pdf\]"):
        read(pdf("a", 2024))


def test_xml_entities_reach_no_file(tmp_path):
    (secret := tmp_path / "secret").write_text("classified")
    markup = f'<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e SYSTEM "{secret.as_uri()}">]><r>&e;</r>'
    assert "classified" not in " ".join(texts(markup))


@pytest.mark.parametrize(
    "markup",
    [
        "<div>" * 20_000,
        "[" * 300 + "]" * 300,
        "[" * 100_000,
        '<?xml version="1.0"?>' + "<r>" * 220 + "</r>" * 220,
        '<?xml version="1.0"?>' + "<r>" * 9000 + "</r>" * 9000,
        " " * (MAX_PAGE_BYTES + 1),
    ],
    ids=len,
)
def test_a_page_past_a_limit_is_refused(markup):
    with pytest.raises(PageError, match="limit"):
        texts(markup)


def test_a_page_that_never_closes_its_tags_is_still_read():
    assert len(texts("<div>row" * 1000)) == 1000


@pytest.mark.parametrize(
    ("markup", "scope", "expected"),
    [
        (SHOP, {"select": ".price"}, ["19.99"]),
        (SHOP, {"select": ["li:first-child", "//h1"]}, ["Kettle", "Steel"]),
        (SHOP, {"select": "//span/@data-cents"}, ["1999"]),
        (SHOP, {"select": "//h1/text()"}, ["Kettle"]),
        (SHOP, {"select": "#state"}, ["stock = 4"]),
        (SHOP, {"select": "main", "ignore": [".ad", "//ul", "span", "$.at"]}, ["Kettle", "Now EUR"]),
        (SHOP, {"select": "p", "ignore_text": "BUY", "ignore_regex": r"\d+\.\d+"}, ["Now EUR"]),
        (SHOP, {"select": "li", "filters": ["dedupe", "sort"]}, ["Glass", "Steel"]),
        (SHOP, {"filters": ["keep:EUR|socks", "drop:^Buy", r"replace:(\d+)\.=>\1,"]}, ["Now 19,99 EUR"]),
        (SHOP, {"filters": r"extract:([\d.]+) EUR"}, ["19.99"]),
        (RECORDS, {"select": "$.items[?@.price > 5]", "ignore": "$..name"}, ["items[].price: 6"]),
        (STOCK, {"select": "//s:Item/Count"}, ["Count: 4"]),
        (STOCK, {"select": "Item > Count"}, ["Count: 4"]),
        (STOCK, {"ignore": ["//@at", "Count"]}, ['Item id="a"']),
    ],
)
def test_a_scope_narrows_the_blocks(markup, scope, expected):
    assert texts(markup, **scope) == expected


def test_main_content_leaves_out_the_menu():
    assert set(texts(SHOP)) - set(texts(SHOP, main_content=True)) >= {"Home"}


@pytest.mark.parametrize("scope", [{"ignore": "b"}, {"ignore_regex": r"\d+"}, {"ignore_text": "visitor"}])
def test_what_is_ignored_changes_no_hash(scope):
    pages = (Page.of_markup(f"<h2><b>Visitor {n}</b></h2><p>Open") for n in (1, 22))
    old, new = (read(page, Scope.from_json(scope)) for page in pages)
    assert old.same_as(new)


def test_the_tree_is_whole_and_untouched_whatever_the_scope():
    narrow = read(Page.of_markup(SHOP), Scope(select=(".missing",), ignore=("nav",)))
    assert not narrow.matched
    assert narrow.dom.html == read(Page.of_markup(SHOP)).dom.html


@pytest.mark.parametrize(
    "scope",
    [
        *({"select": selector} for selector in ("div[", "//a[", "$.[[", "")),
        *({"ignore_regex": pattern} for pattern in ("(", "a{999999999}")),
        *({"filters": text} for text in ("shuffle", "replace:a", r"replace:a=>\2")),
    ],
    ids=str,
)
def test_a_bad_scope_is_refused_before_any_page_is_read(scope):
    with pytest.raises(InputError):
        check_scope(Scope.from_json(scope))


def test_a_slow_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(filters, "MAX_PATTERN_SECONDS", 0.02)
    with pytest.raises(PageError, match="simplify"):
        texts("a" * 60 + "!", ignore_regex="(a|aa)+$")


@given(st.text(st.sampled_from([*(space for space in map(chr, range(0x3001)) if space.isspace()), "a", "é"])))
def test_a_long_text_is_normalised_as_its_parts_are(text):
    assert normalise(f"{text} " * 2000) == " ".join([normalise(text)] * 2000).strip()


@pytest.mark.parametrize("markup", ["<a<script>Tea", "<p <style>Tea", "<a<!-->Tea"])
def test_a_name_may_hold_what_looks_like_a_tag(markup):
    assert [block.text for block in read(Page.of_markup(f"<html>{markup}")).blocks] == ["Tea"]


def test_a_line_break_in_a_media_address_stays_within_its_block():
    document = read(Page.of_markup('<video src="/a%0Ab.mp4"></video><p>Tea'))
    assert document.keys == ["[media]/a b.mp4", "Tea"]
