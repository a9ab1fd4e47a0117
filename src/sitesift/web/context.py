"""The app's shared state, the dependencies that routes declare, and links between pages."""

import secrets
from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Request

from sitesift.model.watches import Watch
from sitesift.service import Service, Sessions
from sitesift.service.gatherings import GatheredTable, GatherManager
from sitesift.web.comparisons import Comparisons
from sitesift.web.location import Location
from sitesift.web.previews import Previews
from sitesift.web.throttle import Throttle
from sitesift.web.wrapper_drafts import WrapperDrafts


@dataclass(frozen=True, slots=True)
class AppContext:
    service: Service  # Under the address policy.
    location: Location
    sessions: Sessions | None  # None without a password.
    previews: Previews
    comparisons: Comparisons
    gatherings: GatherManager
    drafts: WrapperDrafts
    logins: Throttle = field(default_factory=Throttle)
    signing_key: bytes = field(default_factory=secrets.token_bytes, repr=False)


def context_of(request: Request) -> AppContext:
    context: AppContext = request.app.state.context
    return context


def _from_context(name: str) -> Any:
    """A dependency on one attribute of the app's context."""

    async def attribute(request: Request) -> object:
        return getattr(context_of(request), name)

    return Depends(attribute)


WebService = Annotated[Service, _from_context("service")]
Gatherings = Annotated[GatherManager, _from_context("gatherings")]
Drafts = Annotated[WrapperDrafts, _from_context("drafts")]


def _watch(service: WebService, watch_id: int) -> Watch:
    return service.watches.get(watch_id)


NamedWatch = Annotated[Watch, Depends(_watch)]  # By `watch_id` in the path.


def _gathering(gatherings: Gatherings, gathering_id: str) -> GatheredTable:
    return gatherings.get(gathering_id)


NamedGathering = Annotated[GatheredTable, Depends(_gathering)]


def link(request: Request, path: str, /, **query: object) -> str:
    """The path under the app's sub-path. Parameters that are None or empty are left out."""
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return context_of(request).location.prefix + (f"{path}?{urlencode(given, doseq=True)}" if given else path)


def full_link(request: Request, path: str, **query: object) -> str:
    """An absolute URL, for use outside the app."""
    origin = context_of(request).location.origin or f"{request.url.scheme}://{request.url.netloc}"
    return origin + link(request, path, **query)


def route_path(request: Request) -> str:
    """The path that was asked for, less the sub-path."""
    path: str = request.scope["path"]
    return path.removeprefix(request.scope.get("root_path", ""))


def route_path_and_query(request: Request) -> str:
    return f"{route_path(request)}?{request.url.query}".removesuffix("?")


def from_htmx(request: Request) -> bool:
    return "hx-request" in request.headers
