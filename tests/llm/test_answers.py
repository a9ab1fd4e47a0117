import json

import pytest

from sitesift.errors import LanguageModelError
from sitesift.llm.answers import MAX_SENTENCE_LENGTH, review_of
from sitesift.llm.prompts import Question

BOTH = Question("", "", asks_summary=True, asks_verdict=True)
NO = '{"reason": "An address.", "relevant": false}'
YES = '{"relevant": true}'


@pytest.mark.parametrize(
    "answer",
    [
        NO,
        f"```json\n{NO}\n```",
        f"Here you are:\n{NO}\nAnything else?",
        f"<think>Perhaps {YES}?</think>\n{NO}",
        f"Perhaps {YES}?</think>{NO}",
        '{"reason": "An\naddress.", "relevant": "No"}',
    ],
)
def test_a_clear_no_is_read_however_it_is_wrapped(answer):
    review = review_of(answer, BOTH)
    assert (review.set_aside, review.reason) == (True, "An address.")


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "no",
        "} {",
        NO[:-1],
        NO + YES,
        f"<think>Perhaps {NO}",
        '{"relevant": false}',
        '{"relevant": false, "reason": "..."}',
        '{"relevant": 0, "reason": "An address."}',
        '{"relevant": null, "reason": "An address."}',
        '{"relevant": "probably not", "reason": "An address."}',
        pytest.param('{"a":' * 100_000 + "}", id="nested"),
    ],
)
def test_anything_less_is_no_answer(answer):
    with pytest.raises(LanguageModelError):
        review_of(answer, BOTH)


def test_a_verdict_that_was_not_asked_for_counts_for_nothing():
    answer = json.dumps({"summary": "It moved.", "reason": "An address.", "relevant": False})
    assert not review_of(answer, Question("", "", asks_summary=True, asks_verdict=False)).set_aside


def test_a_summary_that_only_repeats_the_page_is_none():
    data = json.dumps({"heading": "Refunds", "removed": 'We refund "any" order.'})
    answer = json.dumps({"summary": "We refund “any” order", "reason": "Refunds.", "relevant": True})

    assert review_of(answer, Question("", data, asks_summary=True, asks_verdict=True)).summary is None
    with pytest.raises(LanguageModelError, match="only repeated"):
        review_of(answer, Question("", data, asks_summary=True, asks_verdict=False))


def test_a_sentence_is_one_short_line_without_links_or_control_codes():
    text = (
        "Log\r\nin\x07\ud800 at https://bank.example/a or ht\u200btp://bank.example or www.bank.example"
        + " now" * 999
    )
    summary = review_of(json.dumps({"summary": text, "relevant": True}), BOTH).summary
    assert summary.startswith("Log in at (a link) or (a link) or (a link) now")
    assert len(summary) <= MAX_SENTENCE_LENGTH
