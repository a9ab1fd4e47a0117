import json

import pytest

from sitesift.extract.products import find_offer
from tests.extract.pages import parsed

URL = "https://shop.example/kettle"
BUY = "<button>Add to basket</button>"


def offer_in(body, head="", url=URL):
    markup = f"<html><head><title>Steel kettle | Acme</title>{head}</head><body>{body}</body></html>"
    found = find_offer(parsed(markup, url))
    return found["price"], found["stock"]


def json_ld(data):
    return (
        f'<script type="application/ld+json">{data if isinstance(data, str) else json.dumps(data)}</script>'
    )


def offer(price, availability="InStock", **more):
    return {"@type": "Offer", "price": price, "availability": f"https://schema.org/{availability}", **more}


def product(offers, name="Steel kettle", **more):
    return {"@type": "Product", "name": name, "offers": offers, **more}


SPECIFICATIONS = [{"price": 25, "priceType": "https://schema.org/ListPrice"}, {"price": 19.99}]


@pytest.mark.parametrize(
    "data",
    [
        product(offer("19.99")),
        product(offer("19,99 €")),
        {"@graph": [product({"@id": "#offer"}), offer(19.99, **{"@id": "#offer"})]},
        {"@type": "ItemPage", "mainEntity": product([offer(19.99)])},
        product({"@type": "AggregateOffer", "lowPrice": 19.99, "highPrice": 30, "availability": "InStock"}),
        product({"@type": "AggregateOffer", "offers": [offer(24), offer(19.99)]}),
        product(offer(None, priceSpecification=SPECIFICATIONS)),
        product([offer(9, "OutOfStock"), offer(12, itemCondition="UsedCondition"), offer(19.99)]),
        {"@type": "ProductGroup", "hasVariant": [product(offer(29)), product(offer(19.99))]},
        [product(offer(5), "Tea towel"), product(offer(19.99), isRelatedTo=product(offer(3), "Mug"))],
        """//<![CDATA[
        {"@type": "Product", "name": "Ann\\'s
        kettle", /* sic */ "offers": {"price": "19.99", "availability": "http://schema.org/InStock",},};
        //]]>""",
    ],
    ids=range(11),
)
def test_json_ld_gives_the_products_own_offer(data):
    assert offer_in("", json_ld(data)) == ("19.99", "In stock")


def test_the_variant_that_the_address_names_wins():
    data = product([offer(10, url="/kettle?variant=1"), offer(20, "SoldOut", url="/kettle?variant=2")])
    assert offer_in("", json_ld(data), f"{URL}?variant=2") == ("20.00", "Out of stock")


@pytest.mark.parametrize(
    "markup",
    [
        """<div itemscope itemtype="https://schema.org/Product"><div itemprop="offers" itemscope>
        <meta itemprop="price" content="1299"><link itemprop="availability" href="https://schema.org/PreOrder">""",
        """<div vocab="https://schema.org/" typeof="Product"><div property="offers" typeof="Offer">
        <meta property="price" content="1,299.00"><link property="availability" href="https://schema.org/PreOrder">""",
        '<meta property="product:price:amount" content="1299.0">'
        '<meta property="og:availability" content="preorder">',
        "<h1>Steel kettle</h1><p>1.299,00 €</p><p>Jetzt vorbestellen</p>",
    ],
    ids=["microdata", "rdfa", "open graph", "visible"],
)
def test_every_source_is_spelled_one_way(markup):
    assert offer_in(markup) == ("1299.00", "Pre-order")


def test_the_visible_page_fills_in_what_the_data_lacks():
    body = "<h1>Steel kettle</h1><p>$19.99</p><p>Sold out</p>"
    assert offer_in(body, json_ld(product({"price": 0})) + json_ld("{broken")) == ("19.99", "Out of stock")


CARDS = "".join(
    f'<li><a href="/{n}"><img src="{n}.jpg">Mug</a><p class="price">$4.00</p></li>' for n in range(3)
)


@pytest.mark.parametrize(
    "prices",
    [
        "<p>Price: <span>19.99</span> EUR</p>",
        '<p class="price"><del>$25.00</del> <ins>$19.99</ins></p>',
        '<p><span class="price oldPrice">£25</span><span class="price">£19.99</span></p>',
        "<p>Was $25.00, save $5.01, now $19.99</p>",
        "<table><tr><td>List price:</td><td>$25.00</td></tr><tr><td>Price:</td><td>$19.99</td></tr></table>",
        '<p class="price">$1.70/month</p><p>or 4 payments of $5.00</p><p>$19.99</p>',
        "<p>Free delivery over £50</p><p>£3.50 shipping</p><p>£19.99</p>",
        "<p><span>$</span><span>19</span><sup>99</sup></p>",
        "<p>19<sup>,99 €</sup></p>",
        '<p class="price" hidden>$1.00</p><p>19,99 zł</p>',
        f"<ul>{CARDS}</ul><p>$19.99</p>",
    ],
    ids=range(11),
)
def test_the_current_price_is_told_from_other_amounts(prices):
    body = f'<header><span class="price">$42.00</span></header><h1>Steel kettle</h1>{prices}{BUY}'
    assert offer_in(body) == ("19.99", "In stock")


@pytest.mark.parametrize(
    ("shown", "stock"),
    [
        ("<p>Only 3 left</p>", "In stock"),
        ("<p>Auf Lager</p>", "In stock"),
        ("<p>Nicht auf Lager</p>", "Out of stock"),
        ("<p>Rupture de stock</p>", "Out of stock"),
        ("<p>在庫切れ</p>", "Out of stock"),
        ("<button>Email me when back in stock</button>", "Out of stock"),
        ("<p>Available on backorder</p>", "Back-order"),
        ("<p>No longer available</p>", "Discontinued"),
        (f'<label>Red: sold out</label><p style="display: none">Sold out</p>{BUY}', "In stock"),
        ("<button disabled>Add to basket</button>", None),
        ("", None),
    ],
)
def test_stock_is_told_in_the_same_few_words(shown, stock):
    assert offer_in(f'<h1>Steel kettle</h1><p class="price">$19.99</p>{shown}') == ("19.99", stock)


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<h1>Steel kettle</h1><p>The firm that makes it was fined $300 last year, the court said.</p>",
        f"<h1>Mugs</h1><ul>{CARDS}</ul>",
        json_ld({"@type": "ItemList", "itemListElement": [product(offer(4), "Mug")]}),
        json_ld("[" * 100_000),
    ],
    ids=range(5),
)
def test_a_page_with_no_offer_of_its_own_gives_none(body):
    assert offer_in(body) == (None, None)
