"""A client of OpenAI's chat API, which local servers speak too."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from yarl import URL

from sitesift.errors import FetchError, LanguageModelError
from sitesift.fetch.failures import CertificateError
from sitesift.fetch.plain import PlainTransport
from sitesift.fetch.routes import Router
from sitesift.fetch.transport import Request, Response, parse_url
from sitesift.llm.answers import plain_sentence
from sitesift.llm.prompts import Question
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.url_secrets import HIDDEN
from sitesift.settings import Settings

MAX_REPLY_BYTES = 1_000_000
# Some hosted models refuse one or the other. The tokens leave room for a model that thinks first.
# No `response_format` is sent: it makes a model that cannot do the task give well-formed, invented answers.
_TUNING = {"temperature": 0, "max_tokens": 2000}
_BAD_REQUEST = (400, 422)
_PATH = "/chat/completions"
_OWNERS_CHOICE = AddressPolicy(allows_all=True)
_MIN_SECRET_LENGTH = 8  # A shorter key is a dummy such as "none", which would be found in any sentence.
_ADVICE = {
    401: "check SITESIFT_LLM_KEY",
    403: "check SITESIFT_LLM_KEY",
    404: "check SITESIFT_LLM_URL and SITESIFT_LLM_MODEL",
}


class ChatServerError(LanguageModelError):
    """The server gave no answer."""


class ChatTimeoutError(ChatServerError):
    """It gave none within the time limit."""


class ChatClient:
    """Neither its errors nor its answers hold the key."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tuning = _TUNING

    async def ask(self, question: Question) -> str:
        seconds = self._settings.llm_timeout
        try:
            async with asyncio.timeout(seconds):
                response = await self._post(question, tuning := self._tuning)
                if tuning and response.status in _BAD_REQUEST:
                    response = await self._post(question, {})
                    self._tuning = {} if response.ok else self._tuning
        except TimeoutError:
            advice = "raise SITESIFT_LLM_TIMEOUT, or try another model"
            raise ChatTimeoutError(f"no answer came in {seconds:g} s: {advice}") from None
        except CertificateError:
            raise ChatServerError("its certificate is not trusted: add its CA to the system's") from None
        except FetchError as error:
            raise ChatServerError(str(error)) from None
        if not response.ok:
            raise ChatServerError(self._refusal(response))
        return self._without_key(_content_of(response))

    async def _post(self, question: Question, tuning: dict[str, int]) -> Response:
        """It follows no redirect, so the key goes nowhere else."""
        model, key = self._settings.llm_model, self._settings.llm_key
        messages = [
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.data},
        ]
        body = json.dumps({"messages": messages, **({"model": model} if model else {}), **tuning})
        headers = {"Content-Type": "application/json", "Accept": "application/json", "User-Agent": "sitesift"}
        if not (key.isascii() and key.isprintable()):
            raise LanguageModelError("SITESIFT_LLM_KEY has characters that no key has: copy it again")
        if key:
            headers["Authorization"] = f"Bearer {key}"
        url = endpoint_of(self._settings.llm_url)
        request = Request(
            url, "POST", headers, body.encode(), _OWNERS_CHOICE, FetchOptions(), MAX_REPLY_BYTES
        )
        transport = PlainTransport(Router())
        try:
            return await transport.send(request)
        finally:
            await transport.close()

    def _refusal(self, response: Response) -> str:
        # A server's own words are passed on only where they are needed, as those on a key may quote a part.
        detail = _ADVICE.get(response.status)
        if response.location:
            detail = "redirects are not followed, so give the final address in SITESIFT_LLM_URL"
        elif not detail:
            detail = plain_sentence(self._without_key(_error_of(response))) or "try again later"
        return f"its server answered HTTP {response.status}: {detail}"

    def _without_key(self, text: str) -> str:
        key = self._settings.llm_key
        return text.replace(key, HIDDEN) if len(key) >= _MIN_SECRET_LENGTH else text


def endpoint_of(base_url: str) -> URL:
    """Where chats go. A bare server gets the usual /v1."""
    try:
        url = parse_url(base_url)
    except FetchError:
        raise LanguageModelError(
            "SITESIFT_LLM_URL is no URL: give one like http://localhost:8080/v1"
        ) from None
    if url.user or url.password:
        raise LanguageModelError("SITESIFT_LLM_URL has a login in it: give the key in SITESIFT_LLM_KEY")
    base = url.raw_path.rstrip("/").removesuffix(_PATH) or "/v1"
    return url.with_path(base + _PATH, encoded=True).with_query(url.query)


def _content_of(response: Response) -> str:
    match _json_of(response):
        case {"choices": [{"finish_reason": "length"}, *_]}:
            raise LanguageModelError("its answer ran on until it was cut off")
        case {"choices": [{"message": {"content": str(text)}}, *_]}:
            return text
        case {"choices": [{"message": {"content": list(parts)}}, *_]}:
            return "".join(str(part.get("text", "")) for part in parts if isinstance(part, dict))
        case {"choices": list()}:
            raise LanguageModelError("its answer was empty")
    raise ChatServerError("its server does not answer as OpenAI's chat API does: check SITESIFT_LLM_URL")


def _error_of(response: Response) -> str:
    match _json_of(response):
        case {"error": {"message": str(message)}} | {"error": str(message)} | {"message": str(message)}:
            return message
    return ""


def _json_of(response: Response) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(response.body)
