"""Pick the changes that are likeliest to make the headline, without weighing them."""

import re
from collections.abc import Sequence
from heapq import nlargest

from sitesift.diffing.importance.cues import cues_in
from sitesift.diffing.importance.weights import EditWeights as Weights
from sitesift.diffing.importance.wording import force_of
from sitesift.model.changes import Change, Op

_MAX_LISTED = 12
_FULL_LENGTH = 80  # Characters: about `EditWeights.full_size` words.
_MAX_CHARACTERS_SEARCHED = 300
_DIGIT = re.compile(r"\d")


def shortlist(changes: Sequence[Change]) -> list[int]:
    """Their indexes, the likeliest first: by the length of the edit, and then by its words."""
    sides = list(map(_edited, changes))

    def by_length(at: int) -> tuple[bool, float]:
        was, now = sides[at]
        length = max(min(len(now), _FULL_LENGTH), min(len(was), _FULL_LENGTH) * Weights.removal)
        has_new_figure = bool(was and now and _DIGIT.search(was) and _DIGIT.search(now))
        promise = Weights.size * length / _FULL_LENGTH + Weights.new_date * has_new_figure
        # Of two long texts, the longer has more room for a clause that matters.
        return not changes[at].in_frame, promise + len(now) / _MAX_CHARACTERS_SEARCHED

    def by_words(at: int) -> tuple[bool, float]:
        is_main, promise = by_length(at)
        was, now = sides[at]
        force = force_of(cues_in((now or was)[:_MAX_CHARACTERS_SEARCHED]))
        return is_main, promise + force * (1 if now else Weights.removal)

    listed = nlargest(_MAX_LISTED, range(len(changes)), key=by_length)
    return sorted(listed, key=by_words, reverse=True) if len(listed) > 1 else listed


def _edited(change: Change) -> tuple[str, str]:
    """The text that went, and the text that came."""
    if change.op is Op.MOVED or (change.new or change.old or "").startswith("[image]"):
        return "", ""
    if not change.words:
        return change.old or "", change.new or ""
    was, now = (" ".join([text for op, text in change.words if op == side]) for side in ("removed", "added"))
    return was, now
