"""What a page shows, by itself, of standing in for another."""

import re
from collections.abc import Iterable, Iterator

from sitesift.noise.soft_errors import wording
from sitesift.noise.soft_errors.phrases import CHALLENGES, GUARDS, Trouble
from sitesift.noise.soft_errors.view import FEW_SENTENCES, FEW_WORDS, ONE_SENTENCE, View
from sitesift.noise.soft_errors.wording import Sign

_LONGEST_REDIRECT_DELAY = 10  # Seconds. After longer, the page was meant to be read.
_SCRIPTED_REDIRECT = re.compile(rb"location(?:\.href)?\s*=[^=]|location\.(?:replace|assign)\(|\]\.submit\(\)")
_MOUNT_POINT = ":is(#root, #app, #__next, #__nuxt, #___gatsby, #q-app, app-root, [ng-view], [ui-view]):empty"
_MEDIA = "img, video, audio, canvas, svg, object, embed, frame, iframe, input:not([type=hidden])"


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
