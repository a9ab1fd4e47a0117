from datetime import timedelta
from xml.etree import ElementTree

from sitesift.errors import StoreError
from sitesift.model.times import now
from sitesift.service import TokenScope
from sitesift.service.internal import store_of
from tests.shop import Hook, teapot
from tests.web.helpers import check, tree_of, watch_through

FEED = "/feeds/changes.atom"
ATOM = {"": "http://www.w3.org/2005/Atom"}


def entries(response, part="title"):
    assert response.headers["content-type"].startswith("application/atom+xml")
    found = ElementTree.fromstring(response.content).findall(f"entry/{part}", ATOM)
    return [element.text or element.get("href") for element in found]


def test_a_feed_holds_the_alerts_of_everything_a_tag_or_a_watch(client, service, site):
    watch_through(
        service, site, *map(teapot, ("24.50", "21.00", "19.00")), tags="tea", fields={"price": "24.50"}
    )
    other = watch_through(service, site, teapot("1.00"), teapot("2.00"), path="/other", name="Other")
    assert entries(client.get(f"{FEED}?tag=tea")) == [
        "Clay teapot (127.0.0.1): price 21.00 → 19.00",
        "Clay teapot (127.0.0.1): price 24.50 → 21.00",
    ]
    assert [title[:5] for title in entries(client.get(f"{FEED}?watch={other.id}"))] == ["Other"]
    assert len(set(entries(client.get(FEED), "id"))) == 3
    assert entries(client.get(f"{FEED}?tag=none")) == []
    assert client.get(f"{FEED}?watch=99").status_code == 404


def test_a_feed_is_valid_xml_whatever_the_page_says(client, service, site):
    odd = "&lt;b&gt; ]]&gt; &amp; \x01\x1b\uffff"
    watch_through(service, site, teapot("1.00"), teapot(f"2.00 {odd}"), name="<Tea> \x02", tags='"\x03')
    [title] = entries(client.get(FEED))
    assert title.startswith("<Tea>")
    assert "<b> ]]> &" in title


def test_a_feed_links_under_the_sub_path_keeps_its_ids_and_never_repeats_its_token(
    client_with, service, site
):
    watch_through(service, site, teapot("1.00"), teapot("2.00"))
    ids = entries(client_with().get(FEED), "id")
    client = client_with(public_url="https://example.com/sift", password="a long enough password")
    token = service.tokens.make("reader", TokenScope.FEEDS)
    assert client.get(f"/sift{FEED}").status_code == 401
    feed = client.get(f"/sift{FEED}?token={token}")
    assert entries(feed, "link")[0] == "https://example.com/sift/watches/1/compare?old=1&new=2"
    assert entries(feed, "id") == ids
    assert token not in feed.text


def jobs(*numbers, word="Baker"):
    rows = "".join(
        f'<li><a href="/jobs/{n}">{word} for the &lt;early&gt; shift, {n}</a></li>' for n in numbers
    )
    return f"<title>Jobs</title><main><h1>Jobs</h1><ul>{rows}</ul></main>"


def test_a_list_is_a_feed_of_its_items_with_the_newest_first(client, service, site):
    watch = watch_through(service, site, jobs(*range(6)), jobs(9, *range(5)), items=True)
    address = tree_of(client.get(f"/watches/{watch.id}")).select_one("a[href*='items.atom']").attr("href")
    feed = client.get(address)
    assert entries(feed) == [f"Baker for the <early> shift, {n}" for n in (9, *range(6))]
    assert entries(feed, "link")[0] == site.url("/jobs/9")

    site["/teapot"] = jobs(*reversed(range(6)), 9, word="Cook")
    check(service, watch)
    later = client.get(address)
    assert entries(later)[0] == "Cook for the <early> shift, 9"
    assert all(entries(later, part) == entries(feed, part) for part in ("id", "published"))
    assert len(set(entries(later, "id"))) == 7


def test_an_items_entry_stays_the_same_while_its_counter_ticks(client, service, site):
    def offers(comments):
        return jobs(*range(6)).replace("</li>", f"<b>$12.00</b> <i>{comments} comments</i></li>")

    watch = watch_through(service, site, offers(3), offers(4), items=True)
    assert set(entries(client.get(f"/feeds/items.atom?watch={watch.id}"), "content")) == {"price: $12.00"}


def test_an_alert_about_a_list_names_each_new_item_with_its_link(client, service, site):
    watch_through(service, site, jobs(*range(6)), jobs(9, *range(5)), items=True)
    (content,) = entries(client.get(FEED), "content")
    assert f"added: Baker for the <early> shift, 9 {site.url('/jobs/9')}" in content.splitlines()


def test_the_feed_of_items_needs_a_list_and_a_token_as_the_others_do(client_with, service, site):
    listing = watch_through(service, site, jobs(*range(6)), items=True)
    text = watch_through(service, site, teapot(), path="/other")
    client = client_with(password="a long enough password")
    token = service.tokens.make("reader", TokenScope.FEEDS)
    assert client.get(f"/feeds/items.atom?watch={listing.id}").status_code == 401
    assert len(entries(client.get(f"/feeds/items.atom?watch={listing.id}&token={token}"))) == 6
    assert "follows no list" in client.get(f"/feeds/items.atom?watch={text.id}&token={token}").text


def test_the_health_check_fails_with_the_database_and_names_nothing(client, service, monkeypatch):
    def fail():
        raise StoreError("cannot open /private/place.db")

    assert client.get("/healthz").json() == {"status": "ok"}
    monkeypatch.setattr(store_of(service).watches, "next_due", fail)
    answer = client.get("/healthz")
    assert answer.status_code == 503
    assert "private" not in answer.text


def test_the_metrics_count_watches_alerts_notifications_and_lag(client, service, site):
    (hook := Hook(site)).status = 500
    late = watch_through(service, site, teapot("1.00"), teapot("2.00"), notify=hook.url)
    store_of(service).watches.reschedule({late.id: now() - timedelta(hours=1)})
    service.watches.pause(watch_through(service, site, teapot(), path="/other"), True)
    lines = client.get("/metrics").text.splitlines()
    samples = {name: float(value) for name, value in (line.split() for line in lines if line[0] != "#")}
    assert 3600 <= samples.pop("sitesift_check_lag_seconds") < 3700
    assert samples == {
        'sitesift_watches{state="active"}': 1,
        'sitesift_watches{state="paused"}': 1,
        'sitesift_watches{state="broken"}': 0,
        "sitesift_unread_alerts": 1,
        "sitesift_pending_notifications": 1,
    }
