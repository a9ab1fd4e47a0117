"""Intercept a tab's requests, so that it follows the same rules as the other transports.

This speaks the DevTools protocol itself: Playwright's routes never see the steps of a redirect, and the
headers that they add follow it to any host.
"""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Page
from yarl import URL

from sitesift.document.decoding import decode
from sitesift.errors import FetchError
from sitesift.fetch.bodies import CUT_OFF, TOO_LARGE, BodyReader, check_content_length
from sitesift.fetch.cookies import domain_matches
from sitesift.fetch.redirects import RedirectChain
from sitesift.fetch.transport import Request, Response, Transport, parse_url, same_channel
from sitesift.model import pages
from sitesift.model.pages import MAX_PAGE_BYTES

_Event = dict[str, Any]
_TRANSFER_HEADERS = ("content-encoding", "content-length", "transfer-encoding")
_MAX_RELOADS = 5  # Bot walls reload their page once or twice.


class Interceptor:
    def __init__(self, chain: RedirectChain, page: Page, relay: Transport, relayed_schemes: set[str]) -> None:
        """Requests with one of `relayed_schemes` are made by `relay`, and not by the browser."""
        self.url = chain.url  # What the main frame last asked for, as Chromium spells it.
        self.document: Response | None = None  # The last that the main frame received.
        # Set if there is nothing to render.
        self.early_result: asyncio.Future[Response | FetchError] = asyncio.Future()
        self._chain, self._page = chain, page
        self._relay, self._relayed_schemes = relay, relayed_schemes
        self._navigations = self._reloads = 0
        self._redirected = False
        self._arriving: str | None = None  # The network id of the document that Chromium is reading.
        self._arrived_bytes = 0
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        self._session: CDPSession = await self._page.context.new_cdp_session(self._page)
        self._main_frame = (await self._session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self._session.on("Fetch.requestPaused", self._paused)
        self._session.on("Network.dataReceived", self._count)
        await self._session.send("Network.enable", {"maxTotalBufferSize": 0})
        patterns = [{"urlPattern": "*"}, {"resourceType": "Document", "requestStage": "Response"}]
        await self._session.send("Fetch.enable", {"patterns": patterns})

    def stop(self) -> None:
        self.end(FetchError("the tab was closed"))
        for task in self._tasks:
            task.cancel()

    def end(self, outcome: Response | FetchError) -> None:
        if not self.early_result.done():
            self.early_result.set_result(outcome)

    def _paused(self, event: _Event) -> None:
        task = asyncio.create_task(self._handle(event))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _handle(self, event: _Event) -> None:
        is_main = event["resourceType"] == "Document" and event.get("frameId") == self._main_frame
        with suppress(Error):  # The tab may have moved on, or closed.
            try:
                if is_main and "responseStatusCode" in event:
                    await self._receive_document(event)
                elif "responseStatusCode" in event or "responseErrorReason" in event:
                    await self._command("continueRequest", event)
                elif is_main and self._reloads_for_ever(event["request"]):
                    # An aborted navigation leaves the tab as it is.
                    await self._command("failRequest", event, errorReason="Aborted")
                else:
                    await self._send(event, is_main)
            except FetchError as error:
                if is_main:
                    self.end(error)
                await self._command("failRequest", event, errorReason="Aborted")

    async def _send(self, event: _Event, is_main: bool) -> None:
        chain, paused = self._chain, event["request"]
        url = URL(paused["url"], encoded=True).with_user(None)
        method, body = paused["method"], _body_of(paused)
        headers = {name.title(): value for name, value in paused["headers"].items()}
        additions, changes = chain.headers_for(url), dict[str, object]()
        if is_main and self._note_navigation(url, method, body) == 1:
            additions = chain.accept_headers | chain.body_headers() | additions
            if chain.method != "GET":
                method, body = chain.method, chain.body
                changes = {"method": method, "postData": b64encode(body or b"").decode()}
        headers |= additions
        # Chromium attaches cookies after any change made here, so only the relay can leave one out.
        if await self._withhold_cookies(url, headers) or url.scheme in self._relayed_schemes:
            headers.pop("Accept-Encoding", None)
            relayed = Request(url, method, headers, body, chain.policy, chain.options)
            response = await self._relay.send(relayed)
            await (self._deliver_document if is_main else self._deliver)(event, response)
        else:
            changes |= {"headers": _listed(headers.items())} if additions else {}
            await self._command("continueRequest", event, **changes)

    def _reloads_for_ever(self, request: _Event) -> bool:
        if self.document and request["url"] == str(self.url) and not self._redirected:
            self._reloads += 1
            return self._reloads > _MAX_RELOADS and not self._chain.options.steps
        return False

    def _note_navigation(self, url: URL, method: str, body: bytes | None) -> int:
        """The number of this request's navigation. We start the first, and the page any others."""
        if not self._redirected:
            self._navigations += 1
            if self._navigations > 1:
                self._chain.navigate(url, method, body)
        elif url.raw_path_qs != self._chain.url.raw_path_qs:  # DevTools garbles a Location that is not UTF-8.
            self._chain.url = parse_url(str(url))
        self.url, self._redirected = url, False
        return self._navigations

    async def _withhold_cookies(self, url: URL, headers: dict[str, str]) -> bool:
        """Remove the site's cookies from a request to another port or scheme. True if there were any."""
        home = self._chain.home
        if "Cookie" not in headers or same_channel(home, url):
            return False
        cookies = await self._page.context.cookies()
        homes = {
            f"{c['name']}={c['value']}" for c in cookies if domain_matches(c["domain"], home.raw_host or "")
        }
        offered = headers.pop("Cookie").split("; ")
        if kept := [pair for pair in offered if pair not in homes]:
            headers["Cookie"] = "; ".join(kept)
        return kept != offered

    async def _receive_document(self, event: _Event) -> None:
        lines = [(header["name"], header["value"]) for header in event.get("responseHeaders", ())]
        response = Response.of(event["responseStatusCode"], lines)
        if response.location is not None:
            self._follow(response.status, response.location)
        elif response.status == 200 and _is_html(response) and not self._chain.options.encoding:
            check_content_length(response)
            self.document, self._arriving, self._arrived_bytes = response, event.get("networkId"), 0
        else:
            await self._deliver_document(event, await self._take_body(event, response))
            return
        await self._command("continueRequest", event)

    def _count(self, event: _Event) -> None:
        if event["requestId"] == self._arriving:
            self._arrived_bytes += event["dataLength"]
            if self._arrived_bytes > MAX_PAGE_BYTES:
                self.end(FetchError(TOO_LARGE))

    async def _take_body(self, event: _Event, response: Response) -> Response:
        was_packed = response.headers.pop("content-encoding", None)
        body = BodyReader(response)
        stream = await self._command("takeResponseBodyAsStream", event)
        while True:
            read = await self._session.send("IO.read", {"handle": stream["stream"], "size": 1 << 20})
            piece = b64decode(read["data"]) if read.get("base64Encoded") else read["data"].encode()
            if not body.add(piece) or read["eof"]:
                break
        body.finish()
        if response.ok and not was_packed and len(response.body) < response.content_length:
            raise FetchError(CUT_OFF)  # The stream itself ends alike, whole or not.
        return response

    def _follow(self, status: int, location: str) -> None:
        self._chain.redirect(status, location)
        self._redirected = True

    async def _deliver_document(self, event: _Event, response: Response) -> None:
        if response.location is not None:
            self._follow(response.status, response.location)
        elif response.status == 204 and self.document:
            self._chain.navigate(parse_url(self._page.url), "GET", None)  # The tab stays where it is.
        elif _is_html(response) and response.body:
            self.document = response
            if self._chain.options.encoding:
                page = pages.Page(response.body, encoding=self._chain.options.encoding)
                response.body = decode(page).encode()
                response.headers["content-type"] = "text/html; charset=utf-8"
        else:
            self.end(response)
            return
        await self._deliver(event, response)

    async def _deliver(self, event: _Event, response: Response) -> None:
        lines = [(name, value) for name, value in response.headers.items() if name not in _TRANSFER_HEADERS]
        await self._command(
            "fulfillRequest",
            event,
            responseCode=response.status,
            responsePhrase="-",  # Chromium refuses a status that it has no phrase for.
            responseHeaders=_listed([*lines, *(("set-cookie", line) for line in response.set_cookies)]),
            body=b64encode(response.body).decode(),
        )

    async def _command(self, command: str, event: _Event, **details: object) -> _Event:
        return await self._session.send(f"Fetch.{command}", {"requestId": event["requestId"], **details})


def _is_html(response: Response) -> bool:
    return "html" in response.headers.get("content-type", "text/html").partition(";")[0].lower()


def _body_of(request: _Event) -> bytes | None:
    return b"".join(b64decode(entry.get("bytes", "")) for entry in request.get("postDataEntries", ())) or None


def _listed(headers: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in headers]
