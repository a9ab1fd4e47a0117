from datetime import timedelta

import pytest

from sitesift.errors import InputError
from sitesift.rules.durations import parse_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("90s", 90),
        ("1h30m", 5400),
        (" 1 Hour, and 30 MINUTES ", 5400),
        ("1.5h", 5400),
        ("1,5 h", 5400),
        ("2\u00a0days", 172_800),
        ("hourly", 3600),
        ("every week", 604_800),
        ("every 5 min", 300),
    ],
)
def test_a_duration_is_read_as_typed(text, seconds):
    assert parse_duration(text) == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    "text", ["", "60", "h", "-1h", "1h30", "1e3s", "1,000s", "5 moons", "²h", "9" * 5000]
)
def test_what_is_no_duration_is_refused(text):
    with pytest.raises(InputError, match="not a length of time"):
        parse_duration(text)


@pytest.mark.parametrize("text", ["0s", "0.5s", "367d", "9" * 90 + "y"])
def test_a_duration_has_bounds(text):
    with pytest.raises(InputError, match="from 1 second to 366 days"):
        parse_duration(text)
