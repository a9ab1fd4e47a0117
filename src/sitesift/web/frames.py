"""Show a fetched page in a sandboxed frame, and proxy the images, fonts and style sheets that it loads."""

import hmac
from asyncio import to_thread
from base64 import urlsafe_b64decode, urlsafe_b64encode

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from sitesift.document import read
from sitesift.document.decoding import decode
from sitesift.errors import SitesiftError
from sitesift.model.pages import Page
from sitesift.model.urls import MAX_URL_LENGTH
from sitesift.model.watches import Watch
from sitesift.render.pages import safe_page
from sitesift.render.sanitising import Load, rewrite_css
from sitesift.service import FetchFile
from sitesift.web.context import AppContext, context_of, link

router = APIRouter()

# The frame shares our origin so that our script can reach in. With no `allow-scripts`, none can reach out.
_PAGE_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; img-src 'self' data:; font-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)
# Opened by itself, a file is a download in an origin of its own, so even an SVG can do nothing.
_FILE_HEADERS = {
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    "Content-Disposition": "attachment",
    "Cache-Control": "private, max-age=3600",
}
_IMAGES = {f"image/{name}" for name in ("png", "jpeg", "gif", "webp", "avif", "svg+xml")}
_OPAQUE = ("image/", "font/", "application/font", "application/x-font", "application/vnd.ms-font")


def framed(html: str) -> HTMLResponse:
    """The response for a frame. `html` comes from render, which has sanitised it."""
    return HTMLResponse(html.encode(errors="replace"), headers={"Content-Security-Policy": _PAGE_POLICY})


def through_proxy(request: Request, owner: int | str) -> Load:
    """A function from a file's URL to its signed proxy URL. `owner` is a watch's id, or a preview's."""
    key, source = context_of(request).signing_key, f"w{owner}" if isinstance(owner, int) else f"p{owner}"

    def load(url: str) -> str | None:
        if len(url) > MAX_URL_LENGTH:
            return None
        packed = urlsafe_b64encode(f"{source} {url}".encode(errors="replace")).decode()
        return link(request, f"/files/{_signature(key, packed)}/{packed}")

    return load


@router.get("/previews/{preview_id}")
def preview_frame(request: Request, preview_id: str) -> Response:
    """A previewed page, in which each element carries its selector for picking.js."""
    page = context_of(request).previews.get(preview_id).page
    return framed(safe_page(read(page), load=through_proxy(request, preview_id), selectors=True))


@router.get("/files/{signature}/{packed}")
async def page_file(request: Request, signature: str, packed: str) -> Response:
    context = context_of(request)
    is_signed = hmac.compare_digest(signature.encode(), _signature(context.signing_key, packed).encode())
    if not is_signed or request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise HTTPException(403, "only a page that sitesift is showing can load this: reload that page")
    source, _, url = urlsafe_b64decode(packed).decode().partition(" ")
    owner = int(source[1:]) if source.startswith("w") else source[1:]
    fetch_file: FetchFile = request.state.fetch_file
    try:
        file = await fetch_file(url, await to_thread(_watch_of, context, owner))
    except SitesiftError:
        return Response(status_code=404, headers={"Cache-Control": "private, max-age=60"})
    return await to_thread(_file_response, file, through_proxy(request, owner))


def _watch_of(context: AppContext, owner: int | str) -> Watch | None:
    return context.service.watches.get(owner) if isinstance(owner, int) else context.previews.get(owner).watch


def _file_response(file: Page, load: Load) -> Response:
    """Serve a file under a media type that a browser neither runs nor shows as a page, or else 404."""
    media_type = file.content_type.partition(";")[0].strip().lower()
    if media_type == "text/css":
        css = rewrite_css(decode(file), file.address, load)
        return Response(css.encode(errors="replace"), media_type=media_type, headers=_FILE_HEADERS)
    if media_type in _IMAGES:
        return Response(file.body, media_type=media_type, headers=_FILE_HEADERS)
    if media_type.startswith(_OPAQUE) or media_type.endswith("/octet-stream") or not media_type:
        return Response(file.body, media_type="application/octet-stream", headers=_FILE_HEADERS)
    return Response(status_code=404)


def _signature(key: bytes, packed: str) -> str:
    return hmac.digest(key, packed.encode(errors="replace"), "sha256").hex()[:32]
