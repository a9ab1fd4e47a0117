"""A document's markup, to draw highlights on."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

from sitesift.align import align, matches
from sitesift.document import Document
from sitesift.document.dom import unescape
from sitesift.document.formats.html import tokens_of
from sitesift.document.html.tokens import Tokens
from sitesift.document.parsed import image_type
from sitesift.document.text import squeeze
from sitesift.model.changes import Change, Span

_ELEMENTS = {"added": "ins", "removed": "del"}
_TEXT_ONLY = ("/title", "/option", "/textarea", "/text", "/tspan")


class Highlight(NamedTuple):
    number: int  # The index of the change.
    change: Change


class Canvas:
    def __init__(self, document: Document, *, text_only: bool = False) -> None:
        """Shows an HTML page as it is. Any other document, or with `text_only` any, is a list of blocks."""
        self.has_tags = document.format == "html" and not text_only
        if self.has_tags:
            self._tokens = tokens_of(document.source, document.scope)[0]
            self._ranges = [(block.start, block.end) for block in document.blocks]
        else:
            self._tokens, self._ranges = _listing(document)
        self._offsets = _offsets(document, self._ranges)
        self._letters = cache(self._letters_between)
        self._inserts: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)  # By text: offset, markup.
        self._on_tags: defaultdict[int, list[Highlight]] = defaultdict(list)
        self._appendix: list[str] = []

    def outline(self, at: int, highlight: Highlight) -> None:
        """Highlight the element whose tag has this index."""
        if not self._tokens.tags[at].startswith("/"):
            self._on_tags[at].append(highlight)

    def outline_block(self, index: int, highlight: Highlight) -> None:
        self.outline(self._ranges[index][0], highlight)

    def paint(self, index: int, spans: Sequence[Span], highlight: Highlight, *, own: str) -> None:
        """Highlight the spans of the op `own` in a block, and write in those of the opposite op."""
        start, end = self._ranges[index]
        letters, places = self._letters(start, end)
        text = squeeze("".join(text for op, text in spans if op in ("kept", own)))
        found = _locate(text, letters, self._offsets[index])
        at, drawn, last = 0, False, places[min(found.values())] if found else None
        for op, words in spans:
            length = len(squeeze(words)) if op in ("kept", own) else 0
            covered = [places[found[letter]] for letter in range(at, at + length) if letter in found]
            if op == own:
                drawn |= bool(covered)
                self._wrap(covered, op, highlight)
            elif op != "kept" and last:
                following = places[found[at]] if at in found else last
                self._inserts[following[0]].append((following[1], wrapped(words, op, highlight)))
                drawn = True
            at, last = at + length, (covered[-1][0], covered[-1][1] + 1) if covered else last
        if not drawn:
            self.outline_block(index, highlight)

    def insert_before(self, index: int, markup: str) -> None:
        """Put a block of markup before the block with this index, or else at the end."""
        markup = f'<div data-sitesift-gone="">{markup}</div>'
        if index >= len(self._ranges):
            self._appendix.append(markup)
            return
        at = self._ranges[index][0]
        name = self._tokens.tags[at].partition(" ")[0]
        places = self._letters(*self._ranges[index])[1] if self._offsets[index] else []
        if self._offsets[index] < len(places):
            at, offset = places[self._offsets[index]]
            self._inserts[at].append((offset, markup))
        elif name.startswith("/"):
            self._inserts[at + 1].append((0, markup))
        else:
            markup = f'<tr><td colspan="99">{markup}</td></tr>' if name == "tr" else markup
            self._inserts[at].append((len(unescape(self._tokens.texts[at])), markup))

    def markup(self) -> str:
        texts = list(self._tokens.texts)
        tags = [without_reserved_attributes(tag) for tag in self._tokens.tags]
        for at, inserts in self._inserts.items():
            text = unescape(texts[at])
            cuts = [(0, ""), *sorted(inserts, key=lambda insert: insert[0]), (len(text), "")]
            pieces = (markup + escape(text[start:stop]) for (start, markup), (stop, _) in pairwise(cuts))
            texts[at] = "".join(pieces)
        for at, highlights in self._on_tags.items():
            head, bracket, rest = tags[at].partition(">")
            tags[at] = f"{head}{_attributes(highlights, highlights[0].change.op)}{bracket}{rest}"
        return Tokens(texts, tags).markup() + "".join(self._appendix)

    def _letters_between(self, start: int, end: int) -> tuple[str, list[tuple[int, int]]]:
        """The characters other than white space, and the text and offset of each."""
        found = [
            (letter, (at, offset))
            for at in range(start + 1, end + 1)
            if self._tokens.tags[at] not in _TEXT_ONLY
            for offset, letter in enumerate(unescape(self._tokens.texts[at]))
            if not letter.isspace()
        ]
        return "".join(letter for letter, _ in found), [place for _, place in found]

    def _wrap(self, places: list[tuple[int, int]], op: str, highlight: Highlight) -> None:
        for at, group in groupby(places, lambda place: place[0]):
            offsets = [offset for _, offset in group]
            self._inserts[at].append((offsets[0], f"<{_ELEMENTS[op]}{_attributes([highlight], op)}>"))
            self._inserts[at].append((offsets[-1] + 1, f"</{_ELEMENTS[op]}>"))


def wrapped(text: str, op: str, highlight: Highlight) -> str:
    return f"<{_ELEMENTS[op]}{_attributes([highlight], op)}>{escape(text)}</{_ELEMENTS[op]}>"


def without_reserved_attributes(markup: str) -> str:
    """Rename a page's own data-sitesift attributes, so that it cannot fake a highlight."""
    return markup.replace(" data-sitesift", " data-page")


