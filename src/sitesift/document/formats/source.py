"""A page on its way to being read, and which format it seems to have."""

import re
from collections.abc import Iterator
from functools import cached_property

import turbohtml

from sitesift.document.decoding import decode, is_binary
from sitesift.document.tree import parse_markup
from sitesift.model.pages import Page

_IMAGE = re.compile(
    rb"(?P<png>\x89PNG\r\n)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF....WEBP)"
    rb"|(?P<avif>....ftypavi[fs])|(?P<bmp>BM....\0\0\0\0)|(?P<ico>\0\0\x01\0[^\0]\0)",
    re.DOTALL,
)
_PROLOGUE = re.compile(r"(?:\s++|<\?[^>]*+>|<!--.*?-->)*+", re.DOTALL)
_HTML_START = re.compile(r"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_FEED_START = re.compile(r"<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]")
_HTML_TAG = re.compile(
    r"</[a-z][\w-]*>|<(?:!doctype|html|body|p|br|hr|div|li|h[1-6]|img|a|td|input|meta)[\s/>]", re.IGNORECASE
)
_SUFFIX = re.compile(r"\.(\w+)(?:[?#].*)?$")
_BY_SUFFIX = {
    "html": "html",
    "htm": "html",
    "xml": "xml",
    "csv": "csv",
    "tsv": "csv",
    "txt": "text",
    "md": "text",
}
_BY_SUBTYPE = {"html": "html", "xhtml+xml": "html", "csv": "csv", "tab-separated-values": "csv"}


class MalformedError(Exception):
    """The page is not of the format that was tried."""


class Source:
    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def text(self) -> str:
        return decode(self.page)

    @cached_property
    def tree(self) -> turbohtml.Document:
        return parse_markup(self.text, self.page)

    def likely_formats(self) -> Iterator[str]:
        """The formats to try, in order. Servers mislabel often, so the bytes have the first word."""
        body = self.page.body
        if body[:1024].lstrip().startswith(b"%PDF-"):
            yield "pdf"
        elif image_type(body) or is_binary(body):
            yield "binary"
        else:
            yield from self._text_formats()
            yield "text"

    def _text_formats(self) -> Iterator[str]:
        text, labelled = self.text, self._labelled()
        prologue = _PROLOGUE.match(text)
        start = prologue.end() if prologue else 0
        if text.startswith(("{", "["), start):
            yield "json"
        if _FEED_START.match(text, start):
            yield "feed"
        if _HTML_START.match(text, start):
            yield "html"
        elif text.startswith("<", start) and (
            labelled == "xml" or (not labelled and "<?xml" in text[:start])
        ):
            yield "xml"
        elif labelled == "csv":
            yield "csv"
        elif (labelled in ("html", None) and (text.startswith("<", start) or _HTML_TAG.search(text))) or (labelled == "html" and not text.startswith(("{", "["), start)):
            yield "html"

    def _labelled(self) -> str | None:
        """The format that the header or else the file's name claims."""
        subtype = self.page.content_type.partition(";")[0].partition("/")[2].strip().lower()
        suffix = _SUFFIX.search(self.page.address)
        named = _BY_SUFFIX.get(suffix[1].lower()) if suffix else None
        if subtype in _BY_SUBTYPE:
            return _BY_SUBTYPE[subtype]
        if subtype.endswith("xml"):
            return "xml"
        if subtype.endswith(("plain", "json", "javascript", "css", "markdown")) or (
            suffix and suffix[1] in ("json", "js", "css") and not subtype
        ):
            return named if named in ("csv", "xml") else "text"
        return named


def image_type(body: bytes) -> str | None:
    """The media type of an image that browsers can show."""
    found = _IMAGE.match(body)
    return f"image/{found.lastgroup}" if found else None
