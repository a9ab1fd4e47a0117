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


class RetentionChange(Retention):
    """A policy, and what it costs."""

    versions_to_drop: int = Field(
        default=0, description="How many versions it drops now.", json_schema_extra={"readOnly": True}
    )


@router.get("")
def get_retention(service: WebService) -> Retention:
    return _described(service.maintenance.retention())


@router.put("")
def set_retention(service: WebService, body: RetentionChange, dry_run: bool = False) -> RetentionChange:
    """Versions beyond it are dropped for good within the hour, unless they are pinned.

    With `dry_run` nothing is saved, and the answer only says how many.
    """
    policy = RetentionPolicy.of(body.days, body.versions)
    count = service.maintenance.versions_to_drop(policy)
    if not dry_run:
        service.maintenance.set_retention(policy)
    return RetentionChange(**_described(policy).model_dump(), versions_to_drop=count)


def _described(policy: RetentionPolicy | None) -> Retention:
    return Retention(days=policy.days or None, versions=policy.versions) if policy else Retention()
