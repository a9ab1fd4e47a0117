from datetime import UTC, datetime

import pytest

from sitesift.extract.products import find_offer
from tests.extract.products.shop import (
    BUY,
    CARDS,
    NAME,
    URL,
    json_ld,
    offer,
    offer_in,
    page,
    product,
    product_in,
)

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
        r"""{"@type": "Product", "name": "Steel kettle", "description": "A 14" lid, "the best", it says",
        "url": "https://shop.example/kettle"
        "offers": {"price": "19.99", "availability": "http://schema.org/InStock",}};""",
        product(offer(19.990000000000002)),
    ],
    ids=range(13),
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
        "<p><s class=price>£25.00</s> <b>£19.99</b></p>",
        "<p><span class=price data-a-strike=true><i>£25.00</i></span> <span class=price>£19.99</span></p>",
        "<div class=price><div>€</div><div>19</div><div>99</div></div>",
        "<div><div>$19</div><div>.99</div><div>or six payments of $3.34</div></div>",
        "<p class=price><span>19,99 €</span> <span>24,99 €</span></p>",
        "<p class=price>£19.99</p><p class=price>US $26.70</p>",
        "<p class=price>19,99 €</p><p>Back on your card</p><p class=price>0,40 €</p>",
        "<p class=price>19,99 б.р.</p>",
        "<label><input type=radio>1 l $15.00</label><label><input type=radio checked>2 l $19.99</label>",
    ],
    ids=range(20),
)
def test_the_current_price_is_told_from_other_amounts(prices):
    body = f'<header><span class="price">$42.00</span></header><h1>Steel kettle</h1>{prices}{BUY}'
    assert offer_in(body) == ("19.99", "In stock")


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


@pytest.mark.parametrize(
    ("shown", "stated", "price"),
    [
        ("<p class=price>£19<sup>00</sup></p>", "1900", "19.00"),
        ("<p class=price>$2.449</p>", "2.449", "2449.00"),
        ("<p class=price>1,459 €</p>", "1.459", "1.46"),
        ("<p class=price>23,99 €</p>", "19.99", "23.99"),
        ("<p><del>$89.00</del> <ins>$62.00</ins></p>", "89", "62.00"),
        ("<p class=price>From $2.65</p><p>a cup</p>", "60", "60.00"),
        ("<div id=price></div><p>Gift wrap is only $5.00 more</p>", "19.99", "19.99"),
    ],
)
def test_the_price_in_sight_wins_over_the_data_unless_it_is_another_amount(shown, stated, price):
    assert offer_in(NAME + shown + BUY, json_ld(product(offer(stated))))[0] == price


SIZES = {
    "@type": "ProductGroup",
    "name": "Steel kettle",
    "hasVariant": [
        product(offer("29.00"), "Steel kettle, 3 l", sku="K-3"),
        product(offer("24.00", "OutOfStock"), "Steel kettle, 2 l", sku="K-2"),
        product(offer("19.00"), "Steel kettle, 1 l", sku="K-1"),
    ],
}


@pytest.mark.parametrize(
    ("shown", "url"),
    [
        ("<p>$24.00</p>", URL),
        ("<select><option>1 l<option selected>2 l</select>", URL),
        ("<form><input type=hidden name=sku value=K-2></form>", URL),
        ("<p>$19.00</p>", f"{URL}?sku=K-2"),
    ],
)
def test_the_variant_that_is_shown_chosen_or_asked_for_gives_all_its_values(shown, url):
    found = product_in(NAME + shown, json_ld(SIZES), url)
    assert (found["price"], found["stock"], found["sku"]) == ("24.00", "Out of stock", "K-2")


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("<p>$100.00</p>", ("100.00", "USD")),
        ("<p>£79.00</p>", ("79.00", "GBP")),
        ("<p>Delivery: £4.00</p>", ("79.00", "GBP")),
        ("<p class=price>85,00 €</p>", ("85.00", "EUR")),
        ("", ("100.00", "USD")),
    ],
)
def test_the_offer_in_the_pages_currency_applies(shown, expected):
    data = product([offer(100, priceCurrency="USD"), offer(79, priceCurrency="GBP")])
    found = find_offer(page(NAME + shown, json_ld(data)))
    assert (found["price"], found["currency"]) == expected


@pytest.mark.parametrize(("month", "price"), [(1, "30.00"), (3, "20.00"), (4, "30.00")])
def test_an_offer_applies_only_while_it_lasts(month, price):
    sale = offer(20, validFrom="2026-03-01", priceValidUntil="2026-03-31T23:59:00Z")
    shop = page(NAME, json_ld(product([sale, offer(30)])))
    assert find_offer(shop, lambda: datetime(2026, month, 9, tzinfo=UTC))["price"] == price


def test_the_only_offer_applies_though_its_date_was_never_renewed():
    assert offer_in(NAME, json_ld(product(offer(20, priceValidUntil="2019-01-01"))))[0] == "20.00"


TAMPER = "<a href=/tamper>Tamper</a> <span class=price>$18.00</span>"


@pytest.mark.parametrize(
    "suggestions",
    [
        f"<div>{TAMPER}</div><div>{TAMPER}</div>",
        f"<section><h2>You may also like</h2><p>{TAMPER}</p></section>",
        f"<h2>Neighbours on the shelf</h2><div class=tile>{TAMPER}</div>",
        "<div class=related-items><span class=price>$18.00</span></div>",
        "<div><h3>Das könnte Ihnen auch gefallen</h3><p>Tamper</p><p class=price>18,00 €</p></div>",
        f"<div>{TAMPER}{BUY}</div><div>{TAMPER}{BUY}</div>",
        "<div itemscope itemtype=https://schema.org/Product><a href=/tamper itemprop=name>Tamper</a>"
        "<p itemprop=offers itemscope><meta itemprop=price content=18></p></div>",
    ],
    ids=range(7),
)
def test_a_suggestion_never_stands_in_for_a_price_that_is_gone(suggestions):
    assert offer_in(f"{NAME}<p>Currently unavailable.</p>{suggestions}") == (None, "Out of stock")


@pytest.mark.parametrize(
    ("shown", "head", "url", "currency"),
    [
        ("$5.00", "", URL, "$"),
        ("US $5.00", "", URL, "USD"),
        ("$5.00", "", "https://shop.example.ca/kettle", "CAD"),
        ("$5.00", '<script>shop = {"currency": "AUD"}</script>', URL, "AUD"),
        ("$5.00", json_ld(product(offer(5, priceCurrency="nzd"))), URL, "NZD"),
        ("499 kr", "", "https://shop.example.se/kettle", "SEK"),
        ("4 990 Ft", "", URL, "HUF"),
        ("63,07 Lei", "", URL, "RON"),
        ("199.000đ", "", URL, "VND"),
    ],
)
def test_a_currency_is_a_code_where_the_page_settles_it(shown, head, url, currency):
    assert find_offer(page(f"{NAME}<p class=price>{shown}</p>", head, url))["currency"] == currency
