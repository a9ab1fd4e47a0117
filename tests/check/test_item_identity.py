"""Which records are the rows that a watch remembers."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesift.check.items.comparison import compare_items, item_changes, updated
from sitesift.model.options import WatchOptions
from tests.lists import slug

ITEMS = WatchOptions(items=True)
WRAPPED = WatchOptions(wrapper="{}")  # Only whether there is one matters here.
OTHERS = [
    {"title": f"Story of the {name}", "url": f"https://town.example/{name}"}
    for name in ("mill", "quay", "park")
]


class Memory:
    def __init__(self, records, options=ITEMS):
        self.rows, self.options, self.at, self.lines = {}, options, datetime(2026, 3, 9, tzinfo=UTC), 0
        self.see(records)
        self.lines = 0

    def see(self, records, **how):
        self.at += timedelta(hours=1)
        found = compare_items(self.rows, records, self.at, self.options, **how)
        self.rows = updated(self.rows, found.updates)
        self.lines += sum(update.has_new_values for update in found.updates)
        return item_changes(found.differences)


def story(url, title="Harbour fees go up", **more):
    return [{"title": title, "url": url, **more}, *(other | dict.fromkeys(more) for other in OTHERS)]


@pytest.mark.parametrize(
    "url",
    [
        "https://town.example/news/harbour-fees-rise?utm_source=front&fbclid=abc",
        "http://www.town.example/news/harbour-fees-rise/",
        "https://town.example/news/harbour-fees-rise?from=top&place=3",
        "https://town.example/news/harbour-fees-rise/ref=list_3",
    ],
)
def test_an_item_is_known_by_its_link_however_that_is_spelled_and_whatever_its_title(url):
    memory = Memory(story("https://town.example/news/harbour-fees-rise"))
    assert not memory.see(story(url, "Boat owners will pay more"))
    assert len(memory.rows) == 4


def test_the_same_title_under_another_link_is_a_new_item():
    def jobs(*ids):
        return [{"title": "Nurse", "url": f"https://town.example/job?ref={number}"} for number in ids]

    changes = Memory(jobs(3, 2, 1)).see(jobs(4, 3, 2))
    assert (changes.added, changes.changed, changes.removed) == (tuple(jobs(4)), (), tuple(jobs(1)))


def test_items_keep_their_keys_when_the_site_changes_all_its_links():
    memory = Memory(OTHERS)
    keys = set(memory.rows)
    moved = [other | {"url": f"https://new.example/a/{number}"} for number, other in enumerate(OTHERS)]
    fresh = {"title": "Story of the lido", "url": "https://new.example/a/9"}

    changes = memory.see([fresh, *moved])

    assert (changes.added, changes.removed) == ((fresh,), ())
    assert keys < set(memory.rows)


@pytest.mark.parametrize(
    "link",
    [
        "/news/{slug}-441234{id}.html",
        "/news/7712{id}/{slug}",
        "/t/{slug}/123{id}",
        "/p/{slug}-a3f9c2{id}e81b",
    ],
)
def test_a_story_keeps_its_id_when_its_link_follows_its_headline(link):
    def stories(*titles):
        links = (link.format(slug=slug(title), id=at) for at, title in enumerate(titles))
        return [
            {"title": title, "url": f"https://town.example{path}"}
            for title, path in zip(titles, links, strict=True)
        ]

    memory = Memory(stories("Mayor is elected", "Fees go up", "Lido opens"))
    assert not memory.see(stories("Smith is the mayor", "Fees go up", "Lido opens"))


@pytest.mark.parametrize(
    "link", ["/2026030{id}/{slug}", "/26030{id}/{slug}", "/firm/81{id}/{slug}", "/500123/{slug}"]
)
def test_a_day_a_firm_or_a_section_in_a_link_is_no_id(link):
    def jobs(*titles):
        return [
            {"title": title, "url": "https://town.example" + link.format(slug=title, id=at)}
            for at, title in enumerate(titles, 1)
        ]

    assert len(Memory(jobs("Baker", "Cooper", "Mason")).see(jobs("Smith", "Cooper", "Mason")).added) == 1


@pytest.mark.parametrize("link", ["/view-job-details?id={}", "/careers/12345?job={}", "/our-open-jobs#{}"])
@pytest.mark.parametrize("before", [(1,), (1, 2, 3)])
def test_a_lone_item_is_told_from_the_last_by_its_query_or_fragment(link, before):
    def jobs(*ids):
        return [{"title": f"Job {at}", "url": "https://town.example" + link.format(at)} for at in ids]

    assert Memory(jobs(*before)).see(jobs(4)).added == tuple(jobs(4))


def test_a_link_that_known_items_shared_does_not_make_a_new_one_theirs():
    def jobs(*titles):
        return [{"title": title, "url": "https://town.example/apply"} for title in titles]

    assert Memory(jobs("Baker", "Cooper")).see(jobs("Smith")).added == tuple(jobs("Smith"))


def test_links_that_only_number_the_places_do_not_hide_a_new_item():
    def notices(*titles):
        return [{"title": title, "url": f"https://town.example/{at}.pdf"} for at, title in enumerate(titles)]

    changes = Memory(notices("Fees", "Bins", "Roads")).see(notices("Lido", "Fees", "Bins"))
    assert [item["title"] for item in changes.added] == ["Lido"]


def test_an_entry_with_an_id_and_a_text_of_its_own_is_new_under_a_known_link():
    def warning(guid, text):
        return [{"title": "Warning", "url": "https://town.example/status", "guid": guid, "summary": text}]

    memory = Memory(warning("w1", "Frost."))
    assert [len(memory.see(warning(*each)).added) for each in (("w2", "Fog."), ("w3", "Fog."))] == [1, 0]


def test_a_story_that_is_shown_twice_is_one_item():
    twice = [
        *story("https://town.example/fees"),
        {"title": "Dearer boats", "url": "https://town.example/fees"},
    ]
    assert [item["title"] for item in Memory(OTHERS).see(twice).added] == ["Harbour fees go up"]


def test_items_that_all_share_a_link_are_known_by_their_text():
    def jobs(*titles):
        return [{"title": title, "url": "https://town.example/apply"} for title in titles]

    assert Memory(jobs("Baker", "Cooper", "Mason")).see(jobs("Smith", "Baker", "Cooper")).added == tuple(
        jobs("Smith")
    )


def test_other_goods_behind_the_same_link_are_a_new_item_and_no_change_of_price():
    deal = "https://town.example/deal"
    changes = Memory(story(deal, "Steel kettle", price="$20")).see(story(deal, "Oak stool", price="$45"))
    assert ([item["title"] for item in changes.added], changes.changed) == (["Oak stool"], ())


def test_an_entry_keeps_its_id_when_its_title_and_link_change():
    memory = Memory(story("https://town.example/fees", guid="tag:fees"))
    assert not memory.see(story("https://town.example/dearer", "Dearer boats", guid="tag:fees"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Fees go up (3 comments)", "Fees go up (14 comments)"),
        ("Fees go up, 5 minutes ago", "Fees go up, 2 days ago"),
        ("Fees go up · today", "Fees go up · yesterday"),
        ("1. Fees go up", "2. Fees go up"),
        ("Gebühren steigen, vor 2 Stunden, 12 Aufrufe", "Gebühren steigen, vor 3 Tagen, 1.204 Aufrufe"),
    ],
)
def test_an_item_with_no_link_is_known_by_the_text_that_stays(old, new):
    memory = Memory([{"title": old}])
    assert (bool(memory.see([{"title": new}])), memory.lines) == (False, 0)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"title": "Release 1.2"}, {"title": "Release 1.3"}),
        ({"title": "Minutes of 3 May 2026"}, {"title": "Minutes of 7 June 2026"}),
        ({"title": "Board meeting", "date": "3 May 2026"}, {"title": "Board meeting", "date": "7 June 2026"}),
        ({"title": "Nurse", "Town": "Leeds"}, {"title": "Nurse", "Town": "York"}),
        (
            {"title": "Baker", "Town": "Leeds", "Hours": "Full"},
            {"title": "Smith", "Town": "Leeds", "Hours": "Full"},
        ),
    ],
)
def test_a_new_item_is_never_paired_with_one_that_rolled_off(old, new):
    changes = Memory([old]).see([new])
    assert (changes.added, changes.changed, changes.removed) == ((new,), (), (old,))


def test_rows_of_one_name_are_told_apart_by_another_column():
    def shirts(**prices):
        return [{"title": "Shirt", "Size": size, "price": price} for size, price in prices.items()]

    [changed] = Memory(shirts(S="$10", M="$12")).see(shirts(M="$10", S="$10")).changed
    assert (changed.data["Size"], changed.previous["price"]) == ("M", "$12")


def test_counters_ages_and_teasers_make_neither_news_nor_history():
    url = "https://town.example/fees"
    memory = Memory(story(url, date="2 hours ago", comments="3", summary="Boats pay.", text="12 points"))
    changes = memory.see(
        story(url, date="9 March 2026", comments="40", summary="Owners pay.", text="90 points")
    )
    assert (bool(changes), memory.lines) == (False, 0)


def test_a_new_title_makes_a_line_of_history_and_no_news():
    memory = Memory(story("https://town.example/fees"))
    assert (bool(memory.see(story("https://town.example/fees", "Dearer boats"))), memory.lines) == (False, 1)


@pytest.mark.parametrize(
    ("old", "new", "is_news"),
    [
        ({"price": "$20"}, {"price": "$20.00"}, False),
        ({"price": "$20"}, {"price": "€20"}, True),
        ({"price": "$20"}, {"price": None}, False),
        ({"price": None}, {"price": "$20"}, True),
        ({"stock": "5 in stock"}, {"stock": "4 in stock"}, False),
        ({"stock": "In stock"}, {"stock": "Sold out"}, True),
        ({"stock": "3"}, {"stock": "0"}, True),
        ({"stock": "Sold out"}, {}, True),
        ({"Yearly": "$90"}, {"Yearly": "$99"}, True),
    ],
)
def test_a_new_price_or_stock_state_is_news_and_a_new_spelling_is_not(old, new, is_news):
    assert bool(Memory([{"title": "Kettle", **old}]).see([{"title": "Kettle", **new}]).changed) is is_news


def test_any_field_of_a_wrapper_is_news_but_for_a_counter_that_no_rule_names():
    def rows(town, views):
        return [
            {"job": "Baker", "town": town, "views": views},
            {"job": "Cooper", "town": "York", "views": "7"},
        ]

    assert Memory(rows("Leeds", "5"), WRAPPED).see(rows("Ely", "5")).changed
    assert not Memory(rows("Leeds", "5"), WRAPPED).see(rows("Leeds", "9"))
    assert (
        Memory(rows("Leeds", "5"), WRAPPED.changed({"when": "views rises"})).see(rows("Leeds", "9")).changed
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("rating", "4.5", "3.9"),
        ("rating", "4 stars", "3 stars"),
        ("summary", "Boats pay.", "Nobody pays."),
        ("description", "Boats pay.", "Nobody pays."),
    ],
)
def test_a_rating_or_a_text_that_a_wrapper_names_is_news(name, old, new):
    before, after = (story("https://town.example/fees", **{name: value}) for value in (old, new))
    assert Memory(before, WRAPPED).see(after).changed
    assert not Memory(before).see(after)


def test_a_countdown_is_no_news_until_it_gives_way_to_words():
    def tenders(first):
        ends = (first, "9 days left", "12 days left")
        return [
            {"tender": name, "ends": end} for name, end in zip(("Roof", "Road", "Lift"), ends, strict=True)
        ]

    memory = Memory(tenders("3 days left"), WRAPPED)
    assert [bool(memory.see(tenders(end))) for end in ("2 days left", "Closed")] == [False, True]


def test_a_partial_list_removes_nothing():
    assert not Memory(OTHERS).see(OTHERS[:1], complete=False)


@given(st.lists(st.lists(st.integers(0, 11), unique=True, max_size=8), min_size=1, max_size=6), st.booleans())
def test_an_item_is_new_exactly_once_however_the_list_is_shuffled(versions, is_linked):
    def record(number, step):
        link = {"url": f"https://town.example/n/{number}?utm_term={step}"} if is_linked else {}
        return {"title": f"Notice {number}", **link, "date": f"{step + 2} hours ago"}

    memory, seen = Memory([]), set()
    for step, numbers in enumerate(versions):
        changes = memory.see([record(number, step) for number in numbers])
        assert list(changes.added) == [record(number, step) for number in numbers if number not in seen]
        seen.update(numbers)
        assert (changes.changed, len(memory.rows), memory.lines) == ((), len(seen), len(seen))