def _attributes(highlights: list[Highlight], op: str) -> str:
    numbers = " ".join(str(number) for number, _ in highlights)
    kinds = " ".join(dict.fromkeys(change.kind for _, change in highlights))
    return f' data-sitesift-change="{numbers}" data-sitesift-kind="{kinds}" data-sitesift-op="{op}"'


def _locate(text: str, letters: str, expected: int) -> dict[int, int]:
    """Where each character of `text` is. Filters, masks and controls' values make the two differ."""
    if (at := letters.find(text, expected)) >= 0 or (at := letters.find(text)) >= 0:
        return dict(enumerate(range(at, at + len(text))))
    return dict(matches(align(text, letters)))


def _offsets(document: Document, ranges: list[tuple[int, int]]) -> list[int]:
    """How many characters stand before each block in its range, which the lines of a <pre> share."""
    used: defaultdict[tuple[int, int], int] = defaultdict(int)
    offsets = []
    for block, between in zip(document.blocks, ranges, strict=True):
        offsets.append(used[between])
        used[between] += len(squeeze(block.text))
    return offsets


def _listing(document: Document) -> tuple[Tokens, list[tuple[int, int]]]:
    pairs = [("", f'div class="sitesift-listing sitesift-{document.format}"')]
    ranges = []
    for text, name, is_block in _lines(document):
        ranges += [(len(pairs), len(pairs) + 1)] * is_block
        pairs += [("", name), (escape(text), f"/{name}")]
    if media_type := image_type(document.page.body):
        pairs.append(
            ("", f'img alt="" src="data:{media_type};base64,{b64encode(document.page.body).decode()}"')
        )
    texts, tags = zip(*pairs, ("", "/div"), strict=True)
    return Tokens(list(texts), list(tags)), ranges


def _lines(document: Document) -> Iterator[tuple[str, str, bool]]:
    """Each text with its element, and whether it is a block. A record's name is none."""
    headings = {block.heading for block in document.blocks}
    current = None
    for block in document.blocks:
        if block.field_key and block.heading and block.heading != current:
            yield block.heading, "h3", False
        current = block.heading
        yield block.text, "h3" if block.text in headings and not block.field_key else "p", True
