"""What "main content only" leaves out.

Parts are taken away on evidence, and all else stays. Picking the one best-scoring part instead would
lose clauses, and would pick another part after a small edit.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from sitesift import lexicon
from sitesift.document.dom import Dom, DomNode, Element, Text, lineage
from sitesift.document.html.visibility import hyphenated
from sitesift.document.html.vocabulary import UNSEEN

_NO_PARTS = UNSEEN - {"iframe", "title"}  # Those two are compared, so they may have to be left out.
_RUNNING_TEXT = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6", "a", "span", "li", "dt", "dd", "tr"})
_CONTROLS = frozenset({"a", "button", "select"})
_CONTENT = "main, article, [role=main], [role=article]"
_TELLING_TAGS = frozenset({"nav", "aside", "header", "footer", "dialog"})
_LANDMARKS = frozenset({"navigation", "banner", "contentinfo", "search", "menubar"})

# Patterns over one class name or id, spelled as lower-case words between hyphens.
_FRAME = re.compile(
    r"^(?:[a-z]{1,3}-)?(?:(?:site|page|global|main|top|nav)-?)?(?:header|footer|masthead|colophon)"
    r"(?:-?(?:wrap|wrapper|container|area|inner|top|bottom|main))?$|(?:site|global)-?(?:header|footer)$"
)
_SIDEBAR = re.compile(r"\b(?:side-?bar|widget-area|(?:left|right)-rail)")
_STATE = re.compile(r"\b(?:has|with|without|no|is|layout|content|open|active)\b")
_LINKS = re.compile(
    r"nav(?:bar|igation)?\b|menu\b|breadcrumb|\b(?:share|sharing|social|related|recommend|popular|trending|toc"
    r"|table-of-contents|skip|pagination|pager|tag-?cloud|more-stories|read-next|footer|toolbar|topbar)"
)
_PROMOTION = re.compile(r"^(?:ads?|advert\w*|ad-(?:slot|unit|container|banner)|newsletter-(?:signup|form))$")
_CONSENT = re.compile(r"cookie|consent|gdpr|\bcmp\b|onetrust|didomi|usercentrics|\bcc-(?:window|banner)")
_OVERLAY = re.compile(r"banner|bar\b|pop-?up|modal|dialog|overlay|window|sdk|notification")
_COMMENTS = re.compile(r"comments?-?(?:count|number|link)|(?:count|num)-?comments?")

_TELLING_NAME = re.compile(
    "|".join(pattern.pattern for pattern in (_FRAME, _SIDEBAR, _LINKS, _PROMOTION, _CONSENT, _COMMENTS))
)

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
    marked = _without_inner(filter(layout.is_clutter, layout.candidates()))
    prose = layout.prose_without(marked)
    mains = [main for main in body.select("main, [role=main]") if 2 * prose[main] > prose[body]]
    if mains:
        around = [part for part in _beside(mains[0]) if part not in layout.title_path]
    else:
        beside = _beside(_article(body, prose))
        around = [menu for part in beside for menu in _outermost(part, layout.is_menu)]
    return _without_inner([*marked, *around])


class _Layout:
    """Judges the parts of one page by their tags, their names and how much of their text is links."""

    def __init__(self, body: Element) -> None:
        self._parts = _seen_elements(body)
        self._measure(body)
        self._all_prose = self._prose[body]
        titles = (h1 for h1 in body.select("h1") if not h1.closest("nav, aside, footer, dialog"))
        title = body.select_one(f":is({_CONTENT}) h1") or max(
            titles, key=self._prose.__getitem__, default=None
        )
        self.title_path = {title, *title.ancestors} if title and self._prose[title] else set()
        self._around_main = {part for main in body.select("main, [role=main]") for part in main.ancestors}

    def _measure(self, body: Element) -> None:
        """Count the characters under each element: those outside links, and those inside."""
        prose: Counter[DomNode | None] = Counter()
        linked: Counter[DomNode | None] = Counter()
        self._short_texts: list[Text] = []
        for text in body.descendants:
            if type(text) is not Text or (data := text.data).isspace():
                continue
            if (length := len(" ".join(data.split()))) <= _MAX_MENU_ENTRY:
                self._short_texts.append(text)
            prose[text.parent] += length
        for part in reversed(self._parts):
            if part in prose:
                own, in_links, tag = prose[part], linked.get(part, 0), part.tag
                if tag in _CONTROLS and _is_link(part):
                    prose[part], linked[part] = own, in_links = 0, own + in_links
                prose[part.parent] += own
                if in_links:
                    linked[part.parent] += in_links
        self._prose, self._linked = prose, linked

    def candidates(self) -> Iterator[Element]:
        """In the page's order, the few parts that have anything by which `is_clutter` could hold."""
        comments = lexicon.pattern("<page.comments>", re.IGNORECASE)
        texts = (text for text in self._short_texts if comments.search(text.data))
        around_comments = {part for text in texts for part in text.ancestors}
        for part in self._parts[1:]:
            attribute = part.attr
            if (
                _is_telling(attribute("class"))
                or _is_telling(attribute("id"))
                or attribute("role")
                or part.tag in _TELLING_TAGS
                or part in around_comments
                or (attribute("href") or "").endswith("#comments")
            ):
                yield part

    def prose_without(self, parts: list[Element]) -> Counter[DomNode | None]:
        """The characters outside links under each element, once these parts are taken away."""
        prose = self._prose.copy()
        for part in parts:
            for outer in takewhile(lambda outer: not _is_link(outer), lineage(part)):
                prose[outer] -= self._prose[part]
        return prose

    def is_clutter(self, part: Element) -> bool:
        if part in self.title_path or part in self._around_main:
            return False
        names = hyphenated(f"{part.attr('class') or ''} {part.attr('id') or ''}")
        if self._is_comment_count(part, names) or _is_cookie_banner(part, names):
            return True
        if part.tag in _RUNNING_TEXT or self._prose[part] > max(self._all_prose / 2, _MAX_CAPTION):
            return False
        if part.tag == "nav" or part.attr("role") in _LANDMARKS or any(map(_PROMOTION.match, names.split())):
            return True
        is_aside = part.tag == "aside" or part.attr("role") == "complementary"
        is_sidebar = any(_SIDEBAR.search(name) and not _STATE.search(name) for name in names.split())
        is_frame = part.tag in ("header", "footer") or any(map(_FRAME.search, names.split()))
        if is_frame and not part.closest(f"{_CONTENT}, section:not(footer *, header *), table, blockquote"):
            return True
        if (is_aside and not part.closest(_CONTENT)) or (is_sidebar and not part.closest("article")):
            return True
        return bool(is_aside or is_sidebar or _LINKS.search(names)) and self._is_mostly_links(part)

    def is_menu(self, part: Element) -> bool:
        """Whether a part that nothing names is a row of short links."""
        if part in self.title_path or self._prose[part] > _MAX_CAPTION:
            return False
        links = len(part.select("a[href]"))
        return links >= _MIN_MENU_ENTRIES and self._linked[part] <= links * _MAX_MENU_ENTRY

    def _is_mostly_links(self, part: Element) -> bool:
        if self._prose[part] > _MAX_CAPTION:
            return self._linked[part] > self._prose[part]
        return not part.select_one("p, td") or self._linked[part] > self._prose[part]

    def _is_comment_count(self, part: Element, names: str) -> bool:
        if not 0 < self._prose[part] + self._linked[part] <= _MAX_MENU_ENTRY:
            return False
        is_named = _COMMENTS.search(names) or (part.attr("href") or "").endswith("#comments")
        count = lexicon.pattern(_COMMENT_COUNT, re.IGNORECASE)
        return bool(is_named or count.fullmatch(part.text.strip()[: 2 * _MAX_CAPTION]))


