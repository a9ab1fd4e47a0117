"""One watch: its values, its timeline and what it ignores, and the forms that edit or clone it."""

from functools import partial
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from sitesift.model.history import Event
from sitesift.model.outcomes import CheckResult
from sitesift.model.watches import Watch
from sitesift.noise.soft_errors import OVERRULE
from sitesift.service import Service
from sitesift.web.charts import chart_of
from sitesift.web.context import NamedWatch, WebService
from sitesift.web.downloads import table_download
from sitesift.web.forms import PostedForm, shown_options
from sitesift.web.option_forms import watch_changes, watch_snapshot
from sitesift.web.paging import PAGE_SIZE, PageNumber, Paging
from sitesift.web.picker.following import learned_fields
from sitesift.web.picker.scope_texts import ScopeTexts
from sitesift.web.picker.tuning import alerts_often
from sitesift.web.row_views import watch_table
from sitesift.web.screens.targets import prompts_for_target
from sitesift.web.templating import NOTHING_CHANGED, Tone, page, redirect

router = APIRouter(prefix="/watches/{watch_id}")

IgnoreOption = Literal["ignore_regions", "ignore", "ignore_text", "ignore_regex"]

_RESULTS = {
    "first": "Checked, and the first version is stored.",
    "unchanged": "Checked: nothing has changed.",
}


@router.get("")
def overview(
    request: Request, service: WebService, watch: NamedWatch, number: PageNumber = 1, markup: bool = False
) -> Response:
    paging, timeline = Paging.uncounted(partial(service.events.timeline, watch, unfolded=markup), number)
    events = [entry for entry in timeline if isinstance(entry, Event)]
    applied = service.watches.effective_options(watch)
    series = service.events.series(watch)
    targets = service.notifications.targets_of(watch)
    return page(
        request,
        "watch.html",
        watch=watch,
        applied=applied,
        was_refused=OVERRULE in (watch.error or "") and not watch.options.any_page,
        targets=targets,
        target_forms=service.targets.forms() if not targets and prompts_for_target(request, service) else {},
        mute=service.defaults.mutes([watch])[watch.id],
        ignores=[
            (option, value, value in getattr(watch.options, option))
            for option in get_args(IgnoreOption)
            for value in getattr(applied, option)
        ],
        texts=ScopeTexts(service, watch),
        masks=service.watches.masks(watch),
        charts={
            name: chart_of(points, watch.checked_at or service.clock()) for name, points in series.items()
        },
        table=watch_table(service, watch),
        timeline=timeline,
        unfolded=markup,
        page_size=PAGE_SIZE,
        paging=paging,
        newest=service.history.versions(watch, limit=2),
        alerts_often=paging.number == 1 and alerts_often(watch, events, service.clock()),
    )


@router.post("/check")
def check(request: Request, service: WebService, watch: NamedWatch) -> Response:
    return redirect(request, f"/watches/{watch.id}", *_told(service.check_now([watch])))


@router.post("/any-page")
def accept_any_page(request: Request, service: WebService, watch: NamedWatch) -> Response:
    return check(request, service, service.watches.edit(watch, None, {"any_page": True}))


@router.post("/test")
def send_test(request: Request, service: WebService, watch: NamedWatch) -> Response:
    names = ", ".join(f"“{target.name}”" for target in service.notifications.test_targets_of(watch))
    if service.watches.effective_options(watch).muted:
        said = f"The test was delivered to {names}. Alerts are not sent while the watch is muted."
        return redirect(request, f"/watches/{watch.id}", said, "warn")
    return redirect(request, f"/watches/{watch.id}", f"The test was delivered to {names}.")


@router.post("/unignore")
def stop_ignoring(
    request: Request,
    service: WebService,
    watch: NamedWatch,
    option: Annotated[IgnoreOption, Form()],
    value: Annotated[str, Form()],
) -> Response:
    if value not in getattr(watch.options, option):
        return redirect(request, f"/watches/{watch.id}", "That was no longer ignored.", "info")
    kept = [each for each in getattr(watch.options, option) if each != value]
    service.watches.edit(watch, None, {option: kept})
    return redirect(request, f"/watches/{watch.id}", "Changes there count again from now on.")


@router.post("/masks/{mask_id}")
def undo_mask(
    request: Request, service: WebService, watch: NamedWatch, mask_id: str, undone: Annotated[bool, Form()]
) -> Response:
    if any(mask.id == mask_id and mask.disabled == undone for mask in service.watches.masks(watch)):
        said = "Changes there count already." if undone else "That is ignored already."
        return redirect(request, f"/watches/{watch.id}", said, "info")
    service.watches.undo_mask(watch, mask_id, undone)
    return redirect(
        request, f"/watches/{watch.id}", "Changes there count again." if undone else "That is ignored again."
    )


@router.get("/open")
def open_page(watch: NamedWatch) -> Response:
    """Leads to a page whose URL has a secret, which a link on a screen would show."""
    return RedirectResponse(watch.url, 303)


@router.get("/history.csv")
def history(service: WebService, watch: NamedWatch) -> Response:
    return table_download(f"watch-{watch.id}-history", "csv", *service.events.table([watch]))


@router.get("/edit")
def edit_form(request: Request, service: WebService, watch: NamedWatch) -> Response:
    return _form(request, service, watch, "edit", watch.options.name)


@router.post("/edit")
def edit(request: Request, service: WebService, watch: NamedWatch, form: PostedForm) -> Response:
    said = ["Saved."]
    edited = service.watches.edit(watch, *watch_changes(service, form, watch), said.append)
    if (edited.url, edited.options) == (watch.url, watch.options):
        return redirect(request, f"/watches/{watch.id}", NOTHING_CHANGED, "info")
    return redirect(request, f"/watches/{watch.id}", " ".join(said))


@router.get("/clone")
def clone_form(request: Request, service: WebService, watch: NamedWatch) -> Response:
    return _form(request, service, watch, "clone", f"{watch.shown_name[:150]} (copy)")


@router.post("/clone")
def add_clone(request: Request, service: WebService, watch: NamedWatch, form: PostedForm) -> Response:
    copy = service.watches.clone(watch, *watch_changes(service, form, watch, ask=False))
    service.check_now([copy])
    return redirect(request, f"/watches/{copy.id}", "Cloned. This is the new watch.")


def _form(
    request: Request, service: Service, watch: Watch, purpose: Literal["edit", "clone"], name: str | None
) -> Response:
    options = shown_options(watch.options) | {"name": name}
    return page(
        request,
        "edit.html",
        watch=watch,
        purpose=purpose,
        options=options,
        snapshot=watch_snapshot(service, watch),
        own_names=[target.name for target in service.targets.of(watch)],
        learned=learned_fields(watch.options),
    )


def _told(results: list[CheckResult]) -> tuple[str, Tone]:
    if not results:
        return "The check is taking a while, and goes on. Reload to see how it ended.", "info"
    [result] = results
    if result.error:
        return "The page could not be checked.", "warn"
    if result.warning and result.status == "unchanged":
        return f"Checked: {result.warning}.", "warn"
    return _RESULTS.get(result.status, f"Changed: {result.summary}"), "warn" if result.warning else "good"
