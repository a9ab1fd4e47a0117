"""A stand-in for a language model's server, which speaks OpenAI's chat API on loopback."""

import json
import threading

import pytest

from tests.sites import Response, Site

KEY = "sk-stand-in-4f9a1c77e2"
SUMMARY = "Refunds now take longer."
FITS = {"summary": SUMMARY, "reason": "It is about refunds.", "relevant": True}
DOES_NOT_FIT = {"summary": "The shop has moved.", "reason": "It is only an address.", "relevant": False}


def completion(content, **choice):
    return Response(
        json.dumps({"choices": [{"message": {"role": "assistant", "content": content}} | choice]})
    )


class ChatServer:
    """A change fits if it speaks of refunds or money, unless `answer` is set: JSON, text or a Response."""

    def __init__(self, site):
        self.site, self.answer = site, None
        self.asked, self.may_answer = threading.Event(), threading.Event()
        self.may_answer.set()
        site["/v1/chat/completions"] = self._receive

    def _receive(self, request):
        self.asked.set()
        self.may_answer.wait(60)
        body = json.loads(request.body)
        answer = self.answer(body) if callable(self.answer) else self.answer
        if answer is None:
            data = body["messages"][-1]["content"].lower()
            answer = FITS if "refund" in data or "money" in data else DOES_NOT_FIT
        if isinstance(answer, Response):
            return answer
        return completion(answer if isinstance(answer, str) else json.dumps(answer))

    @property
    def bodies(self):
        return [json.loads(request.body) for request in self.site.requests]

    @property
    def blocks(self):
        """Those of the last request."""
        return list(map(json.loads, self.bodies[-1]["messages"][-1]["content"].splitlines()[:-2]))


@pytest.fixture
def chat(monkeypatch):
    """Name it before any fixture that reads the settings."""
    with Site() as site:
        monkeypatch.setenv("SITESIFT_LLM_URL", site.url("/v1"))
        monkeypatch.setenv("SITESIFT_LLM_MODEL", "small")
        monkeypatch.setenv("SITESIFT_LLM_KEY", KEY)
        server = ChatServer(site)
        yield server
        server.may_answer.set()
