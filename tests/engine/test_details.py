"""A check leaves out the details that cannot alert, and they are worked out when someone asks."""

import itertools
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

import sitesift
from sitesift.model.outcomes import NewVersion, Outcome
from sitesift.model.pages import FetchResult, Page
from sitesift.model.times import now
from sitesift.store import Store
from tests.sites import Response

MARCH = datetime(2026, 3, 2, 9, 37, tzinfo=UTC)
RULES = "".join(f"<p>Rule {number} of the allotments is about hoses and hedges.</p>" for number in range(60))


def page(body, head=""):
    return f"<title>Allotments</title>{head}<h1>Plots</h1>{body}<footer>{RULES}</footer></html>"


def history_of(cli, watch):
    events = map(json.loads, cli("history", watch, "--json").out.splitlines())
    return [(event["summary"], event["kinds"], event["alert"], event["hashes"]) for event in events]


def test_a_history_is_the_same_whether_or_not_its_checks_gave_details(cli, site):
    pages = [
        page("<p>Rent is 40</p>"),
        page("<p class=new>Rent is 45</p><hr>", "<script>count()</script>"),
        page("<p class=old>Rent is 45</p><hr>", "<script>count(2)</script>"),
        page("<p class=old id=rent>Rent is 45</p><hr>", "<script>count(2)</script>"),
    ]
    cli("add", site.url("/quick"), site.url("/detailed"))
    printed = []
    for markup in pages:
        site["/detailed"] = site["/quick"] = markup
        printed.append(cli("check", 1).out)
        cli("check", 2, "--json")

    assert [line.split()[0] for line in printed] == ["first", "ALERT", "changed", "unchanged"]
    assert printed[2].endswith("Markup changed\n")
    assert history_of(cli, 1) == history_of(cli, 1) == history_of(cli, 2)
    assert [event[:2] for event in history_of(cli, 1)[1:]] == [
        ("Rent is 40 → 45", ["content", "structural", "cosmetic", "behavioral"]),
        ("1 cosmetic change, 1 behavioral change", ["cosmetic", "behavioral"]),
    ]


def test_text_beside_a_field_gets_its_headline_when_the_history_is_shown(cli, site):
    site["/quick"] = site["/detailed"] = page("<p>Rent is <b>40</b></p><p>Open on Monday</p>")
    cli("add", site.url("/quick"), site.url("/detailed"), "--field", "rent=40")
    cli("check", "--all")
    site["/quick"] = site["/detailed"] = page("<p>Rent is <b>40</b></p><p>Open on Friday</p>")

    assert cli("check", 1).out.endswith("Text changed\n")
    cli("check", 2, "--json")
    assert history_of(cli, 1) == history_of(cli, 2)
    assert "Friday" in history_of(cli, 1)[-1][0]


@pytest.mark.parametrize(
    ("options", "later"),
    [
        ([], ["edit", 1, "--select", "h1"]),
        ([], ["defaults", "--ignore", "p"]),
        (["--ignore", "hr"], ["edit", 1, "--unset", "ignore"]),
        ([], ["prune", "--keep-versions", 1]),
    ],
)
def test_what_happens_before_the_first_listing_alters_no_history(cli, site, options, later):
    cli("add", site.url("/quick"), site.url("/detailed"), *options)
    for body in ["<p>Rent is 40</p>", "<p class=a>Rent is 45</p><hr>", "<p class=b>Rent is 45</p>"]:
        site["/detailed"] = site["/quick"] = page(body)
        cli("check", 1)
        cli("check", 2, "--json")
    expected = history_of(cli, 2)

    assert cli(*later).status == 0
    if "prune" in later:
        expected = [(*event[:3], {}) for event in expected[:-1]] + expected[-1:]
    assert history_of(cli, 1) == expected


def test_a_mask_that_is_undone_later_still_holds_for_the_changes_before(cli, site):
    rent, tokens = 40, itertools.count(1000)
    site["/"] = lambda _: page(f"<p>Rent is {rent}</p>", f"<script>count({next(tokens)})</script>")
    cli("add", site.url())
    for rent in (40, 40, 45):  # noqa: B007
        cli("check", 1)
    with sitesift.Monitor() as monitor:
        [mask] = monitor.get(1).page.masks

    assert cli("unmask", 1, mask.id).status == 0
    assert history_of(cli, 1)[-1][:2] == ("Rent is 40 → 45", ["content"])


@pytest.mark.parametrize("names", [[], ["content"]])
def test_a_version_that_the_first_release_never_read_in_full_is_listed_whole(watched, database, names):
    watched.start(select="h1")
    markup = page("<p>Rent is 40</p>")
    stored = Page.of_markup(markup)
    version = NewVersion(FetchResult(stored, MARCH), dict.fromkeys(names, stored.digest))
    with Store(database, now) as store:
        assert store.commit([Outcome(watch=watched.watch, version=version)]) == [True]

    listed = watched.monitor.versions(watched.id)[0]
    assert listed.hashes.items() < sitesift.diff(markup, markup).new_hashes.items()


def test_a_baseline_that_the_first_release_never_read_in_full_carries_on(watched, database):
    watched.serve(page("<p>Rent is 40</p>"))
    watched.start()
    known = watched.watch.page
    digest = known.hashes["bytes"]
    known = replace(known, hashes={"bytes": digest, "content": digest}, stored_content=digest)
    store = Store(database, now)
    assert store.commit([Outcome(watch=replace(watched.watch, page=known))]) == [True]
    store.close()

    assert watched.check(page("<p id=rent>Rent is 40</p>")).status == "unchanged"
    assert watched.watch.page.shows_baseline
    assert watched.watch.page.stored_content != digest
    assert watched.check(page("<p>Rent is 45</p>")).summary == "Rent is 40 → 45"


def test_a_versions_hashes_are_those_of_the_watched_part(watched):
    markup = page("<p class=rent>Rent is <b>40</b></p>")
    watched.serve(markup)
    watched.start(select=".rent")
    [version] = watched.monitor.versions(watched.id)
    assert version.hashes.items() < sitesift.diff(markup, markup, select=".rent").new_hashes.items()


def test_versions_are_listed_with_the_hashes_that_their_checks_left_out(watched):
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


def test_a_page_that_was_read_when_its_watch_was_added_gets_no_second_reading_for_a_token(
    watched, monkeypatch
):
    watched.serve(page("<input type=hidden value=1>"))
    watched.start(when="size >= 3 words")
    monkeypatch.setattr("sitesift.check.detect.PageReader", None)
    assert watched.check(page("<input type=hidden value=2>")).status == "unchanged"
