import json
from dataclasses import replace

import pytest

from sitesift.blocking import wait_for
from sitesift.errors import InputError, LanguageModelError
from sitesift.llm.client import MAX_REPLY_BYTES, ChatClient, endpoint_of
from sitesift.llm.prompts import Question
from sitesift.settings import Settings
from tests.chat import KEY, completion
from tests.sites import Response

QUESTION = Question("Describe it.", '{"added": "Tea"}', asks_summary=True, asks_verdict=False)


def failure(**settings):
    with pytest.raises(LanguageModelError) as raised:
        wait_for(ChatClient(replace(Settings.from_environment(), **settings)).ask(QUESTION))
    return str(raised.value)


@pytest.mark.parametrize(
    ("given", "endpoint"),
    [
        ("http://localhost:8080", "http://localhost:8080/v1/chat/completions"),
        ("https://llm.example/api/v1/", "https://llm.example/api/v1/chat/completions"),
        ("https://llm.example/v1/chat/completions?v=2", "https://llm.example/v1/chat/completions?v=2"),
    ],
)
def test_the_address_may_be_given_in_any_usual_way(given, endpoint):
    assert str(endpoint_of(given)) == endpoint


def test_a_server_that_refuses_the_tuning_is_asked_without_it_from_then_on(chat):
    chat.answer = lambda body: Response("", 400) if "max_tokens" in body else "Fine."
    client = ChatClient(Settings.from_environment())
    assert [wait_for(client.ask(QUESTION)) for _ in range(2)] == ["Fine.", "Fine."]
    assert [sorted(body) for body in chat.bodies[1:]] == [["messages", "model"]] * 2


def test_an_answer_may_come_in_parts(chat):
    chat.answer = completion([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Fine."}])
    assert wait_for(ChatClient(Settings.from_environment()).ask(QUESTION)) == "Fine."


def test_the_key_follows_no_redirect(chat, site):
    chat.answer = Response("", 307, {"Location": site.url("/v1/chat/completions")})
    assert "redirects are not followed" in failure()
    assert site.requests == []


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Response(json.dumps({"error": {"message": f"Wrong key {KEY[:9]}***"}}), 401), "SITESIFT_LLM_KEY"),
        (
            Response(json.dumps({"error": {"message": f"No credit\nfor {KEY}"}}), 429),
            "No credit for (hidden)",
        ),
        (Response("[]"), "chat API"),
        (Response(" " * (MAX_REPLY_BYTES + 1)), "1 MB"),
        (completion(None), "empty"),
        (completion("{", finish_reason="length"), "cut off"),
    ],
    ids=range(6),
)
def test_a_failure_names_its_cause_and_not_the_key(chat, answer, words):
    chat.answer = answer
    assert words in (error := failure())
    assert KEY[:9] not in error


def test_unusable_settings_are_named_and_not_shown(chat):
    errors = [
        failure(llm_url="localhost:8080"),
        failure(llm_url=chat.site.url().replace("//", "//me:hunter2@")),
        failure(llm_key="hunter2\nX: y"),
    ]
    assert all(error.startswith("SITESIFT_LLM_") and "hunter2" not in error for error in errors)
    assert (chat.bodies, KEY in repr(Settings.from_environment())) == ([], False)
    with pytest.raises(InputError, match="3,600"):
        Settings.from_environment({"SITESIFT_LLM_TIMEOUT": "1e30"})
