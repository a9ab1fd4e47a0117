"""Make a mask for a span, find it again, and say which values it may hide."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from itertools import islice

from sitesift.model.changes import Kind
from sitesift.model.masks import Mask

_CONTEXT_LENGTHS = (20, 40, 80, 160, 320)
_MAX_VALUES = 20
_MAX_VALUE_LENGTH = 200
# Three adverts may take turns, but four values in a few fetches are a counter, an id or a large pool.
_VALUES_TO_BE_VOLATILE = 4
_ZEROS = str.maketrans("123456789", "0" * 9)


def mask_at(kind: Kind, text: str, span: slice, room: slice, values: Sequence[str]) -> Mask:
    """A mask with the least context, taken from within `room`, that singles out `span`."""
    for length in _CONTEXT_LENGTHS:
        before = text[max(span.start - length, room.start) : span.start]
        after = text[span.stop : min(span.stop + length, room.stop)]
        mask = Mask(kind=kind, before=before, after=after, reach=_reach(values), values=())
        if (spans := list(_spans(mask, text))) == [span]:
            break
    return replace(mask, nth=spans.index(span) if span in spans else 0)


def locate(mask: Mask, text: str) -> slice | None:
    if span := next(islice(_spans(mask, text), mask.nth, None), None):
        return span
    # The context may hold a clock or a price.
    blind = replace(mask, before=mask.before.translate(_ZEROS), after=mask.after.translate(_ZEROS))
    return _only(_spans(blind, _zeroed(text))) if "0" in blind.before + blind.after else None


def locate_loosely(mask: Mask, text: str) -> slice | None:
    """Find a number or an id by less of its context, in a text where the rest has really changed."""
    line_before, line_after = mask.before[max(mask.before.rfind("\n"), 0) :], mask.after.partition("\n")[0]
    contexts = [
        (mask.before, mask.after[:1]),
        (mask.before[-1:], mask.after),
        (line_before, f"{line_after}\n"),
    ]
    for before, after in contexts if all(map(is_token, mask.values)) else ():
        spans = _spans(replace(mask, before=before, after=after), text)
        if found := _only(span for span in spans if is_token(text[span])):
            return found
    return None


def taught(mask: Mask, values: Sequence[str]) -> Mask:
    """The mask after its span took these values in back-to-back fetches."""
    seen = dict.fromkeys(map(_clipped, values))
    volatile = len(seen) >= _VALUES_TO_BE_VOLATILE
    known = tuple(seen) if volatile else tuple(dict.fromkeys([*seen, *mask.values]))[:_MAX_VALUES]
    reach = max(mask.reach, _reach(values))
    return replace(mask, values=known, volatile=mask.volatile or volatile, reach=reach)


def admits(mask: Mask, value: str) -> bool:
    if mask.shuffled or _clipped(value) in mask.values:
        return True
    # Where only numbers or ids were seen, words such as "Sold out" are news.
    return mask.volatile and (
        is_token(value) or not all(map(is_token, mask.values)) or _is_such_an_id(value, mask.values)
    )


def is_token(value: str) -> bool:
    """Whether this is one number or id."""
    return len(value.split()) == 1 and (len(value) >= 16 or any(map(str.isdigit, value)))


def _is_such_an_id(value: str, ids: Sequence[str]) -> bool:
    """A short id of letters and digits now and then has no digit."""
    is_alike = value.isalnum() and all(len(one) == len(value) and one.isalnum() for one in ids)
    return is_alike and not all(map(str.isdigit, ids))


def _spans(mask: Mask, text: str) -> Iterator[slice]:
    at = text.find(mask.before)
    while at >= 0:
        start = at + len(mask.before)
        if (stop := text.find(mask.after, start, start + mask.reach + len(mask.after))) >= 0:
            yield slice(start, stop)
        at = text.find(mask.before, at + 1)


def _only(spans: Iterator[slice]) -> slice | None:
    first = next(spans, None)
    return None if next(spans, None) else first


@lru_cache(maxsize=8)
def _zeroed(text: str) -> str:
    return text.translate(_ZEROS)


def _reach(values: Sequence[str]) -> int:
    return 3 * max(map(len, values)) + 40


def _clipped(value: str) -> str:
    if len(value) <= _MAX_VALUE_LENGTH:
        return value
    return f"{value[:_MAX_VALUE_LENGTH]}…{sha256(ascii(value).encode()).hexdigest()[:12]}"
