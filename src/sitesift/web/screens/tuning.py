"""From a change on the Compare screen, ignore it or follow it."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from sitesift.errors import NotFoundError
from sitesift.model.changes import Change
from sitesift.web.context import WebService
from sitesift.web.forms import Text
from sitesift.web.picker.tuning import edit_to_follow, ignores_for, value_to_follow
from sitesift.web.screens.comparing import ShownComparison, checksum_of
from sitesift.web.templating import page, redirect

router = APIRouter(prefix="/watches/{watch_id}")

_OUT_OF_DATE = "this comparison is out of date: reload the page"


def _change(comparison: ShownComparison, number: int, mark: str) -> Change:
    if not (0 <= number < len(comparison.changes) and checksum_of(comparison.changes[number]) == mark):
        raise NotFoundError(_OUT_OF_DATE)
    return comparison.changes[number]


ChosenChange = Annotated[Change, Depends(_change)]


@router.get("/compare/{old}/{new}/ignore")
def ignore_form(
    request: Request,
    service: WebService,
    comparison: ShownComparison,
    change: ChosenChange,
    words: str = "",
    way: str = "",
) -> Response:
    """`words` are those that were clicked, since one change may have several highlights."""
    ignores = ignores_for(service, comparison, change, words)
    chosen = next((each for each in ignores if each.value == way), ignores[0] if ignores else None)
    replayed = chosen and service.events.replay(comparison.watch, chosen.edit_of(comparison.watch))
    return page(
        request,
        "compare_ignore.html",
        watch=comparison.watch,
        ignores=ignores,
        chosen=chosen,
        replayed=replayed,
    )


@router.post("/compare/{old}/{new}/ignore")
def ignore(
    request: Request,
    service: WebService,
    comparison: ShownComparison,
    change: ChosenChange,
    way: Text = "",
    words: str = "",
) -> Response:
    ignores = {each.value: each for each in ignores_for(service, comparison, change, words)}
    if way not in ignores:
        raise NotFoundError(_OUT_OF_DATE)
    watch = service.watches.edit(comparison.watch, None, ignores[way].edit_of(comparison.watch))
    again = f"/watches/{watch.id}/compare?old={comparison.old_version.id}&new={comparison.new_version.id}"
    return redirect(request, again, "That is ignored from now on. You can undo it on the watch’s page.")


@router.get("/compare/{old}/{new}/follow")
def follow_form(
    request: Request, service: WebService, comparison: ShownComparison, change: ChosenChange, words: str = ""
) -> Response:
    pick = value_to_follow(comparison, change, words)
    replayed = pick and service.events.replay(comparison.watch, edit_to_follow(comparison, pick))
    return page(request, "compare_follow.html", watch=comparison.watch, pick=pick, replayed=replayed)


@router.post("/compare/{old}/{new}/follow")
def follow(
    request: Request,
    service: WebService,
    comparison: ShownComparison,
    change: ChosenChange,
    name: Text = "",
    words: str = "",
) -> Response:
    if (pick := value_to_follow(comparison, change, words)) is None:
        raise NotFoundError(_OUT_OF_DATE)
    pick = replace(pick, name=name.strip())
    watch = service.watches.edit(comparison.watch, None, edit_to_follow(comparison, pick))
    service.check_now([watch])
    return redirect(request, f"/watches/{watch.id}", f"Following {pick.name}.")
