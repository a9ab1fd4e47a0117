"""Add a watch: see what the page is, point at anything else that matters, and start."""

from fastapi import APIRouter, Request, Response

from sitesift.document import read
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, NotFoundError
from sitesift.extract.page_kinds import PageProfile
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.model.url_secrets import has_placeholder, without_secrets
from sitesift.model.watches import Watch
from sitesift.noise.soft_errors import soft_error
from sitesift.service import Service, restore_url
from sitesift.web.context import WebService, context_of, full_link
from sitesift.web.forms import PostedForm, Text, posted_options, shown_options
from sitesift.web.picker.choices import chosen_options
from sitesift.web.picker.highlights import highlights
from sitesift.web.picker.picking import page_heading, pick_value
from sitesift.web.picker.regions import pick_region
from sitesift.web.templating import page, redirect

router = APIRouter(prefix="/add")


@router.get("")
def address_form(request: Request, url: str = "", preview: str = "") -> Response:
    """The form for a URL, or for that of a `preview`. It fetches nothing, since any site can link here."""
    return page(
        request,
        "add.html",
        url=without_secrets(_previewed(request, preview)[1].url) if preview else url,
        preview=preview,
        options=shown_options(WatchOptions()),
        add_url=full_link(request, "/add"),
    )


@router.post("")
def preview_page(request: Request, service: WebService, form: PostedForm) -> Response:
    if not (url := form.get("url", "").strip()):
        raise InputError("there is no address: paste that of the page to watch")
    if has_placeholder(url) and (preview := form.get("preview")):
        url = restore_url(_previewed(request, preview)[1].url, url)
    options = WatchOptions.from_json(posted_options(form, WatchOptions()))
    if "unseen" in form:
        return _start(request, service, url, options)
    return redirect(request, f"/add/{context_of(request).previews.fetch(url, options).id}")


@router.get("/{preview_id}")
def picker(request: Request, service: WebService, preview_id: str) -> Response:
    fetched, watch = _previewed(request, preview_id)
    document = read(fetched)
    profile = PageProfile(document.source)
    return page(
        request,
        "pick.html",
        preview_id=preview_id,
        watch=watch,
        document=document,
        profile=profile,
        highlights=highlights(profile),
        heading=page_heading(document),
        soft_error_reason=soft_error(document, None, requested_url=watch.url, browser=watch.options.browser),
        options=shown_options(watch.options),
        targets=service.notifications.default_targets(),
    )


@router.post("/{preview_id}/browser")
def preview_in_browser(request: Request, preview_id: str) -> Response:
    watch = _previewed(request, preview_id)[1]
    preview = context_of(request).previews.fetch(watch.url, watch.options.changed({"browser": True}))
    return redirect(request, f"/add/{preview.id}")


@router.post("/{preview_id}/picks")
def pick(
    request: Request,
    preview_id: str,
    form: PostedForm,
    kind: Text = "value",
    text: Text = "",
    selector: Text = "",
) -> Response:
    """The form's row for a picked value or region. A value that cannot be followed is refused at once."""
    fetched = _previewed(request, preview_id)[0]
    if kind in ("region", "list"):
        region = pick_region(PageProfile(ParsedPage(fetched)), selector, is_list=kind == "list")
        return page(request, "pick_row.html", region=region)
    picked = pick_value(read(fetched), text, selector, form.getlist("value_name"))
    return page(request, "pick_row.html", pick=picked)


@router.post("/{preview_id}")
def add(request: Request, service: WebService, preview_id: str, form: PostedForm) -> Response:
    fetched, watch = _previewed(request, preview_id)
    options = watch.options.changed(posted_options(form, watch.options))
    return _start(request, service, watch.url, chosen_options(form, fetched, options))


def _previewed(request: Request, preview_id: str) -> tuple[Page, Watch]:
    preview = context_of(request).previews.get(preview_id)
    if preview.watch is None:
        raise NotFoundError("a file cannot be watched: give the address of its page")
    return preview.page, preview.watch


def _start(request: Request, service: Service, url: str, options: WatchOptions) -> Response:
    watch, added = service.watches.add_one(url, options)
    if not added.new:
        return redirect(request, f"/watches/{watch.id}", "You are watching this already.", tone="info")
    if any(result.error for result in service.check_now([watch])):  # The watch's page says why.
        return redirect(request, f"/watches/{watch.id}", "Added, but its first check failed.", "warn")
    holds = any("holds already" in remark for remark in added.remarks)
    message = "Watching. Changes will appear in the inbox." + (" Its rule holds already." if holds else "")
    return redirect(request, f"/watches/{watch.id}", message)
