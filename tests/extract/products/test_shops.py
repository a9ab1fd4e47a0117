"""The ways in which shops with no metadata differ."""

import pytest

from sitesift.document import schema_org
from sitesift.extract.products import read_product
from tests.extract.pages import parsed
from tests.extract.products.shop import BUY, CARDS, NAME, URL, json_ld, offer, offer_in, product, product_in

PRICED = '<p class="price">$49.00</p>'
TEXT = "<p>It boils water.</p>" * 40


@pytest.mark.parametrize(
    ("shown", "price", "currency"),
    [
        ("1.299,-", "1299.00", None),
        ("1 299:-", "1299.00", None),
        ("49€90", "49.90", "EUR"),
        ("1 299<sup>€90</sup>", "1299.90", "EUR"),
        ("Rp129.000", "129000.00", "IDR"),
        ("Fr. 49.90", "49.90", "CHF"),
        ("S/ 129.90", "129.90", "PEN"),
        ("KSh 1,299", "1299.00", "KES"),
        ("KWD 12.500", "12.50", "KWD"),
        ('1,299 ש"ח', "1299.00", "ILS"),
        ("129.00 ر.س", "129.00", "SAR"),
        ("۱,۲۹۹,۰۰۰ تومان", "1299000.00", "تومان"),
        ('<span class="price">R 1,299.00</span>', "1299.00", None),
    ],
)
def test_a_price_is_read_as_its_country_writes_it(shown, price, currency):
    found = product_in(f"{NAME}<p>{shown}</p>{BUY}")
    assert (found["price"], found["currency"]) == (price, currency)


@pytest.mark.parametrize(
    "prices",
    [
        "<p>£40.83 ex VAT</p><p>£49.00 inc VAT</p>",
        "<p>£49.00 (£40.83 excl. VAT)</p>",
        "<p>49,00 € TTC</p><p>40,83 € HT</p>",
        "<p>Netto: 39,84 zł</p><p>Brutto: 49,00 zł</p>",
        "<p>49 Kč</p><p>40 Kč bez DPH</p>",
        "<p>£39.00 for members</p><p>£49.00</p>",
        "<p>Medlemspris 39 kr</p><p>49 kr</p>",
        "<p>£49.00</p><p>£16.33 x 3</p>",
        "<p>49,00 €</p><p>30-Tage-Bestpreis: 45,00 €</p>",
        "<p>£49.00</p><p>Trade in and pay £29.00</p>",
        "<table><tr><td>1+<td>£49.00<tr><td>10+<td>£45.00<tr><td>50+<td>£40.00</table>",
    ],
)
def test_a_lower_price_that_not_everyone_pays_is_passed_over(prices):
    assert offer_in(NAME + prices + BUY) == ("49.00", "In stock")


@pytest.mark.parametrize("prices", ["<p>£49.00 ex VAT</p>", "<p>alkaen 49,00 €</p><p>60,00 €</p>"])
def test_a_word_beside_the_only_price_or_that_of_a_sale_does_not_rule_it_out(prices):
    assert offer_in(NAME + prices + BUY)[0] == "49.00"


def test_the_price_may_stand_on_the_button():
    assert offer_in(f"{NAME}<button>Add to cart - $49.00</button>", json_ld(product(offer(44))))[0] == "49.00"


def test_the_price_and_the_button_may_come_long_before_the_name():
    notes = "<h3>Returns</h3><p>Within a month.</p>" * 20
    assert product_in(f"<div>{PRICED}{BUY}{notes}</div><div>{NAME}{TEXT}</div>")["price"] == "49.00"


@pytest.mark.parametrize(
    ("sizes", "stock"),
    [
        ("<ul><li>S <span>Sold out</span></li><li>M</li></ul>", "In stock"),
        ("<div><button disabled>S - Sold out</button><button>M</button></div>", "In stock"),
        ("<ul><li>Sold out</li><li>New</li></ul>", "Out of stock"),
    ],
)
def test_one_size_that_is_sold_out_is_not_the_product(sizes, stock):
    assert offer_in(NAME + PRICED + sizes + BUY)[1] == stock


@pytest.mark.parametrize(
    "name", ['<div class="product-title">Stovetop whistler</div>', "<div>Acme kettle, steel</div>"]
)
def test_a_name_that_is_no_heading_wins_over_the_headings_below_it(name):
    found = product_in(f"{name}{PRICED}{BUY}{TEXT}<h2>Steel kettle reviews</h2><ul>{CARDS}</ul>")
    assert (f">{found['name']}<" in name, found["price"]) == (True, "49.00")


def test_the_heading_wins_over_a_name_that_is_only_the_title_for_search_engines():
    data = json_ld(product(offer(49), "Steel kettle | Acme"))
    assert product_in(f"<h1>The kettle, in steel</h1>{PRICED}", data)["name"] == "The kettle, in steel"


def test_the_title_of_an_icon_is_not_that_of_the_page():
    markup = f"<html><body><svg><title>Search</title></svg><p>Kettle</p>{PRICED}{BUY}</body></html>"
    assert read_product(parsed(markup, URL))["name"] != "Search"


def test_what_many_offers_share_is_read_once(monkeypatch):
    read = []
    monkeypatch.setattr(schema_org, "one_line", lambda text: read.append(text) or text)
    data = product([offer(49)] * 100, sku=[f"K-{number}" for number in range(100)])
    assert product_in(NAME, json_ld(data))["sku"] == "K-0"
    assert read.count("K-99") == 1


@pytest.mark.parametrize(
    ("language", "path", "currency"), [("en", "en-us", "USD"), ("en", "ca", "CAD"), ("ar", "ar", "$")]
)
def test_the_country_in_the_address_settles_a_shared_sign(language, path, currency):
    markup = f"<html lang={language}><body>{NAME}{PRICED}{BUY}</body></html>"
    assert read_product(parsed(markup, f"https://shop.example/{path}/kettle"))["currency"] == currency


def test_the_shell_of_an_app_is_named_by_its_title_and_not_by_its_logo():
    head = (
        '<meta property="og:type" content="product"><title>Kettle of brushed steel, 2 litres - Acme</title>'
    )
    markup = f"<html><head>{head}</head><body><h1>Acme</h1></body></html>"
    found = read_product(parsed(markup, "https://shop.example/item/123456"))
    assert found["name"] == "Kettle of brushed steel, 2 litres - Acme"


def test_a_cheaper_model_on_offer_beside_it_is_no_sale():
    models = "<button><b>Steel</b> <i>$49.00</i></button><button><b>Tin</b> <i>$39.00</i></button>"
    assert offer_in(NAME + models)[0] == "49.00"


def test_a_card_that_is_named_like_its_category_is_not_the_pages_product():
    card = '<li><a href="/{0}"><img src="{0}.jpg"></a><p>Steel kettle</p><p class="price">${0}9.00</p></li>'
    cards = "".join(map(card.format, range(1, 3)))
    assert product_in(f'<a href="/cart">Cart</a><h1>Kitchen</h1><ul>{cards}</ul>') is None
