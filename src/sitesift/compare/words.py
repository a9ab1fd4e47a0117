"""The second level of a comparison: the words of two blocks."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from sitesift.align import Gap, align, gaps, split_words
from sitesift.document.text import UNSPACED
from sitesift.model.changes import Span

_FEATURE = re.compile(rf"(?=([{UNSPACED}]{{2}}))|(\d+(?:[.,:]\d+)*|[^\W\d{UNSPACED}]+)")
_DIGIT = re.compile(r"\d")
_LEAST_CONTAINED_FEATURES = 4


def word_spans(old: str, new: str) -> tuple[Span, ...]:
    """Kept, removed and added pieces, however unlike the texts are."""
    old_words, new_words = _with_spaces(old), _with_spaces(new)
    spans: list[Span] = []
    at = 0
    for gap in _without_islands(gaps(align(old_words, new_words), len(old_words), len(new_words)), old_words):
        spans.append(("kept", "".join(old_words[at : gap.old.start])))
        removed, added = old_words[gap.old.start : gap.old.stop], new_words[gap.new.start : gap.new.stop]
        spans += _replacement("".join(removed), "".join(added))
        at = gap.old.stop
    spans.append(("kept", "".join(old_words[at:])))
    filled = (span for span in spans if span[1])
    return tuple((op, "".join(map(itemgetter(1), group))) for op, group in groupby(filled, itemgetter(0)))


def features(text: str) -> frozenset[str]:
    """A text's words, or pairs of characters where it has no spaces. Any two figures have one in common."""
    found = {pair or word for pair, word in _FEATURE.findall(text.casefold())}
    return frozenset(found | {"#"} if _DIGIT.search(text) else found)


def likeness(old: frozenset[str], new: frozenset[str]) -> float:
    """From 0 to 1: Dice's coefficient, raised where one text was only extended or cut."""
    shared, fewer = len(old & new), min(len(old), len(new))
    dice = 2 * shared / (len(old) + len(new) or 1)
    return max(dice, 0.5) if shared >= max(_LEAST_CONTAINED_FEATURES, 0.85 * fewer) else dice


def _with_spaces(text: str) -> list[str]:
    """Words, each with the space after it. Spaces on their own would match each other by chance."""
    words: list[str] = []
    for word in split_words(text):
        if words and word.isspace():
            words[-1] += word
        else:
            words.append(word)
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
    is_short = after.old.start - before.old.stop == 1 and len(old_words[before.old.stop]) <= len("the ")
    return is_short and all(max(len(gap.old), len(gap.new)) > 2 for gap in (before, after))


def _replacement(old: str, new: str) -> list[Span]:
    """What both texts begin and end with is kept, such as a word that only lost the space after it."""
    old_words, new_words = split_words(old), split_words(new)
    most = min(len(old_words), len(new_words))
    head = next((at for at in range(most) if old_words[at] != new_words[at]), most)
    tail = next((at for at in range(most - head) if old_words[~at] != new_words[~at]), most - head)
    old_end, new_end = len(old_words) - tail, len(new_words) - tail
    return [
        ("kept", "".join(old_words[:head])),
        ("removed", "".join(old_words[head:old_end])),
        ("added", "".join(new_words[head:new_end])),
        ("kept", "".join(old_words[old_end:])),
    ]
