"""How long history is kept: a form on the Settings screen."""

from fastapi import APIRouter, Request, Response

from sitesift.service import Retention
from sitesift.web.context import WebService
from sitesift.web.forms import Text, whole_number
from sitesift.web.templating import redirect

router = APIRouter(prefix="/settings/retention")


@router.post("")
def save_retention(request: Request, service: WebService, days: Text = "", versions: Text = "") -> Response:
    given = {
        name: whole_number(name, text)
        for name, text in (("days", days), ("versions", versions))
        if text.strip()
    }
    service.maintenance.set_retention(Retention(**given) if given else None)
    outcome = "Older versions will be dropped." if given else "Every version is kept."
    return redirect(request, "/settings", f"Saved. {outcome}")
