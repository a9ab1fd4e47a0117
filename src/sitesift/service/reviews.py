"""What front ends need to know of the language model. `engine/reviews.py` is what asks it."""

from collections.abc import Iterable

from sitesift.blocking import wait_for
from sitesift.check.options import effective_options
from sitesift.llm.circuit_breaker import CircuitBreaker
from sitesift.model.history import Event, EventType
from sitesift.model.options import Delivery
from sitesift.model.times import Clock
from sitesift.model.watches import Watch
from sitesift.service.routing import Report
from sitesift.settings import Settings
from sitesift.store import Store

NO_MODEL = "no language model is set up, so every change will alert, with no summary: set SITESIFT_LLM_URL"


def model_remarks(options: Delivery, settings: Settings) -> list[str]:
    """For whoever sets these options."""
    return [NO_MODEL] if options.uses_llm and not settings.llm_url else []


def report_model(before: Delivery, after: Delivery, settings: Settings, report: Report) -> None:
    """Say so if an edit asks for a model, and there is none."""
    if (before.about, before.summarize) != (after.about, after.summarize):
        for remark in model_remarks(after, settings):
            report(f"{remark[0].upper()}{remark[1:]}.")


class Reviews:
    def __init__(self, store: Store, settings: Settings, clock: Clock) -> None:
        self._store, self._settings, self._clock = store, settings, clock
        self.breaker = CircuitBreaker(clock)

    def settled(self, alerts: Iterable[tuple[Event, Watch]]) -> list[tuple[Event, Watch]]:
        """Less those that the model may still be reading. A feed could not take one back."""
        from sitesift.engine.reviews import longest_review  # Slow to import.

        since, defaults = self._clock() - longest_review(self._settings), self._store.defaults.all()
        return [
            (event, watch)
            for event, watch in alerts
            if event.llm
            or event.type is not EventType.CHANGED
            or event.at <= since
            or not effective_options(watch, defaults, self._settings).options.uses_llm
        ]

    def count_watches(self) -> int:
        """Of those that ask for a model."""
        defaults = self._store.defaults.all()
        effective = (effective_options(one, defaults, self._settings) for one in self._store.watches.search())
        return sum(each.options.uses_llm for each in effective)

    def judges_samples_right(self) -> bool:
        from sitesift.llm.probe import judges_samples_right  # Slow to import.

        return wait_for(judges_samples_right(self._settings, self._clock))
