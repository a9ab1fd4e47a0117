"""A page's words and controls, whatever part of it the watch looks at."""

from collections.abc import Container, Iterator
from functools import cached_property
from itertools import accumulate, islice

from sitesift.document import Document
from sitesift.document.dom import DomNode, Element, Text
from sitesift.document.html.vocabulary import INLINE, UNSEEN

# Lengths in characters. Bot walls, and the error pages of servers and proxies, are short pages.
FEW_WORDS, ONE_SENTENCE, FEW_SENTENCES, SHORT_PAGE = 60, 180, 500, 1500
_LONGEST_HEADLINE = 150
_MAX_BLOCKS_SUMMED = 300


class View:
    """Each property is worked out when first asked for: a normal page needs few."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.dom = document.dom
        self.title = (document.title or "")[:_LONGEST_HEADLINE]

    @cached_property
    def headlines(self) -> list[str]:
        """The title and the first headings."""
        headings = islice(self.dom.iter_elements(("h1", "h2")), 4) if self.dom else ()
        texts = (heading.text.strip() for heading in headings)
        return [self.title, *(text for text in texts if len(text) <= _LONGEST_HEADLINE)]

    @property
    def first_heading(self) -> str:
        heading = next(self.dom.iter_elements("h1"), None) if self.dom else None
        return heading.text.strip()[:_LONGEST_HEADLINE] if heading else ""

    @cached_property
    def is_short(self) -> bool:
        # The blocks settle it for most pages. They also hold alt texts and such, but only the watched part.
        if sum(map(len, self.document.keys[:_MAX_BLOCKS_SUMMED])) > 2 * SHORT_PAGE:
            return False
        return all(length <= SHORT_PAGE for length in accumulate(map(len, self._lines())))

    @cached_property
    def lines(self) -> list[str]:
        return list(self._lines())

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def clutter(self) -> set[Element]:
        from sitesift.document.main_content import clutter  # Normal pages never get this far.

        return set(clutter(self.dom)) if self.dom else set()

    @cached_property
    def main_lines(self) -> list[str]:
        return list(self._lines(self.clutter))

    @cached_property
    def asks_for_password(self) -> bool:
        """A login box in the header or a sidebar does not count."""
        fields = self.dom.select("input[type=password i]") if self.dom else []
        return any(self.clutter.isdisjoint(field.ancestors) for field in fields)

    def has(self, selector: str) -> bool:
        return bool(self.dom and self.dom.select_one(selector))

    def _lines(self, left_out: Container[Element] = ()) -> Iterator[str]:
        lines = _pieces(self.dom, left_out) if self.dom else (block.text for block in self.document.blocks)
        return filter(None, (" ".join(line.split()) for line in lines))


def _pieces(root: DomNode, left_out: Container[Element]) -> Iterator[str]:
    """The visible text, cut where each block begins or ends."""
    line: list[str] = []
    waiting: list[DomNode | None] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Text):
            if line or not node.data.isspace():
                line.append(node.data)
        elif isinstance(node, Element) and node.tag in INLINE:
            waiting += reversed(node.children)
        else:
            if line:
                yield "".join(line)
                line.clear()
            if node and not (isinstance(node, Element) and _is_unseen(node, left_out)):
                waiting += [None, *reversed(node.children)]


def _is_unseen(element: Element, left_out: Container[Element]) -> bool:
    return element.tag in UNSEEN or element in left_out
