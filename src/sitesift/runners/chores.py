"""Housekeeping that every kind of runner does."""

from sitesift.model.times import now
from sitesift.monitor.service import Service
from sitesift.rules.schedule import spread

_AT_ONCE = 2000


def spread_backlog(service: Service) -> None:
    """After downtime everything is overdue. Checked all at once, it would stay bunched for good."""
    watches, moment = service.store.watches, now()
    ids = [watch_id for watch_id, _ in watches.due(moment)]
    overdue = [
        (watch.id, watch.options.every)
        for start in range(0, len(ids), _AT_ONCE)
        for watch in watches.get_many(ids[start : start + _AT_ONCE])
        if watch.checked_at
    ]
    watches.reschedule(spread(overdue, moment))
