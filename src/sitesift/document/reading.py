"""Read a page into a document: its segments, and a hash for each kind of change."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from importlib import import_module
from itertools import compress, count
from operator import attrgetter

import turbohtml

from sitesift.document.filters import filters_of
from sitesift.document.limits import check_size
from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.document.segments import ASPECTS, Block, Segments
from sitesift.document.selectors import check_selector
from sitesift.document.text import essence
from sitesift.model.changes import Kind
from sitesift.model.options import Scope
from sitesift.model.pages import Page

_WHOLE_PAGE = Scope()


class Document:
    """A page as it is compared.

    Each kind's hash covers what the page has of that kind. The hash "order" covers where it all stands,
    which is all that differs when something only moved. Pages that agree in those five do not differ.
    """

    is_whole = True

    def __init__(self, source: ParsedPage, scope: Scope, format_name: str, segments: Segments) -> None:
        self.source, self.page, self.scope, self.format = source, source.page, scope, format_name
        self.title, self.matched = segments.title, segments.matched
        self.tags = segments.tags
        self.shape = "".join([tag.shape for tag in self.tags])  # Which elements have a look or a behavior.
        self.blocks = blocks = segments.blocks
        texts = "\n".join([block.text for block in blocks])
        self.keys = essence(texts).split("\n") if blocks else []  # What is compared of each block.
        pairs = list(zip(self.keys, blocks, strict=True))
        self.identities = [
            _identity(key, block) if block.record_key or block.field_key or block.hidden else key
            for key, block in pairs
        ]
        edges = "\n".join([block.marked or key for key, block in pairs]).replace(" ", "")
        self.hashes = {
            "content": _digest(sorted(self.identities) + [key for key, block in pairs if block.ordered]),
            "structural": _digest([tag.structure for tag in self.tags if tag.structure]),
            "cosmetic": _digest([tag.look for tag in self.tags if tag.look]),
            "behavioral": _digest([tag.behavior for tag in self.tags if tag.behavior]),
            "order": _digest([edges, self.shape]),
            "bytes": self.page.digest,
        }

    @property
    def dom(self) -> turbohtml.Document | None:
        """The whole page's tree, whatever the scope."""
        return self.source.dom if self.format == "html" else None

    def same_as(self, other: "Document") -> bool:
        return all(digest == other.hashes[name] for name, digest in self.hashes.items() if name != "bytes")

    def segments(self, kind: Kind) -> Sequence[str]:
        """The texts that the places of this kind's changes count."""
        if kind is Kind.CONTENT:
            return [block.text for block in self.blocks]
        return [self.tags[at].text(kind) for at in self.positions(kind)]

    def positions(self, kind: Kind) -> list[int]:
        """For each segment of a kind other than content, the index of its tag."""
        return list(compress(count(), map(attrgetter(ASPECTS[kind]), self.tags)))


def read(page: Page, scope: Scope = _WHOLE_PAGE) -> Document:
    """PageError if the page is past a limit. Malformed JSON, XML or CSV is read as text."""
    return read_parsed(ParsedPage(page), scope)


def read_parsed(source: ParsedPage, scope: Scope) -> Document:
    """As `read`, for a page that may have been parsed already."""
    check_size(source.page)
    for name in source.likely_formats():
        with suppress(MalformedError):
            segments: Segments = import_module(f"sitesift.document.formats.{name}").read(source, scope)
            break
    for apply in filters_of(scope):
        segments.blocks = apply(segments.blocks)
    if scope.filters:  # They make a text of the page, in which its tags have no place.
        segments.tags = []
    return Document(source, scope, name, segments)


def check_scope(scope: Scope) -> None:
    """InputError for a bad selector, pattern or filter."""
    for selector in (*scope.select, *scope.ignore):
        check_selector(selector)
    filters_of(scope)


def _identity(key: str, block: Block) -> str:
    record_key = (block.record_key or "").replace(" ", "")
    return f"{key}\t{record_key}\t{block.field_key}\t{block.hidden}{block.record_digest}"


def _digest(parts: Iterable[str]) -> str:
    return sha256("\n".join(parts).encode(errors="replace")).hexdigest()
