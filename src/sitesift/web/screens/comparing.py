"""Look at stored versions: two compared, or one by itself. From a change, ignore or follow it."""

from collections import Counter
from dataclasses import replace
from typing import Annotated, Literal
from zlib import crc32

from fastapi import APIRouter, Depends, Form, Request, Response

from sitesift.compare.summary import summarize
from sitesift.compare.views.pages import highlighted, safe_page
from sitesift.document import read
from sitesift.errors import InputError, NotFoundError
from sitesift.model.changes import Change, Kind
from sitesift.model.history import Version
from sitesift.model.watches import Watch
from sitesift.monitor.imported_text import is_imported
from sitesift.monitor.pointing.tuning import edit_to_follow, replay, value_to_follow, ways_to_ignore
from sitesift.monitor.remote.on_request import check_now
from sitesift.monitor.service import Service
from sitesift.monitor.viewing.comparisons import Comparison
from sitesift.web.context import NamedWatch, WebService, context_of
from sitesift.web.forms import Text
from sitesift.web.frames import framed, through_proxy
from sitesift.web.pages import go_to, page

router = APIRouter(prefix="/watches/{watch_id}")

MOST_VERSIONS_OFFERED = 500
MOST_CHANGES_LISTED = 1000  # Of each kind.
_OUT_OF_DATE = "this comparison is out of date: reload the page"


def _shown(request: Request, watch: NamedWatch, old: int, new: int) -> Comparison:
    return replace(context_of(request).comparisons.as_shown(watch, old, new), watch=watch)


Shown = Annotated[Comparison, Depends(_shown)]


def _change(comparison: Shown, number: int, mark: str) -> Change:
    if not (0 <= number < len(comparison.changes) and _mark(comparison.changes[number]) == mark):
        raise NotFoundError(_OUT_OF_DATE)
    return comparison.changes[number]


Chosen = Annotated[Change, Depends(_change)]


@router.get("/compare")
def compare(
    request: Request,
    service: WebService,
    watch: NamedWatch,
    old: int | None = None,
    new: int | None = None,
    view: Literal["sides", "merged", "list"] | None = None,
) -> Response:
    if old and new and old > new:
        old, new = new, old
    try:
        comparison = context_of(request).comparisons.fresh(watch, old, new)
    except InputError:  # There is nothing that it can be compared with, so it is shown by itself.
        return go_to(request, f"/watches/{watch.id}/versions/{service.archive.version(watch, new).id}")
    counts: Counter[Kind] = Counter()
    listed = []
    for number, change in enumerate(comparison.changes):
        counts[change.kind] += 1
        if counts[change.kind] <= MOST_CHANGES_LISTED:
            listed.append((number, _mark(change), change))
    return page(
        request,
        "compare.html",
        watch=watch,
        old=comparison.old_version,
        new=comparison.new_version,
        versions=_offered(service, watch, comparison.old_version, comparison.new_version),
        summary=summarize(comparison.changes),
        listed=listed,
        counts=counts,
        kinds_on=[kind for kind in counts if kind in watch.options.kinds] or list(counts),
        view=view,
    )


@router.get("/compare/{old}/{new}/frame")
def compare_frame(request: Request, comparison: Shown, side: Literal["old", "new", "merged"]) -> Response:
    load = through_proxy(request, comparison.watch.id)
    return framed(getattr(highlighted(comparison.old, comparison.new, comparison.changes, load=load), side))


@router.get("/compare/{old}/{new}/ignore")
def ignore_form(
    request: Request, service: WebService, comparison: Shown, change: Chosen, words: str = "", way: str = ""
) -> Response:
    """`words` are those that were clicked, since one change may have several highlights."""
    ways = ways_to_ignore(service, comparison, change, words)
    chosen = next((each for each in ways if each.value == way), ways[0] if ways else None)
    replayed = chosen and replay(service, comparison.watch, chosen.edit_of(comparison.watch))
    return page(
        request, "compare_ignore.html", watch=comparison.watch, ways=ways, chosen=chosen, replayed=replayed
    )


