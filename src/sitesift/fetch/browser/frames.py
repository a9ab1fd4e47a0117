"""Find a page's frames, and tell those that a reader would call part of the page from the rest."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from playwright.async_api import ElementHandle, Error, Frame

from sitesift import lexicon
from sitesift.document.html.visibility import hyphenated
from sitesift.fetch.browser.consent_platforms import DIALOGS
from sitesift.fetch.browser.scripts import page_script

MAX_FRAMES = 50  # In one document.
MAX_FRAME_DEPTH = 5
_ANSWER_SECONDS = 2  # A frame of another site has a process of its own, which may hang by itself.
_MIN_SIDE = 10  # Pixels. Less holds no line of text.
# The IAB's common sizes. An advert's frame often has no address, since a script writes it.
_ADVERT_SIZES = {
    (300, 250), (336, 280), (728, 90), (970, 90), (970, 250), (468, 60), (320, 50), (320, 100), (160, 600),
    (120, 600), (300, 600),
}  # fmt: skip
# Frames whose text is a service's own and changes by itself. A host is named with all its subdomains.
_SERVICES = {
    "adverts": "doubleclick.net googlesyndication.com googleadservices.com adnxs.com amazon-adsystem.com"
    " criteo.com criteo.net taboola.com outbrain.com rubiconproject.com pubmatic.com openx.net adform.net",
    "captchas": "google.com/recaptcha recaptcha.net hcaptcha.com challenges.cloudflare.com arkoselabs.com"
    " captcha-delivery.com",
    "players and maps": "youtube.com youtube-nocookie.com player.vimeo.com dailymotion.com google.com/maps"
    " maps.google.com openstreetmap.org/export wistia.net player.twitch.tv players.brightcove.net"
    " cdn.jwplayer.com loom.com/embed open.spotify.com w.soundcloud.com",
    "social posts, with their counts of likes": "facebook.com platform.twitter.com platform.x.com"
    " syndication.twitter.com instagram.com tiktok.com linkedin.com/embed embed.reddit.com embed.bsky.app"
    " assets.pinterest.com",
    "buttons": "accounts.google.com js.stripe.com paypal.com/smart pay.google.com",
}
_SERVICE_ADDRESSES = "|".join(re.escape(each) for kind in _SERVICES.values() for each in kind.split())
_SERVICE = re.compile(rf"https?://(?:[^/?#]+\.)?(?:{_SERVICE_ADDRESSES})(?![\w.-])")
_SERVICE_WORDS = {"captcha", "recaptcha", "hcaptcha", "turnstile", "aswift", "intercom"}
_MAX_LABEL_WORDS = 4  # As in "3rd party ad content". A longer title may merely speak of adverts.
_DESCRIBE = page_script("frames")
# Neither way leaves a trace in the markup.
_LOAD_NOW = """(frame, address) => {
  if (address) return frame.contentWindow.location.replace(address);
  const given = frame.getAttribute("loading");
  frame.loading = "eager";
  frame.setAttribute("loading", given);
}"""

_Answer = TypeVar("_Answer")


@dataclass(frozen=True, kw_only=True)
class FrameView:
    """A frame, as the page around it shows it."""

    frame: Frame
    element: ElementHandle
    source: str  # The http(s) address that its element names, if any.
    lazy_source: str  # The one that a script is to load once it scrolls into view.
    is_lazy: bool  # The browser itself waits for that.
    width: int  # 0 if it is hidden.
    height: int
    names: str  # The ids and classes of its element, and of the nearest around that.
    label: str
    floats: bool  # It lies over the page.
    is_widget: bool  # It stays in a corner of the window, as a chat does.
    asks_consent: bool

    @property
    def is_shown(self) -> bool:
        return min(self.width, self.height) >= _MIN_SIDE

    @property
    def is_content(self) -> bool:
        is_foreign = self.asks_consent or self.is_widget or self._is_service or self._is_advert
        return self.is_shown and not is_foreign

    @property
    def has_document(self) -> bool:
        """Until it has one, a script that is sent to it waits."""
        return bool(self.frame.url)

    @property
    def _is_service(self) -> bool:
        addresses = self.source, self.lazy_source, self.frame.url
        return any(map(_SERVICE.match, addresses)) or not _SERVICE_WORDS.isdisjoint(_words(self.names))

    @property
    def _is_advert(self) -> bool:
        adverts = set(lexicon.words("page.advert"))
        label = _words(self.label)
        is_named = adverts & _words(self.names) or (adverts & label and len(label) <= _MAX_LABEL_WORDS)
        return bool(is_named) or (not self.source and (self.width, self.height) in _ADVERT_SIZES)

    async def load_now(self) -> None:
        """Load a frame that waits to be scrolled to."""
        address = "" if self.source else self.lazy_source
        is_waiting = self.frame.url in ("", "about:blank")
        if is_waiting and (address.startswith("http") or self.is_lazy):
            await answer_of(self.element.evaluate, _LOAD_NOW, address)


async def child_frames(parent: Frame, *, content_only: bool = True) -> list[FrameView]:
    """The frames that show in this one's document."""
    children = parent.child_frames if _depth(parent) < MAX_FRAME_DEPTH else []
    views = filter(None, await asyncio.gather(*(answer_of(_view, frame) for frame in children)))
    return [view for view in views if (view.is_content if content_only else view.is_shown)][:MAX_FRAMES]


async def frames_within(parent: Frame, *, content_only: bool = True) -> list[FrameView]:
    """As `child_frames`, followed by the frames within those."""
    views = await child_frames(parent, content_only=content_only)
    inner = await asyncio.gather(*(frames_within(view.frame, content_only=content_only) for view in views))
    return [*views, *(view for each in inner for view in each)]


async def answer_of(ask: Callable[..., Awaitable[_Answer]], *arguments: object) -> _Answer | None:
    """The result of a call to a frame, or None if that has gone, is between two documents, or hangs."""
    with suppress(Error, TimeoutError):
        async with asyncio.timeout(_ANSWER_SECONDS):
            return await ask(*arguments)
    return None


async def _view(frame: Frame) -> FrameView:
    element = await frame.frame_element()
    return FrameView(frame=frame, element=element, **await element.evaluate(_DESCRIBE, DIALOGS))


def _depth(frame: Frame) -> int:
    return _depth(frame.parent_frame) + 1 if frame.parent_frame else 0


def _words(names: str) -> set[str]:
    return set(re.findall("[a-z]+", hyphenated(names)))
