import pytest

import sitesift
from tests.growing import GrowingList, card, page_of, seeds
from tests.shop import Hook


@pytest.fixture
def database(tmp_path):
    """A browser is slow, and nothing here depends on the kind of database."""
    return str(tmp_path / "watches.db")


@pytest.fixture(params=["items", "records", "gather"])
def options(request):
    page = page_of(f"<ul id=list>{''.join(map(card, seeds(4)))}</ul>")
    records = {"wrapper": sitesift.learn(page, records=True).dumps()}
    return {"items": {"items": True}, "records": records, "gather": records | {"gather": True}}[request.param]


def check(monitor):
    """What came, what went, and the warning."""
    [result] = monitor.check(1)
    assert result.error is None
    added, removed = ([row["title"] for row in rows] for rows in (result.items.added, result.items.removed))
    assert result.alert == bool(added)
    return added, removed, result.warning


def test_without_a_browser_a_watch_warns_and_notifies_nobody(monitor, site, options):
    monitor.add(GrowingList(site).url, notify=Hook(site).url, **options)
    for _ in range(4):
        assert "use --browser" in check(monitor)[2]
    assert not [request for request in site.requests if request.method == "POST"]


def test_after_an_upgrade_the_rows_that_are_newly_reached_are_no_news(monitor, site, options, monkeypatch):
    growing = GrowingList(site)
    with monkeypatch.context() as last_release:
        for module in ("engine.session", "check.inputs"):
            last_release.setattr(f"sitesift.{module}.expansion_for", lambda options: None)
        last_release.setattr("sitesift.model.watches.PageState.as_flattened", lambda state: state)
        monitor.add(growing.url, browser=True, **options)
        check(monitor)
    growing.names.insert(0, "Kale")
    assert check(monitor) == (["Kale"], [], None)
    growing.names.append("Sage")
    assert check(monitor) == (["Sage"], [], None)


def test_a_list_that_is_cut_at_another_depth_each_time_has_only_its_real_news(monitor, site, options):
    growing = GrowingList(site, names=seeds(100))
    growing.failing = 3
    monitor.add(growing.url, browser=True, max_index_pages=4, **options)
    assert "failed to send its next rows" in check(monitor)[2]

    growing.failing = 2
    assert check(monitor)[:2] == ([], [])
    growing.failing = None
    growing.names[:1] = ["Kale", "Sage"]
    added, removed, warning = check(monitor)
    assert (added, removed) == (["Kale", "Sage"], [])
    assert "raise --max-index-pages" in warning


def test_a_watch_of_text_presses_nothing(monitor, site):
    monitor.add(GrowingList(site).url, browser=True)
    [result] = monitor.check(1)
    assert (result.status, result.warning, site.hits("/batch?page=2")) == ("first", None, [])
