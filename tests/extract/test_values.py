"""One value, learned on one page and found on another."""

import json
import re

import pytest
import turbohtml

import sitesift
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, MismatchError, PageError
from sitesift.model.pages import Page
from tests.extract.pages import carried, framed, learned, learned_from, parsed, product, values


def test_fields_come_back_in_the_order_given():
    wrapper = learned(product(), stock="In stock", name="Steel kettle", price="19.99")
    found = values(wrapper, product("Oak tray", "1,299.00", "Only 3 left"))
    assert list(found.items()) == [("stock", "Only 3 left"), ("name", "Oak tray"), ("price", "1,299.00")]


@pytest.mark.parametrize(
    ("old", "value", "new", "expected"),
    [
        ("Price: 19.99 EUR", "19.99", "Price: 1,204.50 EUR", "1,204.50"),
        ("Price: 19.99 EUR", "19.99", "Price: 17.49 USD", "17.49"),
        ("$19.99", "19.99", "From £5", "5"),
        ("250g", "250", "1000g", "1000"),
        ("Mill Lane 2, Leeds, LS1 4AP", "Leeds", "The Old Dairy, Saffron Walden, CB10 1AA", "Saffron Walden"),
        ("3 May 2021 by Ann Lee", "Ann Lee", "14 June 2022 by Bo van der Berg", "Bo van der Berg"),
        ("Dune (1965)", "Dune", "The Left Hand of Darkness (1969)", "The Left Hand of Darkness"),
        ("Dune (1965)", "1965", "Solaris (Revised) (1961)", "1961"),
        ("Rated 4.5 of 5 by 12 people", "12", "Rated 3 of 5 by 1,200 people", "1,200"),
        ("Only 3 left", "3", "Only 12 left", "12"),
        ("价格：199元", "199", "价格：2050元", "2050"),
        ("<b>ISBN</b>: 978-0", "978-0", "<b>ISBN</b>: 979-1", "979-1"),
        ("<b>19</b>.<sup>99</sup> €", "19.99", "<b>7</b>.<sup>50</sup> €", "7.50"),
        ("£<b>450</b>", "450", "£<b>12</b><i>.</i><i>50</i>", "12.50"),
        (
            "Plain words",
            "Plain words",
            "<em>Some</em> words <a href=/>linked</a> here",
            "Some words linked here",
        ),
        ("<a href=/>Ann Lee</a>", "Ann Lee", "Bo Berg", "Bo Berg"),
        ("Mill Lane<br>Leeds<br>555-0101", "555-0101", "Unit 4<br>Dock Road<br>Hull<br>555-0199", "555-0199"),
        (
            "Mill Lane<br>Leeds<br>555-0101",
            "Mill Lane Leeds",
            "Dock Road<br>Hull<br>555-0199",
            "Dock Road Hull",
        ),
        ("Year: 1965<br>Pages: 412", "412", "Series: Ekumen<br>Pages: 286<br>Year: 1969", "286"),
    ],
)
def test_a_value_may_be_part_of_a_text_or_span_several(old, value, new, expected):
    assert carried(framed(f"<p class=x>{old}</p>"), value, framed(f"<p class=x>{new}</p>")) == expected


@pytest.mark.parametrize(
    "typed",
    ["CAFÉ  NOIR’S", "cafe\u0301 noir's", "Caf&eacute; Noir&rsquo;s", " Café\u00a0Noir’s\n", "CaféNoir’s"],
)
def test_an_example_may_be_spelled_otherwise_than_on_the_page(typed):
    assert carried(product("Café Noir’s"), typed, product("Thé Vert")) == "Thé Vert"


def test_a_long_example_may_have_a_slip_in_it():
    text = "A kettle of brushed steel that boils a litre of water in two minutes."
    old, new = (
        product(more=f"<p class=about>{each}</p>") for each in (text, "A tray of oiled oak for four cups.")
    )
    assert carried(old, text.replace("brushed", "brushd"), new) == "A tray of oiled oak for four cups."


