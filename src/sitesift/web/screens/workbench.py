"""The workbench: choose, name and correct fields on pages side by side, then save or use the wrapper."""

from dataclasses import replace
from typing import Annotated, get_args

from fastapi import APIRouter, Depends, Form, Request, Response

from sitesift.errors import InputError
from sitesift.gather.plans import GatherPlan
from sitesift.web.context import Drafts, Gatherings, WebService, context_of
from sitesift.web.downloads import TableFormat, table_download, wrapper_download
from sitesift.web.forms import PostedForm, Text, Uploaded
from sitesift.web.templating import page, redirect
from sitesift.web.workbench import steps
from sitesift.web.workbench.given import first_list_warning, given_pages
from sitesift.web.workbench.rows import row_choices, with_pages, with_rows
from sitesift.web.workbench.state import Combine
from sitesift.web.workbench.view import DraftView
from sitesift.web.workbench.watching import loses_no_field, watch_pages, watches_to_update, wrapper_watches
from sitesift.web.wrapper_drafts import MAX_DRAFT_BYTES, WrapperDraft

File = Annotated[str, Form(pattern=r"^(table\.[\w.+-]+|wrapper\.json)$")]
PageNumber = Annotated[int, Form(alias="page")]


def _posted_draft(drafts: Drafts, draft_id: str, form: PostedForm) -> WrapperDraft:
    """The draft, with any choice of fields that was posted. Fields that the form does not name stay."""
    names = dict(zip(form.getlist("key"), form.getlist("name"), strict=False))
    combine = next((each for each in get_args(Combine) if each == form.get("combine")), None)

    def change(draft: WrapperDraft) -> WrapperDraft:
        draft = draft.after(steps.chosen(draft.state, names, form.getlist("on"), combine))
        return replace(draft, unfolded=bool(form["unfolded"])) if "unfolded" in form else draft

    return drafts.change(draft_id, change)


PostedDraft = Annotated[WrapperDraft, Depends(_posted_draft)]

router = APIRouter(prefix="/extract/pages/{draft_id}")


@router.get("")
def show(request: Request, drafts: Drafts, draft_id: str) -> Response:
    return _shown(request, drafts.get(draft_id), "workbench.html")


@router.post("")
def choose(request: Request, draft: PostedDraft) -> Response:
    return _shown(request, draft)


@router.post("/fields")
def add_field(
    request: Request,
    drafts: Drafts,
    draft: PostedDraft,
    number: PageNumber,
    text: Text = "",
    selector: Text = "",
) -> Response:
    return _shown(
        request, drafts.step(draft.id, lambda state: steps.with_value(state, number, text, selector))
    )


@router.post("/fields/remove")
def remove_field(request: Request, drafts: Drafts, draft_id: str, field: Text) -> Response:
    return _shown(request, drafts.step(draft_id, lambda state: steps.without_field(state, field)))


@router.post("/corrections")
def correct_cell(
    request: Request,
    drafts: Drafts,
    draft_id: str,
    field: Text,
    number: PageNumber,
    row: Annotated[int | None, Form()] = None,
    text: Text = "",
    selector: Text = "",
) -> Response:
    draft = drafts.step(draft_id, lambda state: steps.corrected(state, field, number, row, text, selector))
    return _shown(request, draft)


@router.post("/rows")
def choose_rows(request: Request, drafts: Drafts, draft_id: str, rows: Text) -> Response:
    return _shown(request, drafts.step(draft_id, lambda state: with_rows(state, rows)))


@router.post("/undo")
def undo(request: Request, drafts: Drafts, draft_id: str, revision: Annotated[int, Form()]) -> Response:
    undone = []

    def change(draft: WrapperDraft) -> WrapperDraft:
        if revision != draft.revision:
            raise InputError("this draft was changed in another tab: reload, to see what would be undone")
        undone.append(draft.state.step)
        return draft.undone()

    return _shown(request, drafts.change(draft_id, change), undone=undone[0])


