"""What "Ignore this" offers and advises must not cost a later alert."""

import pytest

from sitesift.web.comparisons import Comparisons
from sitesift.web.picker.ignoring import ignores_for, preselected
from sitesift.web.screens.comparing import checksum_of
from tests import kinds
from tests.web.helpers import watch_through
from tests.web.regions import advised, alerts, anchor_in

_FAIR = "Autumn fair in the old barn"


def offered(service, watch, text):
    comparison = Comparisons(service).fresh(watch, None, None)
    return ignores_for(service, comparison, next(each for each in comparison.changes if each.new == text))


@pytest.mark.parametrize("option", ["items", "main_content"])
def test_an_ignored_item_does_not_hide_those_that_take_its_place(service, site, option):
    pages = kinds.press(), kinds.press((_FAIR, *kinds.RELEASES))
    watch = watch_through(service, site, *pages, **{option: True})
    watch = service.watches.edit(watch, None, advised(service, watch).edit_of(watch))
    for title in ("Shop closes for a week", "Owner retires after forty years"):
        assert title in alerts(service, site, watch, kinds.press((title, *kinds.RELEASES)))


@pytest.mark.parametrize("items", [False, True])
def test_all_that_is_watched_is_not_offered(service, site, items):
    pages = kinds.press(), kinds.press(fairs=(_FAIR, *kinds.FAIRS))
    watch = watch_through(service, site, *pages, regions=[anchor_in(pages[0], "#fairs")], items=items)
    assert {each.shown for each in offered(service, watch, _FAIR)} == {_FAIR}


def test_a_text_that_other_items_have_too_is_not_advised(service, site):
    pages = (kinds.press(each) for each in (kinds.RELEASES, (_FAIR, *kinds.RELEASES)))
    pages = (page.replace("</article>", "<p>Read more</p></article>") for page in pages)
    ignores = offered(service, watch_through(service, site, *pages, items=True), "Read more")
    assert [each.is_advised for each in ignores if each.option == "ignore_text"] == [False]


def test_a_watch_of_items_has_no_place_preselected(client, service, site):
    title = kinds.RELEASES[0].replace("old mill", "new barn")
    watch = watch_through(service, site, kinds.press(), kinds.press((title, *kinds.RELEASES[1:])), items=True)
    ignores = [each for each in offered(service, watch, title) if each.option == "ignore_regions"]
    assert ignores
    assert preselected(ignores, watch) is None

    changes = Comparisons(service).fresh(watch, None, None).changes
    number = [change.new for change in changes].index(title)
    query = {"number": number, "mark": checksum_of(changes[number]), "way": ignores[0].key}
    assert "later stand in its place" in client.get("/watches/1/compare/1/2/ignore", params=query).text


def test_a_line_that_only_lost_words_can_be_ignored(service, site):
    line = "the showroom is shut on Mondays"
    pages = (kinds.terms().replace("</main>", f"<p>{lead}{line}</p></main>") for lead in ("New: ", ""))
    assert advised(service, watch_through(service, site, *pages)).shown == line


def test_a_list_is_shown_without_marks_that_the_page_does_not_have(service, site):
    watch = watch_through(service, site, kinds.press(), kinds.press(fairs=(_FAIR, *kinds.FAIRS)))
    assert advised(service, watch).shown.startswith(f"{_FAIR} Spring fair")
