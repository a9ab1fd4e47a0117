"""What a route can ask for, and how it names another page."""

import secrets
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Request

from sitesift.model.watches import Watch
from sitesift.monitor.remote.access import Sessions, Tokens
from sitesift.monitor.service import Service
from sitesift.monitor.viewing.comparisons import Comparisons
from sitesift.monitor.viewing.previews import Previews
from sitesift.web.location import Location
from sitesift.web.throttle import Throttle


@dataclass(frozen=True, slots=True)
class Context:
    service: Service  # Under the address policy.
    location: Location
    tokens: Tokens
    sessions: Sessions | None  # None without a password.
    logins: Throttle
    previews: Previews
    comparisons: Comparisons
    signing_key: bytes = field(default_factory=secrets.token_bytes, repr=False)


def context_of(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


async def _service(request: Request) -> Service:
    return context_of(request).service


WebService = Annotated[Service, Depends(_service)]


def _watch(service: WebService, watch_id: int) -> Watch:
    return service.watches.get(watch_id)


NamedWatch = Annotated[Watch, Depends(_watch)]  # By `watch_id` in the path.


def link(request: Request, path: str, /, **query: object) -> str:
    """The path under the app's sub-path. Parameters that are None or empty are left out."""
    given = urlencode({name: value for name, value in query.items() if value not in (None, "")}, doseq=True)
    return f"{context_of(request).location.prefix}{path}{'?' if given else ''}{given}"


def full_link(request: Request, path: str, **query: object) -> str:
    """With scheme and host, for use outside the app."""
    origin = context_of(request).location.origin or f"{request.url.scheme}://{request.url.netloc}"
    return origin + link(request, path, **query)


def route_path(request: Request) -> str:
    """The path that was asked for, less the sub-path."""
    path: str = request.scope["path"]
    return path.removeprefix(request.scope.get("root_path", ""))


def from_htmx(request: Request) -> bool:
    return "hx-request" in request.headers
