"""Refuse a request body that is too large, with the app's usual error response."""

from http import HTTPStatus

from fastapi import Request
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY, RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sitesift.web.errors import problem
from sitesift.web.formatting import size

MAX_REQUEST_BYTES = 2_000_000  # A route for uploads states its own `max_body_size`.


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
