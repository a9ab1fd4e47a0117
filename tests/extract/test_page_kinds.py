import json

import pytest

from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists.pointing import list_places
from sitesift.extract.page_kinds import PageProfile
from sitesift.model.pages import Page
from tests import kinds

_TEXT = "This text, without menus and footer"
_FIGURES = "".join(f"<tr><td>District {n}</td><td>{n * 31}</td><td>{n * 7}</td></tr>" for n in range(20))
_POSTS = [{"title": f"Post {n}", "url": f"https://blog.example/{n}"} for n in range(5)]


def profile_of(body, content_type="text/html"):
    return PageProfile(ParsedPage(Page(body.encode(), "https://pottery.example/page", content_type, "utf-8")))


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        (profile_of(kinds.product()), "Price €17.49, in stock"),
        (profile_of(kinds.product().replace("€", "CHF ")), "Price 17.49 CHF, in stock"),
        (profile_of(kinds.category()), "24 items: tell me of new ones"),
        (profile_of(kinds.press()), "6 items: tell me of new ones"),
        (profile_of(kinds.terms()), _TEXT),
        (profile_of(f"<h1>Cases</h1><table><tr><th>Place<th>All<th>New</tr>{_FIGURES}</table>"), _TEXT),
        (profile_of("<!doctype html><html><body></body></html>"), _TEXT),
        (profile_of(json.dumps(_POSTS), "application/json"), "5 items: tell me of new ones"),
        (profile_of("place,cases\nNorth,3\nSouth,4\n", "text/csv"), "The whole page"),
        (profile_of("Closed on Monday.", "text/plain"), "The whole page"),
        (profile_of("\0\1\2", "application/octet-stream"), "The whole page"),
    ],
)
def test_a_page_is_told_by_what_it_is_for_and_not_by_what_stands_beside_that(profile, words):
    assert profile.describe(profile.possible_kinds[0]) == words


def test_a_card_of_a_list_is_not_offered_as_the_price_nor_a_carousel_as_the_list():
    assert profile_of(kinds.category()).possible_kinds == ["items", "main_content", "whole"]
    assert profile_of(kinds.product()).possible_kinds == ["price", "main_content", "whole"]


def test_every_list_can_be_pointed_at_but_paragraphs_and_labelled_values_are_none():
    facts = "<table><tr><td>Weight<td>2 kg<tr><td>Height<td>20 cm<tr><td>Colour<td>Red</table></main>"
    places = list_places(profile_of(kinds.terms().replace("</main>", facts)).lists)
    assert {place.container.path for place in places} == {"/html/body/aside/ul", "/html/body/header/nav/ul"}
