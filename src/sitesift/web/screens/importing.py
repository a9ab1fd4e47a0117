"""Import watches from files, after a dry run."""

from fastapi import APIRouter, Request, Response

from sitesift.errors import InputError
from sitesift.importers import import_files
from sitesift.web.context import WebService
from sitesift.web.forms import MAX_IMPORT_BYTES, Uploaded
from sitesift.web.templating import page, redirect

router = APIRouter()

_MAX_LISTED = 200
_STATUS_ORDER = ("skipped", "updated", "added", "unchanged")


@router.get("/import")
def form(request: Request, service: WebService) -> Response:
    return page(request, "import.html", max_bytes=MAX_IMPORT_BYTES, watch_count=service.watches.count())


@router.post("/import", max_body_size=MAX_IMPORT_BYTES)
def run_import(request: Request, service: WebService, upload: Uploaded) -> Response:
    """The files are sent again with the confirmation, so that nothing is kept in between."""
    pasted = upload.texts.get("pasted", "").strip()
    files = upload.files | ({"the pasted text": pasted.encode(errors="replace")} if pasted else {})
    if not files:
        raise InputError("there is nothing to import: choose a file, or paste some addresses")
    confirmed = upload.texts.get("confirmed")
    report = import_files(service, files, dry_run=confirmed is None, add_duplicates=confirmed == "duplicates")
    changes_something = any(item.status in ("added", "updated") or item.versions for _, item in report.items)
    if not report.dry_run:
        if changes_something:
            return redirect(request, "/watches", f"Imported: {report.summary}.")
        return redirect(request, "/watches", f"No watch was imported: {report.summary}.", "info")
    items = sorted(report.items, key=lambda named: _STATUS_ORDER.index(named[1].status))
    return page(
        request,
        "import_report.html",
        report=report,
        listed=items[:_MAX_LISTED],
        unlisted=len(items[_MAX_LISTED:]),
        changes_something=changes_something,
        notes=report.places_by_note(),
    )
