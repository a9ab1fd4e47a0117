"""What "main content only" leaves out.

Parts are taken away on evidence, and all else stays. Picking the one best-scoring part instead would
lose clauses, and would pick another part after a small edit.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, compress, count, takewhile
from operator import methodcaller

from sitesift import lexicon
from sitesift.document.dom import Dom, DomNode, Element, Text, lineage
from sitesift.document.html.regions import ASIDE_SELECTOR, CONTENT, FRAME_ROLES, regions_named
from sitesift.document.html.vocabulary import SUBDOCUMENTS, UNSEEN

_NO_PARTS = (UNSEEN | SUBDOCUMENTS) - {"iframe", "title"}  # Those two are compared, so they can be clutter.
_RUNNING_TEXT = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6", "a", "span", "li", "dt", "dd", "tr"})
_CONTROLS = 'a[href]:not([href=""]), button, select'
_WITH_OWN_HEADER = f"{CONTENT}, section:not(footer *, header *), table, blockquote"
_TELLING_ELEMENTS = f'{ASIDE_SELECTOR}, header, dialog, [role], [href$="#comments"]'

_ACCEPT = r"\b<page.accept>"
_COMMENT_COUNT = r"\W*(?:(?:\d[\d.,]*k?|<page.comment_count>)\s*<page.comments>|<page.comments>\W*\d+)\W*"

# Characters outside links. Share bars and lists of links have a heading and little more.
_MAX_CAPTION = 60
_MAX_MENU_ENTRY = 25
_MIN_MENU_ENTRIES = 5
_MIN_ARTICLE = 500


def clutter(dom: Dom) -> list[Element]:
    """The outermost parts of a page that are not its main content."""
    body = dom.select_one("body")
    if body is None:
        return []
    layout = _Layout(body)
    marked = list(layout.sizes.outermost(layout.candidates(), layout.is_clutter))
    prose = layout.sizes.prose_without(marked)
    mains = [main for main in body.select("main, [role=main]") if 2 * prose(main) > prose(body)]
    if mains:
        around = [part for part in _beside(mains[0]) if part not in layout.title_path]
    else:
        beside = _beside(_article(body, prose))
        around = [menu for part in beside for menu in layout.menus(part)]
    return list(layout.sizes.outermost([*marked, *around]))


class _TextSizes:
    """How many characters any part of a body shows, from running totals over its nodes."""

    def __init__(self, body: Element) -> None:
        nodes = [body, *body.descendants]
        self._indexes: dict[DomNode | None, int] = dict(zip(nodes, count()))
        texts = [node.data.strip() if type(node) is Text else "" for node in nodes]
        self.unseen: set[DomNode] = set()
        for start, stop in map(self._span, body.iter_elements(_NO_PARTS)):
            texts[start:stop] = [""] * (stop - start)
            self.unseen.update(nodes[start:stop])
        self.texts = list(zip(compress(nodes, texts), filter(None, texts), strict=True))
        lengths = [len(" ".join(text.split()) if "\n" in text else text) for text in texts]
        self._totals = [0, *accumulate(lengths)]
        in_links, done = [0] * len(nodes), 0
        for start, stop in map(self._span, body.select(_CONTROLS)):
            if start >= done:
                in_links[start], done = self._totals[stop] - self._totals[start], stop
        self._in_links = [0, *accumulate(in_links)]

    def linked(self, part: Element) -> int:
        start, stop = self._span(part)
        return self._in_links[stop] - self._in_links[start]

    def prose(self, part: Element) -> int:
        """The characters outside links."""
        start, stop = self._span(part)
        return self._totals[stop] - self._totals[start] - self._in_links[stop] + self._in_links[start]

    def prose_without(self, parts: list[Element]) -> Callable[[Element], int]:
        """As `prose`, once these parts are taken away."""
        taken: Counter[Element] = Counter()
        for part in parts:
            if (size := self.prose(part)) and not part.closest(_CONTROLS):
                taken.update(dict.fromkeys(lineage(part), size))
        return lambda part: self.prose(part) - taken[part]

    def outermost(
        self, parts: Iterable[Element], is_wanted: Callable[[Element], bool] = lambda _: True
    ) -> Iterator[Element]:
        """The wanted parts that lie in no other, in the page's order."""
        done = 0
        for part in sorted(parts, key=self._indexes.__getitem__):
            if self._indexes[part] >= done and is_wanted(part):
                done = self._span(part)[1]
                yield part

    def _span(self, part: Element) -> tuple[int, int]:
        after = part.next_sibling or next(part.following, None)
        return self._indexes[part], self._indexes.get(after, len(self._indexes))


