"""Render templates, and redirect after a form."""

from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote, unquote

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from sitesift.document.anchors import label_of
from sitesift.model.times import timestamp
from sitesift.model.url_secrets import without_secrets
from sitesift.model.urls import host_of
from sitesift.render.fields import displayed_fields
from sitesift.render.items import first_item_lines, item_name
from sitesift.render.names import name_with_site, site_beside
from sitesift.render.reviews import review_lines
from sitesift.render.summary import counted
from sitesift.tables import TABLE_FORMATS
from sitesift.web import formatting
from sitesift.web.context import context_of, from_htmx, link, route_path, route_path_and_query

STATIC = Path(__file__).with_name("static")
_FLASH_COOKIE = "sitesift_flash"
_MAX_FLASH_CHARACTERS = 300  # Quoted, any script still fits a cookie.
NOTHING_CHANGED = "Nothing was changed."

# Of a flash: what was asked for is done, there was nothing to do, or it went otherwise than asked.
Tone = Literal["good", "info", "warn"]

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "ago": formatting.ago,
    "counted": counted,
    "review_lines": review_lines,
    "displayed": displayed_fields,
    "exact": formatting.exact,
    "region_label": label_of,
    "sentence": formatting.sentence,
    "size": formatting.size,
    "headline": formatting.headline,
    "marked": formatting.marked,
    "only_counts": formatting.only_counts,
    "event_path": formatting.event_path,
    "words": formatting.words,
    "host": host_of,
    "site": lambda watch: site_beside(watch.shown_name, watch.url),
    "with_site": lambda watch: name_with_site(watch.shown_name, watch.url),
    "first_item_lines": first_item_lines,
    "item_name": item_name,
    "timestamp": timestamp,
    "without_secrets": without_secrets,
    "without_secrets_of": formatting.value_without_secrets_of,
}
_templates.globals["table_plugins"] = TABLE_FORMATS.plugin_names
_templates.tests["web_address"] = formatting.is_web_address


def page(request: Request, template: str, /, *, status: int = 200, **values: Any) -> HTMLResponse:
    """A whole page, or a fragment for htmx."""
    cookie = "" if from_htmx(request) else request.cookies.get(_FLASH_COOKIE, "")
    tone, _, flash = cookie.rpartition(":")
    admitted = getattr(request.state, "admitted", False)
    prefix = context_of(request).location.prefix
    html = _templates.get_template(template).render(
        link=partial(link, request),
        posting=partial(_posting, request),
        static=lambda name: prefix + _static_path(name),
        here=route_path(request),
        query=dict(request.query_params),
        here_in_full=route_path_and_query(request),
        now=context_of(request).service.clock(),
        has_llm=bool(context_of(request).service.settings.llm_url),
        flash=unquote(flash),
        flash_tone=tone,
        admitted=admitted,
        can_log_out=admitted and context_of(request).sessions is not None,
        **values,
    )
    response = HTMLResponse(html.encode(errors="replace"), status)
    if flash:
        set_cookie(request, response, _FLASH_COOKIE, "", seconds=0)
    return response


def redirect(request: Request, path: str, flash: str = "", tone: Tone = "good") -> Response:
    """Redirect a form to `path`, where `flash` is shown once."""
    address = link(request, quote(path, safe="/?&=#%+"))
    headers = {"HX-Redirect": address}
    response = Response(headers=headers) if from_htmx(request) else RedirectResponse(address, 303)
    if flash:
        text = quote(without_secrets(flash)[:_MAX_FLASH_CHARACTERS], safe="", errors="replace")
        set_cookie(request, response, _FLASH_COOKIE, f"{tone}:{text}", seconds=60)
    return response


def local_path(path: str, otherwise: str = "/") -> str:
    """A path that a form or a link named, if it leads to a page of ours."""
    return path if path.startswith("/") and not path.startswith(("//", "/\\")) else otherwise


def set_cookie(request: Request, response: Response, name: str, value: str, *, seconds: int) -> None:
    location = context_of(request).location
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(name, value, seconds, path=location.prefix or "/", secure=secure, httponly=True)


def _posting(request: Request, path: str) -> Markup:
    """The attributes of a form. Sent by htmx, a refused one keeps what was typed."""
    return Markup('method="post" action="{0}" hx-post="{0}"').format(link(request, path))


@cache
def _static_path(name: str) -> str:
    """A static file's path with a hash of its content, so that a browser may cache it for good."""
    return f"/static/{name}?v={sha256((STATIC / name).read_bytes()).hexdigest()[:8]}"
