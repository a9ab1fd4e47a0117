"""Dismiss a page's consent dialog by refusing. Nothing is ever accepted."""

import asyncio
from contextlib import suppress
from typing import Any, NamedTuple

from playwright.async_api import Error, Frame, JSHandle, Page

from sitesift.fetch.browser.activity import PageActivity
from sitesift.fetch.browser.consent_platforms import DIALOGS, REFUSALS
from sitesift.fetch.browser.frames import FrameView, answer_of, frames_within
from sitesift.fetch.browser.scripts import page_script
from sitesift.lexicon.consent import asks_consent, asks_to_pay, names_cookies, says_refuse
from sitesift.model.urls import without_query

_COOKIE_KEY = ("name", "domain", "path")
_FIND = page_script("consent")
_DESCRIBE = """dialogs => dialogs.map(({element, buttons, ...dialog}) =>
  ({...dialog, buttons: buttons.map(({element, ...button}) => button)}))"""
_DISMISS = """element => (document[Symbol.for("sitesift.dismissed")] ??= new Set()).add(element).size"""
_DISMISS_FOUND = f"(dialogs, dialog) => ({_DISMISS})(dialogs[dialog].element)"
# A link to another site only shows the visitor out, and the fetch would fail if that site did.
_PRESS = """(dialogs, [dialog, button]) => {
  const {element, leavesSite} = dialogs[dialog].buttons[button];
  if (!leavesSite) element.click();
}"""


class Refusal(NamedTuple):
    """A button that refuses consent."""

    dialogs: JSHandle  # What consent.js found.
    dialog: int  # The index of its dialog among those.
    button: int
    frame: FrameView | None  # If the dialog is a whole frame.

    async def leave_out(self) -> None:
        """Keep the dialog out of the page's markup, where it may stay, hidden, once it is answered."""
        if self.frame:
            await answer_of(self.frame.element.evaluate, _DISMISS)
        await answer_of(self.dialogs.evaluate, _DISMISS_FOUND, self.dialog)

    async def press(self) -> None:
        await answer_of(self.dialogs.evaluate, _PRESS, [self.dialog, self.button])


class ConsentRefuser:
    """Finds and refuses the consent dialogs of one tab."""

    def __init__(self, page: Page, activity: PageActivity, seconds: float) -> None:
        """`seconds` is the most that the page gets to settle after a refusal."""
        self._page, self._activity, self._seconds = page, activity, seconds
        self._cookies_before: list[Any] | None = None

    async def find(self) -> Refusal | None:
        """The way to refuse a dialog that is open now. It waits for none."""
        views = await frames_within(self._page.main_frame, content_only=False)
        places = [(self._page.main_frame, None), *((view.frame, view) for view in views if view.has_document)]
        found = await asyncio.gather(*(answer_of(_refusal_in, *place) for place in places))
        return next(filter(None, found), None)

    async def refuse(self, refusal: Refusal) -> None:
        page, address = self._page, without_query(self._page.url)
        if self._cookies_before is None:
            self._cookies_before = await page.context.cookies()
        await refusal.leave_out()
        await refusal.press()
        await self._activity.wait(self._seconds)
        if without_query(page.url) != address:  # Some sites send those who refuse to an offer.
            with suppress(Error):
                await page.go_back(wait_until="domcontentloaded", timeout=self._seconds * 1000)
            await self._activity.wait(self._seconds)
            if again := await self.find():
                await again.leave_out()

    async def forget(self) -> None:
        """Undo what refusing did to the cookies, so that every check meets the same page."""
        if self._cookies_before is None:
            return
        context = self._page.context
        before = {_key_of(cookie): cookie for cookie in self._cookies_before}
        with suppress(Error):
            cookies: list[Any] = await context.cookies()
            for cookie in cookies:
                if (former := before.get(_key_of(cookie))) is None:
                    await context.clear_cookies(**{part: cookie[part] for part in _COOKIE_KEY})
                elif former["value"] != cookie["value"] and not cookie["httpOnly"]:  # A renewed login stays.
                    await context.add_cookies([former])


async def _refusal_in(frame: Frame, view: FrameView | None) -> Refusal | None:
    given = {"floats": view.floats, "asksConsent": view.asks_consent} if view else {}
    dialogs = await frame.evaluate_handle(_FIND, given | {"platforms": DIALOGS, "refusals": REFUSALS})
    for at, dialog in enumerate(await dialogs.evaluate(_DESCRIBE)):
        if not (dialog["isPlatforms"] or asks_consent(dialog["text"])):
            continue
        for index, button in enumerate(dialog["buttons"]):
            if _refuses(button, dialog):
                return Refusal(dialogs, at, index, view if dialog["isFrame"] else None)
    return None


def _refuses(button: dict[str, Any], dialog: dict[str, Any]) -> bool:
    label = button["label"]
    if button["refuses"] and not asks_to_pay(label):
        return True
    # A link to the cookie policy is not enough: an invitation with "Decline" may have one at its foot.
    return says_refuse(label) and (dialog["isPlatforms"] or names_cookies(f"{dialog['prose']} {label}"))


def _key_of(cookie: Any) -> tuple[str, ...]:
    return tuple(cookie[part] for part in _COOKIE_KEY)
