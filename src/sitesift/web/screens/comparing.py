"""Two stored versions, compared. From a change, one can ignore it or follow its value."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Annotated, Literal, NamedTuple
from zlib import crc32

from fastapi import APIRouter, Depends, Request, Response

from sitesift.document.imported import is_imported
from sitesift.errors import InputError, NotFoundError
from sitesift.model.changes import Change, Kind
from sitesift.model.url_secrets import without_secrets, without_secrets_of
from sitesift.render.pages import highlighted
from sitesift.render.sections import Section, numbered_by_section
from sitesift.render.summary import summarize
from sitesift.web.comparisons import VersionComparison
from sitesift.web.context import NamedWatch, WebService, context_of
from sitesift.web.forms import Text
from sitesift.web.frames import framed, through_proxy
from sitesift.web.picker.ignoring import ignores_for, preselected
from sitesift.web.picker.tuning import edit_to_follow, value_to_follow
from sitesift.web.screens.versions import version_choices
from sitesift.web.templating import page, redirect

router = APIRouter(prefix="/watches/{watch_id}")

MAX_CHANGES_LISTED = 1000  # Of each kind.

_OUT_OF_DATE = "this comparison is out of date: reload the page"
_PRUNED = "The versions of that change are no longer kept, so they cannot be compared."


def _shown(request: Request, watch: NamedWatch, old: int, new: int) -> VersionComparison:
    return replace(context_of(request).comparisons.as_shown(watch, old, new), watch=watch)


ShownComparison = Annotated[VersionComparison, Depends(_shown)]


@router.get("/compare")
def compare(
    request: Request,
    service: WebService,
    watch: NamedWatch,
    old: int | None = None,
    new: int | None = None,
    view: Literal["sides", "merged", "list", "visual"] | None = None,
) -> Response:
    if old and new and old > new:
        old, new = new, old
    try:
        before, after = service.events.versions_to_show(watch, old, new)
        comparison = context_of(request).comparisons.fresh(watch, before.id, after.id)
    except InputError:  # There is nothing that it can be compared with, so it is shown by itself.
        return redirect(request, f"/watches/{watch.id}/versions/{service.history.version(watch, new).id}")
    except NotFoundError:
        if not (old and old < service.history.version(watch).id):
            raise
        return redirect(request, f"/watches/{watch.id}", _PRUNED, "info")  # A link outlives its versions.
    counts = Counter(change.kind for change in comparison.changes)
    sections = list(_listed(comparison.changes))
    event = service.events.between(watch, comparison.old_version, comparison.new_version)
    items = event.items if event else None
    return page(
        request,
        "compare.html",
        watch=watch,
        old=comparison.old_version,
        new=comparison.new_version,
        versions=version_choices(service, watch, comparison.old_version, comparison.new_version),
        summary=event.summary if event and (items or event.visual) else summarize(comparison.changes),
        items=items,
        sections=sections,
        unlisted=counts.total() - sum(len(listed) for _, listed in sections),
        counts=counts,
        kinds_on=[kind for kind in counts if kind in watch.options.kinds] or list(counts),
        view=view or ("visual" if event and event.visual else None),
        has_visual_view=view == "visual" or before.has_screenshot or after.has_screenshot,
        imported=is_imported(comparison.new_version.content_type),
    )


def _listed(changes: Sequence[Change]) -> Iterator[tuple[Section, list[tuple[int, str, Change]]]]:
    """By section, each change with its number and its checksum."""
    taken: Counter[Kind] = Counter()
    for section, numbers in numbered_by_section(changes):
        if listed := numbers[: MAX_CHANGES_LISTED - taken[section.kind]]:
            taken[section.kind] += len(listed)
            yield section, [(number, checksum_of(changes[number]), changes[number]) for number in listed]


@router.get("/redline")
def redline(
    service: WebService, watch: NamedWatch, old: int | None = None, new: int | None = None
) -> Response:
    """The whole text with its changes marked, to read, print or save."""
    versions = service.events.versions_to_show(watch, old, new, of_text=True)
    return framed(without_secrets_of(service.history.redline(watch, *versions), watch.url))


@router.get("/compare/{old}/{new}/frame")
def compare_frame(
    request: Request, comparison: ShownComparison, side: Literal["old", "new", "merged"]
) -> Response:
    load = through_proxy(request, comparison.watch.id)
    pages = highlighted(comparison.old, comparison.new, comparison.changes, load=load)
    return framed(without_secrets_of(getattr(pages, side), comparison.watch.url))


@router.get("/site-change")
def site_change(request: Request, service: WebService, watch: NamedWatch, url: str, event: int) -> Response:
    """Redirect to the comparison for one page of a site, at the time of an event that names its URL."""
    told = service.events.get(event)
    urls = {without_secrets(each): each for each in chain(*told.pages.values())}  # As its link spells them.
    for version in service.history.versions(watch, page_url=urls.get(url, url)):
        if version.fetched_at <= told.at:
            return redirect(request, f"/watches/{watch.id}/compare?new={version.id}")
    raise NotFoundError("no version of that page is kept from that time")


def checksum_of(change: Change) -> str:
    """A checksum that is sent with a change's number, to detect that the numbering is out of date."""
    return f"{crc32(ascii((change.old, change.new)).encode()):x}"


