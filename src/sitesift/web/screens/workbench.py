"""The workbench: choose and name fields on pages side by side, then save or use the wrapper."""

from dataclasses import replace
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Form, Request, Response

from sitesift.gather.plans import GatherPlan
from sitesift.render.summary import counted
from sitesift.web.context import Drafts, Gatherings, WebService, context_of
from sitesift.web.downloads import table_download, wrapper_download
from sitesift.web.forms import PostedForm, Text
from sitesift.web.paging import PAGE_SIZE
from sitesift.web.templating import page, redirect
from sitesift.web.wrapper_drafts import Combine, WrapperDraft

File = Literal["table.csv", "table.xlsx", "wrapper.json"]


def _posted_draft(drafts: Drafts, draft_id: str, form: PostedForm) -> WrapperDraft:
    """The draft with the posted choice of fields. Every form sends it, so as to act on what is shown."""
    names = dict(zip(form.getlist("key"), form.getlist("name"), strict=False))
    combine: Combine = "intersection" if form.get("combine") == "intersection" else "union"
    on, unfolded = form.getlist("on"), "unfolded" in form
    return drafts.change(draft_id, lambda draft: replace(draft.chosen(names, on, combine), unfolded=unfolded))


PostedDraft = Annotated[WrapperDraft, Depends(_posted_draft)]

router = APIRouter(prefix="/extract/pages/{draft_id}")


@router.get("")
def show(request: Request, drafts: Drafts, draft_id: str) -> Response:
    draft = drafts.get(draft_id)
    for draft_page in draft.pages:  # Better one clear page than frames that stay empty.
        context_of(request).previews.get(draft_page.preview.id)
    return page(request, "workbench.html", draft=draft, **_table(draft))


@router.post("")
def choose(request: Request, draft: PostedDraft) -> Response:
    return page(request, "workbench_table.html", **_table(draft))


@router.post("/fields")
def add_field(
    request: Request,
    drafts: Drafts,
    draft: PostedDraft,
    number: Annotated[int, Form(alias="page")],
    text: Text = "",
    selector: Text = "",
) -> Response:
    draft = drafts.change(draft.id, lambda current: current.with_value(number, text, selector))
    return page(request, "workbench_field.html", draft=draft, choice=draft.choices[-1])


@router.post("/download")
def start_download(request: Request, draft: PostedDraft, file: Annotated[File, Form()]) -> Response:
    draft.wrapper()
    return redirect(request, f"/extract/pages/{draft.id}/{file}")


@router.get("/wrapper.json")
def wrapper_file(drafts: Drafts, draft_id: str) -> Response:
    draft = drafts.get(draft_id)
    return wrapper_download(draft.saved_as or "wrapper", draft.wrapper())


@router.get("/table.{ending}")
def table_file(drafts: Drafts, draft_id: str, ending: Literal["csv", "xlsx"]) -> Response:
    draft = drafts.get(draft_id)
    return table_download(draft.saved_as or "table", ending, *draft.table())


@router.post("/save")
def save(
    request: Request, service: WebService, drafts: Drafts, draft: PostedDraft, title: Text = ""
) -> Response:
    name = " ".join(title.split())
    drafts.change(draft.id, lambda current: current.saved(service.wrappers, name))
    return redirect(request, f"/extract/pages/{draft.id}", f"Saved as “{name}”. It is listed under Extract.")


@router.post("/watch")
def watch_pages(request: Request, service: WebService, draft: PostedDraft, every: Text = "1h") -> Response:
    watches = draft.watched(service, every)
    service.check_now(watches)
    path = f"/watches/{watches[0].id}" if len(watches) == 1 else "/watches"
    flash = f"Watching {counted(len(watches), 'page')}. Changes will appear in the inbox."
    return redirect(request, path, flash)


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
        extractor=draft.wrapper(),
        like=like.strip() or None,
    )
    return redirect(request, f"/extract/gatherings/{gatherings.start(plan).id}")


def _table(draft: WrapperDraft) -> dict[str, Any]:
    columns, rows = draft.table()
    total = sum(len(draft_page.rows) for draft_page in draft.pages)
    folded = set() if draft.unfolded else {draft.names.get(choice.key) for choice in draft.folded}
    shown = [name for name in columns if name not in folded]
    return {
        "columns": shown,
        "folded": len(columns) - len(shown),
        "rows": list(islice(rows, PAGE_SIZE)),
        "total": total,
    }
