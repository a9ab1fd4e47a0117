"""The few numbers that tell whether watching is keeping up."""

from sitesift.service import Service
from sitesift.store.watches import State

_STATES: tuple[State, ...] = ("active", "paused", "broken")


def watches_by_state(service: Service) -> dict[State, int]:
    return {state: service.watches.count(state=state) for state in _STATES}


def seconds_behind(service: Service) -> float:
    """How long the most overdue watch has been waiting for its check."""
    due_at = service.store.watches.next_due()
    return max(0.0, (service.clock() - due_at).total_seconds()) if due_at else 0.0