@router.post("/pages", max_body_size=MAX_DRAFT_BYTES)
def add_pages(
    request: Request, service: WebService, drafts: Drafts, draft_id: str, upload: Uploaded
) -> Response:
    before = drafts.get(draft_id).state
    pages = given_pages(service, upload, known=before.pages, for_lists=before.of_records)
    drafts.step(draft_id, lambda state: with_pages(state, pages))
    warning = first_list_warning(pages) if before.of_records else ""
    return redirect(request, f"/extract/pages/{draft_id}", warning, "warn")


@router.post("/remove")
def remove(request: Request, drafts: Drafts, draft_id: str) -> Response:
    if not drafts.remove(draft_id):
        return redirect(request, "/extract", "That draft was gone already.", "info")
    return redirect(request, "/extract", "Removed the draft.")


@router.post("/download")
def start_download(request: Request, draft: PostedDraft, file: File) -> Response:
    draft.state.wrapper()
    return redirect(request, f"/extract/pages/{draft.id}/{file}")


@router.get("/wrapper.json")
def wrapper_file(drafts: Drafts, draft_id: str) -> Response:
    draft = drafts.get(draft_id)
    return wrapper_download(draft.saved_as or "wrapper", draft.state.wrapper())


@router.get("/table.{ending}")
def table_file(drafts: Drafts, draft_id: str, ending: TableFormat) -> Response:
    draft = drafts.get(draft_id)
    return table_download(draft.saved_as or "table", ending, *draft.state.table())


@router.post("/save")
def save(
    request: Request, service: WebService, drafts: Drafts, draft: PostedDraft, title: Text = ""
) -> Response:
    name = " ".join(title.split())
    drafts.change(draft.id, lambda current: current.saved(service.wrappers, name))
    return redirect(request, f"/extract/pages/{draft.id}", f"Saved as “{name}”. It is listed under Extract.")


@router.post("/watch")
def watch(
    request: Request,
    service: WebService,
    drafts: Drafts,
    draft: PostedDraft,
    every: Text = "",
    offered: Text = "",
    update: Text = "",
) -> Response:
    known = watches_to_update(service, draft, _ids(offered), _ids(update))
    report = watch_pages(service, draft, every, known)
    ids = tuple(dict.fromkeys((*draft.watch_ids, *(each.id for each in report.watches))))
    drafts.change(draft.id, lambda current: replace(current, watch_ids=ids))
    changed = [*report.added, *report.updated]
    service.check_now([each for each in changed if not each.paused])
    path = "/watches" if report.watches[1:] else f"/watches/{report.watches[0].id}"
    return redirect(
        request, path, report.in_words(), "warn" if report.skipped else "good" if changed else "info"
    )


@router.post("/gather")
def gather(
    request: Request,
    service: WebService,
    gatherings: Gatherings,
    draft: PostedDraft,
    index: Text = "",
    like: Text = "",
) -> Response:
    plan = GatherPlan(
        index,
        options=draft.fetch_options(service, index),
        extractor=draft.state.wrapper(),
        like=like.strip() or None,
    )
    return redirect(request, f"/extract/gatherings/{gatherings.start(plan).id}")


def _ids(text: str) -> set[int]:
    return {int(each) for each in text.split() if each.isdecimal()}


def _shown(
    request: Request, draft: WrapperDraft, template: str = "workbench_step.html", undone: str = ""
) -> Response:
    """The whole screen, or the parts of it that a step may change."""
    context, state = context_of(request), draft.state
    for draft_page in state.pages:
        context.previews.restore(draft_page.preview)
    watches = wrapper_watches(context.service, state)
    others = [each for each in watches if each.id not in draft.watch_ids]
    return page(
        request,
        template,
        base=f"/extract/pages/{draft.id}",
        draft=draft,
        state=state,
        view=DraftView(state),
        row_choices=row_choices(state),
        watches=watches,
        other_watches=others,
        others_lose_nothing=all(loses_no_field(each, draft) for each in others),
        undone=undone,
    )
