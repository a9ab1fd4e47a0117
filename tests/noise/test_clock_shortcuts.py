"""Each shortcut of the clock search gives what the plain search gives."""

from datetime import UTC, date, datetime, timedelta
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from sitesift.noise.clocks import elapsed, relative_times, timestamps
from sitesift.noise.clocks.tagging import TokenizedText

FRAGMENTS = (
    "0|3|9|12|31|05|2026|2569|1773065120|20260309|14:05|:20|9.3.|3/9|14h05|.123456|+01:00|:|.|/|-|,|+|th|de|of|t"
    "|a|an|y|en|may|mar|march|monday|today|now|ago|in|vor|about|left|in the last|in the afternoon|pm|utc|h|d"
    "|days|hours|年|月|日|時|分|前|午後|ساعتين|منذ|วัน|ที่แล้ว"
)
GAPS = ["", "", " ", " ", " ", " xyzzy plugh qwerty ", "_" * 70]
TEXTS = st.lists(
    st.tuples(st.sampled_from(FRAGMENTS.split("|")), st.sampled_from(GAPS)).map("".join), min_size=8
).map(lambda fragments: TokenizedText("".join(fragments)))
SEEDED = settings(derandomize=True, max_examples=300, deadline=None)


@SEEDED
@given(TEXTS)
def test_relative_times_lie_in_the_runs_around_anchors(text):
    with patch.object(relative_times, "_runs", lambda tagged: [(0, len(tagged))]):
        everywhere = relative_times.find_relative_times(text)
    assert relative_times.find_relative_times(text) == everywhere


@SEEDED
@given(TEXTS)
def test_timestamps_lie_in_the_windows_around_anchors(text):
    every_anchor = {part.anchor for part in timestamps._PARTS}
    with patch.object(timestamps, "_windows", lambda tagged: [(0, len(tagged), every_anchor)]):
        everywhere = timestamps.find_timestamps(text)
    assert timestamps.find_timestamps(text) == everywhere


@SEEDED
@given(st.dates(date(2026, 12, 28), date(2027, 1, 4)), st.integers(0, 7 * 86_400), st.booleans())
def test_a_date_that_is_not_near_is_shown_in_no_time_zone(day, seconds, has_year):
    seen = datetime(2026, 12, 28, tzinfo=UTC) + timedelta(seconds=seconds)
    stamp = timestamps.Timestamp(0, 0, dates=[(day.year if has_year else None, day.month, day.day)])
    assert elapsed._is_dated_near(stamp, seen) or not elapsed._follow_the_clock(stamp, stamp, seen, seen)
