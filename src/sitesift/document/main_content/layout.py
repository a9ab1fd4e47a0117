"""Where each block of a page stands: in which elements, beside how much prose, and how far from the title."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import mul

from sitesift import lexicon
from sitesift.document.html.blocks import Passage
from sitesift.document.html.head import Head
from sitesift.document.main_content.names import PartOf, naming_of
from sitesift.document.main_content.outline import ROOT, Outline
from sitesift.document.segments import FORMAT_EDGE, LINK_EDGE
from sitesift.lexicon.values import CURRENCY_SIGN

BESIDE = int(
    PartOf.NAVIGATION
    | PartOf.FOOTER
    | PartOf.ASIDE
    | PartOf.DIALOG
    | PartOf.CONSENT_BANNER
    | PartOf.NAMED_PROMOTION
)
MARKED_AS_FRAME = BESIDE | int(PartOf.HEADER | PartOf.NAMED_FRAME | PartOf.NAMED_LINKS)
PRICED = re.compile(rf"{CURRENCY_SIGN} ?\d|\d ?{CURRENCY_SIGN}|\d[.,](?:\d\d\b|-)")

_LINK, _HEADING, _TITLE, _MAIN = map(int, (PartOf.LINK, PartOf.HEADING, PartOf.TITLE, PartOf.MAIN))
_FOOTER, _ASIDE, _NAMED_CONSENT = map(int, (PartOf.FOOTER, PartOf.ASIDE, PartOf.NAMED_CONSENT))
_HAS_ITS_OWN_FOOTER = int(PartOf.ARTICLE | PartOf.ENTRY)
_HAS_ITS_OWN_ASIDES = int(PartOf.ARTICLE | PartOf.MAIN)
_NO_TITLE = BESIDE | int(PartOf.HOME)
_NOT_OF_A_WRAPPER = MARKED_AS_FRAME | int(PartOf.OUT_OF_SIGHT | PartOf.FORM)
_IN_DOUBT = _NOT_OF_A_WRAPPER | _NAMED_CONSENT
_MAX_BUTTONS = 80  # Characters.
_SENTENCE_ENDS = tuple('.!?:;"”)。！？：；।۔')
# These define the features, so the model must be fitted again if one changes.
_MIN_GROUP = 6  # Blocks.
_MOST, _NEARLY_ALL, _REGION = 0.5, 0.95, 0.12  # Shares of the page.
_PROSE_BESIDE = 0.1  # What a byte of a menu or a footer counts for.
_LINKED = 0.8
_MIN_LIKENESS, _H1_BONUS, _MAIN_BONUS = 0.5, 0.55, 0.1


class Layout:
    """The passages of a page's body. Each list has an entry for each passage."""

    def __init__(self, outline: Outline, passages: Sequence[Passage], head: Head) -> None:
        self.outline, self.passages, self.head = outline, passages, head
        self.texts = texts = [passage.text for passage in passages]
        self.starts = [passage.start for passage in passages]
        self.sentences = [text.endswith(_SENTENCE_ENDS) for text in texts]
        first = {text: at for at, text in reversed(list(enumerate(texts)))}
        self.repeats = [first[text] < at for at, text in enumerate(texts)]
        # In bytes, a Chinese sentence is about as long as an English one.
        self.sizes = [len(text.encode(errors="replace")) for text in texts]
        self.size_totals = totals(self.sizes)
        self.sentence_totals = totals(map(mul, self.sentences, self.sizes))

        self.holders = list(map(outline.holder, passages))
        # Of the elements that hold any passage, in the page's order.
        self.namings = {element: naming_of(outline.tags[element]) for element in outline.around(self.holders)}
        self.spans = self._spans()
        self.parts, self.paths = self._inherited()

        self.link_shares = [
            1.0 if part & _LINK else _link_share(passage.marked) if LINK_EDGE in passage.marked else 0.0
            for part, passage in zip(self.parts, passages, strict=True)
        ]
        self.is_link = [share > _LINKED for share in self.link_shares]
        self.linked = list(map(mul, self.sizes, self.link_shares))
        self.prose = [
            (size - linked) * (_PROSE_BESIDE if part & BESIDE else 1)
            for size, linked, part in zip(self.sizes, self.linked, self.parts, strict=True)
        ]
        self.prose_totals = prose = totals(self.prose)
        self.all_prose = whole = prose[-1] + 1
        self.shares = {
            element: (prose[stop] - prose[start]) / whole for element, (start, stop) in self.spans.items()
        }
        self.outer = {element for element, share in self.shares.items() if share > _MOST}
        self.title = self._title()
        self.boxes = self._boxes()

    def _spans(self) -> dict[int, tuple[int, int]]:
        """The start and stop of the passages that each element holds."""
        starts: dict[int, int] = {}
        stops: dict[int, int] = {}
        for at, holder in enumerate(self.holders):
            starts.setdefault(holder, at)
            stops[holder] = at + 1
        parents = self.outline.parents
        for element in reversed(self.namings):
            parent = parents[element]
            start, stop = starts[element], stops[element]
            if starts.get(parent, start) >= start:
                starts[parent] = start
            if stops.get(parent, stop) <= stop:
                stops[parent] = stop
        return {element: (start, stops[element]) for element, start in starts.items()}

    def _inherited(self) -> tuple[list[int], list[int]]:
        """What each passage is part of, and a number for its path of tags."""
        parts, paths, parents = {ROOT: 0}, {ROOT: 0}, self.outline.parents
        numbers: dict[tuple[int, str], int] = {}
        for element, (words, own) in self.namings.items():
            parent = parents[element]
            parts[element] = parts[parent] | (
                self._in_context(element, own, parts[parent]) if own & _IN_DOUBT else own
            )
            paths[element] = numbers.setdefault((paths[parent], words[0]), len(numbers) + 1)
        return [parts[holder] for holder in self.holders], [paths[holder] for holder in self.holders]

    def _in_context(self, element: int, own: int, around: int) -> int:
        """What an element is, given where it stands and what it holds."""
        if self._wraps_the_page(element):
            return own & ~_NOT_OF_A_WRAPPER
        if around & _HAS_ITS_OWN_FOOTER:
            own &= ~_FOOTER
        if around & _HAS_ITS_OWN_ASIDES:
            own &= ~_ASIDE
        if own & _NAMED_CONSENT and any(map(self._asks_for_consent, range(*self.spans[element]))):
            own |= int(PartOf.CONSENT_BANNER)
        return own

    def _asks_for_consent(self, at: int) -> bool:
        tags = self.outline.tags[self.passages[at].start : self.passages[at].end]
        has_control = len(self.texts[at]) <= _MAX_BUTTONS and any(
            tag.startswith(("button", "a ")) for tag in tags
        )
        return (
            has_control
            and not self.sentences[at]
            and bool(lexicon.search(r"\b<page.accept>", self.texts[at].lower()))
        )

    def _wraps_the_page(self, element: int) -> bool:
        """As an unclosed `nav` does, or a `div` whose class tells that a menu is open."""
        start, stop = self.spans[element]
        if self.size_totals[stop] - self.size_totals[start] <= _MOST * self.size_totals[-1]:
            return False
        sentences, end = self.sentence_totals, self.outline.ends[element]
        return (
            stop - start == len(self.texts)
            or any(
                naming.parts & (_MAIN | _TITLE) for at, naming in self.namings.items() if element < at < end
            )
            or sentences[stop] - sentences[start]
            > max(_NEARLY_ALL * sentences[-1], _MOST * self.size_totals[-1])
        )

    def _title(self) -> int | None:
        """The heading that is most like the page's title, or else the first `h1`."""
        wanted = _words(self.head.title)
        best, found = _MIN_LIKENESS, None
        for at, part in enumerate(self.parts):
            if part & _HEADING and not part & _NO_TITLE:
                bonus = _H1_BONUS * bool(part & _TITLE) + _MAIN_BONUS * bool(part & _MAIN)
                if (score := _likeness(_words(self.texts[at]), wanted) + bonus) > best:
                    best, found = score, at
        return found

    def _boxes(self) -> dict[str, list[int]]:
        """Four elements around each passage.

        A pair and a group are the innermost with two and with several passages. A branch and a region are the
        outermost with less than half of the prose, and with little of it.
        """
        pair, group, branch, region = {ROOT: ROOT}, {ROOT: ROOT}, {ROOT: ROOT}, {ROOT: ROOT}
        parents, shares = self.outline.parents, self.shares
        for element in self.namings:
            parent, (start, stop) = parents[element], self.spans[element]
            pair[element] = element if stop - start > 1 else pair[parent]
            group[element] = element if stop - start >= _MIN_GROUP else group[parent]
            branch[element] = element if shares[parent] > _MOST or parent == ROOT else branch[parent]
            region[element] = element if shares[parent] > _REGION or parent == ROOT else region[parent]
        boxes = {"pair": pair, "group": group, "branch": branch, "region": region}
        return {name: [box[holder] for holder in self.holders] for name, box in boxes.items()}

    def meeting(self, at: int | None) -> list[int]:
        """For each passage, the innermost element that holds both it and the passage `at`."""
        boxes = [ROOT] * len(self.holders)
        for element in reversed(list(self.outline.lineage(ROOT if at is None else self.holders[at]))):
            start, stop = self.spans[element]
            boxes[start:stop] = [element] * (stop - start)
        return boxes


def totals(values: Iterable[float]) -> list[float]:
    """Running totals from 0, so that the sum over any span is one subtraction."""
    return [0, *accumulate(values)]


def _link_share(marked: str) -> float:
    pieces = list(map(len, map(str.strip, marked.replace(FORMAT_EDGE, "").split(LINK_EDGE))))
    return sum(pieces[1::2]) / (sum(pieces) or 1)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) + 1)