@pytest.mark.parametrize(
    "markup",
    [
        '<a class=logo href="/">Shop</a> <a class=manual href="{}">Manual</a>',
        '<img class=logo src="/logo.png"><figure><img src="{}"></figure>',
        '<div class=buy data-sku="{}">Buy</div>',
        '<a class=call href="tel:{}">Call us</a>',
        '<meta itemprop="mpn" content="other"><meta itemprop="sku" content="{}">',
        '<script type="application/ld+json">{{"@graph": [{{"@type": "Product", "sku": "{}"}}]}}</script>',
    ],
)
def test_a_value_may_stand_only_in_an_attribute_or_in_data(markup):
    assert carried(product(more=markup.format("K-100")), "K-100", product(more=markup.format("T-7"))) == "T-7"


def test_a_number_is_spelled_as_the_page_shows_it_and_not_as_its_data_does():
    def page(shown, number):
        data = json.dumps({"@type": "Product", "offers": {"price": number}})
        return product(price=shown, more=f'<script type="application/ld+json">{data}</script>')

    assert values(learned(page("19.99", 19.99), price="19.99"), page("20.00", 20)) == {"price": "20.00"}


def table(**rows):
    cells = "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in rows.items())
    return product(more=f"<table>{cells}</table>")


def definitions(**rows):
    return product(
        more=f"<dl>{''.join(f'<dt>{label}</dt><dd>{value}</dd>' for label, value in rows.items())}</dl>"
    )


def lines(**rows):
    return product(more="".join(f"<div>{label}: {value}</div>" for label, value in rows.items()))


@pytest.mark.parametrize("layout", [table, definitions, lines])
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({"Colour": "Red", "Depth": "5 cm", "Height": "9 cm", "Width": "8 cm"}, "8 cm"),
        ({"Width": "8 cm"}, "8 cm"),
        ({"Height": "9 cm", "Depth": "5 cm"}, None),
        ({"Height": "9 cm", "Length": "7 cm", "Depth": "5 cm"}, None),
    ],
)
def test_rows_may_come_and_go_and_a_neighbour_is_never_taken(layout, rows, expected):
    assert carried(layout(Height="30 cm", Width="20 cm", Depth="10 cm"), "20 cm", layout(**rows)) == expected


def test_a_cell_is_known_by_its_row_and_its_column():
    def page(*rows):
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        return framed(f"<table><tr><th>Currency</th><th>Buy</th><th>Sell</th></tr>{body}</table>")

    wrapper = learned(
        page(("USD", "1.10", "1.12"), ("GBP", "0.85", "0.87"), ("CHF", "0.95", "0.97")), sell="0.87"
    )
    moved = page(
        ("GBP", "0.84", "0.86"), ("JPY", "160.1", "162.0"), ("USD", "1.11", "1.13"), ("CHF", "0.94", "0.96")
    )
    assert values(wrapper, moved) == {"sell": "0.86"}
    assert values(wrapper, page(("USD", "1.11", "1.13"), ("CHF", "0.94", "0.96"))) == {"sell": None}


@pytest.mark.parametrize(("stock", "expected"), [("Sold out", "Sold out"), ("3", "3"), ("", None)])
def test_a_value_may_change_its_shape_or_vanish(stock, expected):
    assert carried(product(), "In stock", product(stock=stock)) == expected


@pytest.mark.parametrize("price", [None, ""])
def test_a_price_that_is_gone_is_not_replaced_by_other_text(price):
    assert carried(product(), "19.99", product(price=price)) is None


@pytest.mark.parametrize(
    "sale",
    [
        "<del><span class=p>$19.99</span></del> <ins><span class=p>$14.99</span></ins>",
        "<span class='p old-price'>$19.99</span> <span class='p'>$14.99</span>",
        "<span class=p>$19.99</span> <span class=q>$14.99</span>",
        "<span class=q>Now $14.99</span> <span class=p>$19.99</span>",
    ],
)
def test_in_a_sale_the_price_is_the_one_to_pay(sale):
    usual, on_sale = (
        framed(f"<h1>Kettle</h1><div class=buy>{each}</div>")
        for each in ("<span class=p>$19.99</span>", sale)
    )
    assert carried(usual, "19.99", on_sale) == "14.99"
    assert carried(on_sale, "14.99", usual) == "19.99"


