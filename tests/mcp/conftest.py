import json

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client

from sitesift.mcp import create_server
from sitesift.service import Service


class Agent:
    """Calls tools through the SDK's client."""

    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def __call__(self, tool, **arguments):
        is_error, text = self._call(tool, arguments)
        assert not is_error, text
        return json.loads(text)

    def refused(self, tool, **arguments):
        is_error, text = self._call(tool, arguments)
        assert is_error, text
        return text

    def parts(self, tool, key, **arguments):
        """What each of the paged answers has under `key`."""
        offset = 0
        while offset is not None:
            answer = self(tool, **arguments, offset=offset)
            offset = answer["next_offset"]
            yield answer["untrusted"][key]

    def _call(self, tool, arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        [content] = result.content
        assert len(content.text) < 11_000, "every answer is small"
        return result.is_error, content.text


@pytest.fixture
def service(site, clock, monkeypatch):
    """The owner's service. Of all private addresses, an agent may name only that of `site`."""
    monkeypatch.setenv("SITESIFT_ALLOW_PRIVATE", f"127.0.0.1:{site.port}")
    with Service.open(clock=clock) as service:
        yield service


@pytest.fixture
def agent(service):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(create_server(service))) as client,
    ):
        yield Agent(portal, client)
