"""What a page says and asks for, as the tests for soft errors need it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice

from sitesift.document import Document
from sitesift.document.dom import Dom, DomNode, Element, Text, parse_dom
from sitesift.document.html.vocabulary import INLINE, SUBDOCUMENTS, UNSEEN

SHORT_PAGE = 1500  # Characters. Bot walls, and the error pages of servers and proxies, are shorter.
_MAX_HEADLINE_LENGTH = 150
_MAX_BLOCKS_SUMMED = 300
_NO_PROSE = UNSEEN | SUBDOCUMENTS
_HEADING_PLACES = ("main :is(h1, h2, h3)", ":is(h1, h2, h3):not(header *)", "h1, h2, h3")
_HOME_LINK = "a:is([href='/'], [rel=home])"
PASSWORD = "input[type=password i]"
# Real pages load these too, so they count only on a page that says next to nothing.
_GUARD_SCRIPTS = (
    b"_incapsula_resource", b"awswaf.com", b"ddos-guard", b"kpsdk", b"bobcmn", b"/tspd/", b"queue-it.net",
    b"g-recaptcha", b"h-captcha", b"cf-turnstile", b"geetest", b"slowaes.decrypt", b"$_ts", b"qrator",
)  # fmt: skip


class PageView:
    """A whole page's text and controls, whatever part is watched. Each is read on first use."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.dom = document.dom
        self.title = (document.title or "")[:_MAX_HEADLINE_LENGTH]

    @cached_property
    def headlines(self) -> list[str]:
        """The title and the first headings."""
        headings = islice(self.dom.iter_elements(("h1", "h2")), 4) if self.dom else ()
        texts = (heading.text.strip() for heading in headings)
        return [self.title, *(text for text in texts if len(text) <= _MAX_HEADLINE_LENGTH)]

    @property
    def first_heading(self) -> str:
        heading = self.dom.select_one("h1") if self.dom else None
        return heading.text.strip()[:_MAX_HEADLINE_LENGTH] if heading else ""

    @cached_property
    def own_heading(self) -> str:
        """The first heading of the main content. One in the header, or that links home, may name the site."""
        main = self._main_dom
        for heading in (one for place in _HEADING_PLACES if main for one in main.select(place)):
            if not heading.select_one(_HOME_LINK):
                return heading.text.strip()
        return ""

    @property
    def has_guard(self) -> bool:
        markup = self.document.page.body.lower()
        return any(name in markup for name in _GUARD_SCRIPTS)

    @cached_property
    def is_short(self) -> bool:
        # The blocks settle it for most pages. They also hold alt texts and such, but only the watched part.
        if sum(map(len, self.document.keys[:_MAX_BLOCKS_SUMMED])) > 2 * SHORT_PAGE:
            return False
        return all(length <= SHORT_PAGE for length in accumulate(map(len, self._lines(self.dom))))

    @cached_property
    def lines(self) -> list[str]:
        return list(self._lines(self.dom))

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def _main_dom(self) -> Dom | None:
        from sitesift.document.main_content import main_content  # Normal pages never get this far.

        return parse_dom(main_content(self.document.source).markup()) if self.dom else None

    @cached_property
    def main_lines(self) -> list[str]:
        return list(self._lines(self._main_dom))

    @cached_property
    def asks_for_password(self) -> bool:
        """A login box in the header or a sidebar does not count."""
        return self.has(PASSWORD) and bool(self._main_dom and self._main_dom.select_one(PASSWORD))

    def has(self, selector: str) -> bool:
        return bool(self.dom and self.dom.select_one(selector))

    def _lines(self, dom: Dom | None) -> Iterator[str]:
        blocks = (block.text for block in self.document.blocks)
        lines = _text_lines(dom) if dom else blocks
        return filter(None, (" ".join(line.split()) for line in lines))


def _text_lines(root: DomNode) -> Iterator[str]:
    """The text, cut where each block begins or ends. Hidden text counts, since a script may reveal it.

    Unlike the page tree, this reads only as far as it is asked to.
    """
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
            if node and not (isinstance(node, Element) and node.tag in _NO_PROSE):
                waiting += [None, *reversed(node.children)]
