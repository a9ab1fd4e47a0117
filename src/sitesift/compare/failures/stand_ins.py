"""Recognise a page that stands in for the real one: an error, a wall, a login form, a stub or a shell."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from sitesift.compare.failures import wording
from sitesift.compare.failures.phrases import CHALLENGES, GUARDS, Trouble
from sitesift.compare.failures.view import SHORT_PAGE, View
from sitesift.compare.failures.wording import Sign
from sitesift.document import Document

# Lengths in characters: a few words, a few sentences, and the most that a consent or login page says.
_FEW_WORDS, _FEW_SENTENCES, _LONGEST_WALL = 60, 500, 5000

_LOGIN_ADDRESS = re.compile(
    r"(?:^|[/._])(?:(?:wp-|service)?log[-_]?[io]n|sign[-_]?[io]n|sso|o?auth[n2]?|authorize|authwall|saml2?"
    r"|anmelden|connexion)(?:$|[/.;])"
)
_CONSENT_ADDRESS = re.compile(r"consent|cookie-?wall|zustimmung|privacy-?gate")
_STATUS_PAGE = re.compile(r"status|uptime|incident|outage|health|operational|störungen|статус|状态|稼働")
_SCRIPTED_REDIRECT = re.compile(rb"location(?:\.href)?\s*=[^=]|location\.(?:replace|assign)\(|\]\.submit\(\)")
_MOUNT_POINT = ":is(#root, #app, #__next, #__nuxt, #___gatsby, #q-app, app-root, [ng-view], [ui-view]):empty"
_MEDIA = "img, video, audio, canvas, svg, object, embed, frame, iframe, input:not([type=hidden])"


class Suspect:
    """A page, and the evidence on whether it is the one that was asked for."""

    def __init__(
        self, document: Document, baseline: Callable[[], Document] | None, requested_url: str
    ) -> None:
        self._page, self._read_baseline = View(document), baseline
        self._asked, self._reached = _place(requested_url), _place(document.page.address or requested_url)

    def sign(self, *, changed: bool) -> Sign | None:
        page = self._page
        signs = [*self._signs_in_the_address(), *_signs(page)]
        if not (signs or page.is_short or changed):
            return None
        if self._read_baseline is None:
            return next(filter(self._stands_alone, signs), None)
        return self._against(View(self._read_baseline()), signs)

    def _signs_in_the_address(self) -> Iterator[Sign]:
        if self._reached != self._asked:
            for pattern, trouble in (_LOGIN_ADDRESS, Trouble.LOGIN), (_CONSENT_ADDRESS, Trouble.CONSENT_WALL):
                if pattern.search(self._reached) and not pattern.search(self._asked):
                    yield Sign(trouble, certain=True)

    def _stands_alone(self, sign: Sign) -> bool:
        """With nothing to compare it with, a page is real if it has more to say than the sign."""
        if sign.certain:
            return True
        if sign.trouble is Trouble.LOGIN and not self._is_login(sign):
            return False
        if sign.trouble in (Trouble.ERROR, Trouble.MAINTENANCE) and self._is_status_page(self._page):
            return False
        most = _FEW_WORDS * 3 if sign.trouble in (Trouble.APP_SHELL, Trouble.REDIRECT) else _FEW_SENTENCES
        is_in_title = sign in wording.announced(self._page.title)
        return _length(self._page.main_lines) <= (2 * most if is_in_title else most)

    def _against(self, baseline: View, signs: list[Sign]) -> Sign | None:
        """A stand-in says what the baseline did not, in place of most of what it did."""
        page = self._page
        usual = {sign.trouble for sign in _signs(baseline)}
        if certain := [sign for sign in signs if sign.certain and sign.trouble not in usual]:
            return certain[0]
        shown, known = set(page.lines), set(baseline.lines)
        news = [line for line in page.lines if line not in known]
        if _length(news) > _LONGEST_WALL or not (signs or page.is_short or _length(news) <= _FEW_SENTENCES):
            return None
        if not signs and not page.is_short and not wording.mentioned("\n".join(news)):
            return None
        lost = _length([line for line in baseline.main_lines if line not in shown])
        if 2 * lost < _length(baseline.main_lines) or not lost:
            return None
        if page.title == baseline.title and self._is_status_page(baseline):
            usual |= {Trouble.ERROR, Trouble.MAINTENANCE}
        if _length(news) <= SHORT_PAGE and 3 * _length(news) <= lost:
            signs += self._signs_of_a_collapse(baseline, "\n".join(news))
        return next((sign for sign in signs if sign.trouble not in usual and self._holds(sign, news)), None)

    def _signs_of_a_collapse(self, baseline: View, news: str) -> Iterator[Sign]:
        """When a few words replace a whole page, less is needed."""
        page = self._page
        yield from wording.announced(news)
        if page.asks_for_password and not baseline.asks_for_password:
            yield Sign(Trouble.LOGIN)
        if (
            page.title != baseline.title and len(news) > _length(page.lines) / 2
        ):  # The site's frame is gone too.
            yield from wording.mentioned(f"{page.title}\n{news}")
            if wording.has_error_word(f"{page.title}\n{news}") or (
                not page.title and len(news) <= _FEW_WORDS / 4
            ):
                yield Sign(Trouble.ERROR)
        yield from wording.telling(news)

    def _holds(self, sign: Sign, news: list[str]) -> bool:
        if sign.trouble is Trouble.LOGIN:
            return self._is_login(sign)
        if sign.trouble is Trouble.CONSENT_WALL:
            return _length(self._page.main_lines) <= _LONGEST_WALL
        most = _FEW_SENTENCES if sign.trouble in (Trouble.APP_SHELL, Trouble.REDIRECT) else SHORT_PAGE
        return _length(news) <= most

    def _is_login(self, sign: Sign) -> bool:
        """Any page may have a link that says "Sign in"."""
        page = self._page
        if _LOGIN_ADDRESS.search(self._asked):
            return False
        is_headline = any(sign in wording.announced(headline) for headline in page.headlines)
        has_form = page.has("form input:is([type=email], [autocomplete~=username])")
        return page.asks_for_password or (is_headline and has_form) or wording.is_refusal(sign)

    def _is_status_page(self, page: View) -> bool:
        """Such a page is there to announce outages."""
        return bool(_STATUS_PAGE.search(f"{self._asked} {page.title.lower()}"))


def _signs(page: View) -> Iterator[Sign]:
    """What a page shows of itself, the surest first."""
    if page.is_short:
        yield from _signs_in_the_markup(page)
    opening = page.document.blocks[0].text if page.document.blocks else ""
    for text in (*page.headlines[:2], opening):
        if (sign := wording.signature(text)) and not page.has("nav, article"):
            yield sign
    yield from wording.announced("\n".join(page.headlines))
    if page.is_short and len(page.text) <= _FEW_SENTENCES:
        yield from wording.telling(page.text)
        yield from wording.announced("\n".join(page.main_lines[:2]))


def _signs_in_the_markup(page: View) -> Iterator[Sign]:
    if page.tree is None:
        return
    markup, length = page.document.page.body.lower(), len(page.text)
    if any(marker in markup for marker in CHALLENGES):
        yield Sign(Trouble.BOT_WALL, certain=True)
    refresh = page.tree.meta_refresh(page.document.page.address)
    if refresh and refresh[0] <= 10 and refresh[1] != page.document.page.address and length <= _FEW_SENTENCES:
        yield Sign(Trouble.REDIRECT)
    if length > _FEW_WORDS * 3:
        return
    has_scripts = page.has("script, body[onload]")
    if page.has(_MOUNT_POINT) and has_scripts:
        yield Sign(Trouble.APP_SHELL)
    if length <= _FEW_WORDS and any(marker in markup for marker in GUARDS) and not page.has("textarea"):
        yield Sign(Trouble.BOT_WALL)
    if not length and has_scripts and not page.has("script[src]") and _SCRIPTED_REDIRECT.search(markup):
        yield Sign(Trouble.REDIRECT)
    if not length and not page.has(f":is({_MEDIA}):not(noscript *)"):
        yield Sign(Trouble.APP_SHELL if has_scripts else Trouble.BLANK, certain=True)


def _place(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.hostname}{parts.path}"


def _length(lines: list[str]) -> int:
    return sum(map(len, lines))
