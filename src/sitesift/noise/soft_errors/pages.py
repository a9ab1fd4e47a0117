"""Recognise a page that was sent in place of the real one: an error, a wall, a login form or an app shell."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import urlsplit

from sitesift import lexicon
from sitesift.document import Document
from sitesift.noise.soft_errors import wording
from sitesift.noise.soft_errors.page_view import PASSWORD, SHORT_PAGE, PageView
from sitesift.noise.soft_errors.wording import ErrorKind, Sign

# Lengths in characters.
_FEW_WORDS, _ONE_SENTENCE, _FEW_SENTENCES = 60, 180, 500

_MAX_REDIRECT_DELAY = 10  # Seconds. After longer, the page was meant to be read.
_SCRIPTED_REDIRECT = re.compile(rb"location(?:\.href)?\s*=[^=]|location\.(?:replace|assign)\(|\]\.submit\(\)")
_MOUNT_POINT = ":is(#root, #app, #__next, #__nuxt, #___gatsby, #q-app, app-root, [ng-view], [ui-view]):empty"
_MEDIA = "img, video, audio, canvas, svg, object, embed, frame, iframe, input:not([type=hidden])"

_MAX_WALL_LENGTH = 5000  # Characters: consent and login pages can be wordy.
_MIN_PAGE_LENGTH = 15  # Less than this, with no title, is a program's "null" or "undefined".
_COLLAPSE_RATIO = 3  # A page has collapsed if it lost this many times as much text as it gained.

_LOGIN_ADDRESS = r"(?:^|[/._])<page.login_path>(?:$|[/.;])"
_WALL_ADDRESSES = {
    ErrorKind.LOGIN: _LOGIN_ADDRESS,
    ErrorKind.CONSENT_WALL: "<page.consent_path>",
    ErrorKind.BOT_WALL: r"/(?:show)?captcha|/sorry/index|\.queue-it\.net/",
}
# What the challenge pages of bot-protection vendors load, in lower case.
_CHALLENGE_SCRIPTS = (
    b"_cf_chl_opt", b"cf-browser-verification", b"captcha-delivery.com", b"px-captcha", b"anubis_challenge",
    b"sucuri_cloudproxy", b"/.well-known/sgcaptcha", b"bm-verify", b"sec-if-cpt", b"gokuprops",
    b"validate.perfdrive.com", b"/errors/validatecaptcha", b"/showcaptcha", b"acw_sc__v2", b"__jsl_clearance",
)  # fmt: skip


def _signs_of(page: PageView) -> Iterator[Sign]:
    """The signs that a page shows by itself, the most specific first."""
    if page.is_short and page.dom:
        yield from _signs_in_the_markup(page)
    for text in (*page.headlines[:2], *(block.text for block in page.document.blocks[:1])):
        if (sign := wording.server_signature(text)) and not page.has("nav, article"):
            yield sign
    yield from wording.phrases_as_clauses("\n".join(page.headlines))
    if page.is_short and len(page.text) <= _FEW_SENTENCES:
        said = [*wording.long_phrases(page.text), *wording.phrases_as_clauses("\n".join(page.main_lines[:2]))]
        yield from _without_product_signs(said, page, page.text)
    if page.is_short and page.dom and not page.text and not page.has(f":is({_MEDIA}):not(noscript *)"):
        yield Sign(ErrorKind.APP_SHELL if page.has("script") else ErrorKind.BLANK, certain=True)


def _without_product_signs(signs: Iterable[Sign], page: PageView, text: str) -> Iterator[Sign]:
    """The signs, without "unavailable" or "not found" where that may be said of a product or a search."""
    for sign in signs:
        may_be_content = sign.kind in (ErrorKind.MAINTENANCE, ErrorKind.NOT_FOUND) and page.first_heading
        if not may_be_content or wording.mentions_the_site(text):
            yield sign


def _signs_in_the_markup(page: PageView) -> Iterator[Sign]:
    markup, length = page.document.page.body.lower(), len(page.text)
    if any(name in markup for name in _CHALLENGE_SCRIPTS):
        yield Sign(ErrorKind.BOT_WALL, certain=True)
    if length <= _FEW_WORDS and page.has_guard and not page.has("textarea"):
        yield Sign(ErrorKind.BOT_WALL)
    if length <= _FEW_SENTENCES and _refreshes_to_another(page):
        yield Sign(ErrorKind.REDIRECT)
    if length <= _ONE_SENTENCE and page.has(_MOUNT_POINT) and page.has("script"):
        yield Sign(ErrorKind.APP_SHELL)
    if not length and _SCRIPTED_REDIRECT.search(markup):
        yield Sign(ErrorKind.REDIRECT)


def _refreshes_to_another(page: PageView) -> bool:
    address = page.document.page.address
    refresh = page.dom.meta_refresh(address) if page.dom else None
    return bool(refresh and refresh[0] <= _MAX_REDIRECT_DELAY and refresh[1] != address)


class ErrorPageDetector:
    """Decides whether a page is a soft error, from its signs, its length and its baseline."""

    def __init__(self, document: Document, baseline: Callable[[], Document] | None, url: str) -> None:
        self._page, self._read_baseline = PageView(document), baseline
        self._requested_url = url

    def detect(self, *, changed: bool) -> Sign | None:
        if not self._is_suspicious(changed):
            return None
        signs = [*self._signs_in_the_address(), *_signs_of(self._page)]
        if self._read_baseline is None:
            return next(filter(self._holds_without_baseline, signs), None)
        return self._sign_against_baseline(PageView(self._read_baseline()), signs)

    def _is_suspicious(self, changed: bool) -> bool:
        """A quick test, which spares an ordinary page all the others."""
        page = self._page
        return (
            self._read_baseline is None
            or page.is_short
            or wording.is_suspicious(f"{page.title}\n{page.first_heading}")
            or any(self._signs_in_the_address())
            or (changed and self._added_text_is_suspicious())
        )

    def _added_text_is_suspicious(self) -> bool:
        document, before = self._page.document, self._read_baseline().keys if self._read_baseline else []
        added = _missing(document.keys, set(before))
        if _length(added) > SHORT_PAGE:
            return False
        may_be_login = len(document.keys) < len(before) and self._page.has(PASSWORD)
        if not (may_be_login or wording.is_suspicious("\n".join(added))):
            return False
        # A page that mentions errors or logins, and was merely edited, is not worth reading whole.
        has_shrunk = 2 * _length(added) <= _length(_missing(before, set(document.keys)))
        sees_only_a_part = bool(document.scope.selects or document.scope.filters)
        return has_shrunk or sees_only_a_part or any(_signs_of(self._page))

    def _signs_in_the_address(self) -> Iterator[Sign]:
        reached, requested = self._page.document.page.address, self._requested_url
        if reached != requested:
            for kind, pattern in _WALL_ADDRESSES.items():
                if _address_matches(pattern, reached) and not _address_matches(pattern, requested):
                    yield Sign(kind, certain=True)

    def _holds_without_baseline(self, sign: Sign) -> bool:
        """With no baseline, an uncertain sign counts only on a page with little main text."""
        if sign.certain:
            return True
        if sign.kind is ErrorKind.LOGIN and not self._is_login(sign):
            return False
        if sign.kind in (ErrorKind.ERROR, ErrorKind.MAINTENANCE) and self._is_status_page(self._page):
            return False
        if sign.kind is ErrorKind.BOT_WALL and self._only_its_name_is_a_walls():
            return False
        most = _ONE_SENTENCE if sign.kind in (ErrorKind.APP_SHELL, ErrorKind.REDIRECT) else _FEW_SENTENCES
        is_in_title = sign in wording.phrases_as_clauses(self._page.title)
        return _length(self._page.main_lines) <= (2 * most if is_in_title else most)

    def _only_its_name_is_a_walls(self) -> bool:
        """As with an airport's "Security check": it has the site's frame, its own text, and no test."""
        page = self._page
        said = "\n".join(_missing(page.main_lines, set(page.headlines)))
        asks_for_proof = (
            page.has_guard or page.has("form :is(img, iframe, canvas)") or wording.is_suspicious(said)
        )
        return bool(said) and page.has("nav a") and not asks_for_proof

    def _sign_against_baseline(self, baseline: PageView, signs: list[Sign]) -> Sign | None:
        """A sign counts if the baseline lacked it, and most of the baseline's main text is gone."""
        page = self._page
        usual = {sign.kind for sign in _signs_of(baseline)}
        signs = [sign for sign in signs if sign.kind not in usual]
        if any(sign.certain for sign in signs):
            return signs[0]
        shown, added = set(page.lines), _missing(page.lines, set(baseline.lines))
        if _length(added) > _MAX_WALL_LENGTH:
            return None
        # Finding the main lines is slow, and is needless if neither a sign nor a collapse is in question.
        if not signs and _COLLAPSE_RATIO * _length(added) > _length(_missing(baseline.lines, shown)):
            return None
        lost = _length(_missing(baseline.main_lines, shown))
        if 2 * lost < _length(baseline.main_lines) or not lost:
            return None
        if page.title == baseline.title and self._is_status_page(baseline):
            usual |= {ErrorKind.ERROR, ErrorKind.MAINTENANCE}
        if _length(added) <= SHORT_PAGE and _COLLAPSE_RATIO * _length(added) <= lost:
            signs += self._signs_of_a_collapse(baseline, "\n".join(added))
        signs = [sign for sign in signs if sign.kind not in usual and self._holds(sign, added)]
        if signs and page.title == baseline.title and page.own_heading == baseline.own_heading != "":
            signs = [sign for sign in signs if self._is_more_than_words(sign, baseline, added)]
        return next(iter(signs), None)

    def _is_more_than_words(self, sign: Sign, baseline: PageView, added: list[str]) -> bool:
        """Under a page's own title and heading, any words are its news: "Access restricted"."""
        if sign.kind is ErrorKind.LOGIN:
            return self._page.asks_for_password
        if sign.kind is ErrorKind.BOT_WALL:
            return self._page.has_guard and not baseline.has_guard
        if sign.kind in (ErrorKind.ERROR, ErrorKind.NOT_FOUND):
            return any(wording.has_status_code(line) or wording.server_signature(line) for line in added)
        return sign.kind in (ErrorKind.APP_SHELL, ErrorKind.REDIRECT)

    def _signs_of_a_collapse(self, baseline: PageView, added: str) -> Iterator[Sign]:
        """The weaker signs that suffice when a few words have replaced a whole page."""
        page = self._page
        phrases = [*wording.phrases_as_clauses(added), *wording.long_phrases(added)]
        yield from _without_product_signs(phrases, page, added)
        if len(added) <= _ONE_SENTENCE:
            yield from (sign for sign in wording.phrases_anywhere(added) if sign.kind is ErrorKind.ERROR)
        if page.asks_for_password and not baseline.asks_for_password:
            yield Sign(ErrorKind.LOGIN)
        has_lost_its_frame = page.title != baseline.title and 2 * len(added) > len(page.text)
        if has_lost_its_frame and not (page.first_heading and page.first_heading == page.title):
            said = f"{page.title}\n{added}"
            yield from wording.phrases_anywhere(said)
            if wording.has_error_word(said) or (not page.title and len(added) <= _MIN_PAGE_LENGTH):
                yield Sign(ErrorKind.ERROR)

    def _holds(self, sign: Sign, added: list[str]) -> bool:
        if sign.kind is ErrorKind.LOGIN:
            return self._is_login(sign)
        if sign.kind is ErrorKind.CONSENT_WALL:
            return _length(self._page.main_lines) <= _MAX_WALL_LENGTH
        most = _FEW_SENTENCES if sign.kind in (ErrorKind.APP_SHELL, ErrorKind.REDIRECT) else SHORT_PAGE
        return _length(added) <= most

    def _is_login(self, sign: Sign) -> bool:
        """Whether the page is a login wall, and does not merely have a link that says "Sign in"."""
        page = self._page
        if _address_matches(_LOGIN_ADDRESS, self._requested_url):
            return False
        is_headline = any(sign in wording.phrases_as_clauses(headline) for headline in page.headlines)
        has_form = page.has("form input:is([type=email], [autocomplete~=username])")
        return page.asks_for_password or (is_headline and has_form) or wording.is_refusal(sign)

    def _is_status_page(self, page: PageView) -> bool:
        """Whether the page is there to announce outages."""
        said = f"{_host_and_path(self._requested_url)} {page.headlines[:2]}".lower()
        return bool(lexicon.pattern("<page.status>").search(said))


def _address_matches(pattern: str, url: str) -> bool:
    return bool(lexicon.pattern(pattern).search(_host_and_path(url)))


def _host_and_path(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.hostname}{parts.path}"


def _missing(lines: list[str], others: set[str]) -> list[str]:
    return [line for line in lines if line not in others]


def _length(lines: list[str]) -> int:
    return sum(map(len, lines))