def test_a_value_that_others_happen_to_share_follows_the_main_one():
    cards = "".join(f"<li><a href=/{name}>{name}</a> <span class=amount>19.99</span></li>" for name in "ABC")
    old, new = (product(price=price, more=f"<ol>{cards}</ol>") for price in ("19.99", "17.49"))
    assert values(learned(old, price="19.99"), new) == {"price": "17.49"}


def two_numbers(first, second):
    return framed(f"<h1>Kettle</h1><p class=a>{first}</p><p class=b>{second}</p>")


def test_another_example_decides_between_occurrences():
    wrapper = learned_from((two_numbers(5, 5), {"n": "5"}), (two_numbers(6, 7), {"n": "7"}))
    assert values(wrapper, two_numbers(8, 9)) == {"n": "9"}


def test_a_page_with_no_example_shows_which_occurrence_is_template():
    wrapper = learned_from((two_numbers(5, 5), {"n": "5"}), (two_numbers(5, 7), None))
    assert values(wrapper, two_numbers(5, 9)) == {"n": "9"}


def old_layout(name, price):
    return f"<table><tr><td><font size=5>{name}</font><tr><td>Costs <b>{price}</b> euro</table>"


def test_a_wrapper_keeps_several_layouts():
    wrapper = learned_from(
        (product(), {"name": "Steel kettle", "price": "19.99"}),
        (old_layout("Tin cup", "3.50"), {"name": "Tin cup", "price": "3.50"}),
    )
    assert values(wrapper, old_layout("Jug", "8.00")) == {"name": "Jug", "price": "8.00"}
    assert values(wrapper, product("Tray", "9.00")) == {"name": "Tray", "price": "9.00"}


def feed(*items):
    entries = "".join(f"<item><name>{name}</name><price>{price}</price></item>" for name, price in items)
    return f'<?xml version="1.0"?><shop>{entries}</shop>'


def api(*items):
    return json.dumps({"items": [{"price": price, "stock": 3, "name": name} for name, price in items]})


def listing(*items):
    return "Prices today\n" + "".join(f"{name}: {price} EUR\n" for name, price in items)


@pytest.mark.parametrize("document", [feed, api, listing])
def test_fields_work_in_xml_json_and_plain_text(document):
    wrapper = learned(document(("Cup", 3.5), ("Kettle", 19.99), ("Tray", 9.25)), price="19.99")
    others = [(f"Spoon {n}", n + 0.5) for n in range(50)]
    assert values(wrapper, document(*others, ("Kettle", 17.49), ("Cup", 3.5))) == {"price": "17.49"}
    assert values(wrapper, document(("Cup", 3.5), ("Tray", 9.25))) == {"price": None}
    assert values(wrapper, document(("Cup", 3.5))) == {"price": None}


@pytest.mark.parametrize(
    "other",
    [
        framed(
            "<h1>Sign in</h1><form><label>E-mail <input></label><button>Go</button></form><p>Forgot it?</p>"
        ),
        framed("<h1>Not found</h1><p>Error 404. Try the search.</p>"),
        "<html><body><center><h1>502 Bad Gateway</h1></center></body></html>",
        '{"error": "too many requests"}',
        "",
    ],
)
@pytest.mark.parametrize("example", [{"name": "Steel kettle"}, {"name": "Steel kettle", "price": "19.99"}])
def test_a_page_of_another_template_does_not_match(other, example):
    with pytest.raises(MismatchError, match="does not match this wrapper"):
        values(learned(product(), **example), other)


def test_a_value_is_less_sure_where_less_is_as_it_was():
    wrapper = learned(product(), price="19.99")
    usual = product(price="17.49")
    changed = usual.replace("Price:", "").replace("span", "b")
    (sure,), (unsure,) = (wrapper.read(parsed(page)) for page in (usual, changed))
    assert unsure["price"].value == "17.49"
    assert 0 < unsure["price"].confidence < sure["price"].confidence <= 1


