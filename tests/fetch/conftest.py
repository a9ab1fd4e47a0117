import socket

import pytest

from tests.fetch.clients import Client
from tests.sites import Site


@pytest.fixture(autouse=True)
def looked_up(monkeypatch):
    """A fake resolver: names under .test lead to loopback, and no other name exists."""
    real, names = socket.getaddrinfo, []

    def resolve(host, port, *arguments, **options):
        names.append(host)
        if host.endswith(".test") or host in ("localhost", "2130706433"):
            host = "127.0.0.1"
        if host != "127.0.0.1":
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real(host, port, socket.AF_INET, socket.SOCK_STREAM)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return names


@pytest.fixture(scope="session")
def shared_client():
    """One for all tests, since a browser is slow to start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sitesift.fetch.routes.getproxies_environment", dict)
        client = Client()
    with client:
        yield client


@pytest.fixture
def fetch(shared_client):
    return shared_client.fetch


@pytest.fixture(params=["plain", "impersonate", "browser"])
def transport(request):
    """The options that choose each transport in turn."""
    return {} if request.param == "plain" else {request.param: True}


@pytest.fixture
def other():
    with Site() as site:
        yield site


@pytest.fixture
def secure(authority):
    with Site(tls=authority.server) as site:
        yield site
