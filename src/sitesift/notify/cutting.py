"""Cut a message to a channel's length. Its description is cut, so no cut falls inside a tag or a link."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain
from time import thread_time

from sitesift.document.text import shorten
from sitesift.model.changes import Span
from sitesift.model.urls import MAX_URL_LENGTH
from sitesift.notify.messages import WEB_ADDRESS, Detail, Line, Message, Role

# Of CPU time. Then the fullest version found so far is sent, as the search counts against a send's time.
MAX_SEARCH_SECONDS = 0.5
# In characters. Lines are dropped before any gets shorter than a paragraph.
_PARAGRAPH = 400
_PHRASE = 40
_MIN_CONTEXT = 30  # On each side of an edit.
_DETAILS_SHARE = 5  # A row's unchanged values get a fifth of the room: a price and a date, and no teaser.
_GAP = " … "
_MAX_WORD_LENGTH = 20  # A cut moves this far at most, to fall between words.


def cut(message: Message, fits: Callable[[Message], bool]) -> Message:
    """The fullest version that fits. If none does, the shortest: a bit of the title, and the URL."""
    if fits(message):
        return message
    messages = message.parts or (message,)
    longest = max((_length_of_line(line) for each in messages for line in each.lines), default=0)
    counts = range(1, max(len(each.lines) for each in messages) + 1)
    deadline = thread_time() + MAX_SEARCH_SECONDS

    def is_found_to_fit(count: int, room: int) -> bool:
        return thread_time() < deadline and fits(_within(message, count, room))

    most = _largest(counts, lambda count: is_found_to_fit(count, _PARAGRAPH))
    for least in _PARAGRAPH, _PHRASE:
        if fits(_within(message, most, least)):
            rooms = range(least, max(longest * _DETAILS_SHARE, least) + 1)
            return _within(message, most, _largest(rooms, partial(is_found_to_fit, most)))

    bare = _within(message, 0, 0)
    if not fits(bare):
        bare = replace(bare, link="", parts=tuple(replace(part, link="") for part in bare.parts))
    if bare.parts:
        first = partial(_with_first_parts, bare)
        return first(_largest(range(len(bare.parts) + 1), lambda count: fits(first(count))))
    length = _largest(range(1, len(bare.title) + 1), lambda length: fits(_with_title_of(bare, length)))
    return _with_title_of(bare, length)


def around_the_edit(spans: Sequence[Span], room: int) -> tuple[Span, ...]:
    """About `room` characters. Unchanged text gives way first, then long edits, then the later edits."""
    if _length(spans) <= room:
        return tuple(spans)
    if len(spans) == 1:
        return ((spans[0][0], _both_ends(spans[0][1], room)),)
    spans, is_cut = spans[:room], len(spans) > room
    last = len(spans) - 1
    # The length of each unchanged stretch, and how many of its ends touch an edit.
    kept = [(len(text), (at > 0) + (at < last)) for at, (op, text) in enumerate(spans) if op == "kept"]
    edits = [len(text) for op, text in spans if op != "kept"]

    def fits(context: int, longest: int) -> bool:
        unchanged = sum(min(length, ends * context + len(_GAP)) for length, ends in kept)
        return unchanged + sum(min(length, longest + len(_GAP)) for length in edits) <= room

    context = _largest(range(min(_MIN_CONTEXT, room // 4), room), lambda context: fits(context, room))
    longest = _largest(range(_PHRASE, room), lambda longest: fits(context, longest))
    spans = _with_ends_only(spans, context, longest)
    count = bisect_right(list(accumulate(len(text) for _, text in spans)), room)
    count = max(count, 1 + (spans[0][0] == "kept"))  # The first edit stays.
    count += count < len(spans) and spans[count][0] == "added"  # What replaced the last removal.
    return (*spans[:count], ("kept", " …")) if is_cut or count < len(spans) else tuple(spans)


def _largest(numbers: range, holds: Callable[[int], bool]) -> int:
    """The last number for which it holds, or else the first. Large ones are slow to try, so they wait."""
    reach = 1
    while reach < len(numbers) and holds(numbers[reach]):
        reach *= 2
    failing = bisect_left(
        numbers, True, reach // 2 + 1, min(reach, len(numbers)), key=lambda number: not holds(number)
    )
    return numbers.start + failing - 1


def _within(message: Message, count: int, room: int) -> Message:
    """With only the weightiest lines of the message, or of each of its parts, under their headings."""
    if message.parts:
        return replace(message, parts=tuple(_within(part, count, room) for part in message.parts))
    told = [at for at, line in enumerate(message.lines) if line.role is not Role.HEADING]
    chosen = set(sorted(told, key=lambda at: -message.lines[at].weight)[:count])
    lines: list[Line] = []
    heading: list[Line] = []
    for at, line in enumerate(message.lines):
        if line.role is Role.HEADING:
            heading = [line]
        elif at in chosen:
            lines += (_shortened(each, room) for each in (*heading, line))
            heading = []
    left_out = message.left_out + len(told) - len(chosen) if lines else 0
    return replace(message, lines=tuple(lines), left_out=left_out)


def _with_first_parts(digest: Message, count: int) -> Message:
    return replace(digest, parts=digest.parts[:count], left_out=len(digest.parts) - count)


def _with_title_of(message: Message, length: int) -> Message:
    return replace(message, title=shorten(message.title, length))


def _shortened(line: Line, room: int) -> Line:
    details: list[Detail] = []
    spare = room // _DETAILS_SHARE
    for detail in line.details:
        if detail.has_changed or line.role is Role.FIELD:
            details.append(detail._replace(spans=around_the_edit(detail.spans, room)))
        elif _length(detail.spans) <= spare:
            spare -= _length(detail.spans)
            details.append(detail)
    return replace(line, spans=around_the_edit(line.spans, room), details=tuple(details))


def _length_of_line(line: Line) -> int:
    return _length(line.spans) + sum(_length(detail.spans) for detail in line.details)


def _length(spans: Iterable[Span]) -> int:
    return sum(len(text) for _, text in spans)


def _with_ends_only(spans: Sequence[Span], context: int, longest: int) -> list[Span]:
    shortened: list[Span] = []
    for at, (op, text) in enumerate(spans):
        head, tail = context * (at > 0), context * (at < len(spans) - 1)
        shortened.append((op, _ends(text, head, tail) if op == "kept" else _both_ends(text, longest)))
    return shortened


def _both_ends(text: str, length: int) -> str:
    return _ends(text, length * 2 // 3, length // 3)


def _ends(text: str, head: int, tail: int) -> str:
    """Up to so many characters of each end, in whole words. Half a URL is worse than none."""
    stop, start = head, len(text) - tail
    if start - stop <= len(_GAP):
        return text
    if (space := text.rfind(" ", max(stop - _MAX_WORD_LENGTH, 0), stop + 1)) > 0:
        stop = space
    if (space := text.find(" ", start - 1, start + _MAX_WORD_LENGTH)) >= 0:
        start = space + 1
    nearby = (
        WEB_ADDRESS.finditer(text, max(at - MAX_URL_LENGTH, 0), at + MAX_URL_LENGTH) for at in (stop, start)
    )
    for url in chain(*nearby):
        stop = url.start() if url.start() < stop < url.end() else stop
        start = url.end() if url.start() < start < url.end() else start
    return " ".join(filter(None, [text[:stop].rstrip(), "…", text[start:].lstrip()]))
