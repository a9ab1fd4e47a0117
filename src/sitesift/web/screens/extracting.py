"""The Extract screen: give pages or an index, and find saved wrappers and recent gatherings."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from sitesift.errors import InputError
from sitesift.gather.plans import GatherPlan
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.service import MAX_GIVEN_PAGES, required
from sitesift.web.context import Gatherings, WebService, context_of
from sitesift.web.downloads import wrapper_download
from sitesift.web.forms import PostedForm, Uploaded, posted_options, shown_options
from sitesift.web.templating import page, redirect
from sitesift.web.wrapper_drafts import MAX_DRAFT_BYTES, WrapperDraft

router = APIRouter(prefix="/extract")


@router.get("")
def start(request: Request, service: WebService, gatherings: Gatherings) -> Response:
    return page(
        request,
        "extract.html",
        options=shown_options(WatchOptions()),
        wrappers=service.wrappers.names(),
        jobs=gatherings.all(),
        max_pages=MAX_GIVEN_PAGES,
        max_bytes=MAX_DRAFT_BYTES,
    )


@router.post("", max_body_size=MAX_DRAFT_BYTES)
def open_workbench(request: Request, service: WebService, upload: Uploaded) -> Response:
    form, previews = upload.texts, context_of(request).previews
    urls = list(dict.fromkeys(form.get("urls", "").split()))
    if not 0 < len(urls) + len(upload.files) <= MAX_GIVEN_PAGES:
        raise InputError(f"give 1 to {MAX_GIVEN_PAGES} pages, as addresses or as files")
    name = form.get("saved", "")
    saved = service.wrappers.get(name) if name else None
    fetched = service.pages.fetch(urls, WatchOptions.from_json(posted_options(form, WatchOptions())))
    kept = [previews.keep(required(result), watch) for watch, result in fetched]
    kept += [previews.keep(Page(data, file_name)) for file_name, data in upload.files.items()]
    draft = context_of(request).drafts.keep(
        replace(WrapperDraft.of(kept, saved, records="records" in form), saved_as=name)
    )
    return redirect(request, f"/extract/pages/{draft.id}")


@router.post("/gatherings")
def gather(request: Request, service: WebService, gatherings: Gatherings, form: PostedForm) -> Response:
    name = form.get("saved", "")
    plan = GatherPlan(
        form.get("index", ""),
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
