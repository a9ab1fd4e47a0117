import json

import pytest

from sitesift import extract
from tests.extract.pages import carried, framed, learned, parsed, reloaded, values

NONE = 'style="display: none"'


def kettle(prices):
    return framed(f'<h1>Steel kettle</h1><div class="buy">{prices}</div><button>Add to cart</button>')


def price(amount, attributes=""):
    return f'<span class="price" {attributes}>{amount}</span>'


def as_first_released(wrapper):
    """Its file did not say which text was hidden or struck out."""
    data = json.loads(extract.dump(wrapper))
    for page in data["pages"]:
        del page["hidden"], page["struck"], page["concealed"]
    return extract.load(json.dumps(data))


@pytest.mark.parametrize(
    ("prices", "wanted"),
    [
        (price("$99.00", NONE) + price("$17.49"), "$17.49"),
        (price("$17.49") + price("$9.00", "hidden"), "$17.49"),
        (f"<div {NONE}>{price('$99.00')}</div>" + price("$17.49"), "$17.49"),
        (price(f"<b {NONE}>$99.00</b>$17.49"), "$17.49"),
        (price(f"$17<b {NONE}>000</b>.49"), "$17.49"),
        (price("$99.00", 'style="visibility:hidden"'), None),
        (f'<div class="accordion-panel" hidden>{price("$17.49")}</div>', "$17.49"),
        (price("$21.00", 'style="text-decoration: line-through"') + " now " + price("$17.49"), "$17.49"),
    ],
    ids=["before", "after", "in a parent", "in a child", "amid", "alone", "folded", "struck"],
)
def test_a_value_that_was_shown_is_read_only_from_shown_text(prices, wanted):
    assert carried(kettle(price("$19.99")), "$19.99", kettle(prices)) == wanted


def test_a_hidden_copy_on_the_example_page_is_not_followed():
    def page(stale, shown):
        return kettle(price(stale, NONE) + f"<p>{shown}</p>")

    assert carried(page("$19.99", "$19.99"), "$19.99", page("$99.00", "$17.49")) == "$17.49"


@pytest.mark.parametrize(
    ("example", "page"),
    [
        ("<ul><li>red<li>blue</ul>", f"<ul><li>grey<li {NONE}>pink<li>green</ul>"),
        ("<p>Colours: red, blue</p>", f"<p>Colours: grey, <i {NONE}>pink, </i>green</p>"),
    ],
)
def test_hidden_items_are_left_out_of_a_list_that_was_shown(example, page):
    assert carried(kettle(example), ["red", "blue"], kettle(page)) == ["grey", "green"]


@pytest.mark.parametrize("stored", [reloaded, as_first_released])
@pytest.mark.parametrize("beside", ["", price("$5.00")])
def test_a_value_that_was_learned_from_hidden_text_is_still_read(stored, beside):
    wrapper = stored(learned(kettle(price("SKU 1999", NONE) + beside), code="SKU 1999"))
    assert values(wrapper, kettle(price("SKU 1749", NONE) + beside)) == {"code": "SKU 1749"}


def test_a_wrapper_of_the_first_release_passes_over_a_new_hidden_copy():
    wrapper = as_first_released(learned(kettle(price("$19.99")), price="$19.99"))
    assert values(wrapper, kettle(price("$99.00", NONE) + price("$17.49"))) == {"price": "$17.49"}


def catalogue(*prices):
    names = ("Kettle", "Teapot", "Jug", "Tray")
    items = (f"<li><b>{name}</b>{each}</li>" for name, each in zip(names, prices, strict=True))
    return parsed(framed(f"<ul>{''.join(items)}</ul>"))


def prices_read(example, page):
    records = [{"name": "Kettle", "price": "$1.00"}, {"name": "Teapot", "price": "$2.00"}]
    return [row["price"].value for row in reloaded(extract.learn([example], [records])).read(page)]


SHOWN = [price(f"${number}.00") for number in range(1, 5)]
HIDDEN = price("$99.00", NONE)


