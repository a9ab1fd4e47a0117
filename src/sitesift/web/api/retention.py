"""How long versions are kept."""

from fastapi import APIRouter
from pydantic import Field

from sitesift.service import Retention as RetentionPolicy
from sitesift.web.api.models import RequestBody
from sitesift.web.context import WebService

router = APIRouter(prefix="/retention")


class Retention(RequestBody):
    """A version stays if either number keeps it. With both null, every version does."""

    days: int | None = None
    versions: int | None = Field(default=None, description="The newest of each page.")


@router.get("")
def get_retention(service: WebService) -> Retention:
    kept = service.maintenance.retention()
    return Retention(days=kept.days or None, versions=kept.versions) if kept else Retention()


@router.put("")
def set_retention(service: WebService, body: Retention) -> Retention:
    """Versions beyond it are dropped for good within the hour, unless they are pinned."""
    given = body.model_dump(exclude_none=True)
    service.maintenance.set_retention(RetentionPolicy(**given) if given else None)
    return get_retention(service)
