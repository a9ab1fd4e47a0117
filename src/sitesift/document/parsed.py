"""The page model: a page, parsed once for the diff, the extractor, the price finder and the picker."""

import re
import sys
from collections.abc import Iterator, Set
from typing import TYPE_CHECKING

from propcache import cached_property

from sitesift.document.decoding import decode, is_binary
from sitesift.document.dom import Dom, parse_markup
from sitesift.document.formats import DOCUMENT_FORMATS, LABELS
from sitesift.document.html.styles import mark_styles
from sitesift.document.html.vocabulary import BLOCKS, ELEMENTS
from sitesift.document.limits import check_size
from sitesift.document.memo import TextCache
from sitesift.model.pages import Page

if TYPE_CHECKING:  # Imported on first use, so that a plain diff starts quickly.
    from sitesift.document.embedded import EmbeddedData, ScriptData
    from sitesift.document.tree import PageTree

_IMAGE = re.compile(
    rb"(?P<png>\x89PNG\r\n)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF....WEBP)"
    rb"|(?P<avif>....ftypavi[fs])|(?P<bmp>BM....\0\0\0\0)|(?P<ico>\0\0\x01\0[^\0]\0)",
    re.DOTALL,
)
_PROLOGUE = re.compile(r"(?:\s++|<\?[^>]*+>|<!--.*?-->)*+", re.DOTALL)
_HTML_START = re.compile(r"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_FEED_START = re.compile(r"<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]")
_FIRST_TAG = re.compile(r"<(?:!doctype\s+)?([\w:]+)(?![\w-])", re.IGNORECASE)
_HTML_TAG = re.compile(r"</[a-z][\w-]*>|<(?:body|p|br|hr|div|li|h[1-6]|img|a|td|input)[\s/>]", re.IGNORECASE)
# After any comments: a declaration, a guard such as `typeof show === "function"`, a call or an assignment.
_SCRIPT_START = re.compile(
    r"""(?:\s++|/\*.*?\*/|//[^\n]*+)*+;?"""
    r"""(?:(?:var|let|const|export|typeof|try|if)\b|[\w$][\w$.\[\]"']*+\s*+(?:[(=]|&&))""",
    re.DOTALL,
)
_SUFFIX = re.compile(r"\.(\w+)(?:[?#].*)?$")


class MalformedError(Exception):
    """The page is not of the format that was tried."""


