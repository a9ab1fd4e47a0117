import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitesift.document.parsed import ParsedPage
from sitesift.extract.entities import read_entities
from sitesift.extract.products import PRODUCT_FIELDS, read_product
from sitesift.model.pages import Page
from tests.extract.products.shop import BUY, CARDS, NAME, URL, json_ld, offer, page, product, product_in

KETTLE = {
    "name": "Steel kettle",
    "price": "19.99",
    "currency": "EUR",
    "stock": "In stock",
    "sku": "K-17",
    "list_price": "24.99",
    "brand": "Acme",
    "gtin": "4006381333931",
    "image": "https://shop.example/img/kettle.jpg",
}
DATA = {
    "title": "Steel kettle",
    "sku": "K-17",
    "brand": {"name": "Acme"},
    "ean": "4006381333931",
    "images": [{"url": "/img/kettle.jpg"}],
    "price": {"current": 19.99, "original": 24.99, "currency": "EUR"},
    "in_stock": True,
}
STATE = {"related": [{"title": "Mug", "price": 4}], "page": DATA}
LIST_PRICE = {"price": 24.99, "priceType": "https://schema.org/StrikethroughPrice"}
SOURCES = {
    "json-ld": page(
        NAME,
        json_ld(
            product(
                offer("19.99", priceCurrency="EUR", priceSpecification=LIST_PRICE),
                sku="K-17",
                brand={"@type": "Brand", "name": "Acme"},
                gtin13="4006381333931",
                image={"@type": "ImageObject", "url": "img/kettle.jpg"},
            )
        ),
    ),
    "in sight": page(
        f"""<img src=/logo.png><img src=data:, data-src=/img/kettle.jpg>{NAME}<p>Art.-Nr.: K-17</p>
        <p><s>24,99 €</s> 19,99 €</p><button>In den Warenkorb</button>
        <table><tr><th>Marke</th><td>Acme</td></tr><tr><th>EAN</th><td>4006381333931</td></tr></table>"""
    ),
    "script": page(
        "<div id=root></div>",
        f"<script>window.state = {json.dumps(STATE)}</script>",
    ),
    "json": ParsedPage(Page(json.dumps({"item": DATA, "shipping": {"price": 4}}).encode(), URL)),
    "jsonp": ParsedPage(Page(f"show({json.dumps(DATA)})".encode(), URL)),
    "xml": ParsedPage(
        Page(
            b"""<?xml version="1.0"?><product sku="K-17"><name>Steel kettle</name><brand>Acme</brand>
            <price currency="EUR">19.99</price><old_price>24.99</old_price><stock>3</stock>
            <ean>4006381333931</ean><image>/img/kettle.jpg</image></product>""",
            URL,
        )
    ),
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_gives_the_same_columns(source):
    found = read_product(SOURCES[source])
    assert (found, tuple(found)) == (KETTLE, PRODUCT_FIELDS)


def reply(data):
    return read_product(ParsedPage(Page(json.dumps(data).encode())))


@pytest.mark.parametrize(
    "data",
    [
        {"name": "Kettle", "prices": {"price": "1999", "currency_minor_unit": 2}},
        {"name": "Kettle", "price": {"value": {"centAmount": 1999}}},
        {"title": "Kettle", "variants": [{"price": 1999, "public_title": "1 l"}]},
        {"name": "Kettle", "price": "24.99", "salePrice": "19,99 €"},
        [{"name": "Kettle", "price": 19.99}],
        {"price": 19.99},
        {
            "title": "Kettle",
            "variants": [{"price": 9, "available": False}, {"price": 19.99, "available": True}],
        },
    ],
    ids=range(7),
)
def test_a_reply_gives_its_price_however_it_is_nested(data):
    assert reply(data)["price"] == "19.99"


@pytest.mark.parametrize(
    "data",
    [
        {"items": [{"name": "Kettle", "price": 19}, {"name": "Mug", "price": 4}]},
        {"basic": {"name": "Basic", "price": 5}, "pro": {"name": "Pro", "price": 9}},
        {"name": "Leeds", "temperature": 12},
        [],
    ],
    ids=range(4),
)
def test_a_reply_with_several_products_or_none_gives_none(data):
    assert reply(data) is None


PLANS = "".join(
    f"<div><h3>Plan {n}</h3><p class=price>${n}9</p><a href=/join>Start</a></div>" for n in (1, 4, 9)
)


@pytest.mark.parametrize(
    ("body", "head", "url"),
    [
        (f"{NAME}<p>The firm that makes it was fined $300 last year.</p>", "", URL),
        (f"{NAME}<p class=price>$19.99</p>", json_ld({"@type": "NewsArticle", "headline": "Kettles"}), URL),
        (f"<h1>Mugs</h1><ul>{CARDS}</ul><a href=/cart>Cart</a>", "", URL),
        (f"<h1>Welcome</h1><p class=price>$19.99</p>{BUY}", "", "https://shop.example/en/?utm_source=mail"),
        (f"<h1>Plans</h1>{PLANS}", "", URL),
        (
            f"{NAME}<p>£12.00</p>",
            json_ld({"@type": "MusicEvent", "name": "Steel kettle", "offers": offer(12)}),
            URL,
        ),
        ("", "", URL),
    ],
    ids=["story", "article", "category", "home", "plans", "event", "empty"],
)
def test_a_page_that_is_not_about_one_product_gives_none(body, head, url):
    assert product_in(body, head, url) is None


@pytest.mark.parametrize(
    "body", [b"", b"Kettles, $5", b"a,b\n1,2", b"\x89PNG\r\n", b"%PDF-1.4", b"{broken", b"<rss/>"]
)
def test_a_page_of_another_format_gives_none(body):
    assert read_product(ParsedPage(Page(body))) is None


@pytest.mark.parametrize(
    ("shown", "stated", "url", "sku"),
    [
        ("<p>Product code: 5045</p>", "238440995", URL, "5045"),
        ("<p>Model: TR-1047</p>", "K-17", URL, "K-17"),
        ("<p>Cod produs: DR2401</p>", None, URL, "DR2401"),
        ("<dl><dt>Item #</dt><dd>002.937.72</dd></dl>", None, URL, "002.937.72"),
        ("<p class=product-id>Tootekood 763127</p>", None, URL, "763127"),
        ("<p>Oglas 7221815</p>", None, f"{URL}-7221815.html", "7221815"),
        ("<ul><li>SKU: 101<li>SKU: 102<li>SKU: 103</ul>", "SET-1", URL, "SET-1"),
        ("<p>Art and craft, 100 ways</p><div class=related><p>SKU: M-4</p></div>", None, URL, None),
    ],
)
def test_the_sku_is_the_code_that_the_shop_shows(shown, stated, url, sku):
    head = json_ld(product(offer(5), sku=stated))
    assert product_in(f"{NAME}<p>$5.00</p>{BUY}{shown}", head, url)["sku"] == sku


def test_a_gtin_with_a_wrong_check_digit_is_left_out():
    assert product_in(NAME, json_ld(product(offer(5), gtin="4006381333932")))["gtin"] is None


def test_the_name_is_without_the_shops_and_without_hidden_words():
    heading = "<h1><span class=x>Details about</span> Steel kettle of two litres</h1>"
    markup = f"<title>Steel kettle of two litres | Acme</title>{heading}<p class=price>$5.00</p>{BUY}"
    assert read_product(ParsedPage(Page.of_markup(markup)))["name"] == "Steel kettle of two litres"
    assert product_in(NAME, json_ld(product(offer(5), "Steel kettle | Acme")))["name"] == "Steel kettle"


def test_the_image_of_a_saved_page_is_found_from_its_canonical_address():
    head = f"<link rel=canonical href={URL}>" + json_ld(product(offer(5), image="/k.jpg"))
    assert product_in(NAME, head, "saved.html")["image"] == "https://shop.example/k.jpg"


KEYS = "@type @graph @id name offers price priceSpecification hasVariant availability url image sku variants"
KEYS += (
    " currency stock location baseSalary value recipeInstructions itemListElement priceValidUntil totalTime"
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.sampled_from(
        ["Product", "Event", "Recipe", "JobPosting", "", "1e999", "9" * 40, "٣", "²", "//[", "\ud800"]
    ),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=6)
    ),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(["Product", "Event", "Recipe", "JobPosting"]), VALUES, VALUES)
def test_data_of_any_shape_gives_plain_text_or_nothing(kind, first, second):
    data = {
        "@type": kind,
        "name": "Steel kettle",
        "offers": first,
        **(second if isinstance(second, dict) else {}),
    }
    for source in page(f"{NAME}<p>$5</p>", json_ld(data)), ParsedPage(Page(json.dumps(data).encode())):
        assert all(value is None or value.encode() for value in (read_product(source) or {}).values())
        assert json.dumps(read_entities(source), ensure_ascii=False).encode()