class Selection(NamedTuple):
    comparison: VersionComparison
    change: Change
    words: str  # Those that were clicked, since one change may have several highlights.


def _selection(comparison: ShownComparison, number: int, mark: str, words: str = "") -> Selection:
    if not (0 <= number < len(comparison.changes) and checksum_of(comparison.changes[number]) == mark):
        raise NotFoundError(_OUT_OF_DATE)
    return Selection(comparison, comparison.changes[number], words)


Selected = Annotated[Selection, Depends(_selection)]


@router.get("/compare/{old}/{new}/ignore")
def ignore_form(request: Request, service: WebService, selected: Selected, way: str = "") -> Response:
    watch, ignores = selected.comparison.watch, ignores_for(service, *selected)
    chosen = next((each for each in ignores if each.key == way), None) or preselected(ignores, watch)
    replayed = chosen and service.events.replay(watch, chosen.edit_of(watch))
    return page(
        request, "compare_ignore.html", watch=watch, ignores=ignores, chosen=chosen, replayed=replayed
    )


@router.post("/compare/{old}/{new}/ignore")
def ignore(request: Request, service: WebService, selected: Selected, way: Text = "") -> Response:
    comparison, ignores = selected.comparison, {each.key: each for each in ignores_for(service, *selected)}
    if way not in ignores:
        raise NotFoundError(_OUT_OF_DATE)
    watch = service.watches.edit(comparison.watch, None, ignores[way].edit_of(comparison.watch))
    again = f"/watches/{watch.id}/compare?old={comparison.old_version.id}&new={comparison.new_version.id}"
    return redirect(request, again, "That is ignored from now on. You can undo it on the watch’s page.")


@router.get("/compare/{old}/{new}/follow")
def follow_form(request: Request, service: WebService, selected: Selected) -> Response:
    comparison, pick = selected.comparison, value_to_follow(*selected)
    replayed = pick and service.events.replay(comparison.watch, edit_to_follow(comparison, pick))
    return page(request, "compare_follow.html", watch=comparison.watch, pick=pick, replayed=replayed)


@router.post("/compare/{old}/{new}/follow")
def follow(request: Request, service: WebService, selected: Selected, name: Text = "") -> Response:
    if (pick := value_to_follow(*selected)) is None:
        raise NotFoundError(_OUT_OF_DATE)
    comparison, pick = selected.comparison, replace(pick, name=name.strip())
    watch = service.watches.edit(comparison.watch, None, edit_to_follow(comparison, pick))
    service.check_now([watch])
    return redirect(request, f"/watches/{watch.id}", f"Following {pick.name}.")
