"""How the changes of a document, and the items of a list, look in the app."""

import pytest

from sitesift.service.maintenance import Retention
from tests.terms import terms
from tests.web.helpers import text_of, tree_of, watch_through

EDITED = {"days": 14, "menu": "Shop", "stamp": "9 June 2026"}


@pytest.fixture
def watch(service, site):
    """Its text changed once, and then its markup twice."""
    return watch_through(service, site, terms(), *(terms(**EDITED, style=style) for style in ("", "a", "b")))


def jobs(*names):
    cards = "".join(
        f'<li><a href="{link}">{name} wanted in the town</a><p>Full time</p></li>' for name, link in names
    )
    return f"<title>Jobs</title><main><h1>Jobs</h1><ul>{cards}</ul></main>"


def test_a_timeline_folds_versions_that_changed_only_markup(client, watch):
    screen = client.get("/watches/1")
    fold = tree_of(screen).select_one(".timeline .fold a")
    assert (fold.text, len(tree_of(screen).select(".timeline > li"))) == ("2 versions changed only markup", 3)
    assert text_of(client.get(fold.attr("href")), ".timeline").count("1 cosmetic change") == 2


def test_markup_that_a_watch_alerts_on_is_not_folded(client, service, site):
    watch_through(
        service, site, terms(), terms(days=14), terms(days=14, style="a"), kinds=["content", "cosmetic"]
    )
    assert not tree_of(client.get("/watches/1")).select(".fold")
    assert text_of(client.get("/watches/1/compare"), "h1") == "1 cosmetic change"
    assert text_of(client.get("/watches/1/redline"), "main ins") == "14"


def test_the_comparison_opens_on_the_last_change_of_text_ranked_with_the_frame_folded(client, watch):
    screen = client.get("/watches/1/compare")
    assert text_of(screen, "h1").startswith("Refunds: Rent is refunded within 30 → 14 days")
    assert text_of(screen, ".titles a") == "Legal (127.0.0.1)"
    sections = tree_of(screen).select('.section[data-kind="content"]')
    assert [(each.select_one("summary span").text, "open" in each.attrs) for each in sections] == [
        ("Refunds", True),
        ("Terms of the plots", True),
        ("Outside the main content", False),
    ]


def test_the_api_keeps_its_default_and_order_and_offers_the_redline(client, watch):
    assert client.get("/api/v1/watches/1/diff").json()["kinds"] == ["cosmetic"]
    changes = client.get("/api/v1/watches/1/diff?old=1&new=2").json()["changes"]
    assert [(each["importance"], each["in_frame"]) for each in changes if each["kind"] == "content"] == [
        *[("minor", True)] * 2,
        ("minor", False),
        ("major", False),
    ]
    for path in ("/api/v1/watches/1/redline", "/watches/1/redline"):
        redline = client.get(path)
        assert "30" in text_of(redline, "main del")
        assert "sandbox" in redline.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("old", "new", "from_the_left"),
    [
        ("", "<p>אסור להדליק אש", ["תשלום", "Added", "אש", "אסור"]),
        ("<p>יש לשלם בתוך 30 ימים", "<p>יש לשלם בתוך 14 ימים", ["ימים", "14", "←", "30", "לשלם", "תשלום"]),
    ],
)
def test_a_headline_with_text_from_right_to_left_is_drawn_in_order(
    tab, service, site, old, new, from_the_left
):
    page = "<meta charset=utf-8><h1>Terms</h1><h2>תשלום</h2><p>ברוכים הבאים{}"
    watch_through(service, site, page.format(old), page.format(new))
    tab.goto("/watches/1/compare")
    left_edge = """(heading, word) => {
        const range = new Range(), text = heading.firstChild, at = text.data.indexOf(word);
        range.setStart(text, at);
        range.setEnd(text, at + word.length);
        return range.getBoundingClientRect().left;
    }"""
    assert (
        sorted(from_the_left, key=lambda word: tab.locator("h1").evaluate(left_edge, word)) == from_the_left
    )


def test_a_link_to_versions_that_were_pruned_leads_to_the_timeline(client, service, site):
    watch_through(service, site, *(terms(days=days) for days in (30, 14, 7, 3)))
    service.maintenance.prune(Retention(days=0, versions=1))
    screen = client.get("/watches/1/compare?old=1&new=2", follow_redirects=True)
    assert "no longer kept" in screen.text
    assert "30 → 14 days" in text_of(screen, ".timeline")
    assert client.get("/watches/1/compare?old=98&new=99").status_code == 404


def test_a_redline_needs_two_versions(client, service, site):
    watch_through(service, site, terms())
    assert "none to compare it with" in client.get("/api/v1/watches/1/redline").text


def test_items_are_titles_with_links_to_the_web_only(client, service, site):
    known = [(name, f"/jobs/{name}") for name in ("Baker", "Nurse", "Driver", "Cook", "Clerk")]
    new = [("&lt;b&gt;Welder", "/jobs/welder"), ("Porter", "javascript:apply()")]
    watch_through(service, site, jobs(*known), jobs(*new, *known), items=True)
    for path in ("/", "/watches/1", "/watches/1/compare"):
        screen = client.get(path)
        assert text_of(screen, ".items li") == "<b>Welder wanted in the town Porter wanted in the town"
        assert [link.attr("href") for link in tree_of(screen).select(".items a")] == [
            site.url("/jobs/welder")
        ]


def test_a_click_on_a_highlight_in_the_frame_unfolds_its_change(tab, watch):
    from playwright.sync_api import expect

    tab.goto("/watches/1/compare")
    expect(tab.locator("#position")).to_have_text("Change 1 of 2")
    tab.frame_locator('iframe[title="After"]').locator("ins").get_by_text("Shop").click()
    expect(tab.locator("#position")).to_have_text("Change 4 of 4")
    expect(tab.locator(".changes > [aria-current]")).to_be_visible()
