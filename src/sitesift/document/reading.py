"""Read a page into a document: its segments, and a hash for each kind of change."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import compress, count
from operator import attrgetter

import turbohtml
from propcache import cached_property

from sitesift.document.filters import filters_of
from sitesift.document.formats import reader_for
from sitesift.document.html.visibility import COMPUTED
from sitesift.document.limits import check_size
from sitesift.document.memo import map_in_batches
from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.document.segments import ASPECTS, CELL_EDGE, Block, Frame, Segments, StyleSource, Tag, aspects
from sitesift.document.selectors import check_selector, has_json_path
from sitesift.document.text import comparison_key
from sitesift.model.changes import Kind
from sitesift.model.options import Scope
from sitesift.model.pages import Page

_WHOLE_PAGE = Scope()
_READING = "3"  # Raise it when blocks are read otherwise, so that no stored `blocks_hash` is believed.


class Document:
    """A page as it is compared.

    Each kind's hash covers what the page has of that kind. The hash "order" covers where it all stands,
    which is all that differs when something only moved. Pages that agree in those five do not differ.
    """

    def __init__(self, source: ParsedPage, scope: Scope, segments: Segments | None = None) -> None:
        """Without `segments`, the page is read when something first needs them."""
        self.source, self.page, self.scope = source, source.page, scope
        if segments:
            self._segments = segments

    @cached_property
    def _segments(self) -> Segments:
        return _segments_of(self.source, self.scope)

    @property
    def format(self) -> str:
        return self._segments.format

    @property
    def title(self) -> str | None:
        return self._segments.title

    @property
    def matched(self) -> bool:
        return self._segments.matched

    @property
    def styles(self) -> StyleSource:
        return self._segments.styles

    @property
    def frame(self) -> Frame | None:
        return self._segments.frame

    @property
    def tag_sources(self) -> Sequence[str]:
        return self._segments.tag_sources

    @property
    def parse_tag(self) -> Callable[[str], Tag]:
        return self._segments.parse_tag

    @cached_property
    def blocks(self) -> list[Block]:
        return list(self._segments.blocks)

    @cached_property
    def keys(self) -> list[str]:
        """Each block's text, as it is compared."""
        return map_in_batches(_keys, [block.text for block in self.blocks], self.source.text_cache.keys)

    @cached_property
    def identities(self) -> list[str]:
        """Each block's key, with the record that it belongs to."""
        return [
            _identity(key, block) if block.record_key or block.field_key or block.hidden else key
            for key, block in zip(self.keys, self.blocks, strict=True)
        ]

    @cached_property
    def tags(self) -> list[Tag]:
        return map_in_batches(partial(map, self.parse_tag), self.tag_sources, self.source.text_cache.meanings)

    @cached_property
    def content_hash(self) -> str:
        ordered = compress(self.keys, [block.ordered for block in self.blocks])
        return _digest([*sorted(self.identities), *ordered, *self._styled_texts])

    @cached_property
    def blocks_hash(self) -> str:
        """Stricter than `content_hash`: it also covers the scope, the blocks' order and each row's cells."""
        rows = [block.marked if CELL_EDGE in block.marked else "" for block in self.blocks]
        scope = Scope.part_of(self.scope)
        anchors = *scope.regions, *(f"-{anchor}" for anchor in scope.ignore_regions)
        unsaid = *anchors, *filter(None, [scope.read_as])  # By the scope's repr.
        return _digest([_READING, repr(scope), *unsaid, *self.identities, *rows, *self._styled_texts])

    @cached_property
    def styled(self) -> list[int]:
        """The indexes of the blocks that a style hides or strikes out, in whole or in part."""
        return [at for at, block in enumerate(self.blocks) if block.styles]

    @cached_property
    def _styled_texts(self) -> list[str]:
        styled = (f"{at} {self.blocks[at].styles}" for at in self.styled)
        return [*styled, *[COMPUTED] * self.styles.is_computed]

    @cached_property
    def hashes(self) -> dict[str, str]:
        marked = [block.marked or key for key, block in zip(self.keys, self.blocks, strict=True)]
        return {
            "content": self.content_hash,
            **{kind.value: _digest(aspects(self.tags, aspect)) for kind, aspect in ASPECTS.items()},
            "order": _digest(["\n".join(marked).replace(" ", ""), "".join(aspects(self.tags, "shape"))]),
            "bytes": self.page.digest,
        }

    @property
    def dom(self) -> turbohtml.Document | None:
        """The whole page's tree, whatever the scope."""
        return self.source.dom if self.format == "html" else None

    @property
    def shows_script_data(self) -> bool:
        """Whether a JSONPath selected data from the scripts of a page of HTML."""
        return self.format == "html" and has_json_path(self.scope) and any(b.field_key for b in self.blocks)

    def has_hashes(self, hashes: Mapping[str, str]) -> bool:
        """Whether a page with these hashes does not differ from this one. False if some are lacking."""
        if hashes.get("content") != self.content_hash or "order" not in hashes:
            return False
        return all(digest == hashes.get(name) for name, digest in self.hashes.items() if name != "bytes")

    def same_as(self, other: "Document") -> bool:
        return self is other or self.has_hashes(other.hashes)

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
    return read_versions([page], scope)[0]


def read_parsed(source: ParsedPage, scope: Scope) -> Document:
    """As `read`, for a page that may have been parsed already. The blocks wait, so keep it to one thread."""
    return Document(source, scope, _segments_of(source, scope))


def _segments_of(source: ParsedPage, scope: Scope) -> Segments:
    check_size(source.page)
    for name, read_format in map(reader_for, _formats_to_try(source, scope)):
        with suppress(MalformedError):
            segments = read_format(source, scope)
            segments.format = name
            break
    for apply in filters_of(scope):
        segments.blocks = apply(list(segments.blocks))
    if scope.filters:  # They make a text of the page, in which its tags have no place.
        segments.tag_sources = ()
    return segments


def _formats_to_try(source: ParsedPage, scope: Scope) -> Iterable[str]:
    if scope.read_as:
        return scope.read_as, "text"
    # Without a JSONPath, a script is text like any other.
    return ["script"] if has_json_path(scope) and source.is_script else source.likely_formats()


def read_versions(pages: Sequence[Page], scope: Scope) -> list[Document]:
    """As `read`, for versions of one page. The blocks that they share are read once."""
    first, documents = ParsedPage(pages[0]), []
    for page in pages:
        documents.append(read_parsed(source := ParsedPage(page, like=first), scope))
        if page.is_large:
            source.forget_dom()
    for document in documents:
        _ = document.blocks  # Only now, so that they and a tree never take memory at once.
    return documents


def check_scope(scope: Scope) -> None:
    """InputError for a bad selector, region, pattern, filter or format."""
    for selector in (*scope.select, *scope.ignore):
        check_selector(selector)
    if anchors := (*scope.regions, *scope.ignore_regions):
        from sitesift.document.anchors import parse_anchor

        for anchor in anchors:
            parse_anchor(anchor)
    if scope.read_as:
        reader_for(scope.read_as)
    filters_of(scope)


def _keys(texts: list[str]) -> list[str]:
    return comparison_key("\n".join(texts)).split("\n")


def _identity(key: str, block: Block) -> str:
    record_key = (block.record_key or "").replace(" ", "")
    return f"{key}\t{record_key}\t{block.field_key}\t{block.hidden}{block.record_digest}"


def _digest(parts: Iterable[str]) -> str:
    return sha256("\n".join(parts).encode(errors="replace")).hexdigest()
