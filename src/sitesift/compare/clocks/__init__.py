"""Tell a clock, or a relative time that only aged, from a change."""

import re
from datetime import datetime

_TIME = re.compile(r"\b([01]?\d|2[0-3]):([0-5]\d)\b")


def without_clocks(old: str, new: str, old_time: datetime, new_time: datetime) -> str:
    """`old`, with each of its clocks rewritten as `new` spells it."""
    passed = (new_time - old_time).total_seconds() / 60
    for was, now in reversed(list(zip(_TIME.finditer(old), _TIME.finditer(new), strict=False))):
        advanced = (int(now[1]) - int(was[1])) * 60 + int(now[2]) - int(was[2])
        if abs((advanced - passed + 720) % 1440 - 720) < 1:
            old = old[: was.start()] + now[0] + old[was.end() :]
    return old
