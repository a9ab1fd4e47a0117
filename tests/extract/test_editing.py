"""Edit a wrapper without starting again."""

import json

import pytest

from sitesift import extract
from sitesift.errors import InputError
from tests.extract.pages import framed, learned, learned_from, parsed, product, taught, values

TRAY = product("Oak tray", "9.00", "Sold out")


@pytest.fixture
def wrapper():
    return learned(product(), name="Steel kettle", price="19.99")


def stored_pages(wrapper):
    return len(json.loads(extract.dump(wrapper))["pages"])


def test_renaming_and_dropping_leave_the_old_wrapper_as_it_was(wrapper):
    assert values(wrapper.renamed("name", "title"), TRAY) == {"title": "Oak tray", "price": "9.00"}
    assert values(wrapper.without("name"), TRAY) == {"price": "9.00"}
    assert wrapper.samples == {"name": "Steel kettle", "price": "19.99"}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda each: each.renamed("cost", "sum"), "no field 'cost': its fields are name, price"),
        (lambda each: each.renamed("name", "price"), "there is a field 'price' already"),
        (lambda each: each.renamed("name", "a\nb"), "cannot name a field"),
        (lambda each: each.without("name").without("price"), "only field"),
        (lambda each: taught(each, TRAY, price="90.0"), "'90.0' is not on the page"),
        (lambda each: extract.teach(each, parsed(TRAY), [{"name": "Oak tray"}]), "one row a page"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(wrapper, edit, message):
    with pytest.raises(InputError, match=message):
        edit(wrapper)


def test_a_field_can_be_added_from_any_page_and_a_known_page_is_stored_once(wrapper):
    from_known, from_new = (
        taught(wrapper, product(), stock="In stock"),
        taught(wrapper, TRAY, stock="Sold out"),
    )
    expected = {"name": "Jug", "price": "4.00", "stock": "2 left"}
    assert values(from_known, product(*expected.values())) == expected
    assert values(from_new, product(*expected.values())) == expected
    assert (stored_pages(from_known), stored_pages(from_new)) == (1, 2)


def test_teaching_a_known_page_again_replaces_what_it_taught(wrapper):
    assert values(taught(wrapper, product(), price="In stock"), TRAY)["price"] == "Sold out"


def offer(price, members=""):
    return product(price=price, more=members and f"<div class=club>Members pay <b>{members}</b></div>")


def test_a_correction_holds_for_pages_like_it_and_leaves_the_others_alone():
    wrapper = learned_from(*((offer(price), {"price": price}) for price in ("1.00", "2.00", "3.00")))
    corrected = taught(wrapper, offer("9.00", "8.00"), price="8.00")
    assert values(corrected, offer("7.00", "6.00")) == {"price": "6.00"}
    assert values(corrected, offer("5.00")) == {"price": "5.00"}


def test_a_wrapper_can_be_taught_that_what_it_found_is_not_the_field():
    def book(*lines):
        return framed("<h1>A book</h1>" + "".join(f"<p class=line>{line}</p>" for line in lines))

    wrapper = learned(book("Ann Lee"), author="Ann Lee")
    assert values(wrapper, book("Out of print")) == {"author": "Out of print"}
    corrected = taught(wrapper, book("Out of print"), author=None)
    assert values(corrected, book("Out of print")) == {"author": None}
    assert values(corrected, book("Bo Berg")) == {"author": "Bo Berg"}


def test_of_many_example_pages_only_those_that_teach_something_are_kept():
    wrapper = learned_from(*((product(price=f"{n}.25"), {"price": f"{n}.25"}) for n in range(20)))
    assert stored_pages(wrapper) == 3
