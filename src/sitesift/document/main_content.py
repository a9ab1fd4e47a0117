"""What "main content only" leaves out.

Parts are taken away on evidence, and all else stays. Picking the one best-scoring part instead would
lose clauses, and would pick another part after a small edit.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator

import turbohtml
from turbohtml import Element, Node, Text

_UNSEEN = frozenset({"head", "script", "style", "template", "noscript", "svg"})
_RUNNING_TEXT = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6", "a", "span", "li", "dt", "dd", "tr"})
_CONTENT = "main, article, [role=main], [role=article]"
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

_ACCEPT = re.compile(
    r"\b(?:ok|got it|allow|agree|acce[pt]t|ace[pi]t|akzept|akcept|zustimm|akkoord|godkänn|godta|kabul"
    r"|принять)|同意|接受|동의",
    re.IGNORECASE,
)
_COMMENT_WORD = (
    r"(?:comments?|repl(?:y|ies)|kommentar\w*|commentaires?|coment[aá]rios?|comment[io]|reacties?"
    r"|komentarz\w*|комментари\w+"
    r"|yorum|条?评论|則?留言|件?の?コメント|댓글)"
)
_COMMENT_COUNT = re.compile(
    rf"\W*(?:(?:\d[\d.,]*k?|no|one)\s*{_COMMENT_WORD}|{_COMMENT_WORD}\W*\d+)\W*", re.IGNORECASE
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_-]+")

# Characters outside links. Share bars and lists of links have a heading and little more.
_CAPTION = 60
_LONGEST_MENU_ENTRY = 25
_MIN_MENU_ENTRIES = 5
_SHORTEST_ARTICLE = 500


def clutter(tree: turbohtml.Document) -> list[Element]:
    """The outermost parts of a page that are not its main content."""
    body = tree.select_one("body")
    if body is None:
        return []
    layout = _Layout(body)
    marked = list(_outermost(body, layout.is_clutter))
    prose, _ = _text_lengths(body, set(marked))
    mains = [main for main in body.select("main, [role=main]") if 2 * prose[main] > prose[body]]
    if mains:
        around = [part for part in _beside(mains[0]) if part not in layout.title_path]
    else:
        beside = _beside(_article(body, prose))
        around = [menu for part in beside for menu in _outermost(part, layout.is_menu)]
    found = dict.fromkeys([*marked, *around])
    return [part for part in found if not any(ancestor in found for ancestor in part.ancestors)]


class _Layout:
    """Judges the parts of one page by their tags, their names and how much of their text is links."""

    def __init__(self, body: Element) -> None:
        self._prose, self._linked = _text_lengths(body, ())
        self._all_prose = self._prose[body]
        titles = (h1 for h1 in body.select("h1") if not h1.closest("nav, aside, footer, dialog"))
        title = body.select_one(f":is({_CONTENT}) h1") or max(
            titles, key=self._prose.__getitem__, default=None
        )
        self.title_path = {title, *title.ancestors} if title and self._prose[title] else set()
        self._around_main = {part for main in body.select("main, [role=main]") for part in main.ancestors}

    def is_clutter(self, part: Element) -> bool:
        if part in self.title_path or part in self._around_main:
            return False
        named = f"{part.attr('class') or ''} {part.attr('id') or ''}"
        names = _WORD_BREAK.sub("-", named).lower()
        if self._is_comment_count(part, names) or _is_cookie_banner(part, names):
            return True
        if part.tag in _RUNNING_TEXT or self._prose[part] > max(self._all_prose / 2, _CAPTION):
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
        if part in self.title_path or self._prose[part] > _CAPTION:
            return False
        links = len(part.select("a[href]"))
        return links >= _MIN_MENU_ENTRIES and self._linked[part] <= links * _LONGEST_MENU_ENTRY

    def _is_mostly_links(self, part: Element) -> bool:
        if self._prose[part] > _CAPTION:
            return self._linked[part] > self._prose[part]
        return not part.select_one("p, td") or self._linked[part] > self._prose[part]

    def _is_comment_count(self, part: Element, names: str) -> bool:
        if not 0 < self._prose[part] + self._linked[part] <= _LONGEST_MENU_ENTRY:
            return False
        is_named = _COMMENTS.search(names) or (part.attr("href") or "").endswith("#comments")
        return bool(is_named or _COMMENT_COUNT.fullmatch(part.text.strip()[: 2 * _CAPTION]))


def _is_cookie_banner(part: Element, names: str) -> bool:
    """A privacy policy has parts named for cookies and consent too, but they ask for nothing."""
    is_dialog = part.tag == "dialog" or part.attr("role") in ("dialog", "alertdialog")
    if not (_CONSENT.search(names) or (is_dialog and "cookie" in part.text.lower())):
        return False
    if is_dialog or any(_CONSENT.search(name) and _OVERLAY.search(name) for name in names.split()):
        return True
    labels = (control.attr("value") or control.text.strip() for control in part.select("button, a, input"))
    asks = any(len(label) <= _LONGEST_MENU_ENTRY and _ACCEPT.search(label) for label in labels)
    return asks and len(part.select("p")) < _MIN_MENU_ENTRIES


def _outermost(root: Element, is_wanted: Callable[[Element], bool]) -> Iterator[Element]:
    waiting = [root]
    while waiting:
        part = waiting.pop()
        if part.tag != "body" and is_wanted(part):
            yield part
        else:
            waiting += reversed(_children(part))


def _children(part: Node) -> list[Element]:
    return [child for child in part if isinstance(child, Element) and child.tag not in _UNSEEN]


def _beside(core: Element) -> Iterator[Element]:
    """All of the body that is neither in `core` nor around it."""
    while core.tag != "body" and isinstance(core.parent, Element):
        yield from (part for part in _children(core.parent) if part != core)
        core = core.parent


def _article(body: Element, prose: Counter[Node]) -> Element:
    """The innermost container of most of the prose; the body, if the page is too short to tell."""
    core = body
    while prose[body] >= _SHORTEST_ARTICLE:
        largest = max(_children(core), key=prose.__getitem__, default=None)
        if largest is None or largest.tag in _RUNNING_TEXT - {"tr"} or prose[largest] < 0.7 * prose[body]:
            break
        core = largest
    return core


def _text_lengths(body: Element, left_out: Container[Element]) -> tuple[Counter[Node], Counter[Node]]:
    """The characters under each element: those outside links, and those inside."""
    prose: Counter[Node] = Counter()
    linked: Counter[Node] = Counter()
    parts = [body]
    for part in parts:
        parts += (child for child in _children(part) if child not in left_out)
    for part in reversed(parts):
        prose[part] += sum(len(" ".join(child.data.split())) for child in part if isinstance(child, Text))
        if part.tag in ("button", "select") or (part.tag == "a" and part.attr("href")):
            linked[part] += prose.pop(part)
        if parent := part.parent:
            prose[parent] += prose[part]
            linked[parent] += linked[part]
    return prose, linked