@pytest.mark.parametrize(
    ("prices", "wanted"),
    [
        ([HIDDEN + each for each in SHOWN], ["$1.00", "$2.00", "$3.00", "$4.00"]),
        ([SHOWN[0], HIDDEN + SHOWN[1], *SHOWN[2:]], ["$1.00", "$2.00", "$3.00", "$4.00"]),
        ([*SHOWN[:3], price(f"<i {NONE}>0004</i>$4.00")], ["$1.00", "$2.00", "$3.00", "$4.00"]),
        ([*SHOWN[:3], HIDDEN], ["$1.00", "$2.00", "$3.00", None]),
    ],
    ids=["in all", "in one", "within", "alone"],
)
def test_a_record_gives_no_value_that_it_hides(prices, wanted):
    assert prices_read(catalogue(*SHOWN), catalogue(*prices)) == wanted


def test_a_column_that_was_learned_from_hidden_text_is_still_read():
    page = catalogue(*(price(f"${number}.00", NONE) for number in range(1, 5)))
    assert prices_read(page, page) == ["$1.00", "$2.00", "$3.00", "$4.00"]


SUBDOCUMENTS = [
    "<svg><title>Tag</title><text>{}</text></svg>",
    "<div><template shadowrootmode=open><b>{}</b></template></div>",
    "<noscript>{}</noscript>",
]


def jugs(form, *amounts):
    items = (
        f"<li><h2>Jug {n}</h2><div class=cost>{form.format(each)}</div>" for n, each in enumerate(amounts)
    )
    return parsed(framed(f"<ul class=jugs>{''.join(items)}</ul>"))


def costs(wrapper, page):
    return [row["cost"].value for row in reloaded(wrapper).read(page)]


@pytest.mark.parametrize("form", SUBDOCUMENTS)
def test_a_value_is_learned_from_a_drawing_a_shadow_root_or_a_fallback(form):
    wrapper = extract.learn([parsed(kettle(form.format("19.99")))], [{"cost": "19.99"}])
    assert costs(wrapper, parsed(kettle(form.format("24.50")))) == ["24.50"]
    examples = [{"name": "Jug 0", "cost": "$4"}, {"name": "Jug 1", "cost": "$5"}]
    wrapper = extract.learn([jugs(form, "$4", "$5", "$6")], [examples])
    assert costs(wrapper, jugs(form, "$7", "$8", "$9")) == ["$7", "$8", "$9"]


@pytest.mark.parametrize("form", SUBDOCUMENTS)
def test_a_wrapper_whose_examples_had_no_such_text_leaves_it_out(form):
    badge = form.format("New")
    wrapper = extract.learn([parsed(kettle("Two pounds"))], [{"cost": "Two pounds"}])
    assert costs(wrapper, parsed(kettle(f"{badge}Six pounds"))) == ["Six pounds"]
    examples = [{"name": "Jug 0", "cost": "low"}, {"name": "Jug 1", "cost": "high"}]
    wrapper = extract.learn([jugs("{}", "low", "high", "fair")], [examples])
    assert costs(wrapper, jugs(badge + "{}", "fair", "low", "high")) == ["fair", "low", "high"]


@pytest.mark.parametrize("hiding", ["hidden", 'class="d-none"'])
def test_a_field_follows_whichever_of_two_notices_is_shown(hiding):
    def notices(closed, opened):
        return kettle(f"<p {closed}>Orders are closed.</p><p {opened}>Orders are open.</p>")

    wrapper = reloaded(learned(notices("", hiding), state="Orders are closed."))

    assert values(wrapper, notices(hiding, "")) == {"state": "Orders are open."}
    assert values(wrapper, notices(hiding, hiding)) == {"state": None}


def test_a_value_that_a_class_hid_in_the_example_too_is_still_read():
    old, new = (kettle(f'<div class="hidden">{price(amount)}</div>') for amount in ("$19.99", "$17.49"))
    wrapper = learned(old, price="$19.99")

    for stored in (reloaded(wrapper), as_first_released(wrapper)):
        assert values(stored, new) == {"price": "$17.49"}