@router.post("/compare/{old}/{new}/ignore")
def ignore(
    request: Request, service: WebService, comparison: Shown, change: Chosen, way: Text = "", words: str = ""
) -> Response:
    ways = {each.value: each for each in ways_to_ignore(service, comparison, change, words)}
    if way not in ways:
        raise NotFoundError(_OUT_OF_DATE)
    watch = service.watches.edit(comparison.watch, None, ways[way].edit_of(comparison.watch))
    again = f"/watches/{watch.id}/compare?old={comparison.old_version.id}&new={comparison.new_version.id}"
    return go_to(request, again, "That is ignored from now on. You can undo it on the watch’s page.")


@router.get("/compare/{old}/{new}/follow")
def follow_form(
    request: Request, service: WebService, comparison: Shown, change: Chosen, words: str = ""
) -> Response:
    pick = value_to_follow(comparison, change, words)
    replayed = pick and replay(service, comparison.watch, edit_to_follow(comparison, pick))
    return page(request, "compare_follow.html", watch=comparison.watch, pick=pick, replayed=replayed)


@router.post("/compare/{old}/{new}/follow")
def follow(
    request: Request, service: WebService, comparison: Shown, change: Chosen, name: Text = "", words: str = ""
) -> Response:
    if (pick := value_to_follow(comparison, change, words)) is None:
        raise NotFoundError(_OUT_OF_DATE)
    pick = replace(pick, name=name.strip())
    watch = service.watches.edit(comparison.watch, None, edit_to_follow(comparison, pick))
    check_now(service, [watch])
    return go_to(request, f"/watches/{watch.id}", f"Following {pick.name}.")


@router.get("/site-change")
def site_change(request: Request, service: WebService, watch: NamedWatch, url: str, event: int) -> Response:
    """An event of a site names its pages by URL. This leads to the version that one of them had then."""
    at = service.events.get(event).at
    for version in service.archive.versions(watch, page_url=url):
        if version.fetched_at <= at:
            return go_to(request, f"/watches/{watch.id}/compare?new={version.id}")
    raise NotFoundError("no version of that page is kept from that time")


@router.get("/versions/{version_id}")
def one_version(request: Request, service: WebService, watch: NamedWatch, version_id: int) -> Response:
    version = service.archive.version(watch, version_id)
    imported = is_imported(version.content_type)
    return page(
        request,
        "version.html",
        imported=imported,
        watch=watch,
        version=version,
        versions=_offered(service, watch, version),
    )


@router.get("/versions/{version_id}/frame")
def version_frame(request: Request, service: WebService, watch: NamedWatch, version_id: int) -> Response:
    reply = service.archive.read(service.archive.version(watch, version_id))
    return framed(safe_page(read(reply.page), load=through_proxy(request, watch.id)))


@router.post("/versions/{version_id}/pin")
def pin(
    request: Request, service: WebService, watch: NamedWatch, version_id: int, pinned: Annotated[bool, Form()]
) -> Response:
    service.archive.pin(service.archive.version(watch, version_id), pinned)
    told = "Pinned. This version is kept for good." if pinned else "No longer pinned."
    return go_to(request, f"/watches/{watch.id}/versions/{version_id}", told)


def _offered(service: Service, watch: Watch, *shown: Version) -> list[Version]:
    newest = service.archive.versions(watch, page_url=shown[-1].page_url, limit=MOST_VERSIONS_OFFERED)
    alike = (each for each in newest if is_imported(each.content_type) == is_imported(shown[-1].content_type))
    by_id = {version.id: version for version in (*alike, *shown)}
    return [by_id[version_id] for version_id in sorted(by_id, reverse=True)]


def _mark(change: Change) -> str:
    """Sent along with a change's number, to be sure that the number still means that change."""
    return f"{crc32(ascii((change.old, change.new)).encode()):x}"
