import json

import pytest

import sitesift
from sitesift.document.parsed import ParsedPage
from sitesift.extract.products import find_offer
from sitesift.model.pages import Page

STRIKINGS = [
    "<del>%s</del>",
    "<s><b>%s</b></s>",
    "<strike>%s</strike>",
    '<span style="text-decoration: line-through">%s</span>',
    '<span class="line-through">%s</span>',
    '<span class="oldPrice">%s</span>',
    '<style>.k7 { text-decoration: line-through }</style><span class="k7">%s</span>',
]
SALES = [
    "<p class=cost>{old} <ins>{new}</ins></p>",
    "<p class=cost>{new}{old}</p>",
    "<p class='cost has-old-price'>Was {old} now {new}</p>",
    "<p class=cost>Now {new} (was {old}), save €5.00</p>",
    "<p class=cost>{old} <i>-30%</i> <span>Save €5.00</span> <span>{new}</span></p>",
    "<p class=cost>{old}</p><p class=offer>{new}</p>",
    "<p class=offer>{new}</p><p class=cost>{old}</p>",
]
EVERY_SALE = [(sale, STRIKINGS[0]) for sale in SALES] + [(SALES[1], striking) for striking in STRIKINGS[1:]]
NAMES = ["Desk lamp", "Floor lamp", "Wall light", "Lantern"]
PRICES = ["€30.00", "€85.00", "€42.50", "€19.00"]


def plain(price):
    return f"<p class=cost>{price}</p>"


def reduced(old, new, sale=SALES[0], striking=STRIKINGS[0]):
    return sale.format(old=striking % old, new=new)


def product(price, head=""):
    return (
        f"<html><head><title>Desk lamp</title>{head}</head><body><nav><a href=/>Home</a></nav><main>"
        f"<h1>Desk lamp</h1>{price}<button>Add to basket</button><p>Delivery: €4.00</p></main></body></html>"
    )


def catalogue(on_sale=(), *form):
    prices = (reduced(old, "€9.50", *form) if at in on_sale else plain(old) for at, old in enumerate(PRICES))
    items = (f"<li><h3>{name}</h3>{price}</li>" for name, price in zip(NAMES, prices, strict=True))
    return f"<html><body><h1>Lamps</h1><ul>{''.join(items)}</ul></body></html>"


def of_list(page, first, second):
    return sitesift.learn(page, [{"name": NAMES[0], "price": first}, {"name": NAMES[1], "price": second}])


def prices(wrapper, page):
    return [row["price"] for row in sitesift.Wrapper.loads(wrapper.dumps()).extract(page)]


def followed(example, value, page):
    [price] = prices(sitesift.learn(example, {"price": value}), page)
    return price


def with_metadata(price):
    offer = {"@type": "Product", "offers": {"price": price, "availability": "InStock"}}
    return f'<script type="application/ld+json">{json.dumps(offer)}</script>'


def found(page):
    return find_offer(ParsedPage(Page(page.encode())))["price"]


@pytest.mark.parametrize("form", EVERY_SALE)
@pytest.mark.parametrize("sign", ["€", ""])
def test_a_followed_price_is_the_one_to_pay_as_a_sale_begins_and_ends(form, sign):
    usual, on_sale = product(plain("€30.00")), product(reduced("€30.00", "€21.00", *form))
    assert followed(usual, f"{sign}30.00", on_sale) == f"{sign}21.00"
    assert followed(on_sale, f"{sign}21.00", usual) == f"{sign}30.00"


@pytest.mark.parametrize("form", EVERY_SALE)
def test_a_price_that_was_struck_out_in_the_example_is_kept(form):
    old, new = (product(reduced(price, "€21.00", *form)) for price in ("€30.00", "€33.00"))
    assert followed(old, "€30.00", new) == "€33.00"


def test_a_list_price_is_kept_though_its_wrapper_did_not_store_that_it_was_struck():
    old, new = (product(reduced(price, "€21.00", SALES[1], STRIKINGS[3])) for price in ("€30.00", "€33.00"))
    stored = json.loads(sitesift.learn(old, {"price": "€30.00"}).dumps())
    del stored["pages"][0]["hidden"], stored["pages"][0]["struck"]
    assert prices(sitesift.Wrapper.loads(json.dumps(stored)), new) == ["€33.00"]


def test_a_lower_amount_beside_the_example_does_not_make_it_a_list_price():
    trade = "<div class=trade>€26.00</div>"
    usual, on_sale = (
        product(f"<div>{each}{trade}</div>") for each in (plain("€30.00"), reduced("€30.00", "€21.00"))
    )
    assert followed(usual, "€30.00", on_sale) == "€21.00"


def test_another_amount_is_not_drawn_into_the_sale_beside_it():
    assert followed(product(plain("€30.00")), "€4.00", product(reduced("€30.00", "€21.00"))) == "€4.00"


def test_a_struck_price_with_nothing_in_its_place_is_gone():
    assert followed(product(plain("€30.00")), "€30.00", product(plain("<s>€30.00</s> Sold out"))) is None


def test_a_sale_outvotes_metadata_that_has_the_old_price():
    head = with_metadata("30.00")
    assert (
        followed(product(plain("€30.00"), head), "30.00", product(reduced("€30.00", "€6.00"), head)) == "6.00"
    )


@pytest.mark.parametrize("form", EVERY_SALE)
def test_each_record_gives_its_price_to_pay_as_sales_begin_and_end(form):
    some = catalogue((1, 2), *form)
    assert prices(of_list(catalogue(), *PRICES[:2]), some) == ["€30.00", "€9.50", "€9.50", "€19.00"]
    during = of_list(catalogue(range(4), *form), "€9.50", "€9.50")
    assert prices(during, some) == ["€30.00", "€9.50", "€9.50", "€19.00"]
    assert prices(during, catalogue()) == PRICES


def test_a_record_never_takes_its_neighbours_price():
    page = catalogue().replace("€85.00", "<del>€85.00</del>")
    assert prices(of_list(catalogue(), *PRICES[:2]), page) == PRICES


@pytest.mark.parametrize("striking", STRIKINGS)
def test_a_wrapper_of_records_from_before_sales_were_known_follows_the_same_prices(striking):
    def as_first_released(wrapper):
        stored = json.loads(wrapper.dumps())
        del stored["layouts"][0]["readers"]["price"]["price"]
        return sitesift.Wrapper.loads(json.dumps(stored))

    sale = catalogue(range(4), SALES[0], striking)
    usual, of_old_prices = (of_list(page, *PRICES[:2]) for page in (catalogue(), sale))
    assert prices(as_first_released(usual), sale) == ["€9.50"] * 4
    assert prices(as_first_released(of_old_prices), sale) == prices(of_old_prices, sale) == PRICES


@pytest.mark.parametrize("form", EVERY_SALE)
@pytest.mark.parametrize("head", ["", with_metadata("30.00")])
def test_the_price_found_with_no_example_is_not_the_struck_one_even_if_metadata_says_so(form, head):
    assert found(product(reduced("€30.00", "€21.00", *form), head)) == "21.00"


def test_metadata_holds_against_the_sale_of_another_product():
    other = f"<aside><h3>Lantern</h3>{reduced('€30.00', '€21.00')}</aside>"
    assert found(product(plain("€30.00") + other, with_metadata("30.00"))) == "30.00"
