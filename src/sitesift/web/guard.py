"""Middleware that checks every request: its Host header, its origin (against CSRF), and its login.

A path needs a login unless it is listed here, so a new route is closed until someone opens it.
"""

from asyncio import to_thread
from urllib.parse import unquote

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sitesift.errors import StoreError
from sitesift.service import TokenScope
from sitesift.web.context import AppContext, from_htmx, link, route_path, route_path_and_query
from sitesift.web.errors import is_api_request, problem
from sitesift.web.location import is_another_machine

SESSION_COOKIE = "sitesift_session"
_PUBLIC = ("/login", "/healthz", "/static")
_TOKEN_SCOPES = {"/api": TokenScope.API, "/metrics": TokenScope.API, "/feeds": TokenScope.FEEDS}

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class RequestGuard:
    def __init__(self, app: ASGIApp, context: AppContext) -> None:
        self._app = app
        self._context = context

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        _put_under(unquote(self._context.location.prefix), scope)
        respond = await self._refusal(Request(scope)) or self._app
        return await respond(scope, receive, send_with_headers)

    async def _refusal(self, request: Request) -> Response | None:
        if not self._context.location.answers_to(request.headers.get("host", "")):
            advice = (
                "sitesift does not answer to this host name: set SITESIFT_PUBLIC_URL to the address you use"
            )
            return PlainTextResponse(advice, 400)
        if not self._context.sessions and request.client and is_another_machine(request.client.host):
            advice = (
                "a proxy passed this on from another machine, so it needs a password: set SITESIFT_PASSWORD"
            )
            return PlainTextResponse(advice, 403)
        if request.method not in ("GET", "HEAD") and not self._is_same_origin(request):
            return problem(request, 403, "this request came from another site: reload sitesift and try again")
        try:
            is_open = not self._context.sessions
            request.state.admitted = is_open or await to_thread(self._is_authenticated, request)
        except StoreError:
            request.state.admitted = False
        if request.state.admitted or any(_is_under(path, route_path(request)) for path in _PUBLIC):
            return None
        return _ask_to_log_in(request)

    def _is_same_origin(self, request: Request) -> bool:
        """Whether the request came from the app itself, judged by headers that no page can set."""
        if site := request.headers.get("sec-fetch-site"):
            return site in ("same-origin", "none")
        if origin := request.headers.get("origin"):
            return (
                origin == self._context.location.origin
                or origin.partition("://")[2] == request.headers["host"]
            )
        return is_api_request(request)

    def _is_authenticated(self, request: Request) -> bool:
        sessions, session = self._context.sessions, request.cookies.get(SESSION_COOKIE)
        if sessions and session and sessions.is_open(session):
            return True
        path = route_path(request)
        token_scope = next((scope for top, scope in _TOKEN_SCOPES.items() if _is_under(top, path)), None)
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":  # Feed readers can only be given a URL.
            secret = request.query_params.get("token", "") if token_scope is TokenScope.FEEDS else ""
        tokens = self._context.service.tokens
        return bool(token_scope and secret and tokens.grants(secret.strip(), token_scope))


def _put_under(prefix: str, scope: Scope) -> None:
    """Make the path start with the sub-path, which some proxies pass on and others strip."""
    if not _is_under(prefix, scope["path"]):
        scope["path"] = prefix + scope["path"]
    elif scope["path"] == prefix:
        scope["path"] += "/"
    scope["root_path"] = prefix


def _is_under(top: str, path: str) -> bool:
    return path == top or path.startswith(f"{top}/")


def _ask_to_log_in(request: Request) -> Response:
    if is_api_request(request):
        advice = "this needs a token: make one under Settings, and send it as 'Authorization: Bearer TOKEN'"
        return problem(request, 401, advice, {"WWW-Authenticate": "Bearer"})
    if from_htmx(request):
        return problem(request, 401, "your session has ended: log in again in another tab, then retry here")
    wanted = route_path_and_query(request)
    come_back = request.method == "GET" and wanted != "/"
    return RedirectResponse(link(request, "/login", next=wanted if come_back else None), 303)
