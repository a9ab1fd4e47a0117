import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitesift.model.changes import Importance
from sitesift.notify.composing import digest_of, message_of
from sitesift.notify.cutting import cut
from tests.notify.samples import APP, URL, added, edited, listed, notice, text_of

FILLER = "These words are as they were. " * 100


def within(room, message):
    message = cut(message, lambda shorter: len(shorter.title + text_of(shorter)) <= room)
    return message.title + text_of(message)


@pytest.mark.parametrize("room", [250, 1000, 4000])
def test_a_long_clause_fills_the_room_around_its_edit(room):
    change = edited(f"{FILLER}You may sell it. {FILLER}", f"{FILLER}You must sell it. {FILLER}")
    text = within(room, message_of(notice(changes=(change,))))
    assert room - 60 < len(text) <= room
    assert "You may sell" in text
    assert "You must sell" in text


def test_a_new_clause_keeps_both_its_ends_and_no_half_of_a_url():
    clause = f"First. {'See https://shop.example/a/rather/long/path/to/a/page now. ' * 40}Last."
    for room in range(300, 360, 7):
        text = within(room, message_of(notice(changes=(added(clause),))))
        assert text.endswith("Last.")
        assert text.count("https://") - 1 == text.count("to/a/page")


def test_the_important_change_stays_wherever_it_stands_in_its_section():
    changes = [added(f"Line {n}", heading="Rules") for n in range(40)]
    changes += [
        added("No scraping", heading="Rules", importance=Importance.MAJOR),
        added("Hello", heading="End"),
    ]
    text = within(180, message_of(notice(changes=tuple(changes), changes_left_out=100)))
    shown = text.count("+ ")
    assert text.endswith(f"+ No scraping\n… and {142 - shown} more")
    assert "End" not in text


def test_teasers_go_before_items_do():
    items = [
        {"title": f"Job {n}", "url": f"{URL}/{n}", "price": "£9", "teaser": FILLER[:200]} for n in range(10)
    ]
    text = within(700, message_of(listed(items)))
    assert (text.count("£9"), text.count(f"{URL}/"), text.count("These")) == (10, 10, 0)


def test_details_go_first_then_the_link_then_the_title_and_never_the_url():
    message = message_of(notice(changes=(added(FILLER),)), APP)
    assert within(135, message) == f"{message.title}{URL}\nOpen in sitesift: {APP}/watches/1"
    assert within(100, message) == message.title + URL
    assert within(40, message) == f"Steel kettle…{URL}"
    assert within(5, message) == f"…{URL}"


def test_a_digest_shares_its_room_and_loses_details_before_headlines():
    notices = [notice(name=f"Shop {n}", changes=(added(f"News {n}. {FILLER}"),) * 9) for n in range(3)]
    digest = digest_of(list(map(message_of, notices)), 3)
    assert all(f"News {n}" in within(1200, digest) for n in range(3))
    assert (within(270, digest).count(URL), within(270, digest).count("News")) == (3, 0)
    assert within(195, digest).endswith(f"Shop 1: price 19.99 → 17.49\n{URL}\n… and 1 more")


def test_a_search_that_is_out_of_time_settles_for_the_change_that_matters_most(monkeypatch):
    monkeypatch.setattr("sitesift.notify.cutting.MAX_SEARCH_SECONDS", 0)
    changes = (*[added(FILLER)] * 49, added(f"No scraping. {FILLER}", importance=Importance.MAJOR))
    text = within(20_000, message_of(notice(changes=changes)))
    assert "+ No scraping." in text
    assert text.endswith("… and 49 more")
    assert 400 < len(text) < 600


words = st.lists(
    st.sampled_from(["tea", "茶" * 50, "a", URL, "x" * 300, "may not"]), min_size=1, max_size=40
).map(" ".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(words, words), min_size=1, max_size=5), st.integers(40, 3000))
def test_whatever_is_cut_fits_and_names_the_page(pairs, room):
    text = within(room, message_of(notice(changes=tuple(edited(*pair) for pair in pairs)), APP))
    assert len(text) <= room
    assert URL in text