def test_places_point_to_the_elements_that_show_the_values():
    page = product("Oak tray", "9.00", stock="")
    [row] = learned(product(), price="19.99", stock="In stock").locate(parsed(page))
    assert row.places("stock") == []
    assert [turbohtml.parse(page).select_one(path).text for path in row.places("price")] == ["9.00"]


@pytest.mark.parametrize(
    ("example", "message"),
    [
        ({"price": "19.98"}, "price: '19.98' is not on the page; the nearest text there is '19.99'"),
        ({"price": "9.99"}, "'9.99' is not on the page"),
        ({"price": None}, "no page has a value for it"),
        ({"price": " "}, "no page has a value for it"),
        ({"": "19.99"}, "cannot name a field"),
    ],
)
def test_a_bad_example_is_refused_with_the_reason(example, message):
    with pytest.raises(InputError, match=message):
        learned(product(), **example)


def test_a_slip_on_one_page_is_forgiven_when_another_teaches_the_field():
    wrapper = learned_from((product(), {"price": "91.99"}), (product(price="5.00"), {"price": "5.00"}))
    assert values(wrapper, product(price="6.00")) == {"price": "6.00"}


@pytest.mark.parametrize(
    ("body", "message"), [(b"\x89PNG\r\n\0\0", "not text"), (b"[" * 999 + b"]" * 999, "nested")]
)
def test_a_page_that_cannot_be_outlined_is_refused(body, message):
    with pytest.raises(PageError, match=message):
        learned(product(), price="19.99").read(ParsedPage(Page(body)))


def offer(name, shown, stated, others=""):
    data = json.dumps({"@type": "Product", "name": name, "offers": {"price": stated}})
    head = f'<meta property="product:price:amount" content="{stated}">'
    head += f'<script type="application/ld+json">{data}</script>'
    body = f"<h1>{name}</h1><div class=buy>{shown}<button>Add to basket</button></div><h2>Delivery</h2>"
    return framed(f"{body}<p>We post every day.</p>{others}", head)


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("<b class=cost>$24.50</b>", "24.50"),
        ("<b class=cost>$21.00</b>", "21.00"),
        ("<b class=cost></b>", None),
        ("<b class=cost hidden>$24.50</b>", None),
        ("<p>Sold out</p>", None),
        ("", None),
    ],
)
def test_metadata_does_not_outlive_the_value_that_the_page_showed(shown, expected):
    example = offer("Kettle", "<b class=cost>$19.99</b>", "19.99")
    assert carried(example, "19.99", offer("Teapot", shown, "24.50")) == expected


def test_a_second_copy_does_not_stand_in_for_a_value_that_is_gone():
    sellers = "<h2>Other sellers</h2><p>Bo Ek: <i class=theirs>${}</i></p>".format
    example = offer("Kettle", "<b class=cost>$19.99</b>", "", sellers("19.99"))
    assert carried(example, "$19.99", offer("Teapot", "", "", sellers("31.00"))) is None


def test_metadata_still_gives_a_value_that_has_only_moved():
    example = offer("Kettle", "<b class=cost>$19.99</b>", "19.99")
    moved = offer("Teapot", "", "1299.0", "<table><tr><td>Yours for<td>$1,299.00</table>")
    assert carried(example, "19.99", moved) == "1299.0"


def test_the_rest_of_a_line_is_not_taken_for_its_first_part():
    def page(line):
        return framed(f"<h1>Inn</h1><p class=kind>{line}</p>")

    assert carried(page("Cheap · Thai"), "Cheap", page("· Greek")) is None


def test_a_wrapper_that_was_stored_without_the_mark_of_absence_keeps_its_values(tmp_path):
    path, gone = tmp_path / "shop.json", offer("Teapot", "", "24.50")
    sitesift.learn([offer("Kettle", "<b class=cost>$19.99</b>", "19.99")], fields={"price": "19.99"}).save(
        path
    )
    assert sitesift.Wrapper.load(path).extract(gone) == [{"price": None}]
    path.write_text(re.sub(r'"heeds_absence":\s*true,', "", path.read_text("utf-8")), "utf-8")
    assert sitesift.Wrapper.load(path).extract(gone) == [{"price": "24.50"}]
