"""Gather a page's running text into blocks.

This runs at nearly every check, so it works on whole lists and strings, and Python visits only the tags
that need a decision.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, count, pairwise
from operator import itemgetter
from typing import TypeAlias

from turbohtml import unescape

from sitesift.document.html.images import is_variant
from sitesift.document.html.tags import BLOCK_EDGE, BOX_END, BOX_START, LINE_BREAK, TagRole
from sitesift.document.html.visibility import Visibility
from sitesift.document.segments import CELL_EDGE, FORMAT_EDGE, LINK_EDGE, Block
from sitesift.document.text import UNSPACED, normalise

# A block's first and last tag, its text, its text with edges, and whether it is hidden.
_Found: TypeAlias = tuple[int, int, str, str, bool]
_ITEM, _ORDERED, _HEADING, _LABEL = 1, 2, 4, 8
_SPLIT = "\x05"  # Ends a block in the middle of a text.
_EMPTY_LINE = re.compile(rf"{LINE_BREAK}(?:\s*{LINE_BREAK})+")
_LETTER = rf"[^\W{UNSPACED}]"
_INNER = f"[{LINK_EDGE}{FORMAT_EDGE}{BOX_START}{BOX_END}]"
# Neighbouring links and spans are set apart by style sheets, whether or not the markup has a space.
# Only a small letter in a span is taken to continue a word, since editors split words so.
_TOUCHING = re.compile(rf"{BOX_END}{BOX_START}(?!{FORMAT_EDGE}+[a-zß-ÿа-я])(?={_INNER}{{1,8}}{_LETTER})")
# Hidden text that is shorter is mostly tokens, counters and the labels of states that do not hold.
_MIN_HIDDEN_WORDS = 8
_MIN_HIDDEN_SENTENCE_WORDS = 4
# Prices, dates and states such as "Sold out" are shorter, and are no sentences.
_MAX_VALUE_CHARACTERS = 40
_MAX_VALUES = 6
_PEERS = ("li", "tr", "option")


class BlockBuilder:
    """The tags of a page and the texts before them. It changes the lists that it is given."""

    def __init__(self, texts: list[str], tags: Sequence[TagRole]) -> None:
        self._texts, self._tags = texts, tags
        self._flows = [tag.flow for tag in tags]
        self._depths = list(accumulate([tag.step for tag in tags]))
        self._flags = [0] * len(tags)
        self._notable = {at: tags[at] for at in compress(count(), [tag.is_notable for tag in tags])}
        self._zones = [at for at, tag in self._notable.items() if tag.zone]
        self._asides = _without_variants({at: tag for at, tag in self._notable.items() if tag.aside})

    def blocks(self) -> list[Block]:
        for at, following in pairwise([*self._zones, len(self._tags)]):
            self._enter_zone(at, following)
        found = []
        for at, tag in reversed(self._notable.items()):  # Inner ones first, out of those around them.
            if tag.visibility:
                found += self._take_unseen(at, tag.visibility)
        found += self._gather(0, len(self._tags), self._asides)
        found.sort(key=itemgetter(0))
        return list(self._in_context(found))

    def _end(self, at: int) -> int:
        """The index of the tag that closes the one at `at`."""
        try:
            return self._depths.index(self._depths[at] - self._tags[at].step, at)
        except ValueError:
            return len(self._depths) - 1

    def _enter_zone(self, at: int, next_zone: int) -> None:
        name, end, flags = self._tags[at].zone, self._end(at), self._flags[at]
        if name == "pre":
            lines = self._texts[at + 1 : end + 1]
            self._texts[at + 1 : end + 1] = [text.replace("\n", f" {_SPLIT}") for text in lines]
        elif name == "tr":
            flags |= _ITEM * (next_zone > end and self._join_row(at, end))
        elif name == "dt":
            flags |= _LABEL
        elif name.startswith("h"):
            flags |= _HEADING | _LABEL
        else:
            flags = _ITEM | _ORDERED if name == "ol" else _ITEM
        self._flags[at:end] = [flags] * (end - at)

    def _join_row(self, at: int, end: int) -> bool:
        """A row of data is one block, though its cells hold paragraphs. A row that lays out a page is not."""
        inner = self._flows[at + 1 : end]
        if edges := inner.count(BLOCK_EDGE):
            if edges > 4 * inner.count(f" {CELL_EDGE}"):
                return False
            self._flows[at + 1 : end] = [flow.replace(BLOCK_EDGE, " ") for flow in inner]
        return True

    def _take_unseen(self, at: int, visibility: Visibility) -> list[_Found]:
        end = self._end(at)
        inside = slice(bisect_left(self._asides, at), bisect_right(self._asides, end))
        asides = self._asides[inside] if visibility is Visibility.FOLDED else []
        found = [] if visibility is Visibility.NEVER else self._gather(at + 1, end + 1, asides, hidden=True)
        del self._asides[inside]
        if visibility is not Visibility.NEVER:
            self._flows[at] = ""
        self._texts[at + 1 : end + 1] = self._flows[at + 1 : end + 1] = [""] * (end - at)
        return [block for block in found if visibility is Visibility.FOLDED or _is_prose(block[2])]

    def _gather(self, start: int, stop: int, asides: list[int], *, hidden: bool = False) -> list[_Found]:
        flows = self._flows[start:stop]
        pieces = flows * 2
        pieces[::2], pieces[1::2] = self._texts[start:stop], flows
        marked = _TOUCHING.sub(_space_after_letter, normalise(unescape("".join(pieces))))
        marked = _without(_EMPTY_LINE.sub(_SPLIT, marked), LINE_BREAK, BOX_END, BOX_START)
        plain = _without(marked, LINK_EDGE, FORMAT_EDGE, CELL_EDGE)
        while "  " in plain:
            plain = plain.replace("  ", " ")
        edges = [start - 1, *compress(count(start), [BLOCK_EDGE in flow for flow in flows]), stop - 1]
        texts, with_edges = list(map(str.strip, plain.split(BLOCK_EDGE))), marked.split(BLOCK_EDGE)
        found = [(edges[n], edges[n + 1], texts[n], with_edges[n], hidden) for n in compress(count(), texts)]
        if _SPLIT in plain:
            found = [line for block in found for line in (_lines(block) if _SPLIT in block[2] else [block])]
        return found + [(at, at, self._tags[at].aside, "", hidden) for at in asides]

    def _in_context(self, found: list[_Found]) -> Iterator[Block]:
        owners = self._owners([block for block in found if block[3] and not block[4]])
        heading = None
        for start, end, text, marked, hidden in found:
            flags = self._flags[start]
            is_heading = flags & _HEADING and marked and not hidden
            under = None if is_heading else heading
            item, ordered = flags & _ITEM > 0, flags & _ORDERED > 0
            owner = owners.get(start) if marked else None
            yield Block._make((text, under, item, ordered, hidden, owner, "", marked, start, end, ""))
            heading = text if is_heading else heading

    def _owners(self, found: list[_Found]) -> dict[int, str]:
        """The label of each short value, so that two prices that swap places are not taken for moves.

        A label is a heading, a term, or the first block of a box such as a product's card.
        """
        starts = [block[0] for block in found]
        # How deep the innermost element lies that holds a block and the one before it.
        shared = [0, *[min(self._depths[one : other + 1]) for one, other in pairwise(starts)], 0]
        owners = {}
        label, level, room, opening = "", 0, 0, ("", "")
        for (start, _, text, _, _), before, after in zip(found, shared, shared[1:], strict=False):
            mark, is_label = self._tags[start], self._flags[start] & _LABEL
            if (
                room
                and before >= level
                and not is_label
                and (mark.name, mark.look) != opening
                and mark.name not in _PEERS
            ):
                room -= 1
                if len(text) <= _MAX_VALUE_CHARACTERS and not (text.endswith(".") and text.count(" ") > 2):
                    owners[start] = label
            elif before < after or is_label:
                label, level, room, opening = (
                    text,
                    after,
                    _MAX_VALUES if before < after else 1,
                    (mark.name, mark.look),
                )
            else:
                room = 0
        return owners


def _without_variants(asides: dict[int, TagRole]) -> list[int]:
    """A <source> mostly offers the <img> after it in another size or format."""
    kept, image = [], ""
    for at, tag in reversed(asides.items()):
        if tag.name != "source":
            image = tag.aside if tag.name == "img" else ""
        elif image and tag.aside.startswith("[image]") and is_variant(tag.aside, image):
            continue
        kept.append(at)
    return kept[::-1]


def _space_after_letter(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - 8, 0) : found.start()].rstrip(LINK_EDGE + FORMAT_EDGE + BOX_END)
    return " " if before[-1:].isalnum() else ""


def _without(text: str, *signs: str) -> str:
    for sign in signs:  # Far quicker than str.translate on text that is not ASCII.
        text = text.replace(sign, "")
    return text


def _lines(block: _Found) -> list[_Found]:
    start, end, text, marked, hidden = block
    lines = zip(map(str.strip, text.split(_SPLIT)), marked.split(_SPLIT), strict=True)
    return [(start, end, line, with_edges, hidden) for line, with_edges in lines if line]


def _is_prose(text: str) -> bool:
    words = 1 + text.count(" ") + (0 if text.isascii() else len(re.findall(f"[{UNSPACED}]", text)) // 2)
    return words >= (_MIN_HIDDEN_SENTENCE_WORDS if text[-1] in ".!?。" else _MIN_HIDDEN_WORDS)
