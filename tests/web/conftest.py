import shutil
from contextlib import ExitStack
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from fastapi.testclient import TestClient

from sitesift.service import Service
from sitesift.service.internal import store_of
from sitesift.settings import Settings
from sitesift.web.app import create_app
from tests.web.helpers import serving_in_background

_ORIGIN = "http://127.0.0.1"
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def service(site, clock):
    """The owner's service. Of all private addresses, the web app may name only that of `site`."""
    settings = replace(Settings.from_environment(), allow_private=f"127.0.0.1:{site.port}")
    with Service.open(settings=settings, clock=clock) as service:
        yield service


@pytest.fixture
def client_with(service):
    """Make a client of an app with other settings, on the same database. It posts as our own pages do."""
    with ExitStack() as stack:

        def make(host="127.0.0.1", **settings):
            other = Service(store_of(service), replace(service.settings, **settings), service.clock)
            app = create_app(other, host=host)
            return stack.enter_context(TestClient(app, base_url=_ORIGIN, headers={"Origin": _ORIGIN}))

        yield make


@pytest.fixture
def client(client_with):
    return client_with()


@pytest.fixture
def app_url(service):
    with serving_in_background(service) as url:
        yield url


@pytest.fixture(scope="module")
def chromium():
    """Closed after each module: while Playwright is open, its thread cannot run another event loop."""
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("there is no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[*_QUIET, "--no-first-run"])


@pytest.fixture
def device():
    """Parametrize it for another screen."""
    return {"viewport": {"width": 1280, "height": 800}}


@pytest.fixture
def tab(chromium, app_url, device):
    """A tab on the app. A script error, a breach of a CSP or a request off loopback fails the test."""
    faults = []

    def refuse(route):
        faults.append(f"requested {route.request.url}")
        route.abort()

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with chromium.new_context(base_url=app_url, **device) as context:
        context.set_default_timeout(15_000)
        context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", refuse)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", note)
        yield tab
    assert faults == []
