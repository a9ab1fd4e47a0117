"""Have a language model read change alerts, after their checks are committed.

The process that made a check asks, once. Meanwhile the alert's messages are in the outbox under a lease. If
that process dies, the lease runs out and they go out as they are.
"""

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from sitesift.check.notices import reviewed
from sitesift.errors import LanguageModelError, StoreError
from sitesift.llm.answers import review_of
from sitesift.llm.circuit_breaker import CircuitBreaker
from sitesift.llm.client import ChatClient, ChatServerError, ChatTimeoutError
from sitesift.llm.prompts import NOT_WHOLE, Question, question_for
from sitesift.model.outcomes import CheckResult, Outcome
from sitesift.model.reviews import Review, ReviewRequest
from sitesift.model.times import Clock
from sitesift.settings import Settings
from sitesift.store import Store

NOT_SET_UP = "none is set up, as SITESIFT_LLM_URL is empty"
STOPPED = "sitesift was stopped before it answered"
MAX_REQUESTS_AT_ONCE = 2  # A local server that is asked more only answers each later.
MAX_TIME_LIMITS_QUEUED = 4  # How long an alert waits for its turn.
_TIME_TO_SAVE = timedelta(seconds=20)


def longest_review(settings: Settings) -> timedelta:
    return timedelta(seconds=(MAX_TIME_LIMITS_QUEUED + 1) * settings.llm_timeout) + _TIME_TO_SAVE


class Reviewer:
    """Asks the model about the alerts of one run of checks, a few at a time and within the budget."""

    def __init__(self, store: Store, settings: Settings, clock: Clock, breaker: CircuitBreaker) -> None:
        self._store, self._settings, self._clock, self._breaker = store, settings, clock, breaker
        self._client = ChatClient(settings)
        self._slots = asyncio.Semaphore(MAX_REQUESTS_AT_ONCE)
        self._max_wait = MAX_TIME_LIMITS_QUEUED * settings.llm_timeout

    def holding(self, outcome: Outcome) -> Outcome:
        """The outcome, with its alert's messages held for as long as its review may take."""
        if outcome.review is None:
            return outcome
        until = self._clock() + longest_review(self._settings)
        return replace(outcome, review=replace(outcome.review, held_until=until))

    async def review(self, request: ReviewRequest, result: CheckResult) -> CheckResult:
        """Save what the model says and release the messages. Whatever the model does becomes a result."""
        try:
            review = await self._ask(request)
        except asyncio.CancelledError:
            with suppress(StoreError):  # The lease then has to run out.
                await self._save(request, Review(error=STOPPED))
            raise
        except Exception as error:  # noqa: BLE001 (the plain alert must go out)
            review = Review(error=_explained(error))
        if not await self._save(request, review):
            return result
        return replace(result, llm=review, alert=not review.set_aside)

    async def _save(self, request: ReviewRequest, review: Review) -> bool:
        revised = partial(reviewed, review=review)
        return await asyncio.to_thread(self._store.reviews.save, request, review, revised)

    async def _ask(self, request: ReviewRequest) -> Review:
        if not self._settings.llm_url:
            raise LanguageModelError(NOT_SET_UP)
        question = question_for(request)
        try:
            await asyncio.wait_for(self._slots.acquire(), self._max_wait)
        except TimeoutError:
            raise LanguageModelError(f"it was busy with other alerts for {self._max_wait:g} s") from None
        try:
            review = review_of(await self._answer(question), question)
        finally:
            self._slots.release()
        return replace(review, error=NOT_WHOLE) if request.about and not question.asks_verdict else review

    async def _answer(self, question: Question) -> str:
        self._breaker.raise_if_paused()
        budget = self._settings.llm_daily_requests
        if not await asyncio.to_thread(self._store.reviews.spend_request, budget):
            raise LanguageModelError(f"today's {budget:,} requests are used: see SITESIFT_LLM_DAILY_REQUESTS")
        try:
            answer = await self._client.ask(question)
        except ChatServerError as error:
            self._breaker.failed(str(error), timed_out=isinstance(error, ChatTimeoutError))
            raise
        self._breaker.succeeded()
        return answer


def _explained(error: Exception) -> str:
    """The text of an unexpected error might hold the key."""
    return str(error) if isinstance(error, LanguageModelError) else f"unexpected {type(error).__name__}"
