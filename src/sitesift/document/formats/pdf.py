"""PDF, by the lines of its text."""

from contextlib import closing
from hashlib import sha256
from threading import Lock
from typing import Any

from sitesift.document.formats.text import by_line
from sitesift.document.limits import refusal
from sitesift.document.parsed import ParsedPage
from sitesift.document.segments import Segments
from sitesift.model.options import Scope
from sitesift.model.pages import Page

MAX_PDF_PAGES = 5_000
_SCAN_PIXELS = 600
_PDFIUM = Lock()  # The library is not thread-safe, even across documents.


def read(source: ParsedPage, scope: Scope) -> Segments:
    with _PDFIUM:
        text, title = _contents(source.page)
    segments = by_line(text, scope)
    segments.title = title or None
    return segments


def _contents(page: Page) -> tuple[str, str]:
    try:
        import pypdfium2  # type: ignore[import-untyped]
    except ImportError:
        raise refusal(page, "is a PDF: to read those, run pip install 'sitesift[pdf]'") from None
    try:
        with closing(pypdfium2.PdfDocument(page.body)) as document:
            if len(document) > MAX_PDF_PAGES:
                raise refusal(page, f"has more than {MAX_PDF_PAGES:,} pages, which is the limit")
            return "\n".join(map(_text_of, document)), document.get_metadata_value("Title")
    except pypdfium2.PdfiumError:
        raise refusal(page, "is a PDF that cannot be opened: it is damaged, cut off or locked") from None


def _text_of(sheet: Any) -> str:
    """A scan has no text, so a small rendering of it stands in."""
    with closing(sheet), closing(sheet.get_textpage()) as text_page:
        if (text := str(text_page.get_text_bounded())).strip():
            return text.replace("\x02", "").replace("\ufffe", "")  # Hyphens at the ends of lines.
        scale = _SCAN_PIXELS / max(*sheet.get_size(), 1)
        with closing(sheet.render(scale=scale, grayscale=True)) as picture:
            return f"[scanned page] {sha256(bytes(picture.buffer)).hexdigest()[:16]}"
