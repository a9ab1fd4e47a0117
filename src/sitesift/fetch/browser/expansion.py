"""Expand a page's list: scroll it and press its "load more" button, until nothing new comes."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from time import monotonic

from playwright.async_api import Error, Page

from sitesift.document.limits import check_size
from sitesift.document.urls import is_same_list
from sitesift.errors import FetchError, PageError
from sitesift.fetch.browser.activity import QUIET_SECONDS
from sitesift.fetch.browser.list_driver import ButtonView, ListDriver, ListsView
from sitesift.fetch.browser.list_requests import ListRequests
from sitesift.lexicon.load_more import says_load_more
from sitesift.model import pages
from sitesift.model.expansion import EarlyStop, Expansion, ExpansionLimits

_TIME_SHARE = 0.75  # Of a fetch's time. The rest is for reading the page and taking its screenshot.
_POLL_SECONDS = 0.05
_QUIET_AFTER_SCROLL = 0.15  # Longer than the timers that go untracked.
_QUIET_AFTER_PRESS = 0.75
_QUIET_FOR_PLACEHOLDERS = 0.5  # Some virtual lists draw their rows only once scrolling has stopped.
_PATIENCE = 3.5  # Seconds to wait for timers, a disabled button, and other sites' answers.


async def expanded(
    tab: Page, page: pages.Page, limits: ExpansionLimits, began: float, seconds: float
) -> pages.Page:
    """`page` with all the rows that could be had by a fetch that `began` then and may take `seconds`."""
    driver = None
    with suppress(Error):  # The page's own scripts may have replaced what ours rely on.
        driver = await ListDriver.start(tab)
    if driver is None:
        return replace(page, expansion=Expansion())
    expander = ListExpander(driver, ListRequests(tab), page, limits)
    return await expander.run(began, began + _TIME_SHARE * seconds)


class _StoppedEarlyError(Exception):
    def __init__(self, reason: EarlyStop) -> None:
        self.reason = reason


class ListExpander:
    """Keeps a copy of the page after each batch of rows, so that whatever happens next loses none."""

    _view: ListsView

    def __init__(
        self,
        driver: ListDriver,
        requests: ListRequests,
        page: pages.Page,
        limits: ExpansionLimits,
    ) -> None:
        self._driver, self._requests, self._limits = driver, requests, limits
        self._first = self._kept = page
        self._loads = self._gained = 0
        self._loaded_at = self._began = 0.0
        self._useful: set[str] = set()  # The labels of buttons that have brought rows.
        self._has_pressed = False
        self._is_spoilt = False  # The page in the browser is no longer the one to give.

    async def run(self, began: float, deadline: float) -> pages.Page:
        self._began, stop = began, None
        try:
            self._view = await self._driver.look()
            async with asyncio.timeout(deadline - monotonic()):
                await self._expand()
        except TimeoutError:
            stop = EarlyStop.TIME
        except _StoppedEarlyError as stopped:
            stop = stopped.reason
        except Error:  # It went to another page after all, or its scripts broke ours.
            stop, self._is_spoilt = EarlyStop.FAILED, True
        with suppress(Error):
            # A last batch of one row may take the button's place, and leave the count as it was.
            may_differ = self._gained or self._has_pressed
            if may_differ and not (self._is_spoilt or self._view.is_lost or await self._keep()):
                stop = EarlyStop.SIZE
            await self._driver.scroll_back()
        first_batch = None if self._kept == self._first else self._first.body
        return replace(self._kept, expansion=Expansion(loads=self._loads, stop=stop, first_batch=first_batch))

    async def _expand(self) -> None:
        """Scrolling comes first, since a virtual list shows its last rows only at the bottom."""
        await self._scroll_to_bottom()
        while True:
            before = self._view.rows
            if not await self._press():
                break
            await self._scroll_to_bottom()
            if self._view.rows <= before:
                break
        if self._requests.failed:
            raise _StoppedEarlyError(EarlyStop.FAILED)

    async def _scroll_to_bottom(self) -> None:
        for index in range(len(self._view.counts)):
            while await self._scroll(index):
                pass

    async def _scroll(self, index: int) -> bool:
        """Go down until the list grows. False if the bottom comes first."""
        before = self._view
        if self._button() is None:  # Otherwise the next batch waits for a press.
            await self._pause(self._loaded_at)
        await self._driver.show_end(index)
        await self._wait(before, _QUIET_AFTER_SCROLL)
        has_moved = False
        while self._view.rows <= before.rows and await self._driver.scroll_on(index):
            has_moved = True
            await self._wait(before, 0)
        seems_to_end = self._view.rows <= before.rows and self._button() is None
        if has_moved or seems_to_end:  # A busy machine is slow to tell of a request.
            await self._wait(before, QUIET_SECONDS if seems_to_end else _QUIET_AFTER_SCROLL)
        return await self._take(before, is_load=self._requests.made or not self._view.removed)

    async def _press(self) -> bool:
        """Press the button. False if there is none to press, or the list is no longer there."""
        if self._button() is None:
            return False
        before = self._view
        await self._pause(self._loaded_at or self._began)
        await self._wait(before, 0, for_button=True)
        if self._view.rows > before.rows:
            return await self._take(before, is_load=False)
        if (index := self._button()) is None or (button := self._view.buttons[index]).is_disabled:
            return False
        if button.submits:
            raise _StoppedEarlyError(EarlyStop.LEAVES)
        if limit := self._limit_reached():
            raise _StoppedEarlyError(limit)
        self._requests.reset(brought_rows=False)
        self._has_pressed = True
        await self._driver.press(index)
        await self._wait(before, _QUIET_AFTER_PRESS)
        if await self._take(before, is_load=True):
            self._useful.add(button.label)
            return True
        has_left = self._view.has_left or (
            self._view.is_lost and not is_same_list(self._view.url, before.url)
        )
        if has_left and not button.url:  # A plain link to a next page is no fault.
            raise _StoppedEarlyError(EarlyStop.LEAVES)
        return not (self._view.has_left or self._view.is_lost)

    def _button(self) -> int | None:
        return next((at for at, button in enumerate(self._view.buttons) if self._loads_more(button)), None)

    def _loads_more(self, button: ButtonView) -> bool:
        if button.url and not (self._limits.presses_links and is_same_list(button.url, self._view.url)):
            return False
        return button.label in self._useful or (not button.is_in_item and says_load_more(button.label))

    async def _wait(self, before: ListsView, quiet: float, *, for_button: bool = False) -> None:
        """Until there are new rows, or the page has been idle for `quiet` seconds."""
        requests, began = self._requests, monotonic()
        active_at = began
        while True:
            self._view = view = await self._driver.look()
            has_grown, now = view.rows > before.rows, monotonic()
            is_awaited = requests.any_pending and not requests.answered
            if view.has_left or (has_grown and not (view.is_filling or is_awaited)):
                return
            if view.is_filling and (has_grown or view.removed):
                quiet = max(quiet, _QUIET_FOR_PLACEHOLDERS)
            index = self._button() if for_button else None
            if index is not None and not view.buttons[index].is_disabled:
                return
            is_busy = view.has_timers or requests.any_pending or (index is not None and self._loads > 0)
            is_slow = requests.own_pending(begun_by=began + _PATIENCE)  # Later ones are the page's polling.
            if is_slow or (is_busy and now - began < _PATIENCE):
                active_at = now
                quiet = max(quiet, _QUIET_AFTER_SCROLL)
            elif now - active_at >= quiet:
                requests.abandon()
                await self._driver.forget_timers()
                return
            await asyncio.sleep(_POLL_SECONDS)

    async def _take(self, before: ListsView, *, is_load: bool) -> bool:
        """Count any new rows, and return whether there are some."""
        if (gained := self._view.rows - before.rows) <= 0:
            return False
        if is_load and (limit := self._limit_reached()):  # Only scrolling on could show that there was more.
            self._is_spoilt = True
            raise _StoppedEarlyError(limit)
        self._gained += gained
        self._requests.reset(brought_rows=True)
        if self._view.removed_size > pages.MAX_PAGE_BYTES / 2:
            raise _StoppedEarlyError(EarlyStop.SIZE)
        if is_load:
            self._loads, self._loaded_at = self._loads + 1, monotonic()
            if not await self._keep():
                raise _StoppedEarlyError(EarlyStop.SIZE)
        return True

    def _limit_reached(self) -> EarlyStop | None:
        limits = self._limits
        if limits.max_loads is not None and self._loads >= limits.max_loads:
            return EarlyStop.LOADS
        return EarlyStop.ROWS if limits.max_rows is not None and self._gained >= limits.max_rows else None

    async def _pause(self, since: float) -> None:
        """Leave the host its delay between one batch and the next."""
        await asyncio.sleep(max(since + self._limits.delay - monotonic(), 0))

    async def _keep(self) -> bool:
        """Copy the page as it is now. False if it has grown too large."""
        try:
            page = replace(self._first, body=await self._driver.markup())
            check_size(page)
        except (FetchError, PageError):
            return False
        self._kept = page
        return True
