import pytest
import requests


@pytest.fixture
def posted(monkeypatch):
    """The bodies that Apprise would have sent to a service on the internet."""
    bodies = []

    def answer(session, request, **options):
        bodies.append(request.body)
        reply = requests.Response()
        reply.status_code = 200
        reply._content = b"ok" if "hooks.slack.com" in request.url else b'{"ok": true}'
        return reply

    monkeypatch.setattr(requests.Session, "send", answer)
    return bodies
