"""Each test checks all kinds of watches on a list at once, since a check starts a browser."""

import pytest

import sitesift
from tests.growing import GrowingList, card, page_of, seeds
from tests.shop import Hook


@pytest.fixture
def database(tmp_path):
    """A browser is slow, and nothing here depends on the kind of database."""
    return str(tmp_path / "watches.db")


def add_each_kind(monitor, url, **options):
    wrapper = sitesift.learn(
        page_of(f"<ul id=list>{''.join(map(card, seeds(4)))}</ul>"), records=True
    ).dumps()
    for kind in ({"items": True}, {"wrapper": wrapper}, {"wrapper": wrapper, "gather": True}):
        monitor.add(url, **kind, **options)


def check(monitor, added=(), warning=None):
    """Each watch finds just these new items, loses none, and has these words in its warning."""
    results = monitor.check(1, 2, 3)
    assert len(results) == 3
    for result in results:
        assert (result.error, result.alert) == (None, bool(added))
        assert ([row["title"] for row in result.items.added], result.items.removed) == (list(added), ())
        assert warning in result.warning if warning else result.warning is None


def test_without_a_browser_a_watch_warns_and_notifies_nobody(monitor, site):
    add_each_kind(monitor, GrowingList(site).url, notify=Hook(site).url)
    for _ in range(4):
        check(monitor, warning="use --browser")
    assert not [request for request in site.requests if request.method == "POST"]


def test_after_an_upgrade_the_rows_that_are_newly_reached_are_no_news(monitor, site, monkeypatch):
    growing = GrowingList(site, names=seeds(6))
    with monkeypatch.context() as last_release:
        for module in ("engine.session", "check.inputs"):
            last_release.setattr(f"sitesift.{module}.expansion_for", lambda options: None)
        last_release.setattr("sitesift.model.watches.PageState.as_flattened", lambda state: state)
        add_each_kind(monitor, growing.url, browser=True)
        monitor.check(1, 2, 3)
    growing.names.insert(0, "Kale")
    check(monitor, ["Kale"])
    site.requests.clear()
    growing.names.append("Sage")
    check(monitor, ["Sage"])
    assert len(site.hits("/seeds")) == 5, "one more fetch confirms an item, and a catalogue needs none"


def test_a_list_that_is_cut_at_another_depth_each_time_has_only_its_real_news(monitor, site):
    growing = GrowingList(site, names=seeds(100))
    growing.failing = 3
    add_each_kind(monitor, growing.url, browser=True, max_index_pages=3)
    check(monitor, warning="failed to send its next rows")

    growing.failing = 2
    check(monitor, warning="failed to send its next rows")
    growing.failing = None
    growing.names[:1] = ["Kale", "Sage"]
    check(monitor, ["Kale", "Sage"], "raise --max-index-pages")


def test_a_watch_of_text_presses_nothing(monitor, site):
    monitor.add(GrowingList(site).url, browser=True)
    [result] = monitor.check(1)
    assert (result.status, result.warning, site.hits("/batch?page=2")) == ("first", None, [])
