"""The Extract screen: give pages or an index, and find saved wrappers and recent gatherings."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from sitesift.gather.plans import GatherPlan
from sitesift.model.options import FetchOptions, WatchOptions
from sitesift.service import MAX_GIVEN_PAGES
from sitesift.service.gatherings import MAX_KEPT
from sitesift.web.context import Drafts, Gatherings, WebService
from sitesift.web.downloads import wrapper_download
from sitesift.web.forms import PostedForm, Uploaded, posted_options, shown_options
from sitesift.web.templating import page, redirect
from sitesift.web.workbench.given import first_list_warning, given_pages
from sitesift.web.workbench.rows import first_state
from sitesift.web.wrapper_drafts import MAX_DRAFT_BYTES, MAX_DRAFTS, WrapperDraft

router = APIRouter(prefix="/extract")


@router.get("")
def start(request: Request, service: WebService, drafts: Drafts, gatherings: Gatherings) -> Response:
    return page(
        request,
        "extract.html",
        options=shown_options(WatchOptions()),
        wrappers=service.wrappers.names(),
        jobs=gatherings.all(),
        max_gatherings=MAX_KEPT,
        drafts=drafts.summaries(),
        max_drafts=MAX_DRAFTS,
        max_pages=MAX_GIVEN_PAGES,
        max_bytes=MAX_DRAFT_BYTES,
    )


@router.post("", max_body_size=MAX_DRAFT_BYTES)
def open_workbench(request: Request, service: WebService, drafts: Drafts, upload: Uploaded) -> Response:
    form = upload.texts
    name = form.get("saved", "")
    saved = service.wrappers.get(name) if name else None
    options = WatchOptions.from_json(posted_options(form, WatchOptions()))
    for_lists = saved.of_records if saved else "records" in form
    pages = given_pages(service, upload, options, for_lists=for_lists)
    draft = drafts.add(WrapperDraft((first_state(pages, saved, records="records" in form),), saved_as=name))
    return redirect(
        request, f"/extract/pages/{draft.id}", first_list_warning(pages) if for_lists else "", "warn"
    )


@router.post("/gatherings")
def gather(request: Request, service: WebService, gatherings: Gatherings, form: PostedForm) -> Response:
    name = form.get("saved", "")
    plan = GatherPlan(
        form.get("index", ""),
        options=FetchOptions(browser="browser" in form),
        extractor=service.wrappers.get(name) if name else None,
        like=form.get("like", "").strip() or None,
        records="records" in form,
    )
    return redirect(request, f"/extract/gatherings/{gatherings.start(plan).id}")


@router.get("/wrappers/download")
def download_wrapper(service: WebService, name: str) -> Response:
    return wrapper_download(name, service.wrappers.get(name))


@router.post("/wrappers/remove")
def remove_wrapper(request: Request, service: WebService, wrapper: Annotated[str, Form()]) -> Response:
    service.wrappers.remove(wrapper)
    return redirect(request, "/extract", f"Removed the wrapper “{wrapper}”.")
