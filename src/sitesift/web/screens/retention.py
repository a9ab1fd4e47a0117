"""How long history is kept: a form on the Settings screen."""

from fastapi import APIRouter, Request, Response

from sitesift.render.summary import counted
from sitesift.service import Retention
from sitesift.web.context import WebService
from sitesift.web.forms import PostedForm, whole_number
from sitesift.web.merging import FormSnapshot, merged
from sitesift.web.templating import NOTHING_CHANGED, page, redirect

router = APIRouter(prefix="/settings/retention")


def retention_snapshot(retention: Retention | None) -> FormSnapshot:
    days = retention.days if retention else 0
    versions = retention.versions if retention and not retention.by_age_alone else 0
    return FormSnapshot({"days": str(days or ""), "versions": str(versions or "")})


@router.post("")
def save_retention(request: Request, service: WebService, form: PostedForm) -> Response:
    """Save a policy. One that deletes versions is first shown with their number, to be confirmed."""
    before = service.maintenance.retention()
    now = retention_snapshot(before)
    typed = now.values | merged(form, {name: form.get(name, "").strip() for name in now.values}, now)
    retention = Retention.of(_number("days", typed["days"]), _number("versions", typed["versions"]))
    if retention == before:
        return redirect(request, "/settings", NOTHING_CHANGED, "info")
    count = service.maintenance.versions_to_drop(retention)
    agreed = whole_number("count", form.get("count", str(count))) if form.get("confirmed") else 0
    if count > agreed:
        confirm = "settings_retention_confirm.html"
        return page(request, confirm, retention=retention, count=count, typed=typed, snapshot=now)
    service.maintenance.set_retention(retention)
    if retention is None:
        return redirect(request, "/settings", "Saved. Every version is kept.")
    outcome = f"{counted(count, 'version')} will be deleted." if count else "It deletes no version yet."
    return redirect(request, "/settings", f"Saved. {outcome}")


def _number(name: str, text: str) -> int | None:
    return whole_number(name, text) if text else None
