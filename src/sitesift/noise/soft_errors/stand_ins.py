"""Recognise a page that stands in for the real one: an error, a wall, a login form, a stub or a shell."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from sitesift.document import Document
from sitesift.noise.soft_errors import wording
from sitesift.noise.soft_errors.phrases import Trouble
from sitesift.noise.soft_errors.signs import about_the_site, signs_of
from sitesift.noise.soft_errors.view import FEW_SENTENCES, ONE_SENTENCE, SHORT_PAGE, View
from sitesift.noise.soft_errors.wording import Sign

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
