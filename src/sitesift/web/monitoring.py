"""The health check and the Prometheus metrics."""

from collections.abc import Iterator, Mapping
from typing import get_args

from fastapi import APIRouter, HTTPException, Response

from sitesift.errors import StoreError
from sitesift.service import State
from sitesift.web.context import WebService

router = APIRouter()


@router.get("/healthz")
@router.head("/healthz")
def health(service: WebService) -> dict[str, str]:
    """Needs no login, so the response gives no details."""
    try:
        service.watches.seconds_overdue()
    except StoreError:
        raise HTTPException(503, "the database does not answer: run 'sitesift doctor'") from None
    return {"status": "ok"}


@router.get("/metrics")
def metrics(service: WebService) -> Response:
    """The metrics come from the database, so they cover workers on other machines too."""
    states = {f'{{state="{state}"}}': service.watches.count(state=state) for state in get_args(State)}
    unread = service.events.count_unread()
    lines = [
        *_gauge("watches", "Watches, by state.", states),
        *_gauge(
            "check_lag_seconds",
            "How late the most overdue check is.",
            {"": service.watches.seconds_overdue()},
        ),
        *_gauge("unread_alerts", "Alerts in the inbox that have not been read.", {"": unread}),
        *_gauge(
            "pending_notifications", "Notifications not yet delivered.", {"": service.notifications.count()}
        ),
    ]
    return Response("".join(lines), media_type="text/plain; version=0.0.4")


def _gauge(name: str, meaning: str, by_labels: Mapping[str, float]) -> Iterator[str]:
    yield f"# HELP sitesift_{name} {meaning}\n# TYPE sitesift_{name} gauge\n"
    yield from (f"sitesift_{name}{labels} {value}\n" for labels, value in by_labels.items())
