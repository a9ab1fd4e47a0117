"""Recognise a page that was sent in place of the real one: an error, a wall, a login form or an app shell."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, islice
from urllib.parse import urlsplit

from sitesift.document import Document
from sitesift.document.dom import DomNode, Element, Text
from sitesift.document.html.vocabulary import INLINE, UNSEEN
from sitesift.noise.soft_errors import wording
from sitesift.noise.soft_errors.kinds import CHALLENGES, GUARDS, Trouble
from sitesift.noise.soft_errors.wording import Sign

# Lengths in characters. Bot walls, and the error pages of servers and proxies, are short pages.
FEW_WORDS, ONE_SENTENCE, FEW_SENTENCES, SHORT_PAGE = 60, 180, 500, 1500
_LONGEST_HEADLINE = 150
_MAX_BLOCKS_SUMMED = 300

_LONGEST_REDIRECT_DELAY = 10  # Seconds. After longer, the page was meant to be read.
_SCRIPTED_REDIRECT = re.compile(rb"location(?:\.href)?\s*=[^=]|location\.(?:replace|assign)\(|\]\.submit\(\)")
_MOUNT_POINT = ":is(#root, #app, #__next, #__nuxt, #___gatsby, #q-app, app-root, [ng-view], [ui-view]):empty"
_MEDIA = "img, video, audio, canvas, svg, object, embed, frame, iframe, input:not([type=hidden])"

_LONGEST_WALL = 5000  # Characters: consent and login pages can be wordy.
_SHORTEST_PAGE = 15  # Less than this, with no title, is a program's "null" or "undefined".
_COLLAPSE = 3  # A page has collapsed if it lost this many times as much text as it gained.

_LOGIN_ADDRESS = re.compile(
    r"(?:^|[/._])(?:(?:wp-|service)?log[-_]?[io]n|sign[-_]?[io]n|sso|o?auth[n2]?|authorize|authwall|saml2?"
    r"|anmelden|connexion)(?:$|[/.;])"
)
_WALL_ADDRESSES = (
    (_LOGIN_ADDRESS, Trouble.LOGIN),
    (
        re.compile(r"(?:^|/)consent[./]|collectconsent|cookie-?wall|/zustimmung|privacy-?gate"),
        Trouble.CONSENT_WALL,
    ),
    (re.compile(r"/(?:show)?captcha|/sorry/index|\.queue-it\.net/"), Trouble.BOT_WALL),
)
_STATUS_PAGE = re.compile(r"status|uptime|incident|outage|health|operational|störungen|статус|状态|稼働")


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


def signs_of(page: View) -> Iterator[Sign]:
    """Those that name the trouble best come first."""
    if page.is_short and page.dom:
        yield from _in_the_markup(page)
    for text in (*page.headlines[:2], *(block.text for block in page.document.blocks[:1])):
        if (sign := wording.signature(text)) and not page.has("nav, article"):
            yield sign
    yield from wording.announced("\n".join(page.headlines))
    if page.is_short and len(page.text) <= FEW_SENTENCES:
        said = [*wording.telling(page.text), *wording.announced("\n".join(page.main_lines[:2]))]
        yield from about_the_site(said, page, page.text)
    if page.is_short and page.dom and not page.text and not page.has(f":is({_MEDIA}):not(noscript *)"):
        yield Sign(Trouble.APP_SHELL if page.has("script") else Trouble.BLANK, certain=True)


def about_the_site(signs: Iterable[Sign], page: View, text: str) -> Iterator[Sign]:
    """Under its usual heading, what is "unavailable" or "not found" may be a product or a search's result."""
    for sign in signs:
        may_be_news = sign.trouble in (Trouble.MAINTENANCE, Trouble.NOT_FOUND) and page.first_heading
        if not may_be_news or wording.speaks_of_the_site(text):
            yield sign


def _in_the_markup(page: View) -> Iterator[Sign]:
    markup, length = page.document.page.body.lower(), len(page.text)
    if any(marker in markup for marker in CHALLENGES):
        yield Sign(Trouble.BOT_WALL, certain=True)
    if length <= FEW_WORDS and any(marker in markup for marker in GUARDS) and not page.has("textarea"):
        yield Sign(Trouble.BOT_WALL)
    if length <= FEW_SENTENCES and _refreshes_to_another(page):
        yield Sign(Trouble.REDIRECT)
    if length <= ONE_SENTENCE and page.has(_MOUNT_POINT) and page.has("script"):
        yield Sign(Trouble.APP_SHELL)
    if not length and _SCRIPTED_REDIRECT.search(markup):
        yield Sign(Trouble.REDIRECT)


def _refreshes_to_another(page: View) -> bool:
    address = page.document.page.address
    refresh = page.dom.meta_refresh(address) if page.dom else None
    return bool(refresh and refresh[0] <= _LONGEST_REDIRECT_DELAY and refresh[1] != address)


