"""Turn errors into responses: JSON for programs, a line of text for htmx, and a page for a browser."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY, RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sitesift.errors import InputError, NotFoundError, SitesiftError, StoreError
from sitesift.web.context import from_htmx, route_path
from sitesift.web.formatting import sentence, size
from sitesift.web.merging import ConflictError
from sitesift.web.templating import page

# Any other error is about a page or a target that the request named: 422.
_STATUSES = {InputError: 400, NotFoundError: 404, StoreError: 503}
_NOTHING_HERE = "there is nothing at this address: it may have been removed"
MAX_REQUEST_BYTES = 2_000_000  # A route for uploads states its own `max_body_size`.


def handle_errors(app: FastAPI) -> None:
    for error in (SitesiftError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(error, _answer)


def is_api_request(request: Request) -> bool:
    return route_path(request).startswith(("/api/", "/feeds/", "/metrics", "/healthz"))


def problem(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    response: Response
    if is_api_request(request):
        response = JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
    elif from_htmx(request):
        response = PlainTextResponse(sentence(message).encode(errors="replace"), status)
    else:
        title = HTTPStatus(status).phrase
        response = page(request, "problem.html", status=status, title=title, message=message)
    response.headers.update(headers or {})
    return response


def _answer(request: Request, error: Exception) -> Response:
    match error:
        case ConflictError():  # app.js then offers the choice.
            return problem(request, 409, str(error), {"HX-Trigger": json.dumps({"conflict": error.ticket})})
        case SitesiftError():
            status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)
            return problem(request, status, str(error))
        case HTTPException():
            message = _NOTHING_HERE if error.status_code == HTTPStatus.NOT_FOUND else error.detail
            return problem(request, error.status_code, message, error.headers)
        case RequestValidationError():  # What was sent is not repeated: it may be a secret.
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"][1:] or first["loc"]))
            return problem(request, 422, f"{name}: {first['msg']}")
    return problem(request, 500, "sitesift failed here: its log has the details, so please report them")


class BodyLimit:
    """Wraps Starlette's limit, which responds with bare text and bypasses the error handlers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = RequestBodyLimitMiddleware(app, MAX_REQUEST_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit = 0

        async def send_unless_too_large(message: Message) -> None:
            nonlocal limit
            if message.get("status") == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                limit = scope[MAX_BODY_SIZE_SCOPE_KEY]
            if not limit:
                await send(message)

        await self._app(scope, receive, send_unless_too_large)
        if limit:
            advice = f"this is over the {size(limit)} that sitesift takes here: send less at a time"
            await problem(Request(scope), 413, advice)(scope, receive, send)
