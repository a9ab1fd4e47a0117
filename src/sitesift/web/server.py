"""Serve the app, with the scheduler beside it, until Ctrl-C or SIGTERM."""

import errno
import logging
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

import uvicorn

from sitesift.errors import InputError, StoreError
from sitesift.runners.local import running_in_background
from sitesift.service import Service
from sitesift.web.app import create_app
from sitesift.web.context import AppContext

log = logging.getLogger(__name__)

_LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1", "": "127.0.0.1"}
_SHUTDOWN_SECONDS = 3
# A request gives up the interpreter at each row that it reads, and then waits this long for a thread that is
# reading a page. In place of Python's 5 ms, it made the inbox a fifth quicker and cost the checks nothing.
_SWITCH_INTERVAL_SECONDS = 0.001


def serve(
    service: Service,
    *,
    host: str = "127.0.0.1",
    port: int,
    scheduler: bool = True,
    ready: Callable[[str], object],
) -> None:
    """Blocks, in the main thread. `ready` is given the app's URL once it can be opened."""
    server, listener, url = prepare(service, host, port)
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
    # uvicorn raises the signal again once it has stopped. SIGTERM must then let checks finish too.
    former = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with (
            suppress(KeyboardInterrupt),
            listener,
            _announced(service, url, host),
            running_in_background(service) if scheduler else nullcontext(),
        ):
            ready(url)
            server.run([listener])
    finally:
        signal.signal(signal.SIGTERM, former)


def prepare(service: Service, host: str, port: int) -> tuple[uvicorn.Server, socket.socket, str]:
    """The server, not yet running, with its listening socket and the app's URL."""
    app = create_app(service, host=host)
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="warning",
        access_log=False,  # The URL of a feed holds its token.
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    listener = _listen(host, port)
    context: AppContext = app.state.context
    name = _LOOPBACK_OF_WILDCARD.get(host, host)
    direct = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
    return uvicorn.Server(config), listener, f"{context.location.origin or direct}{context.location.prefix}/"


@contextmanager
def _announced(service: Service, url: str, host: str) -> Iterator[None]:
    """Tell every process that sends this database's notifications where to link to."""
    is_public = bool(service.settings.public_url)
    # Listening on every address, it cannot tell which of them, or which port of a container, people open.
    if not is_public and host in _LOOPBACK_OF_WILDCARD:
        log.warning("notifications will not link to the app: set SITESIFT_PUBLIC_URL to the address you use")
        url = ""
    service.notifications.announce_app_url(url.removesuffix("/"))
    try:
        yield
    finally:
        if not is_public:  # A public URL outlasts a restart, and another server may answer there.
            with suppress(StoreError):
                service.notifications.announce_app_url("")


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is taken, perhaps by another sitesift: choose one with --port"
            ) from None
        reason = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise InputError(
            f"cannot listen on {host}, port {port} ({reason}): check --host and --port"
        ) from None
    # Connections inherit this. Without it, each small response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
