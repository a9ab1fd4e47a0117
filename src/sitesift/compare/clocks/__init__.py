"""Tell a clock, or a relative time or countdown that only aged, from a change."""

from datetime import datetime

from rapidfuzz.distance import Postfix, Prefix

# The longest stamp, and the words around it that say what it is for, fit in this many characters.
_MARGIN = 120


def without_clocks(old: str, new: str, old_time: datetime, new_time: datetime) -> str:
    """`old`, with each span that differs only because time passed rewritten as `new` spells it.

    The texts are two versions of one block, and the times are those at which the server sent them.
    """
    if old == new:
        return old
    # Compiling the patterns takes longer than a whole check, and most checks find no change.
    from sitesift.compare.clocks.mentions import rewrite_clocks

    start = max(Prefix.similarity(old, new) - _MARGIN, 0)
    tail = max(Postfix.similarity(old[start:], new[start:]) - _MARGIN, 0)
    old_end, new_end = len(old) - tail, len(new) - tail
    middle = rewrite_clocks(old[start:old_end], new[start:new_end], old_time, new_time)
    return old[:start] + middle + old[old_end:]
