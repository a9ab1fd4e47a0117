"""A plug-in's fetcher as a transport, held to the address policy, the time limit and the size limit."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from sitesift.connections import guarded
from sitesift.errors import FetchError
from sitesift.fetch.bodies import check_body_size
from sitesift.fetch.registry import plugin_fetcher, without_values
from sitesift.fetch.routes import Router
from sitesift.fetch.transport import Request, Response
from sitesift.model.addresses import AddressPolicy
from sitesift.plugins import FetchRequest, FetchResponse
from sitesift.registry.plugin import Plugin

_STATUSES = range(200, 600)


class PluginTransport:
    def __init__(self, plugin: Plugin, router: Router, seconds: float) -> None:
        self._plugin, self._router, self._seconds = plugin, router, seconds

    async def send(self, request: Request) -> Response:
        policy = await self._vetted(request)
        response = await asyncio.wrap_future(self._plugin.start(partial(self._exchange, request, policy)))
        check_body_size(len(response.body), request.max_bytes)
        return response

    async def _vetted(self, request: Request) -> AddressPolicy | None:
        """Refuse a private URL here, since the plug-in may connect out of our sight. Returns its policy."""
        if request.policy.allows_all:
            return None
        addresses = await self._router.vet(request.url, request.policy)
        # An async library looks a name up in another thread, so the guard sees only the address.
        own = {f"{address}:{request.url.port}" for address in addresses}
        return replace(request.policy, allowed=request.policy.allowed | own)

    def _exchange(self, request: Request, policy: AddressPolicy | None) -> Response:
        fetcher = plugin_fetcher(request.options)
        asked = FetchRequest(
            url=str(request.url),
            method=request.method,
            headers=dict(request.headers),
            body=request.body,
            timeout=self._seconds,
            max_bytes=request.max_bytes,
        )
        secrets = [*request.options.fetcher_options.values(), *request.headers.values()]
        scrub = partial(without_values, [*secrets, asked.url, request.url.raw_path_qs])
        with self._plugin.blamed(FetchError, scrub), guarded(policy, self._seconds, failure=FetchError):
            return _response_of(fetcher.fetch(asked))


def _response_of(returned: object) -> Response:
    if not isinstance(returned, FetchResponse):
        raise ValueError(f"it returned {type(returned).__name__}, not a FetchResponse")
    headers = list(returned.headers.items() if isinstance(returned.headers, Mapping) else returned.headers)
    has_texts = all(isinstance(part, str) for header in headers for part in header)
    if not (isinstance(returned.body, bytes) and returned.status in _STATUSES and has_texts):
        raise ValueError("its response needs a body of bytes, a status from 200 to 599, and headers of text")
    response = Response.of(int(returned.status), headers)
    response.body = returned.body
    return response
