"""What is news in a list that checks read to a different depth each time."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sitesift.check.catalogues import CatalogueState, Gathered, catalogue_news
from sitesift.check.items import comparison
from sitesift.check.items.comparison import compare_items, item_changes, updated
from sitesift.check.items.reach import without_unreached
from sitesift.model.expansion import EarlyStop, Expansion
from sitesift.model.items import ListState
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page

ITEMS, START = WatchOptions(items=True), datetime(2026, 3, 9, tzinfo=UTC)


def records(numbers):
    return [{"title": f"Seed {each}", "url": f"https://shop.example/p/{each}"} for each in numbers]


class CutList:
    """A watch whose every check runs out of time."""

    def __init__(self, numbers):
        self.rows, self.state, self.at = {}, ListState(), START
        self.check(numbers)

    def check(self, numbers):
        self.at += timedelta(hours=1)
        page = replace(Page.of_markup("", "https://shop.example/"), expansion=Expansion(stop=EarlyStop.TIME))
        found = compare_items(self.rows, records(numbers), self.at, ITEMS, complete=False)
        found, state = without_unreached(found, self.state, page, len(self.present), len)
        self.rows, self.state = updated(self.rows, found.updates), replace(state, count=len(found.records))
        changes = item_changes(found.differences)
        assert not changes.removed
        return list(changes.added)

    @property
    def present(self):
        return [row.data for row in self.rows.values() if not row.gone_at]


def test_rows_that_moved_up_while_checks_were_shallow_are_no_news():
    watch = CutList(range(40))
    assert watch.check(range(8)) == []
    assert watch.check([900, *range(10), *range(40, 70)]) == records([900])


def test_a_feed_that_is_renewed_below_a_pinned_row_is_all_news():
    assert CutList(range(20)).check([0, *range(100, 119)]) == records(range(100, 119))


def test_an_endless_feed_is_remembered_within_a_bound(monkeypatch):
    watch = CutList(range(8))
    monkeypatch.setattr(comparison, "MAX_UNSEEN_ROWS", 4)
    watch.check([0, 1])
    assert len(watch.present) == 8, "a shallow check alone forgets nothing"
    for start in range(100, 140, 4):
        assert watch.check(range(start, start + 4)) == records(range(start, start + 4))
    assert watch.present == records(range(132, 140))


def test_the_rest_of_a_partly_loaded_index_page_is_no_news_though_later_pages_were_read():
    first = Gathered(
        records=records([*range(4), *range(8, 16)]), reach=4, is_expanded=True, is_partly_loaded=True
    )
    news, catalogue = catalogue_news(first, {}, CatalogueState(), ListState(), ITEMS, START)
    whole = Gathered(records=records([900, *range(16)]), is_expanded=True)
    news, _ = catalogue_news(whole, updated({}, news.updates), catalogue, news.state, ITEMS, START)
    assert list(news.items.added) == records([900])
