"""Gather a page's running text into blocks.

This runs at nearly every check, so it works on whole lists and strings, and Python visits only the tags
that need a decision.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, compress, count, pairwise
from operator import attrgetter
from typing import NamedTuple

from turbohtml import unescape

from sitesift.document.html.images import is_variant
from sitesift.document.html.styled_text import note_style
from sitesift.document.html.tags import BLOCK_EDGE, BOX_END, BOX_START, LINE_BREAK, TagRole, parse_tag
from sitesift.document.html.tokens import Tokens
from sitesift.document.html.visibility import Visibility
from sitesift.document.memo import TextCache, map_in_batches
from sitesift.document.segments import CELL_EDGE, FORMAT_EDGE, LINK_EDGE, Block
from sitesift.document.text import count_words, normalise
from sitesift.lexicon.folding import UNSPACED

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
_TAGS_A_BATCH = 20_000  # Bounds the memory that a huge page takes.
_PEERS = ("li", "tr", "option")


class Passage(NamedTuple):
    """A block before its context is known."""

    start: int  # It lies between the tags with these indexes.
    end: int
    text: str
    marked: str  # As in `Block`. Empty for an image.
    hidden: bool


def blocks_of(tokens: Tokens, roles: Iterable[TagRole], cache: TextCache) -> Iterator[Block]:
    """Nothing is done until the first block is asked for. That changes the list of texts."""
    builder = BlockBuilder(tokens, list(roles), cache)
    yield from builder.blocks(builder.passages())


class BlockBuilder:
    def __init__(self, tokens: Tokens, roles: Sequence[TagRole], cache: TextCache) -> None:
        self._texts, self._sources = tokens
        self._roles, self._cache = roles, cache
        self._stand_ins = [role.stand_in for role in roles]
        self._depths = depths_of(roles)
        self._flags = [0] * len(roles)
        self._notable = {at: role for at, role in enumerate(roles) if role.is_notable}
        self._containers = [at for at, role in self._notable.items() if role.container]
        self._asides = _without_variants({at: role for at, role in self._notable.items() if role.aside})

    def passages(self) -> list[Passage]:
        """Call it once."""
        for at, following in pairwise([*self._containers, len(self._roles)]):
            self._enter_container(at, following)
        found = []
        for at, role in reversed(self._notable.items()):  # Inner ones first, out of those around them.
            if role.visibility:
                found += self._take_unseen(at, role.visibility)
        for start, stop in pairwise(self._cuts()):
            found += self._gather(start, stop)
        found += self._of_asides(self._asides)
        found.sort(key=attrgetter("start"))
        return found

    def blocks(self, passages: list[Passage]) -> list[Block]:
        return self._with_styles(self._in_context(passages))

    def _with_styles(self, blocks: list[Block]) -> list[Block]:
        styled = {at: role.style for at, role in self._notable.items() if role.style and not role.visibility}
        for style in sorted(set(styled.values())):
            elements = ((at, end_of(at, self._roles, self._depths)) for at in styled if styled[at] is style)
            note_style(blocks, self._texts, style, elements)
        return blocks

    def _cuts(self) -> Iterator[int]:
        """Indexes that part the tags into batches, between blocks."""
        at = 0
        with suppress(ValueError):
            while True:
                yield at
                at = self._stand_ins.index(BLOCK_EDGE, at + _TAGS_A_BATCH) + 1
        yield len(self._stand_ins)

    def _enter_container(self, at: int, next_container: int) -> None:
        name, end, flags = self._roles[at].container, end_of(at, self._roles, self._depths), self._flags[at]
        if name == "pre":
            lines = self._texts[at + 1 : end + 1]
            self._texts[at + 1 : end + 1] = [text.replace("\n", f" {_SPLIT}") for text in lines]
        elif name == "tr":
            flags |= _ITEM * (next_container > end and self._join_row(at, end))
        elif name == "dt":
            flags |= _LABEL
        elif name.startswith("h"):
            flags |= _HEADING | _LABEL
        else:
            flags = _ITEM | _ORDERED if name == "ol" else _ITEM
        self._flags[at:end] = [flags] * (end - at)

    def _join_row(self, at: int, end: int) -> bool:
        """A row of data is one block, though its cells hold paragraphs. A row that lays out a page is not."""
        inner = self._stand_ins[at + 1 : end]
        if edges := inner.count(BLOCK_EDGE):
            if edges > 4 * inner.count(f" {CELL_EDGE}"):
                return False
            self._stand_ins[at + 1 : end] = [stand_in.replace(BLOCK_EDGE, " ") for stand_in in inner]
        return True

    def _take_unseen(self, at: int, visibility: Visibility) -> list[Passage]:
        end = end_of(at, self._roles, self._depths)
        inside = slice(bisect_left(self._asides, at), bisect_right(self._asides, end))
        found = [] if visibility is Visibility.NEVER else self._gather(at + 1, end + 1, hidden=True)
        if visibility is Visibility.FOLDED:
            found += self._of_asides(self._asides[inside], hidden=True)
        del self._asides[inside]
        if visibility is not Visibility.NEVER:
            self._stand_ins[at] = ""
        self._texts[at + 1 : end + 1] = self._stand_ins[at + 1 : end + 1] = [""] * (end - at)
        return [block for block in found if visibility is Visibility.FOLDED or is_prose(block.text)]

    def _gather(self, start: int, stop: int, *, hidden: bool = False) -> list[Passage]:
        stand_ins = self._stand_ins[start:stop]
        pieces = stand_ins * 2
        pieces[::2], pieces[1::2] = self._texts[start:stop], stand_ins
        running = list(map(str.strip, "".join(pieces).split(BLOCK_EDGE)))
        edges = [start - 1, *[at for at, text in enumerate(stand_ins, start) if BLOCK_EDGE in text], stop - 1]
        spelled = map_in_batches(_spelled, list(filter(None, running)), self._cache.blocks)
        found: list[Passage] = []
        for n, (text, marked) in zip(compress(count(), running), spelled, strict=True):
            passage = tuple.__new__(Passage, (edges[n], edges[n + 1], text, marked, hidden))
            if _SPLIT in text:
                found += _lines(passage)
            elif text:
                found.append(passage)
        return found

    def _of_asides(self, asides: list[int], *, hidden: bool = False) -> list[Passage]:
        return [Passage(at, at, self._roles[at].aside, "", hidden) for at in asides]

    def _in_context(self, found: list[Passage]) -> list[Block]:
        record_keys = self._record_keys(
            [passage for passage in found if passage.marked and not passage.hidden]
        )
        blocks: list[Block] = []
        heading: str | None = None
        for start, end, text, marked, hidden in found:
            flags = self._flags[start]
            is_heading = flags & _HEADING and marked and not hidden
            under = None if is_heading else heading
            item, ordered = flags & _ITEM > 0, flags & _ORDERED > 0
            key = record_keys.get(start) if marked else None
            fields = text, under, item, ordered, hidden, key, "", marked, start, end, "", ()
            blocks.append(tuple.__new__(Block, fields))  # Three times as quick as the constructor.
            heading = text if is_heading else heading
        return blocks

    def _record_keys(self, found: list[Passage]) -> dict[int, str]:
        """The label of each short value, so that two prices that swap places are not taken for moves.

        A label is a heading, a term, or the first block of a box such as a product's card.
        """
        starts, depths = [passage.start for passage in found], self._depths
        # How deep the innermost element lies that holds a block and the one before it.
        shared = [0, *[min(depths[one : other + 1]) for one, other in pairwise(starts)], 0]
        keys = {}
        label, label_start, level, room = "", 0, 0, 0
        for passage, before, after in zip(found, shared, shared[1:], strict=False):
            start, text = passage.start, passage.text
            is_label = self._flags[start] & _LABEL
            if room and before >= level and not is_label and not self._is_peer(start, label_start):
                room -= 1
                if len(text) <= _MAX_VALUE_CHARACTERS and not (text.endswith(".") and text.count(" ") > 2):
                    keys[start] = label
            elif before < after or is_label:
                label, label_start, level, room = text, start, after, _MAX_VALUES if before < after else 1
            else:
                room = 0
        return keys

    def _is_peer(self, at: int, label_at: int) -> bool:
        """Whether a block is a list's next entry, or has the label's tag and look: then it is no value."""
        name = self._roles[at].name
        if name != self._roles[label_at].name or name in _PEERS:
            return name in _PEERS
        return parse_tag(self._sources[at]).look == parse_tag(self._sources[label_at]).look


def depths_of(roles: Sequence[TagRole]) -> list[int]:
    """How many elements are open after each tag."""
    return list(accumulate([role.depth_change for role in roles]))


def end_of(at: int, roles: Sequence[TagRole], depths: list[int]) -> int:
    """The index of the tag that closes the one at `at`."""
    try:
        return depths.index(depths[at] - roles[at].depth_change, at)
    except ValueError:
        return len(depths) - 1


def _spelled(running_texts: list[str]) -> Iterator[tuple[str, str]]:
    """The text of each block, without and with the edges of its links, formatting and cells."""
    marked = _TOUCHING.sub(_space_after_letter, normalise(unescape(BLOCK_EDGE.join(running_texts))))
    marked = _without(_EMPTY_LINE.sub(_SPLIT, marked), LINE_BREAK, BOX_END, BOX_START)
    plain = _without(marked, LINK_EDGE, FORMAT_EDGE, CELL_EDGE)
    while "  " in plain:
        plain = plain.replace("  ", " ")
    return zip(*(map(str.strip, texts.split(BLOCK_EDGE)) for texts in (plain, marked)), strict=True)


def _without_variants(asides: dict[int, TagRole]) -> list[int]:
    """A <source> mostly offers the <img> after it in another size or format."""
    kept, image = [], ""
    for at, role in reversed(asides.items()):
        if role.name != "source":
            image = role.aside if role.name == "img" else ""
        elif image and role.aside.startswith("[image]") and is_variant(role.aside, image):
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


def _lines(block: Passage) -> list[Passage]:
    start, end, text, marked, hidden = block
    lines = zip(map(str.strip, text.split(_SPLIT)), marked.split(_SPLIT), strict=True)
    return [Passage(start, end, line, with_edges, hidden) for line, with_edges in lines if line]


def is_prose(text: str) -> bool:
    """Whether hidden text is worth reading."""
    is_sentence = text.endswith((".", "!", "?", "。"))
    return count_words(text) >= (_MIN_HIDDEN_SENTENCE_WORDS if is_sentence else _MIN_HIDDEN_WORDS)
