"""For tests that send made-up addresses: the process then reaches the test's own site and nothing else."""

import socket
import sys
import threading
from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def reaching_only(port):
    """No name resolves, and any other address is refused before a connection is tried."""
    resolve, connect = socket.getaddrinfo, socket.socket.connect
    threads_before = set(threading.enumerate())

    def fake_resolve(host, *rest, **keywords):
        if host != "127.0.0.1":
            raise socket.gaierror(socket.EAI_NONAME, "no name is known in this test")
        return resolve(host, *rest, **keywords)

    def fake_connect(sock, address):
        if tuple(address[:2]) != ("127.0.0.1", port):
            raise ConnectionRefusedError("no address is open in this test")
        return connect(sock, address)

    def refuse(*_):
        raise PermissionError("nothing is sent this way in this test")

    with (
        patch.multiple(socket, getaddrinfo=fake_resolve, gethostbyname=refuse, gethostbyaddr=refuse),
        patch.multiple(socket.socket, connect=fake_connect, connect_ex=refuse, sendto=refuse, create=True),
        _without(
            "curl_cffi", "playwright.async_api", "sitesift.fetch.curl", "sitesift.fetch.browser.renderer"
        ),
    ):
        try:
            yield
        finally:
            for thread in set(threading.enumerate()) - threads_before:
                if thread.name in ("sitesift-check", "sitesift-gather"):
                    thread.join()


@contextmanager
def _without(*modules):
    """These have sockets of their own. To the app, their extras are then not installed."""
    before = {name: sys.modules[name] for name in modules if name in sys.modules}
    sys.modules.update(dict.fromkeys(modules))
    try:
        yield
    finally:
        for name in modules:
            del sys.modules[name]
        sys.modules.update(before)
