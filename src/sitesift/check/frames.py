"""Keep a frame that fails from looking like a change: until it is back, it has the baseline's content."""

from collections import defaultdict
from dataclasses import replace
from html import escape

from sitesift.check.inputs import CheckInput
from sitesift.document import Document
from sitesift.document.dom import Dom, Element, parse_dom
from sitesift.document.html.frames import FAILED_MARK, FRAME_MARK, FRAME_TITLE
from sitesift.document.limits import check_size
from sitesift.document.reading import read
from sitesift.document.text import squeeze
from sitesift.model.changes import Record
from sitesift.model.options import WatchOptions
from sitesift.model.pages import FetchResult, Page
from sitesift.model.url_secrets import without_secrets
from sitesift.noise.soft_errors import soft_error

_FRAMES = f'[{FRAME_MARK}]:not([{FRAME_MARK}=""])'  # One with no address has no server to fail.


def may_have_failed_frames(check: CheckInput, fetched: FetchResult) -> bool:
    """A quick test. The page that was read last time has been through `with_failed_frames_restored`."""
    page = fetched.page
    is_flattened = bool(fetched.unflattened) and FRAME_MARK.encode() in page.body
    return is_flattened and bool(check.baseline) and page.digest != check.page.hashes.get("bytes")


def with_failed_frames_restored(check: CheckInput, fetched: FetchResult) -> FetchResult:
    """The fetch, with the baseline's content in each frame that did not load or shows an error page."""
    dom, pairs = _paired_frames(check, fetched)
    restored = [
        (frame, before)
        for frame, before in pairs
        if before.children and _has_failed(frame, before, any_page=check.options.any_page)
    ]
    for frame, before in restored:
        frame.set_inner_html(before.inner_html)
        frame.attrs[FRAME_TITLE], frame.attrs[FAILED_MARK] = before.attr(FRAME_TITLE) or "", ""
    return _with_dom(fetched, dom) if restored else fetched


def has_failed_frames(page: Page) -> bool:
    return FAILED_MARK.encode() in page.body


def without_first_readings(check: CheckInput, fetched: FetchResult) -> FetchResult:
    """The fetch, less the content of the frames that have loaded for the first time since the baseline."""
    dom, pairs = _paired_frames(check, fetched)
    loaded = [
        frame
        for frame, before in pairs
        if frame.children and FAILED_MARK in before.attrs and not before.children
    ]
    for frame in loaded:
        frame.set_inner_html("")
        frame.attrs.pop(FRAME_TITLE, None)
        frame.attrs[FAILED_MARK] = ""
    return _with_dom(fetched, dom) if loaded else fetched


def unread_frame(options: WatchOptions, document: Document, fields: Record) -> str:
    """The words for a restored frame that holds something that is watched, if there is one."""
    if not (options.browser and has_failed_frames(document.page) and document.dom):
        return ""
    watched = (str(value or "") for value in fields.values()) if fields else document.keys
    texts = {squeeze(text) for text in watched} - {""}
    for frame in document.dom.select(f"[{FAILED_MARK}]"):
        held = squeeze(frame.text)
        if any(text in held for text in texts):
            return f"the frame {without_secrets(frame.attr(FRAME_MARK) or '')} cannot be read"
    return ""


def _paired_frames(check: CheckInput, fetched: FetchResult) -> tuple[Dom, list[tuple[Element, Element]]]:
    """The fetched page, and each of its frames with the baseline's frame of the same address."""
    assert check.baseline
    check_size(fetched.page)
    dom, known = _parsed(fetched.page), _frames_by_address(_parsed(check.baseline.fetched().page))
    by_address = _frames_by_address(dom).items()
    return dom, [pair for address, frames in by_address for pair in zip(frames, known[address], strict=False)]


def _with_dom(fetched: FetchResult, dom: Dom) -> FetchResult:
    return replace(fetched, page=replace(fetched.page, body=dom.html.encode()))


def _parsed(page: Page) -> Dom:
    return parse_dom(page.body.decode(errors="replace"))


def _frames_by_address(dom: Dom) -> dict[str, list[Element]]:
    frames = defaultdict(list)
    for frame in dom.select(_FRAMES):
        frames[frame.attr(FRAME_MARK) or ""].append(frame)
    return frames


def _has_failed(frame: Element, before: Element, *, any_page: bool) -> bool:
    if FAILED_MARK in frame.attrs:
        return True
    if any_page or frame.text == before.text:
        return False
    document = _as_document(frame)
    address = document.page.address
    return bool(
        soft_error(document, lambda: _as_document(before), requested_url=address, browser=True, changed=True)
    )


def _as_document(frame: Element) -> Document:
    title = escape(frame.attr(FRAME_TITLE) or "")
    markup = f"<!doctype html><html><title>{title}</title><body>{frame.inner_html}</body></html>"
    return read(Page.of_markup(markup, frame.attr(FRAME_MARK) or ""))
