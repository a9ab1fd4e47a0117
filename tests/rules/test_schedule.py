import math
import random
from datetime import UTC, datetime, timedelta
from statistics import fmean

import pytest

from benchmarks.schedule import compare
from sitesift.errors import InputError
from sitesift.rules.schedule import changes_per_second, check_schedule, next_check, observed, spread

NOW = datetime(2026, 3, 9, 12, tzinfo=UTC)
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


def wait(every, watch_id=1, rate=None, **details):
    return next_check(every, None, NOW, watch_id=watch_id, rate=rate or {}, **details) - NOW


def after(checks, *, changed, every="auto", rate=None):
    for _ in range(checks):
        rate = observed(rate or {}, wait(every, rate=rate), changed)
    return rate


def test_jitter_scatters_watches_and_keeps_their_mean():
    waits = [wait("10m", watch_id) / MINUTE for watch_id in range(1000)]
    assert 9 <= min(waits) < 9.1 < 10.9 < max(waits) <= 11
    assert fmean(waits) == pytest.approx(10, abs=0.05)
    assert all(abs(wait("1w", watch_id) - 7 * DAY) <= 5 * MINUTE for watch_id in range(100))


@pytest.mark.parametrize(
    ("line", "now", "expected"),
    [
        ("0 9 * * MON-FRI", "2026-03-06T08:00Z", "2026-03-09T08:00Z"),
        ("0 9 * * *", "2026-03-28T08:00Z", "2026-03-29T07:00Z"),
        ("30 2 * * *", "2026-03-28T12:00Z", "2026-03-29T01:00Z"),  # 02:30 is skipped that night.
        ("30 2 * * *", "2026-10-25T01:10Z", "2026-10-26T01:30Z"),  # And here it comes twice.
        ("@daily", "2026-03-09T12:00Z", "2026-03-09T23:00Z"),
    ],
)
def test_cron_follows_the_zones_clocks(line, now, expected):
    due = next_check(line, "europe/berlin", datetime.fromisoformat(now), watch_id=1, rate={})
    assert due == datetime.fromisoformat(expected)


@pytest.mark.parametrize(
    ("every", "zone", "complaint"),
    [
        ("often", None, "not a length of time"),
        ("61 * * * *", None, "bad minute"),
        ("0 9 * *", None, "five fields"),
        ("0 0 31 2 *", None, "bad day"),
        ("0 0 */20 * 1#5", None, "never comes"),
        ("auto 1h", None, "auto 10m-1d"),
        ("1h", "Mars/Olympus", "not a time zone"),
        ("1h", "../UTC", "not a time zone"),
        ("1h", "Europe", "not a time zone"),
    ],
)
def test_a_bad_schedule_is_refused(every, zone, complaint):
    with pytest.raises(InputError, match=complaint):
        check_schedule(every, zone)


def test_the_estimate_allows_for_changes_missed_between_checks():
    dice, rate, estimates = random.Random(1), {}, []
    for _ in range(3000):
        rate = observed(rate, HOUR, dice.random() > math.exp(-1.5))
        estimates.append(changes_per_second(rate) * 3600)
    assert fmean(estimates) == pytest.approx(1.5, rel=0.15)  # Counting the changes seen would give 0.78.


def test_auto_starts_hourly_and_stays_within_its_bounds():
    assert 50 * MINUTE < wait("auto") < 70 * MINUTE
    assert 20 * MINUTE <= wait("auto 20m-2h", rate=after(100, changed=True)) <= 22 * MINUTE
    assert 110 * MINUTE <= wait("Auto 20 min to 2 h", rate=after(3000, changed=False)) <= 2 * HOUR


def test_auto_follows_a_page_that_wakes_up_and_calms_down():
    quiet = after(400, changed=False)
    assert wait("auto", rate=quiet) > 20 * HOUR
    busy = after(30, changed=True, rate=quiet)
    assert wait("auto", rate=busy) < 30 * MINUTE
    assert wait("auto", rate=after(200, changed=False, rate=busy)) > HOUR


def test_auto_finds_changes_a_quarter_sooner_for_the_same_fetches():
    assert compare(count=30, days=20, phases=1, seed=1) > 0.25


@pytest.mark.parametrize("every", ["1m", "1h", "1w", "auto", "0 9 1 * *"])
def test_the_third_failure_comes_within_45_minutes(every):
    assert wait(every, failures=1) + wait(every, failures=2) <= 45 * MINUTE


@pytest.mark.parametrize(
    ("every", "minutes"), [("10m", [20, 40, 80, 80]), ("1h", [120, 240, 360, 360]), ("1d", [1440] * 4)]
)
def test_a_broken_watch_backs_off_and_never_stops(every, minutes):
    waits = [wait(every, failures=failures) / MINUTE for failures in (3, 4, 5, 10**6)]
    assert waits == pytest.approx(minutes, rel=0.1)


def test_retry_after_is_obeyed():
    assert wait("1m", failures=1, retry_after=7200) == 2 * HOUR
    assert wait("1m", failures=1, retry_after=1) < 2 * MINUTE


def test_a_backlog_is_spread_in_order_and_within_each_interval():
    times = spread([(n, "1h") for n in range(5000)] + [(5000, "1m"), (5001, "@daily")], NOW)
    hourly = [times[n] for n in range(5000)]
    assert hourly == sorted(set(hourly))
    assert hourly[0] == NOW
    assert 14 * MINUTE < hourly[-1] - NOW < times[5001] - NOW < 15 * MINUTE
    assert times[5000] - NOW < MINUTE
    assert spread([], NOW) == {}
