"""The Visual view of the Compare screen: two screenshots, one over the other."""

from fastapi import APIRouter, Request, Response

from sitesift.errors import SitesiftError
from sitesift.render.summary import summarize_visual
from sitesift.web.context import NamedWatch, WebService
from sitesift.web.downloads import screenshot_download
from sitesift.web.formatting import sentence
from sitesift.web.templating import page

router = APIRouter(prefix="/watches/{watch_id}")

_VIEW = "compare_visual.html"


@router.get("/compare/{old}/{new}/visual")
def visual_view(request: Request, service: WebService, watch: NamedWatch, old: int, new: int) -> Response:
    before, after = service.history.pair(watch, old, new)
    if not (before.has_screenshot and after.has_screenshot):
        lacking = "The older" if after.has_screenshot else "The newer" if before.has_screenshot else ""
        problem = f"{lacking} version has no screenshot." if lacking else "Neither version has a screenshot."
        return page(request, _VIEW, problem=f"{problem} One is taken when a page is loaded in a browser.")
    try:
        diff = service.history.compare_screenshots(watch, before, after)
    except SitesiftError as error:
        return page(request, _VIEW, problem=sentence(str(error)))
    versions = {"old": before, "new": after}
    return page(
        request, _VIEW, problem="", diff=diff, summary=summarize_visual(diff.share), versions=versions
    )


@router.get("/versions/{version_id}/screenshot")
def screenshot(service: WebService, watch: NamedWatch, version_id: int) -> Response:
    version = service.history.version(watch, version_id)
    return screenshot_download(service.history.screenshot(version), f"watch-{watch.id}-version-{version.id}")
