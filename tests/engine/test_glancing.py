"""A check that reads only what differs must find what a full reading finds."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sitesift
from sitesift.check.glancing import glance
from sitesift.check.inputs import CheckInput, StoredPage
from sitesift.diffing import compare
from sitesift.document import read
from sitesift.document.parsed import ParsedPage
from sitesift.model.options import WatchOptions
from sitesift.model.pages import FetchResult, Page
from sitesift.model.watches import PageState
from tests.sites import Response

MARCH = datetime(2026, 3, 2, 9, 37, tzinfo=UTC)
RULES = "".join(f"<p>Rule {number} of the allotments is about hoses and hedges.</p>" for number in range(60))


def page(body, head=""):
    return f"<title>Allotments</title>{head}<h1>Plots</h1>{body}<footer>{RULES}</footer></html>"


def glanced(old, new):
    before, reply = (FetchResult(Page.of_markup(markup), MARCH) for markup in (old, new))
    state = PageState(hashes={"content": "known"}, stored_content="known")
    case = CheckInput(url="", options=WatchOptions(), page=state, baseline=StoredPage(1, lambda _: before))
    return glance(case, reply, ParsedPage(reply.page), ParsedPage(before.page))


def in_full(old, new):
    return compare(read(Page.of_markup(old)), read(Page.of_markup(new))).changes


@pytest.mark.parametrize(
    "body",
    [
        "<p>From <b>{}</b> a year</p>",
        "<div><p>Water</p>Rent is {} <div hidden>folded</div> a year<p>Sheds</p></div>",
        "<section><div><h2>Rent</h2></div><p>Due in May</p></section><p>It is {} a year</p>",
        "<h2>Rent</h2><div hidden><h2>Arrears</h2></div><h2><img></h2><p>It is {} a year</p>",
        "<table><tr><td>Shed</td></tr><tr><td><p>Rent</p></td><td><p>Each</p><p>{}</p></td></tr></table>",
        "<ol><li>Apply</li><li>Pay {} now</li></ol>",
        "<pre><div>Rent</div>Small plot\nLarge plot {}</pre>",
        '<div class="faq" hidden><p>Why?</p><p>Rent rose to {} in May</p></div>',
        '<p>Rent</p><img src="/rent-{}.png"><script>go()</script>',
        '<div id="box-{0}"><p>Water</p><p>Rent is {0} a year</p></div>',
        "<svg><text>Rent is {} a year</text></svg>",
        "<div>" * 100 + "Rent is {} a year" + "</div>" * 100,
    ],
    ids=lambda body: body[:40],
)
def test_an_edit_is_found_in_its_context(body):
    old, new = (page(body.format(rent)) for rent in (40, 45))
    assert glanced(old, new).news == in_full(old, new) != ()


def test_markup_that_means_nothing_is_no_change():
    head = '<script src="/app.js?v={0}"></script><meta name="build" content="{0}">'
    finding = glanced(*(page(f'<p id="r{n}">Rent</p>', head.format(n)) for n in (1, 2)))
    assert (finding.changes, finding.hashes) == ((), None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (page("<p>Water</p><hr><p>Sheds</p><p>Keys</p>"), page("<hr><p>Sheds</p><p>Keys</p><p>Water</p>")),
        (
            page("", "<script>a()</script><script>b()</script>"),
            page("", "<script>b()</script><script>a()</script>"),
        ),
        (page("<p>Water</p>"), page("<p>Water</p>").replace("hedges", "gates")),
        (page("<p>Water</p>"), page("<p>Keys</p>").replace("<title>Allotments</title>", "")),
        (page("<p>Water</p>"), "<title>Service unavailable</title><h1>Service unavailable</h1>"),
        (page("<p>Water</p>"), page("<p>Water</p>")[:-200]),
        (
            page("<p>Open daily from nine</p><div><script>ad()</script></div><p></p>"),
            page("<p>Open daily</p><div><script>ad()</script></div><p>from nine</p>"),
        ),
        (
            page("<p>Open daily</p><div><img src=/a.png></div><p>from nine</p>"),
            page("<p>Open daily from nine</p><div><img src=/a.png></div><p></p>"),
        ),
    ],
    ids=["moved text", "moved script", "rewritten", "no title", "error page", "cut off", "split", "joined"],
)
def test_what_needs_the_whole_page_is_left_to_a_full_reading(old, new):
    assert glanced(old, new) is None


PLACES = [
    "{}",
    "<p>{}</p>",
    "<h2>{}</h2><p>4.00</p>",
    "<div><p>Rent</p><p>{}</p></div>",
    "<span>Tea</span><span>{}</span>",
    "<table><tr><td>Rent</td><td>{}</td></tr></table>",
    "<table>{}<tr><td>Stray</td></tr></table>",
    "<ol><li>{}</li><li>Lamp</li></ol>",
    "<pre>{}</pre>",
    "<div hidden>{}</div>",
    "<template><h2>{}</h2></template>",
    "<script>say('{}')</script>",
    "<textarea>{}</textarea>",
    '<img alt="a > {}">',
    "<!-- {} -->",
]
TEXTS = st.sampled_from(
    ["19.99", "17.49", "Tea", " pot ", "", "a\nb", "R&amp;D", "茶", "Lamp", "<p>Lamp", "<hr>"]
)
PARTS = st.tuples(st.sampled_from(PLACES), TEXTS, st.none() | TEXTS)


@settings(max_examples=300)
@given(st.lists(PARTS, min_size=1, max_size=5))
def test_the_verdict_is_that_of_a_full_reading(parts):
    old = page("".join(place.format(was) for place, was, _ in parts))
    new = page("".join(place.format(was if now is None else now) for place, was, now in parts))
    if finding := glanced(old, new):
        kinds = {change.kind for change in in_full(old, new)}
        assert (bool(finding.changes), bool(finding.news)) == (bool(kinds), "content" in kinds)


def test_versions_that_were_never_read_in_full_are_listed_with_their_hashes(watched):
    old, new = page("<p>Rent is 40</p>"), page("<p>Rent is 45</p>")
    watched.serve(old)
    watched.start()
    assert watched.check(new).summary == "Rent is 40 → 45"
    assert "structural" not in watched.watch.page.hashes

    diff = sitesift.diff(old, new)
    expected = [{**hashes} for hashes in (diff.new_hashes, diff.old_hashes)]
    for _ in ("worked out", "stored"):
        listed = [version.hashes for version in watched.monitor.versions(watched.id)]
        assert listed == [{name: hashes[name] for name in hashes.keys() - {"order"}} for hashes in expected]


def test_an_error_page_that_repeats_the_menu_is_refused(watched):
    menu = "".join(f"<li>Seeds and bulbs of family {number}</li>" for number in range(80))
    head = f"<title>Allotments</title><script>{'dig();' * 3000}</script>"
    frame = f"{head}<h1>Allotments</h1><nav>{menu}</nav><main>{{}}</main></html>"
    watched.serve(frame.format(RULES))
    watched.start()

    gone = frame.format(f"<h2>Page not found</h2><ul>{menu}</ul>")
    assert "not-found page" in watched.check(gone).error


def test_a_clock_that_a_cache_then_holds_still_is_no_change(watched):
    def served(made, hours, build):
        markup = page(f"<p>Generated {made}</p>", f'<script src="/app.js?v={build}"></script>')
        return Response(
            markup, headers={"Date": format_datetime(MARCH + timedelta(hours=hours), usegmt=True)}
        )

    watched.serve(served("09:37", 0, 1))
    watched.start()
    statuses = [watched.check(served("11:37", hours, hours)).status for hours in (2, 5)]
    assert statuses == ["unchanged"] * 2
