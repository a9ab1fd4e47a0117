"""How long history is kept: a form on the Settings screen."""

from fastapi import APIRouter, Request, Response

from sitesift.render.summary import counted
from sitesift.service import Retention
from sitesift.web.context import WebService
from sitesift.web.forms import Text, whole_number
from sitesift.web.templating import page, redirect

router = APIRouter(prefix="/settings/retention")


@router.post("")
def save_retention(
    request: Request, service: WebService, days: Text = "", versions: Text = "", confirmed: Text = ""
) -> Response:
    """Save a policy. One that deletes versions is first shown with their number, to be confirmed."""
    retention = Retention.of(_number("days", days), _number("versions", versions))
    count = service.maintenance.versions_to_drop(retention)
    if count and not confirmed:
        return page(request, "settings_retention_confirm.html", retention=retention, count=count)
    service.maintenance.set_retention(retention)
    if retention is None:
        return redirect(request, "/settings", "Saved. Every version is kept.")
    outcome = f"{counted(count, 'version')} will be deleted." if count else "It deletes no version yet."
    return redirect(request, "/settings", f"Saved. {outcome}")


def _number(name: str, text: str) -> int | None:
    return whole_number(name, text) if text.strip() else None
