from datetime import datetime

import pytest

from sitesift.errors import InputError
from sitesift.model.options import Delivery
from sitesift.rules.quiet import check_delivery_times, held_until

NIGHT = {"quiet_hours": "22:00-07:00"}


@pytest.mark.parametrize(
    ("options", "now", "expected"),
    [
        ({}, "03-09T23:00+01", None),
        (NIGHT, "03-09T21:59+01", None),
        (NIGHT, "03-09T22:00+01", "03-10T07:00+01"),
        (NIGHT, "03-10T03:00+01", "03-10T07:00+01"),
        (NIGHT, "03-10T07:00+01", None),
        (NIGHT, "03-28T23:00+01", "03-29T07:00+02"),
        ({"quiet_hours": "10 PM to 7am"}, "03-09T23:00+01", "03-10T07:00+01"),
        ({"quiet_hours": "9 – 17"}, "03-09T12:00+01", "03-09T17:00+01"),
        ({"quiet_hours": "20:00-24:00"}, "03-09T21:00+01", "03-10T00:00+01"),
        ({"quiet_hours": "22:00-02:30"}, "10-25T02:10+01", "10-25T02:30+01"),
        ({"digest": "1h"}, "03-09T12:01+01", "03-09T13:00+01"),
        ({"digest": "1h"}, "03-09T12:59+01", "03-09T13:00+01"),
        ({"digest": "daily"}, "07-01T12:00+02", "07-02T00:00+02"),
        ({"digest": "weekly"}, "03-11T12:00+01", "03-16T00:00+01"),
        ({"digest": "15m"}, "10-25T02:10+01", "10-25T02:15+01"),
        ({"digest": "08:00"}, "03-09T12:00+01", "03-10T08:00+01"),
        ({"digest": "0 17 * * fri"}, "03-09T12:00+01", "03-13T17:00+01"),
        ({"digest": "1d"} | NIGHT, "03-09T12:00+01", "03-10T07:00+01"),
    ],
)
def test_a_notification_is_held_by_the_local_clock(options, now, expected):
    held = held_until(Delivery(timezone="Europe/Berlin", **options), datetime.fromisoformat(f"2026-{now}"))
    assert (held and held.timestamp()) == (
        expected and datetime.fromisoformat(f"2026-{expected}").timestamp()
    )


@pytest.mark.parametrize(
    "options",
    [
        *({"quiet_hours": text} for text in ("night", "22:00", "25-7", "7-7", "1-2-3", "13pm-2am", "1:60-3")),
        {"digest": "8"},
        {"digest": "sometimes"},
        {"timezone": "Nowhere"},
    ],
)
def test_bad_times_are_refused(options):
    with pytest.raises(InputError):
        check_delivery_times(Delivery(**options))
