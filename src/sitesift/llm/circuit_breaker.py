"""Stop asking a language model's server for a while once it fails, so that alerts do not wait for it."""

from datetime import timedelta

from sitesift.errors import LanguageModelError
from sitesift.model.times import Clock

MAX_FAILURES_IN_A_ROW = 3
PAUSE = timedelta(minutes=1)  # After those, or after one timeout.


class CircuitBreaker:
    """It outlives a run of checks, since a program that hands in pages makes a run for each."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._failures_in_a_row = 0
        self._paused_until = clock()
        self._error = ""  # The one that began the pause.

    def raise_if_paused(self) -> None:
        if self._clock() < self._paused_until:
            raise LanguageModelError(self._error)

    def succeeded(self) -> None:
        self._failures_in_a_row = 0

    def failed(self, error: str, *, timed_out: bool) -> None:
        self._failures_in_a_row += 1
        if timed_out or self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            self._error, self._paused_until = error, self._clock() + PAUSE
