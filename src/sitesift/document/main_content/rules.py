"""Decide which blocks are main content, from the model's chances.

The model learned from people who collect text, and who pass over dates, prices and short lines. Someone who
watches a page needs those, so rules keep more than the model does.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

from sitesift import lexicon
from sitesift.document.main_content.layout import BESIDE, MARKED_AS_FRAME, PRICED, Layout, totals
from sitesift.document.main_content.names import PartOf
from sitesift.document.main_content.outline import ROOT
from sitesift.document.main_content.weights import ContentWeights as Weights

_CONTROL, _NAVIGATION, _HEADER = map(int, (PartOf.CONTROL, PartOf.NAVIGATION, PartOf.HEADER))
_PLACED = int(PartOf.HEADER | PartOf.MAIN | PartOf.ARTICLE)
_OF_A_MENU = int(PartOf.NAVIGATION | PartOf.JUMP | PartOf.NAMED_LINKS)
_NO_TEXT = BESIDE | int(PartOf.CONTROL | PartOf.JUMP | PartOf.OUT_OF_SIGHT)
_DATED = re.compile(r"(?!.*(?:©|\(c\)|copyright)).*(?<!\d)(?:19|20)\d\d(?!\d)", re.IGNORECASE)
_STOCK = r"<stock.out>|<stock.in>|<stock.buy>|<stock.pre_order>|<stock.back_order>|<stock.discontinued>"
_MAX_FACT, _MAX_CAPTION, _MIN_CLAUSE = 100, 30, 30  # Characters.
_DATE_REACH, _OFFER_REACH, _MAX_CARD, _MAX_CAPTIONS = 4, 40, 16, 2  # Blocks.
_MAX_PRICES, _MIN_CARDS, _MIN_MENU, _MIN_KIN = 4, 3, 3, 3


def kept_blocks(layout: Layout, chances: Sequence[float]) -> list[bool]:
    return _Rules(layout, chances).is_main


class _Rules:
    def __init__(self, layout: Layout, chances: Sequence[float]) -> None:
        self._layout, self._chances = layout, chances
        least = cache(self._least_chance)
        self.is_main = [chance > least(parts) for chance, parts in zip(chances, layout.parts, strict=True)]
        self._text = [at for at, chance in enumerate(chances) if chance > Weights.text and self.is_main[at]]
        for at in [*self._of_a_document(), *self._of_cards()]:
            self.is_main[at] = True
        for at in list(self._captions_of_menus()):
            self.is_main[at] = False
        for at in [*self._of_a_small_page(), *self._dates(), *self._title_and_offer()]:
            self.is_main[at] = True

    def _least_chance(self, parts: int) -> float:
        """Where the page itself says that a block is frame, the model must be sure that it is not."""
        if parts & PartOf.CONSENT_BANNER:
            return 1
        return Weights.sure if parts & _NAVIGATION or self._is_of_the_sites_header(parts) else Weights.main

    def _is_of_the_sites_header(self, parts: int) -> bool:
        title = self._layout.title
        return parts & _PLACED == _HEADER and (
            title is None or self._layout.parts[title] & _PLACED != _HEADER
        )

    def _of_a_document(self) -> Iterator[int]:
        """Where a box is nearly all text, the lines between its paragraphs belong to that text.

        A clause does so whatever its chance, which a section called "Cookies" or "Newsletter" spoils.
        """
        layout, chances = self._layout, self._chances
        inside = self._document()
        text = [at for at in self._text if at in inside]
        paths = Counter(layout.paths[at] for at in text)
        for at in inside:
            if self.is_main[at] or layout.parts[at] & _NO_TEXT or layout.is_link[at]:
                continue
            is_clause = (
                layout.sentences[at] and layout.sizes[at] >= _MIN_CLAUSE and not layout.passages[at][4]
            )
            if text[0] < at < text[-1] or paths[layout.paths[at]] >= _MIN_KIN:
                is_kept = is_clause or chances[at] > Weights.in_document
            else:
                is_kept = chances[at] > Weights.in_document and not layout.parts[at] & MARKED_AS_FRAME
            if is_kept:
                yield at

    def _document(self) -> range:
        """The blocks of the innermost box that holds nearly all the text, if it holds little else."""
        layout = self._layout
        sizes = [0] * len(layout.sizes)
        for at in self._text:
            sizes[at] = layout.sizes[at]
        text = totals(sizes)
        start, stop = layout.spans[ROOT]
        for first, after in layout.spans.values():
            if 1 < after - first < stop - start and text[after] - text[first] > Weights.text_share * text[-1]:
                start, stop = first, after
        is_pure = text[stop] - text[start] > Weights.pure * (
            layout.size_totals[stop] - layout.size_totals[start]
        )
        return range(start, stop) if is_pure else range(0)

    def _of_cards(self) -> Iterator[int]:
        """A list keeps all its cards, and a card its price and its date."""
        layout, kept = self._layout, totals(self.is_main)
        parents, lists = layout.outline.parents, defaultdict(list)
        with_kept = {
            at for at, (start, stop) in layout.spans.items() if 1 < kept[stop] - kept[start] < stop - start
        }
        for element, naming in layout.namings.items():
            start, stop = layout.spans[element]
            if stop - start <= _MAX_CARD and (parent := parents[element]) in with_kept:
                lists[parent, naming.words[:2]].append(range(start, stop))
        for cards in (cards for cards in lists.values() if len(cards) >= _MIN_CARDS):
            if sum(kept[card.stop] > kept[card.start] for card in cards) >= Weights.like_cards * len(cards):
                for at in (at for card in cards for at in card):
                    if self._chances[at] > Weights.in_card and not layout.parts[at] & (BESIDE | _CONTROL):
                        yield at

    def _captions_of_menus(self) -> Iterator[int]:
        """A few words that open a box of nothing but left-out links, as "On this page" does."""
        layout = self._layout
        for start, stop in {layout.spans[box] for box in layout.boxes["pair"]}:
            captions = list(takewhile(self._is_caption, range(start, min(start + _MAX_CAPTIONS, stop))))
            entries = range(start + len(captions), stop)
            if captions and len(entries) >= _MIN_MENU and all(map(self._is_menu_entry, entries)):
                yield from captions

    def _is_caption(self, at: int) -> bool:
        return self.is_main[at] and len(self._layout.texts[at]) <= _MAX_CAPTION

    def _is_menu_entry(self, at: int) -> bool:
        return not self.is_main[at] and bool(self._layout.parts[at] & _OF_A_MENU)

    def _of_a_small_page(self) -> Iterator[int]:
        """With so little text to go on, only what the page itself marks is frame."""
        layout = self._layout
        if (
            sum(layout.sizes[at] for at in self._text) < Weights.text_size
            and layout.all_prose < Weights.prose
        ):
            for at, parts in enumerate(layout.parts):
                if not (parts & MARKED_AS_FRAME or (parts & _CONTROL and at < (layout.title or 0))):
                    yield at

    def _dates(self) -> Iterator[int]:
        """Such as "Last updated 3 May 2026", by the title or at either end of the text."""
        title = [] if self._layout.title is None else [self._layout.title]
        for place in (*title, *self._text[:1], *self._text[-1:]):
            for at in self._facts(place - _DATE_REACH, place + _DATE_REACH):
                if _DATED.match(self._layout.texts[at]) and not self._layout.is_link[at]:
                    yield at

    def _title_and_offer(self) -> Iterator[int]:
        layout, title = self._layout, self._layout.title
        if title is None:
            return
        yield title
        near = list(self._facts(title - _DATE_REACH, title + _OFFER_REACH))
        if prices := [at for at in near if PRICED.search(layout.texts[at]) and not layout.is_link[at]]:
            yield from prices[:_MAX_PRICES]
            yield from (at for at in near if lexicon.search(_STOCK, layout.texts[at].lower()))

    def _facts(self, first: int, last: int) -> Iterator[int]:
        """The short blocks in this stretch that are not surely frame."""
        layout = self._layout
        for at in range(max(first, 0), min(last + 1, len(layout.texts))):
            is_frame = layout.parts[at] & BESIDE or self._is_of_the_sites_header(layout.parts[at])
            if not is_frame and self._chances[at] > Weights.fact and len(layout.texts[at]) <= _MAX_FACT:
                yield at
