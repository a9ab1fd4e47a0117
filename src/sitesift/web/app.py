"""Build the FastAPI app from its routers and middleware."""

from asyncio import to_thread
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from sitesift.errors import InputError
from sitesift.service import Service
from sitesift.service.gatherings import GatherManager
from sitesift.web import api, feeds, frames, monitoring
from sitesift.web.comparisons import Comparisons
from sitesift.web.context import AppContext
from sitesift.web.errors import BodyLimit, handle_errors
from sitesift.web.guard import RequestGuard
from sitesift.web.location import Location
from sitesift.web.previews import Previews
from sitesift.web.screens import (
    adding,
    comparing,
    extracting,
    gathering,
    importing,
    inbox,
    login,
    retention,
    rows,
    screenshots,
    settings,
    targets,
    versions,
    watch,
    watches,
    workbench,
)
from sitesift.web.templating import STATIC
from sitesift.web.wrapper_drafts import WrapperDrafts

_OUTSIDE_THE_API = (
    inbox,
    adding,
    watches,
    watch,
    rows,
    comparing,
    screenshots,
    versions,
    extracting,
    workbench,
    gathering,
    importing,
    settings,
    targets,
    retention,
    frames,
    feeds,
    monitoring,
    login,
)


def create_app(service: Service, *, host: str = "127.0.0.1") -> FastAPI:
    """The app for a server that listens on `host`. It checks nothing by itself: see `server.serve`."""
    context = _context(service, host)
    app = FastAPI(
        title="sitesift",
        version=version("sitesift"),
        openapi_url="/api/v1/openapi.json",
        docs_url=None,  # Both would load scripts from a CDN.
        redoc_url=None,
        redirect_slashes=False,  # Behind a proxy, the redirect would name the wrong host.
        lifespan=_lifespan,
    )
    app.state.context = context
    app.add_middleware(BodyLimit)
    app.add_middleware(RequestGuard, context=context)
    handle_errors(app)
    app.mount("/static", _FingerprintedFiles(directory=STATIC))
    for module in _OUTSIDE_THE_API:
        app.include_router(module.router, include_in_schema=False)
    app.include_router(api.router)
    return app


def _context(service: Service, host: str) -> AppContext:
    location = Location.of(host, service.settings.public_url)
    if location.exposed and not service.settings.password:
        address = location.origin or host
        raise InputError(
            f"other machines could reach {address}, so it needs a password: set SITESIFT_PASSWORD"
        )
    service = service.for_the_web()
    return AppContext(
        service,
        location,
        service.open_sessions(),
        Previews(service),
        Comparisons(service),
        GatherManager(service),
        WrapperDrafts(service),
    )


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[dict[str, object]]:
    context: AppContext = app.state.context
    try:
        async with context.service.pages.file_fetcher() as fetch_file:
            yield {"fetch_file": fetch_file}
    finally:
        await to_thread(context.gatherings.close)


class _FingerprintedFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        fingerprinted = scope["query_string"].startswith(b"v=")
        response.headers["Cache-Control"] = "max-age=31536000, immutable" if fingerprinted else "no-cache"
        return response
