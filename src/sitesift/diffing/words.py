"""The second level of a comparison: the words of two blocks."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

from sitesift.align import Gap, align, common_ends, gaps, split_words
from sitesift.lexicon.folding import UNSPACED
from sitesift.model.changes import Span

_FEATURE = re.compile(rf"(?=([{UNSPACED}]{{2}}))|(\d+(?:[.,:]\d+)*|[^\W\d{UNSPACED}]+)")
_ASCII_FEATURE = re.compile(r"\d+(?:[.,:]\d+)*|[a-z_]+", re.ASCII)  # The same, and quicker.
_DIGIT = re.compile(r"\d")
_MIN_CONTAINED_FEATURES = 4
_MAX_ISLAND_LENGTH = 4  # A word such as "the", with its space.


def word_spans(old: str, new: str) -> tuple[Span, ...]:
    """Kept, removed and added pieces, however unlike the texts are."""
    head, tail = _shared_ends(old, new)
    was, now = (split_words(text[head : len(text) - tail]) for text in (old, new))
    spans: list[Span] = [
        ("kept", old[:head]),
        *_trimmed(was, now, _aligned),
        ("kept", old[len(old) - tail :]),
    ]
    joined: list[Span] = []
    for op, group in groupby(filter(itemgetter(1), spans), itemgetter(0)):
        joined.append((op, "".join([text for _, text in group])))
    return tuple(joined)


def features(text: str) -> frozenset[str]:
    """A text's words, or pairs of characters where it has no spaces. Any two figures have one in common."""
    pieces = set(text.casefold().split())
    # Most pieces are plain words, and only the others are worth the time that a pattern takes.
    found = set(filter(str.isascii, filter(str.isalpha, pieces)))
    rest = " ".join(pieces - found)
    found.update(_ASCII_FEATURE.findall(rest) if rest.isascii() else map("".join, _FEATURE.findall(rest)))
    return frozenset(found | {"#"} if _DIGIT.search(rest) else found)


def likeness(old: frozenset[str], new: frozenset[str]) -> float:
    """From 0 to 1: Dice's coefficient, raised where one text was only extended or cut."""
    shared, fewer = len(old & new), min(len(old), len(new))
    dice = 2 * shared / (len(old) + len(new) or 1)
    return max(dice, 0.5) if shared >= max(_MIN_CONTAINED_FEATURES, 0.85 * fewer) else dice


def _shared_ends(old: str, new: str) -> tuple[int, int]:
    """How many characters at each end lie well clear of any edit. Splitting those into words is wasted."""
    pieces = old.split(" ")
    head, tail = common_ends(pieces, new.split(" "))
    before, after = pieces[: max(head - 1, 0)], pieces[len(pieces) - tail + 2 :]
    return len(" ".join(before).rstrip()), len(" ".join(after).lstrip())


def _trimmed(
    old: list[str], new: list[str], middle: Callable[[list[str], list[str]], list[Span]]
) -> list[Span]:
    """What both begin and end with is kept, and `middle` deals with the rest."""
    head, tail = common_ends(old, new)
    old_end, new_end = len(old) - tail, len(new) - tail
    between = middle(old[head:old_end], new[head:new_end])
    return [("kept", "".join(old[:head])), *between, ("kept", "".join(old[old_end:]))]


def _replaced(old: list[str], new: list[str]) -> list[Span]:
    return [("removed", "".join(old)), ("added", "".join(new))]


def _aligned(old: list[str], new: list[str]) -> list[Span]:
    if len(old) <= 1 or len(new) <= 1:
        return _replaced(old, new)
    old, new = _with_spaces(old), _with_spaces(new)
    runs = align([word.rstrip() for word in old], [word.rstrip() for word in new])
    spans: list[Span] = []
    i = j = 0
    for gap in _without_islands(gaps(runs, len(old), len(new)), old):
        spans += _kept(old[i : gap.old.start], new[j : gap.new.start])
        i, j = gap.old.stop, gap.new.stop
        spans += _respelled("".join(old[gap.old.start : i]), "".join(new[gap.new.start : j]))
    return spans + _kept(old[i:], new[j:])


def _kept(old: list[str], new: list[str]) -> list[Span]:
    """The same words, though the spaces after them may differ."""
    if old == new:
        return [("kept", "".join(old))]
    return [span for pair in zip(old, new, strict=True) for span in _respelled(*pair)]


def _respelled(old: str, new: str) -> list[Span]:
    return [("kept", old)] if old == new else _trimmed(split_words(old), split_words(new), _replaced)


def _with_spaces(pieces: list[str]) -> list[str]:
    """Words, each with the space after it. Spaces on their own would match each other by chance."""
    words: list[str] = []
    for piece in pieces:
        if words and piece.isspace():
            words[-1] += piece
        else:
            words.append(piece)
    return words


def _without_islands(found: Iterator[Gap], old_words: list[str]) -> list[Gap]:
    """Join two rewritten stretches that only a short word or a sign keeps apart."""
    joined: list[Gap] = []
    for gap in found:
        if joined and _is_island(joined[-1], gap, old_words):
            last = joined.pop()
            gap = Gap(range(last.old.start, gap.old.stop), range(last.new.start, gap.new.stop))
        joined.append(gap)
    return joined


def _is_island(before: Gap, after: Gap, old_words: list[str]) -> bool:
    between = old_words[before.old.stop : after.old.start]
    is_short = len(between) == 1 and len(between[0]) <= _MAX_ISLAND_LENGTH
    return is_short and all(max(len(gap.old), len(gap.new)) > 2 for gap in (before, after))
