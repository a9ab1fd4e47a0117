"""A check leaves out the details that cannot alert, and they are worked out when someone asks."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import sitesift
from sitesift.model.outcomes import Outcome
from sitesift.store import Store
from tests.sites import Response

MARCH = datetime(2026, 3, 2, 9, 37, tzinfo=UTC)
RULES = "".join(f"<p>Rule {number} of the allotments is about hoses and hedges.</p>" for number in range(60))


def page(body, head=""):
    return f"<title>Allotments</title>{head}<h1>Plots</h1>{body}<footer>{RULES}</footer></html>"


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

    def history(watch):
        events = map(json.loads, cli("history", watch, "--json").out.splitlines())
        return [(event["summary"], event["kinds"], event["alert"], event["hashes"]) for event in events]

    assert [line.split()[0] for line in printed] == ["first", "ALERT", "changed", "unchanged"]
    assert printed[2].endswith("Markup changed\n")
    assert history(1) == history(1) == history(2)
    assert [event[:2] for event in history(1)[1:]] == [
        ("Rent is 40 → 45", ["content", "structural", "cosmetic", "behavioral"]),
        ("1 cosmetic change, 1 behavioral change", ["cosmetic", "behavioral"]),
    ]


def test_a_baseline_that_the_first_release_never_read_in_full_carries_on(watched, database):
    watched.serve(page("<p>Rent is 40</p>"))
    watched.start()
    known = watched.watch.page
    digest = known.hashes["bytes"]
    known = replace(known, hashes={"bytes": digest, "content": digest}, stored_content=digest)
    store = Store(database)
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