class SoftErrorDetector:
    """A page, and the evidence on whether it is the one that was asked for."""

    def __init__(
        self, document: Document, baseline: Callable[[], Document] | None, requested_url: str
    ) -> None:
        self._page, self._read_baseline = View(document), baseline
        self._requested_url = requested_url

    def sign(self, *, changed: bool) -> Sign | None:
        if not self._is_suspicious(changed):
            return None
        signs = [*self._signs_in_the_address(), *signs_of(self._page)]
        if self._read_baseline is None:
            return next(filter(self._stands_alone, signs), None)
        return self._against(View(self._read_baseline()), signs)

    def _is_suspicious(self, changed: bool) -> bool:
        """All the work that a normal page costs."""
        page = self._page
        return (
            self._read_baseline is None
            or page.is_short
            or wording.is_worrying(f"{page.title}\n{page.first_heading}")
            or any(self._signs_in_the_address())
            or (changed and self._has_worrying_news())
        )

    def _has_worrying_news(self) -> bool:
        document, before = self._page.document, self._read_baseline().keys if self._read_baseline else []
        news = _missing(document.keys, set(before))
        if _length(news) > SHORT_PAGE:
            return False
        has_shrunk = len(document.keys) < len(before)
        return wording.is_worrying("\n".join(news)) or (
            has_shrunk and self._page.has("input[type=password i]")
        )

    def _signs_in_the_address(self) -> Iterator[Sign]:
        reached = self._page.document.page.address
        if reached != self._requested_url:
            for pattern, trouble in _WALL_ADDRESSES:
                if pattern.search(_place(reached)) and not pattern.search(_place(self._requested_url)):
                    yield Sign(trouble, certain=True)

    def _stands_alone(self, sign: Sign) -> bool:
        """With nothing to compare it with, a page is real if it has more to say than the sign."""
        if sign.certain:
            return True
        if sign.trouble is Trouble.LOGIN and not self._is_login(sign):
            return False
        if sign.trouble in (Trouble.ERROR, Trouble.MAINTENANCE) and self._is_status_page(self._page):
            return False
        most = ONE_SENTENCE if sign.trouble in (Trouble.APP_SHELL, Trouble.REDIRECT) else FEW_SENTENCES
        is_in_title = sign in wording.announced(self._page.title)
        return _length(self._page.main_lines) <= (2 * most if is_in_title else most)

    def _against(self, baseline: View, signs: list[Sign]) -> Sign | None:
        """A stand-in says what the baseline did not, in place of most of what it did."""
        page = self._page
        usual = {sign.trouble for sign in signs_of(baseline)}
        signs = [sign for sign in signs if sign.trouble not in usual]
        if any(sign.certain for sign in signs):
            return signs[0]
        shown, news = set(page.lines), _missing(page.lines, set(baseline.lines))
        if _length(news) > _LONGEST_WALL:
            return None
        # Finding the main lines is slow, and is needless if neither a sign nor a collapse is in question.
        if not signs and _COLLAPSE * _length(news) > _length(_missing(baseline.lines, shown)):
            return None
        lost = _length(_missing(baseline.main_lines, shown))
        if 2 * lost < _length(baseline.main_lines) or not lost:
            return None
        if page.title == baseline.title and self._is_status_page(baseline):
            usual |= {Trouble.ERROR, Trouble.MAINTENANCE}
        if _length(news) <= SHORT_PAGE and _COLLAPSE * _length(news) <= lost:
            signs += self._signs_of_a_collapse(baseline, "\n".join(news))
        return next((sign for sign in signs if sign.trouble not in usual and self._holds(sign, news)), None)

    def _signs_of_a_collapse(self, baseline: View, news: str) -> Iterator[Sign]:
        """When a few words replace a whole page, less is needed."""
        page = self._page
        yield from about_the_site([*wording.announced(news), *wording.telling(news)], page, news)
        if len(news) <= ONE_SENTENCE:
            yield from (sign for sign in wording.mentioned(news) if sign.trouble is Trouble.ERROR)
        if page.asks_for_password and not baseline.asks_for_password:
            yield Sign(Trouble.LOGIN)
        has_lost_its_frame = page.title != baseline.title and 2 * len(news) > len(page.text)
        if has_lost_its_frame and not (page.first_heading and page.first_heading == page.title):
            said = f"{page.title}\n{news}"
            yield from wording.mentioned(said)
            if wording.has_error_word(said) or (not page.title and len(news) <= _SHORTEST_PAGE):
                yield Sign(Trouble.ERROR)

    def _holds(self, sign: Sign, news: list[str]) -> bool:
        if sign.trouble is Trouble.LOGIN:
            return self._is_login(sign)
        if sign.trouble is Trouble.CONSENT_WALL:
            return _length(self._page.main_lines) <= _LONGEST_WALL
        most = FEW_SENTENCES if sign.trouble in (Trouble.APP_SHELL, Trouble.REDIRECT) else SHORT_PAGE
        return _length(news) <= most

    def _is_login(self, sign: Sign) -> bool:
        """Any page may have a link that says "Sign in"."""
        page = self._page
        if _LOGIN_ADDRESS.search(_place(self._requested_url)):
            return False
        is_headline = any(sign in wording.announced(headline) for headline in page.headlines)
        has_form = page.has("form input:is([type=email], [autocomplete~=username])")
        return page.asks_for_password or (is_headline and has_form) or wording.is_refusal(sign)

    def _is_status_page(self, page: View) -> bool:
        """Such a page is there to announce outages."""
        return bool(_STATUS_PAGE.search(f"{_place(self._requested_url)} {page.headlines[:2]}".lower()))


def _place(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.hostname}{parts.path}"


def _missing(lines: list[str], others: set[str]) -> list[str]:
    return [line for line in lines if line not in others]


def _length(lines: list[str]) -> int:
    return sum(map(len, lines))
