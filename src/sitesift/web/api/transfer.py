"""Move watches in and out."""

from asyncio import to_thread

from fastapi import APIRouter, Response, UploadFile
from pydantic import BaseModel, Field

from sitesift import importers
from sitesift.importers.report import Status
from sitesift.web.api.models import file_of
from sitesift.web.context import WebService
from sitesift.web.downloads import download
from sitesift.web.forms import MAX_IMPORT_BYTES, read_files

router = APIRouter()


class ImportNote(BaseModel):
    """A setting that was not carried over as it was."""

    setting: str
    reason: str


class ImportedFile(BaseModel):
    name: str
    format: str
    notes: list[ImportNote]


class ImportedItem(BaseModel):
    name: str
    status: Status
    id: int | None
    url: str | None
    paused: bool
    versions: int
    changed: list[str]
    duplicate: bool = Field(description="Its page is watched already, so only `add_duplicates` adds it.")
    reason: str | None = Field(description="Why it was skipped, or what it is a duplicate of.")
    notes: list[ImportNote]


class ImportReport(BaseModel):
    dry_run: bool
    summary: str
    counts: dict[str, int]
    files: list[ImportedFile]
    watches: list[ImportedItem]
    defaults: list[ImportedItem]


@router.post("/import", max_body_size=MAX_IMPORT_BYTES)
async def import_watches(
    service: WebService, files: list[UploadFile], dry_run: bool = False, add_duplicates: bool = False
) -> ImportReport:
    """From sitesift's own YAML or another tool's files. If it is refused, nothing has changed."""
    read = await read_files(files)
    report = await to_thread(
        importers.import_files, service, read, dry_run=dry_run, add_duplicates=add_duplicates
    )
    return ImportReport(**report.to_json())


@router.get("/export", **file_of("application/yaml"))
def export_watches(service: WebService, tag: str | None = None) -> Response:
    """As YAML, with placeholders for the secrets."""
    text = importers.export_watches(service, None if tag is None else service.watches.search(tag=tag))
    return download(text.encode(), "watches.yaml", "application/yaml")
