"""Slow down the guessing of the password."""

import math
import time
from collections import deque

MAX_TRIES = 5
# Bounds a guesser with many addresses. People who are logged in, and tokens, are not affected.
MAX_TRIES_IN_ALL = 30
WINDOW_SECONDS = 60


class Throttle:
    """Limits login tries, on the event loop only. A try counts from its start, so parallel ones count."""

    def __init__(self) -> None:
        self._tries: deque[tuple[float, str]] = deque()

    def admit(self, client: str) -> int:
        """Count a try and return 0, or else return the seconds to wait."""
        moment = time.monotonic()
        while self._tries and self._tries[0][0] <= moment - WINDOW_SECONDS:
            self._tries.popleft()
        own = [at for at, who in self._tries if who == client]
        if len(own) < MAX_TRIES and len(self._tries) < MAX_TRIES_IN_ALL:
            self._tries.append((moment, client))
            return 0
        oldest = own[0] if len(own) >= MAX_TRIES else self._tries[0][0]
        return math.ceil(oldest + WINDOW_SECONDS - moment)

    def forgive(self, client: str) -> None:
        self._tries = deque(entry for entry in self._tries if entry[1] != client)
