"""Read a language model's answer. A page may have swayed it, so it is trusted no more than the page."""

import json
import re
from typing import Any

from sitesift.document.text import normalise, shorten
from sitesift.errors import LanguageModelError
from sitesift.llm.prompts import Question
from sitesift.model.reviews import Review
from sitesift.notify.messages import without_controls

MAX_SENTENCE_LENGTH = 300
_MAX_READ = 2000  # Characters of a sentence.
_UNUSABLE = "its answer was not in the form that was asked for"
_VERDICTS = {"true": True, "yes": True, "false": False, "no": False}
_LINK = re.compile(r"\b(?:[a-z][a-z0-9+]{0,20}://|www\.)[^\s<>\"')\]]+", re.IGNORECASE)


def review_of(answer: str, question: Question) -> Review:
    """Only a clear "no" with a reason sets a change aside. Raises if the answer lacks what was asked."""
    values = _object_in(answer)
    summary = plain_sentence(values.get("summary")) if question.asks_summary else None
    # A weak model echoes a heading, or a removed sentence as if it still stood.
    is_echo = bool(summary and _letters(summary) in _letters(question.data))
    summary = None if is_echo else summary
    if not question.asks_verdict:
        if not summary:
            raise LanguageModelError("it only repeated the page's text" if is_echo else _UNUSABLE)
        return Review(summary=summary)
    reason = plain_sentence(values.get("reason"))
    is_relevant = _VERDICTS.get(str(values.get("relevant")).strip().lower())
    if is_relevant is None or not (is_relevant or reason):
        raise LanguageModelError(_UNUSABLE)
    return Review(summary=summary, set_aside=not is_relevant, reason=reason)


def plain_sentence(value: object) -> str | None:
    """One short line with no control codes and no links. None unless it is text with words in it."""
    if not isinstance(value, str):
        return None
    text = _LINK.sub("(a link)", normalise(without_controls(value[:_MAX_READ])))
    return shorten(text, MAX_SENTENCE_LENGTH) if any(map(str.isalpha, text)) else None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _object_in(answer: str) -> dict[str, Any]:
    """The one JSON object, less any thinking before it and any fence or prose around it."""
    answer = answer.rpartition("</think>")[2]
    if "<think>" in answer:  # It was cut off while thinking, and an object in there is only a draft.
        raise LanguageModelError(_UNUSABLE)
    try:
        values: dict[str, Any] = json.loads(answer[answer.index("{") : answer.rindex("}") + 1], strict=False)
    except (ValueError, RecursionError):
        raise LanguageModelError(_UNUSABLE) from None
    return values
