"""One stored version by itself: look at it, pin it, or download it as evidence."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from sitesift.document import read
from sitesift.document.imported import is_imported
from sitesift.model.history import Version
from sitesift.model.url_secrets import without_secrets_of
from sitesift.model.watches import Watch
from sitesift.render.pages import safe_page
from sitesift.service import Service
from sitesift.web.context import NamedWatch, WebService
from sitesift.web.downloads import download
from sitesift.web.frames import framed, through_proxy
from sitesift.web.templating import page, redirect

router = APIRouter(prefix="/watches/{watch_id}")

MAX_VERSIONS_OFFERED = 500


@router.get("/versions/{version_id}")
def one_version(request: Request, service: WebService, watch: NamedWatch, version_id: int) -> Response:
    version = service.history.version(watch, version_id)
    imported = is_imported(version.content_type)
    return page(
        request,
        "version.html",
        imported=imported,
        watch=watch,
        version=version,
        versions=version_choices(service, watch, version),
    )


@router.get("/versions/{version_id}/frame")
def version_frame(request: Request, service: WebService, watch: NamedWatch, version_id: int) -> Response:
    result = service.history.read(service.history.version(watch, version_id))
    html = safe_page(read(result.page), load=through_proxy(request, watch.id))
    return framed(without_secrets_of(html, watch.url))


@router.post("/versions/{version_id}/pin")
def pin(
    request: Request, service: WebService, watch: NamedWatch, version_id: int, pinned: Annotated[bool, Form()]
) -> Response:
    version, path = service.history.version(watch, version_id), f"/watches/{watch.id}/versions/{version_id}"
    if version.pinned == pinned:
        return redirect(request, path, "It was pinned already." if pinned else "It was not pinned.", "info")
    service.history.pin(version, pinned)
    return redirect(
        request, path, "Pinned. This version is kept for good." if pinned else "No longer pinned."
    )


@router.get("/versions/{version_id}/evidence.zip")
def evidence(service: WebService, watch: NamedWatch, version_id: int) -> Response:
    version = service.history.version(watch, version_id)
    name = f"watch-{watch.id}-{version.fetched_at:%Y-%m-%dT%H%M%SZ}.zip"
    return download(service.history.evidence_zip(watch, version), name, "application/zip")


def version_choices(service: Service, watch: Watch, *shown: Version) -> list[Version]:
    newest = service.history.versions(watch, page_url=shown[-1].page_url, limit=MAX_VERSIONS_OFFERED)
    alike = (each for each in newest if is_imported(each.content_type) == is_imported(shown[-1].content_type))
    by_id = {version.id: version for version in (*alike, *shown)}
    return [by_id[version_id] for version_id in sorted(by_id, reverse=True)]
