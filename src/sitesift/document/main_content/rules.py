"""Decide which blocks are main content, from the model's chances.

The model learned from people who collect text, and who pass over dates, prices and short lines. Someone who
watches a page needs those, so most rules here keep what the model would drop.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress, takewhile

from propcache import cached_property

from sitesift import lexicon
from sitesift.document.main_content.cards import MAX_PRICED_CARD, SEVERAL, partly_kept_cards, priced_cards
from sitesift.document.main_content.layout import BESIDE, MARKED_AS_FRAME, PRICED, Layout, totals
from sitesift.document.main_content.names import PartOf
from sitesift.document.main_content.outline import ROOT
from sitesift.document.main_content.weights import ContentWeights as Weights
from sitesift.lexicon.values import find_prices

_CONTROL, _HEADING, _HEADER = map(int, (PartOf.CONTROL, PartOf.HEADING, PartOf.HEADER))
_CLICKABLE = int(PartOf.CONTROL | PartOf.LINK | PartOf.FORM)
_PLACED = int(PartOf.HEADER | PartOf.MAIN | PartOf.ARTICLE)
_OF_A_MENU = int(PartOf.NAVIGATION | PartOf.JUMP | PartOf.NAMED_LINKS)
_NO_TEXT = BESIDE | int(PartOf.CONTROL | PartOf.JUMP | PartOf.OUT_OF_SIGHT)
_APART = _NO_TEXT | MARKED_AS_FRAME | int(PartOf.FORM)
_NOT_OF_A_CARD = (BESIDE | _CONTROL) & ~int(PartOf.FOOTER)
_DATED = re.compile(
    r"(?!.*(?:©|\(c\)|copyright)).*(?:(?<!\d)(?:19|20)\d\d(?!\d)|\d[/.年]\d\d?[/.月]\d)", re.IGNORECASE
)
_FIGURE = re.compile(r"\d")
_BUY = r"\b<stock.buy>"
_STOCK = "<stock.out>|<stock.in>|<stock.buy>|<stock.pre_order>|<stock.back_order>|<stock.discontinued>"

_MAX_FACT, _MAX_CAPTION, _MIN_CLAUSE = 100, 30, 30  # Characters.
_MIN_COPY, _MAX_NOTICE = 60, 200
_DATE_REACH, _OFFER_REACH = 4, 40  # Blocks from the title.
_MAX_CARD = 16  # Blocks.
_MAX_CAPTIONS, _MAX_PRICES = 2, 4


class Rules:
    """`is_main` has a verdict for each block. `facts` are the dates, prices and states among them."""

    def __init__(self, layout: Layout, chances: Sequence[float]) -> None:
        self._layout, self._chances = layout, chances
        least = cache(self._least_chance)
        self.is_main = [chance > least(parts) for chance, parts in zip(chances, layout.parts, strict=True)]
        self._text = [at for at, chance in enumerate(chances) if chance > Weights.text and self.is_main[at]]
        self._in_document = self._document()
        for rule in (
            self._of_a_document,
            self._of_the_container,
            self._of_a_long_text,
            self._of_the_bulk,
            self._of_cards,
        ):
            self._set(rule(), is_main=True)
        for rule in (self._captions_of_menus, self._copies):
            self._set(rule(), is_main=False)
        self.facts = {*self._by_the_title(), *self._dates(), *self._offer()}
        self._set([*self._of_a_small_page(), *self.facts], is_main=True)
        self._set(self._suggestions(), is_main=False)

    def _set(self, blocks: Iterable[int], *, is_main: bool) -> None:
        for at in list(blocks):
            self.is_main[at] = is_main

    def _size(self, blocks: Iterable[int]) -> int:
        return sum(map(self._layout.sizes.__getitem__, blocks))

    def _least_chance(self, parts: int) -> float:
        """Where the page itself says that a block is frame, the model must be sure that it is not."""
        if parts & PartOf.CONSENT_BANNER:
            return 1
        is_marked = parts & (PartOf.NAVIGATION | PartOf.NAMED_PROMOTION) or self._in_the_sites_header(parts)
        return Weights.sure if is_marked else Weights.main

    def _in_the_sites_header(self, parts: int) -> bool:
        """A header is the page's own if it is in the content, or holds the title."""
        title = self._layout.title
        holds_the_title = title is not None and self._layout.parts[title] & _PLACED == _HEADER
        return parts & _PLACED == _HEADER and not holds_the_title

    def _of_a_document(self) -> Iterator[int]:
        """Where a box is nearly all text, the lines between its paragraphs belong to that text.

        A clause does so whatever its chance, which a section called "Cookies" or "Newsletter" spoils.
        """
        layout, inside = self._layout, self._in_document
        text = [at for at in self._text if at in inside]
        paths = Counter(layout.paths[at] for at in text)
        for at in (at for at in inside if not self.is_main[at]):
            parts, is_possible = layout.parts[at], self._chances[at] > Weights.in_document
            if text[0] < at < text[-1] or paths[layout.paths[at]] >= SEVERAL:
                is_plain = not (parts & _NO_TEXT or (layout.is_link[at] and parts & MARKED_AS_FRAME))
                is_heading = parts & _HEADING and not parts & MARKED_AS_FRAME  # An accordion's is a button.
                if (is_plain or is_heading) and (is_possible or self._is_clause(at)):
                    yield at
            elif is_possible and not (parts & _APART or layout.is_link[at]):
                yield at

    def _of_the_container(self) -> Iterator[int]:
        """What little else the text's `main` or `article` holds, such as an annex or an address."""
        layout, chances = self._layout, self._chances
        kinds = (PartOf.ARTICLE, PartOf.MAIN) if self._text else ()
        if kind := next((int(kind) for kind in kinds if layout.parts[self._text[-1]] & kind), 0):
            around = takewhile(lambda at: layout.parts[at] & kind, range(self._text[-1], len(chances)))
            rest = [
                at
                for at in around
                if not (self.is_main[at] or layout.parts[at] & _APART) and chances[at] > Weights.in_container
            ]
            if self._size(rest) < Weights.rest:
                yield from rest

    def _of_a_long_text(self) -> Iterator[int]:
        """Amid a long text, a likely clause is kept wherever it stands, even folded away."""
        layout = self._layout
        if self._size(self._text) > Weights.long_text:
            for at in range(self._text[0], self._text[-1]):
                is_likely = not self.is_main[at] and self._chances[at] > Weights.likely
                if (
                    is_likely
                    and self._is_clause(at)
                    and not (layout.parts[at] & BESIDE or layout.is_link[at])
                ):
                    yield at

    def _is_clause(self, at: int) -> bool:
        return self._layout.sentences[at] and self._layout.sizes[at] >= _MIN_CLAUSE

    def _document(self) -> range:
        """The blocks of the innermost box that holds nearly all the text, if it holds little else."""
        layout, sizes = self._layout, [0] * len(self.is_main)
        for at in self._text:
            sizes[at] = layout.sizes[at]
        text, (start, stop) = totals(sizes), layout.spans[ROOT]
        for first, after in layout.spans.values():
            if 1 < after - first < stop - start and text[after] - text[first] > Weights.text_share * text[-1]:
                start, stop = first, after
        box = range(start, stop)
        likely = (at for at in box if self._chances[at] > Weights.likely and not layout.is_link[at])
        is_document = text[-1] > Weights.text_size and self._size(likely) > Weights.pure * self._size(box)
        return box if is_document else range(0)

    def _of_the_bulk(self) -> Iterator[int]:
        """Like lines that outweigh all that is kept, as a ticker's headlines may, are the page's point."""
        layout, kin = self._layout, defaultdict(list)
        for at, parts in enumerate(layout.parts):
            if self._chances[at] > Weights.in_bulk and not (self.is_main[at] or parts & _NO_TEXT):
                kin[layout.paths[at]].append(at)
        kept = sum(compress(layout.sizes, self.is_main))
        for lines in kin.values():
            if len(lines) >= SEVERAL and self._size(lines) > Weights.bulk * kept:
                yield from lines

    def _of_cards(self) -> Iterator[int]:
        """A list keeps all its cards, and a card its price and its date."""
        layout = self._layout
        for card in partly_kept_cards(layout, self.is_main):
            for at in card:
                is_possible = self._chances[at] > Weights.in_card and not layout.parts[at] & _NOT_OF_A_CARD
                if is_possible and (len(card) <= _MAX_CARD or _has_a_price(layout.texts[at])):
                    yield at

    def _suggestions(self) -> Iterator[int]:
        """Where the page makes an offer of its own, the cards that lead to other products."""
        layout, title = self._layout, self._layout.title or 0
        if not (prices := [at for at in self._prices_by_the_title if at > title]):
            return
        cards = {at for card in priced_cards(layout) for at in card}
        if not cards or prices[0] in cards:
            return
        controls = (at for at in self._near_the_title if layout.parts[at] & _CLICKABLE and at not in cards)
        if layout.head.type == "product" or any(
            lexicon.search(_BUY, layout.texts[at].lower()) for at in controls if at > prices[0]
        ):
            yield from cards

    def _captions_of_menus(self) -> Iterator[int]:
        """A few words that open a box of nothing but left-out links, as "On this page" does."""
        for start, stop in map(self._layout.spans.__getitem__, set(self._layout.boxes["pair"])):
            captions = list(takewhile(self._is_caption, range(start, min(start + _MAX_CAPTIONS, stop))))
            entries = range(start + len(captions), stop)
            if captions and len(entries) >= SEVERAL and all(map(self._is_menu_entry, entries)):
                yield from captions

    def _is_caption(self, at: int) -> bool:
        return self.is_main[at] and len(self._layout.texts[at]) <= _MAX_CAPTION

    def _is_menu_entry(self, at: int) -> bool:
        return not self.is_main[at] and bool(self._layout.parts[at] & _OF_A_MENU)

    def _copies(self) -> Iterator[int]:
        """A box that repeats an earlier one, as for phones or in a carousel.

        A long document may well repeat itself, and a list may have one short notice under several items.
        """
        layout, ends = self._layout, dict[tuple[str, ...], int]()
        may_repeat = self._in_document if self._size(self._text) > Weights.long_text else range(0)
        for start, stop in sorted(set(layout.spans.values())):
            size = layout.size_totals[stop] - layout.size_totals[start]
            if size < _MIN_COPY or stop - start > MAX_PRICED_CARD or start in may_repeat:
                continue
            if (texts := tuple(layout.texts[start:stop])) not in ends:
                if all(self.is_main[start:stop]):
                    ends[texts] = stop
            elif size > _MAX_NOTICE or ends[texts] == start:
                yield from range(start, stop)

    def _of_a_small_page(self) -> Iterator[int]:
        """With so little text to go on, only what the page marks is frame, and controls above the title."""
        layout = self._layout
        if self._size(self._text) < Weights.text_size and layout.all_prose < Weights.prose:
            for at, parts in enumerate(layout.parts):
                if not (parts & MARKED_AS_FRAME or (parts & _CONTROL and at < (layout.title or 0))):
                    yield at

    def _dates(self) -> Iterator[int]:
        """Such as "Last updated 3 May 2026", by the title or at either end of the text."""
        title = [] if self._layout.title is None else [self._layout.title]
        for place in (*title, *self._text[:1], *self._text[-1:]):
            near = self._facts(place - _DATE_REACH, place + _DATE_REACH)
            yield from (
                at for at in near if _DATED.match(self._layout.texts[at]) and not self._layout.is_link[at]
            )

    def _by_the_title(self) -> Iterator[int]:
        """The title and the figures right under it. With no title, the line that stands in its place."""
        layout, title = self._layout, self._layout.title
        if title is not None:
            yield title
            under = (
                at for at in self._facts(title + 1, title + _DATE_REACH) if _FIGURE.search(layout.texts[at])
            )
            yield from (at for at in under if self._is_plain(at))
        elif True in self.is_main:
            above = self._facts(first := self.is_main.index(True) - 1, first)
            yield from (at for at in above if self._is_plain(at) and self._chances[at] > Weights.in_container)

    def _is_plain(self, at: int) -> bool:
        return not (self._layout.is_link[at] or self._layout.parts[at] & _APART)

    def _offer(self) -> Iterator[int]:
        layout, title, prices = self._layout, self._layout.title, self._prices_by_the_title
        yield from prices[:_MAX_PRICES]
        for at in self._near_the_title:
            is_near = prices or (title is not None and title < at <= title + _DATE_REACH)
            if is_near and lexicon.search(_STOCK, layout.texts[at].lower()):
                yield at

    @cached_property
    def _near_the_title(self) -> list[int]:
        title = self._layout.title
        return [] if title is None else list(self._facts(title - _DATE_REACH, title + _OFFER_REACH))

    @cached_property
    def _prices_by_the_title(self) -> list[int]:
        layout = self._layout
        return [
            at for at in self._near_the_title if not layout.is_link[at] and _has_a_price(layout.texts[at])
        ]

    def _facts(self, first: int, last: int) -> Iterator[int]:
        """The short blocks in this stretch that are not surely frame."""
        layout = self._layout
        for at in range(max(first, 0), min(last + 1, len(layout.texts))):
            is_frame = layout.parts[at] & BESIDE or self._in_the_sites_header(layout.parts[at])
            if not is_frame and self._chances[at] > Weights.fact and len(layout.texts[at]) <= _MAX_FACT:
                yield at


def _has_a_price(text: str) -> bool:
    return bool(_FIGURE.search(text) and (PRICED.search(text) or any(find_prices(text))))
