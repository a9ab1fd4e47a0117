"""What a watch has seen: its stored versions, their differences, and its fields over time."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, Field

from sitesift.model import history
from sitesift.model.times import timestamp
from sitesift.service import describe_version
from sitesift.web.api.models import (
    TABLE_FILE,
    AskedFormat,
    Diff,
    Listing,
    Pagination,
    RequestBody,
    Time,
    Version,
    file_of,
)
from sitesift.web.context import NamedWatch, WebService
from sitesift.web.downloads import download, screenshot_download, table_download

router = APIRouter(prefix="/watches/{watch_id}")


class VersionEdit(RequestBody):
    pinned: bool


class Point(BaseModel):
    at: Time
    number: float
    text: str = Field(description="As the page spelled it.")


class Series(BaseModel):
    field: str
    points: list[Point]


class Rectangle(BaseModel):
    """In pixels from the screenshot's top left corner."""

    x: int
    y: int
    width: int
    height: int = Field(description="0 where only the other screenshot has those rows.")


class ChangedArea(BaseModel):
    old: Rectangle
    new: Rectangle


class VisualDiff(BaseModel):
    share: float = Field(description="How much of the compared part changed, from 0 to 1.")
    areas: list[ChangedArea]


def _version(service: WebService, watch: NamedWatch, version_id: int) -> history.Version:
    return service.history.version(watch, version_id)


NamedVersion = Annotated[history.Version, Depends(_version)]


@router.get("/versions")
def list_versions(
    service: WebService, watch: NamedWatch, pagination: Pagination, page_url: str | None = None
) -> Listing[Version]:
    """Newest first. `page_url` picks one page of a site."""
    found = service.history.versions(
        watch, page_url=page_url, limit=pagination.limit, offset=pagination.offset
    )
    return pagination.listing([get_version(service, version) for version in found])


@router.get("/versions/{version_id}")
def get_version(service: WebService, version: NamedVersion) -> Version:
    return Version(**describe_version(service.history.hashed(version)))


@router.patch("/versions/{version_id}")
def edit_version(service: WebService, watch: NamedWatch, version: NamedVersion, body: VersionEdit) -> Version:
    """A pinned version is never pruned."""
    service.history.pin(version, body.pinned)
    return get_version(service, service.history.version(watch, version.id))


@router.get("/versions/{version_id}/content", **file_of("application/octet-stream"))
def download_content(service: WebService, version: NamedVersion) -> Response:
    """The exact bytes. Their type is the version's `content_type`."""
    return download(service.history.read(version).page.body, f"{_name(version)}.bin")


@router.get("/versions/{version_id}/screenshot", **file_of("image/png", "image/jpeg"))
def download_screenshot(service: WebService, version: NamedVersion) -> Response:
    return screenshot_download(service.history.screenshot(version), _name(version))


@router.get("/versions/{version_id}/evidence", **file_of("application/zip"))
def download_evidence(service: WebService, watch: NamedWatch, version: NamedVersion) -> Response:
    """The bytes, any screenshot, the facts of the fetch, and their checksums."""
    return download(service.history.evidence_zip(watch, version), f"{_name(version)}.zip", "application/zip")


@router.get("/diff")
def diff_versions(
    service: WebService, watch: NamedWatch, old: int | None = None, new: int | None = None
) -> Diff:
    """Between two versions, by default the last two, less what the watch ignores."""
    return Diff(**service.history.compare(watch, *service.history.pair(watch, old, new))[0].to_json())


@router.get("/visual-diff")
def diff_screenshots(
    service: WebService, watch: NamedWatch, old: int | None = None, new: int | None = None
) -> VisualDiff:
    """Between the screenshots of two versions, by default the last two, less what the watch ignores."""
    versions = service.history.pair(watch, old, new)
    return VisualDiff(**service.history.compare_screenshots(watch, *versions).to_json())


@router.get("/redline", **file_of("text/html"))
def download_redline(
    service: WebService, watch: NamedWatch, old: int | None = None, new: int | None = None
) -> Response:
    """The whole text with its changes marked, by default those of the last change of text."""
    versions = service.events.versions_to_show(watch, old, new, of_text=True)
    redline = service.history.redline(watch, *versions).encode(errors="replace")
    return download(redline, f"{_name(versions[1])}-redline.html", "text/html")


@router.get("/series")
def list_series(service: WebService, watch: NamedWatch, pagination: Pagination) -> Listing[Series]:
    """For each field that has held a number, a point for each time that it moved, oldest first."""
    found = [
        Series(
            field=name, points=[Point(at=timestamp(at), number=float(n), text=text) for at, n, text in points]
        )
        for name, points in service.events.series(watch).items()
    ]
    return pagination.listing(pagination.cut(found))


@router.get("/history", **TABLE_FILE)
def download_history(service: WebService, watch: NamedWatch, format_name: AskedFormat = "csv") -> Response:
    """Every event, oldest first, with a column for each field."""
    return table_download(f"watch-{watch.id}", format_name, *service.events.table([watch]))


def _name(version: history.Version) -> str:
    return f"watch-{version.watch_id}-version-{version.id}"
