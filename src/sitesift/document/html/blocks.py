"""Gather a page's running text into blocks.

This runs at nearly every check, so it works on whole lists and strings, and Python visits only the tags
that need a decision.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, count, pairwise, repeat
from operator import itemgetter
from typing import TypeAlias

from turbohtml import unescape

from sitesift.document.html.tags import BLOCK_EDGE, LINE_BREAK, Sight, Tag
from sitesift.document.segments import CELL_EDGE, FORMAT_EDGE, LINK_EDGE, Block
from sitesift.document.text import UNSPACED, normalise

# A block's first and last tag, its text, its text with edges, and whether it is hidden.
_Found: TypeAlias = tuple[int, int, str, str, bool]
_ITEM, _ORDERED, _HEADING, _LABEL = 1, 2, 4, 8
_SPLIT = "\x05"  # Ends a block in the middle of a text.
_EMPTY_LINE = re.compile(rf"{LINE_BREAK}(?:\s*{LINE_BREAK})+")
_LETTER = rf"[^\W{UNSPACED}]"
# Neighbouring links and spans are set apart by style sheets, whether or not the markup has a space.
_TOUCHING = re.compile(rf"[{LINK_EDGE}{FORMAT_EDGE}](?<={_LETTER}.)[{LINK_EDGE}{FORMAT_EDGE}]+(?={_LETTER})")
# Hidden text that is shorter is mostly tokens, counters and the labels of states that do not hold.
_LEAST_HIDDEN_WORDS = 8
# Prices, dates and states such as "Sold out" are shorter.
_MOST_VALUE_CHARACTERS = 40
_MOST_VALUES = 6
_PEERS = ("li", "tr", "option")


class Flow:
    """The tags of a page and the texts before them. It changes the lists that it is given."""

    def __init__(self, texts: list[str], tags: Sequence[Tag]) -> None:
        self.marks, steps, flows, asides, self._sights, self._zones = zip(*tags, strict=True)
        self._texts, self._flows, self._asides = texts, list(flows), list(asides)
        self._depths = list(accumulate(steps))
        self._steps = steps
        self._flags = [0] * len(texts)

    def blocks(self) -> list[Block]:
        for at in compress(count(), self._zones):
            self._enter_zone(at)
        unseen = [block for at, end in self._unseen() for block in self._take_unseen(at, end)]
        found = [*self._gather(0, len(self._texts)), *unseen]
        found.sort(key=itemgetter(0))
        return list(self._in_context(found))

    def _end(self, at: int) -> int:
        """The index of the tag that closes the one at `at`."""
        try:
            return self._depths.index(self._depths[at] - self._steps[at], at)
        except ValueError:
            return len(self._depths) - 1

    def _enter_zone(self, at: int) -> None:
        name, end, flags = self._zones[at], self._end(at), self._flags[at]
        if name == "pre":
            lines = self._texts[at + 1 : end + 1]
            self._texts[at + 1 : end + 1] = [text.replace("\n", f" {_SPLIT}") for text in lines]
        elif name == "tr":
            flags |= _ITEM * self._join_row(at, end)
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
        if any(self._zones[at + 1 : end]):
            return False
        if edges := inner.count(BLOCK_EDGE):
            if edges > 4 * inner.count(f" {CELL_EDGE}"):
                return False
            self._flows[at + 1 : end] = [flow.replace(BLOCK_EDGE, " ") for flow in inner]
        return True

    def _unseen(self) -> list[tuple[int, int]]:
        """Inner elements come first, so that each is taken out of the one around it."""
        return [(at, self._end(at)) for at in compress(count(), self._sights)][::-1]

    def _take_unseen(self, at: int, end: int) -> list[_Found]:
        sight = self._sights[at]
        found = [] if sight is Sight.NEVER else self._gather(at + 1, end + 1, hidden=True)
        if sight is not Sight.NEVER or BLOCK_EDGE in self._flows[at]:
            self._flows[at] = ""
        self._asides[at] = ""
        self._texts[at + 1 : end + 1] = self._flows[at + 1 : end + 1] = self._asides[at + 1 : end + 1] = [
            ""
        ] * (end - at)
        if sight is Sight.HIDDEN:
            return [block for block in found if _is_prose(block[2])]
        return found

    def _gather(self, start: int, stop: int, *, hidden: bool = False) -> list[_Found]:
        flows = self._flows[start:stop]
        pieces = flows * 2
        pieces[::2], pieces[1::2] = self._texts[start:stop], flows
        marked = _EMPTY_LINE.sub(_SPLIT, unescape("".join(pieces))).replace(LINE_BREAK, "")
        plain = (
            _TOUCHING.sub(" ", marked).replace(LINK_EDGE, "").replace(FORMAT_EDGE, "").replace(CELL_EDGE, "")
        )
        edges = [start - 1, *compress(count(start), map(str.startswith, flows, repeat(BLOCK_EDGE))), stop - 1]
        texts, with_edges = plain.split(BLOCK_EDGE), marked.split(BLOCK_EDGE)
        found = []
        for index in compress(count(), map(str.strip, texts)):
            first, last = edges[index], edges[index + 1]
            for line, marked_line in zip(
                texts[index].split(_SPLIT), with_edges[index].split(_SPLIT), strict=True
            ):
                if text := normalise(line):
                    found.append((first, last, text, marked_line, hidden))
        asides = self._asides[start:stop]
        found += [(at, at, self._asides[at], "", hidden) for at in compress(count(start), asides)]
        return found

    def _in_context(self, found: list[_Found]) -> Iterator[Block]:
        owners = self._owners([block for block in found if block[3] and not block[4]])
        heading = None
        for start, end, text, marked, hidden in found:
            flags = self._flags[start]
            is_heading = flags & _HEADING and marked and not hidden
            under = None if is_heading else heading
            item, ordered = flags & _ITEM > 0, flags & _ORDERED > 0
            owner = owners.get(start) if marked else None
            yield Block(text, under, item, ordered, hidden, owner, "", marked, start, end)
            heading = text if is_heading else heading

    def _owners(self, found: list[_Found]) -> dict[int, str]:
        """The label of each short value, so that two prices that swap places are not taken for moves.

        A label is a heading, a term, or the first block of a box such as a product's card.
        """
        starts = [block[0] for block in found]
        # How deep the innermost element lies that holds a block and the one before it.
        shared = [0, *[min(self._depths[one : other + 1]) for one, other in pairwise(starts)], 0]
        owners = {}
        label, level, room, opening = "", 0, 0, ""
        for (start, _, text, _, _), before, after in zip(found, shared, shared[1:], strict=False):
            mark, is_label = self.marks[start], self._flags[start] & _LABEL
            if (
                room
                and before >= level
                and not is_label
                and mark.outline != opening
                and mark.name not in _PEERS
            ):
                room -= 1
                if len(text) <= _MOST_VALUE_CHARACTERS:
                    owners[start] = label
            elif before < after or is_label:
                label, level, room, opening = text, after, _MOST_VALUES if before < after else 1, mark.outline
            else:
                room = 0
        return owners


def _is_prose(text: str) -> bool:
    if text.startswith("[image]"):
        return False
    return text.count(" ") + len(re.findall(f"[{UNSPACED}]", text)) // 2 >= _LEAST_HIDDEN_WORDS - 1