def _is_cookie_banner(part: Element, names: str) -> bool:
    """A privacy policy has parts named for cookies and consent too, but they ask for nothing."""
    is_dialog = part.tag == "dialog" or part.attr("role") in ("dialog", "alertdialog")
    if not (_CONSENT.search(names) or (is_dialog and "cookie" in part.text.lower())):
        return False
    if is_dialog or any(_CONSENT.search(name) and _OVERLAY.search(name) for name in names.split()):
        return True
    controls = part.select("button, a, input:not([type=hidden i])")
    labels = (control.attr("value") or control.text.strip() for control in controls)
    accept = lexicon.pattern(_ACCEPT, re.IGNORECASE)
    asks = any(len(label) <= _MAX_MENU_ENTRY and accept.search(label) for label in labels)
    return asks and len(part.select("p")) < _MIN_MENU_ENTRIES


@lru_cache(maxsize=8192)
def _is_telling(names: str | None) -> bool:
    return any(map(_TELLING_NAME.search, hyphenated(names or "").split()))


def _is_link(part: Element) -> bool:
    return part.tag in _CONTROLS and (part.tag != "a" or bool(part.attr("href")))


def _seen_elements(body: Element) -> list[Element]:
    """In the page's order, from the body on."""
    unseen = {
        part for root in body.iter_elements(_NO_PARTS) for part in root.iter_elements(include_self=True)
    }
    return [part for part in body.iter_elements(include_self=True) if part not in unseen]


def _without_inner(parts: Iterable[Element]) -> list[Element]:
    found = dict.fromkeys(parts)
    return [part for part in found if found.keys().isdisjoint(part.ancestors)]


def _outermost(root: Element, is_wanted: Callable[[Element], bool]) -> Iterator[Element]:
    waiting = [root]
    while waiting:
        part = waiting.pop()
        if part.tag != "body" and is_wanted(part):
            yield part
        else:
            waiting += reversed(_children(part))


def _children(part: DomNode) -> list[Element]:
    return [child for child in part if isinstance(child, Element) and child.tag not in _NO_PARTS]


def _beside(core: Element) -> Iterator[Element]:
    """All of the body that is neither in `core` nor around it."""
    while core.tag != "body" and isinstance(core.parent, Element):
        yield from (part for part in _children(core.parent) if part != core)
        core = core.parent


def _article(body: Element, prose: Counter[DomNode | None]) -> Element:
    """The innermost container of most of the prose; the body, if the page is too short to tell."""
    core = body
    while prose[body] >= _MIN_ARTICLE:
        largest = max(_children(core), key=prose.__getitem__, default=None)
        if largest is None or largest.tag in _RUNNING_TEXT - {"tr"} or prose[largest] < 0.7 * prose[body]:
            break
        core = largest
    return core