class _Layout:
    """Judges the parts of one page by their tags, their names and how much of their text is links."""

    def __init__(self, body: Element) -> None:
        self._body, self.sizes = body, _TextSizes(body)
        self._prose, self._linked = self.sizes.prose, self.sizes.linked
        self._all_prose = self._prose(body)
        titles = (h1 for h1 in body.select("h1") if not h1.closest(f"{ASIDE_SELECTOR}, dialog"))
        title = body.select_one(f":is({CONTENT}) h1") or max(titles, key=self._prose, default=None)
        self.title_path = {title, *title.ancestors} if title and self._prose(title) else set()
        self._around_main = {part for main in body.select("main, [role=main]") for part in main.ancestors}

    def candidates(self) -> list[Element]:
        """The few parts that have anything by which `is_clutter` could hold."""
        found: set[DomNode] = set(self._body.select(_TELLING_ELEMENTS))
        for name in ("class", "id"):
            parts = self._body.select(f"[{name}]")
            found.update(compress(parts, map(regions_named, map(methodcaller("attr", name), parts))))
        for node, text in self.sizes.texts:
            if len(text) <= _MAX_MENU_ENTRY and _mentions_comments(text):
                found.update(takewhile(lambda part: part != self._body, node.ancestors))
        return [part for part in found - self.sizes.unseen if isinstance(part, Element)]

    def is_clutter(self, part: Element) -> bool:
        if part in self.title_path or part in self._around_main:
            return False
        names = regions_named(part.attr("class")) | regions_named(part.attr("id"))
        if self._is_comment_count(part, names) or _is_cookie_banner(part, names):
            return True
        if part.tag in _RUNNING_TEXT or self._prose(part) > max(self._all_prose / 2, _MAX_CAPTION):
            return False
        if part.tag == "nav" or part.attr("role") in FRAME_ROLES or "promotion" in names:
            return True
        is_aside = part.tag == "aside" or part.attr("role") == "complementary"
        is_frame = part.tag in ("header", "footer") or "frame" in names
        if is_frame and not part.closest(_WITH_OWN_HEADER):
            return True
        if (is_aside and not part.closest(CONTENT)) or ("sidebar" in names and not part.closest("article")):
            return True
        return (is_aside or "sidebar" in names or "links" in names) and self._is_mostly_links(part)

    def menus(self, root: Element) -> Iterator[Element]:
        """The outermost rows of short links, which nothing need name."""
        waiting = [root]
        while waiting:
            part = waiting.pop()
            if (links := len(part.select("a[href]"))) < _MIN_MENU_ENTRIES:
                continue
            is_short = self._prose(part) <= _MAX_CAPTION and self._linked(part) <= links * _MAX_MENU_ENTRY
            if is_short and part not in self.title_path:
                yield part
            else:
                waiting += _children(part)

    def _is_mostly_links(self, part: Element) -> bool:
        if self._prose(part) > _MAX_CAPTION:
            return self._linked(part) > self._prose(part)
        return not part.select_one("p, td") or self._linked(part) > self._prose(part)

    def _is_comment_count(self, part: Element, names: frozenset[str]) -> bool:
        if not 0 < self._prose(part) + self._linked(part) <= _MAX_MENU_ENTRY:
            return False
        is_named = "comments" in names or (part.attr("href") or "").endswith("#comments")
        count = lexicon.pattern(_COMMENT_COUNT, re.IGNORECASE)
        return bool(is_named or count.fullmatch(part.text.strip()[: 2 * _MAX_CAPTION]))


def _is_cookie_banner(part: Element, names: frozenset[str]) -> bool:
    """A privacy policy has parts named for cookies and consent too, but they ask for nothing."""
    is_dialog = part.tag == "dialog" or part.attr("role") in ("dialog", "alertdialog")
    if not ("consent" in names or (is_dialog and "cookie" in part.text.lower())):
        return False
    if is_dialog or "consent banner" in names:
        return True
    controls = part.select("button, a, input:not([type=hidden i])")
    labels = (control.attr("value") or control.text.strip() for control in controls)
    accept = lexicon.pattern(_ACCEPT, re.IGNORECASE)
    asks = any(len(label) <= _MAX_MENU_ENTRY and accept.search(label) for label in labels)
    return asks and len(part.select("p")) < _MIN_MENU_ENTRIES


@lru_cache(maxsize=8192)
def _mentions_comments(text: str) -> bool:
    return bool(lexicon.pattern("<page.comments>").search(text.lower()))


def _children(part: DomNode) -> list[Element]:
    return [child for child in part if isinstance(child, Element) and child.tag not in _NO_PARTS]


def _beside(core: Element) -> Iterator[Element]:
    """All of the body that is neither in `core` nor around it."""
    while core.tag != "body" and isinstance(core.parent, Element):
        yield from (part for part in _children(core.parent) if part != core)
        core = core.parent


def _article(body: Element, prose: Callable[[Element], int]) -> Element:
    """The innermost container of most of the prose; the body, if the page is too short to tell."""
    core = body
    while prose(body) >= _MIN_ARTICLE:
        largest = max(_children(core), key=prose, default=None)
        if largest is None or largest.tag in _RUNNING_TEXT - {"tr"} or prose(largest) < 0.7 * prose(body):
            break
        core = largest
    return core