class ParsedPage:
    """Each view of the page is made on first use. All readers share them, so none may change them."""

    def __init__(self, page: Page, *, like: "ParsedPage | None" = None) -> None:
        """`like` is another version of the page. A block that both have is then read only once."""
        self.page = page
        self.text_cache: TextCache = like.text_cache if like else TextCache()

    @cached_property
    def text(self) -> str:
        return decode(self.page)

    @cached_property
    def dom(self) -> Dom:
        check_size(self.page)
        mark_styles(dom := parse_markup(self.text, self.page), self.page.max_tags)
        return dom

    @cached_property
    def embedded(self) -> "EmbeddedData":
        from sitesift.document.embedded import EmbeddedData

        return EmbeddedData(self.dom)

    @cached_property
    def is_html(self) -> bool:
        return next(self.likely_formats()) == "html"

    @cached_property
    def is_script(self) -> bool:
        """Whether the page is JSONP, or other JavaScript that holds data."""
        return bool(self._data_in_code)

    @property
    def script_data(self) -> "list[ScriptData]":
        """The data in the page's script elements, or in the page itself if it is a script."""
        if self.is_script:
            return self._data_in_code
        return self.embedded.in_scripts if self.is_html else []

    @cached_property
    def script_tree(self) -> "PageTree":
        """A tree of `script_data` alone."""
        from sitesift.document.tree_building import build_script_tree

        return build_script_tree(self)

    def tree_with_scripts(self, paths: Set[str], *, subdocuments: bool = True) -> "PageTree":
        """The page's tree, followed by the part of `script_tree` that lies at and around these paths."""
        if not paths:
            return self.tree if subdocuments else self.tree_without_subdocuments
        from sitesift.document.tree_building import add_script_data, build_tree

        add_script_data(tree := build_tree(self, subdocuments=subdocuments), self, paths)
        return tree

    @cached_property
    def tree(self) -> "PageTree":
        """PageError if the page is past a limit, or is not text. Malformed JSON or XML is read as text."""
        from sitesift.document.tree_building import build_tree

        return build_tree(self)

    @cached_property
    def tree_without_subdocuments(self) -> "PageTree":
        """For a wrapper whose examples had none, so that a drawing's text never joins one of its values."""
        from sitesift.document.tree_building import build_tree

        return build_tree(self, subdocuments=False)

    def forget_dom(self) -> None:
        """Free the tree and the text, which take ten times the page's size. They are made again if needed."""
        for view in ("text", "dom"):
            vars(self).pop(view, None)
        if sys.platform == "linux":  # glibc would keep that memory, where Python's objects cannot use it.
            from ctypes import CDLL

            if trim := getattr(CDLL(None), "malloc_trim", None):
                trim(0)

    def likely_formats(self) -> Iterator[str]:
        """The formats to try, in order. Servers mislabel often, so the bytes have the first word."""
        body = self.page.body
        if body[:1024].lstrip().startswith(b"%PDF-"):
            yield "pdf"
        elif self._plugin_format:
            yield self._plugin_format
        elif image_type(body) or is_binary(body):
            yield "binary"
        else:
            yield from self._text_formats()
            yield "text"

    @cached_property
    def _plugin_format(self) -> str | None:
        """The plug-in that the page's labels name. None for an error page that came under such a label."""
        subtype, suffix = self._labels()
        says_little = subtype == "plain" or not _label_of(subtype)
        labels = [subtype, suffix] if says_little else [subtype]
        name = next(filter(DOCUMENT_FORMATS.has_plugin, labels), None)
        if name is None or is_binary(self.page.body):
            return name
        return None if _HTML_START.match(self.text, _after_prologue(self.text)) else name

    @cached_property
    def _data_in_code(self) -> "list[ScriptData]":
        if is_binary(self.page.body) or not _SCRIPT_START.match(self.text):
            return []
        from sitesift.document.embedded import data_in_code

        check_size(self.page)
        return data_in_code(self.text)

    def _text_formats(self) -> Iterator[str]:
        text, labelled = self.text, self._labelled()
        start = _after_prologue(text)
        if text.startswith(("{", "["), start):
            yield "json"
        if _FEED_START.match(text, start):
            yield "feed"
        if _HTML_START.match(text, start):
            yield "html"
        first = _FIRST_TAG.match(text, start)
        root, is_declared = first[1].lower() if first else None, "<?xml" in text[:start]
        if root and (labelled == "xml" or (is_declared and root not in BLOCKS)):
            yield "xml"
            return
        if root and not labelled and root not in ELEMENTS:
            yield "xml"
        if labelled == "csv":
            yield "csv"
        elif (labelled in ("html", None) and (first or _HTML_TAG.search(text))) or (
            labelled == "html" and not text.startswith(("{", "["), start)
        ):
            yield "html"

    def _labelled(self) -> str | None:
        """The format that the header or else the file's name claims."""
        subtype, suffix = self._labels()
        sent, named = _label_of(subtype), LABELS.get(suffix)
        return named if not sent or (sent == "text" and named in ("csv", "xml")) else sent

    def _labels(self) -> tuple[str, str]:
        """The subtype of its media type, and the suffix of its name. Either may be empty."""
        subtype = self.page.content_type.partition(";")[0].partition("/")[2].strip().lower()
        suffix = _SUFFIX.search(self.page.address)
        return subtype, suffix[1].lower() if suffix else ""


def _label_of(subtype: str) -> str | None:
    return LABELS.get(subtype) or LABELS.get(subtype.rpartition("+")[2])


def _after_prologue(text: str) -> int:
    prologue = _PROLOGUE.match(text)
    return prologue.end() if prologue else 0


def image_type(body: bytes) -> str | None:
    """The media type of an image that browsers can show."""
    found = _IMAGE.match(body)
    return f"image/{found.lastgroup}" if found else None
