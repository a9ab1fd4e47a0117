"""How often a page changes, and so how often to look at it."""

import math
from collections.abc import Mapping
from datetime import timedelta

# A new page is taken to change daily. These counts fade as real ones come in.
_ASSUMED = {"checks": 12.0, "changes": 0.5, "seconds": 12 * 3600.0}
# The counts reach back about 100 checks or 5 changes, whichever comes first, to follow a rate that moves.
_KEPT_AFTER_NO_CHANGE = 0.99
_KEPT_AFTER_CHANGE = 0.8
# Sets the scale: a page that changes daily is checked hourly, as it would be by default.
_SCALE_SECONDS = 3600**2 / 86_400


def observed(rate: Mapping[str, float], elapsed: timedelta, changed: bool) -> dict[str, float]:
    """The counts after one more good check, made `elapsed` after the one before."""
    kept = _KEPT_AFTER_CHANGE if changed else _KEPT_AFTER_NO_CHANGE
    latest = {"checks": 1, "changes": changed, "seconds": max(elapsed.total_seconds(), 1)}
    return {name: round((rate or _ASSUMED)[name] * kept + latest[name], 4) for name in latest}


def changes_per_second(rate: Mapping[str, float]) -> float:
    """Cho and Garcia-Molina's estimator, which allows for several changes between two checks."""
    counts = rate or _ASSUMED
    unchanged = (counts["checks"] - counts["changes"] + 0.5) / (counts["checks"] + 0.5)
    return -math.log(unchanged) * counts["checks"] / counts["seconds"]


def best_interval(rate: Mapping[str, float]) -> float:
    """Seconds to wait, with no bounds.

    A change waits half an interval on average, so all pages together lose the sum of rate × interval / 2.
    For a given number of fetches, that is least when each interval goes as 1 / √rate.
    """
    frequency = changes_per_second(rate)
    return math.sqrt(_SCALE_SECONDS / frequency) if frequency > 0 else math.inf
