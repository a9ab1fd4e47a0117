"""Tell which changes are in the site's frame, for a watch that follows the whole page."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING

from propcache import cached_property

from sitesift.document import Block, Document
from sitesift.document.html.blocks import depths_of, end_of, is_prose
from sitesift.document.html.regions import ASIDE_TAGS, FRAME_ROLES, regions_named
from sitesift.document.html.tags import attributes_of, role_of
from sitesift.model.changes import Change

if TYPE_CHECKING:  # Imported on first use, since most checks judge no frame.
    from sitesift.document.main_content import MainContent

_MAX_TAGS = 50_000  # Judging a larger page would take longer than the rest of its check.
_MAIN_TAGS = frozenset(("h1", "main"))


class PageFrame(ABC):
    """One page's frame. Nothing is worked out until the first block is asked about."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @abstractmethod
    def holds(self, block: Block) -> bool: ...


class JudgedFrame(PageFrame):
    """As `--main-content` finds it."""

    def holds(self, block: Block) -> bool:
        return not self._main.holds(block)

    @cached_property
    def verdicts(self) -> dict[str, bool | None]:
        """Whether each text is in the frame. None if it is both in and out of it."""
        verdicts: dict[str, bool | None] = {}
        for block in self.document.blocks:
            verdict = self.holds(block)
            verdicts[block.text] = verdict if verdicts.get(block.text, verdict) == verdict else None
        return verdicts

    @cached_property
    def _main(self) -> "MainContent":
        from sitesift.document.formats.html import tokens_of
        from sitesift.document.main_content import MainContent

        source = self.document.source
        tokens = tokens_of(source, self.document.scope).tokens
        return MainContent(tokens, source.text_cache, source.page.address)


class DeclaredFrame(PageFrame):
    """The part that the markup itself names, such as a <nav>. Many times quicker to find than the whole."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._roles = list(map(role_of, document.tag_sources))
        self._depths = depths_of(self._roles)
        self._backwards = [*reversed(self._depths), 0]
        self._known: dict[int, bool] = {}

    def holds(self, block: Block) -> bool:
        unknown, verdict = [], False
        for at in self._elements_around(block.start):
            if at in self._known or self._opens_frame(at):
                verdict = self._known.setdefault(at, True)
                break
            unknown.append(at)
        self._known |= dict.fromkeys(unknown, verdict)
        return verdict

    def _elements_around(self, at: int) -> Iterator[int]:
        """The indexes of their opening tags, the innermost first."""
        count = len(self._depths)
        while at >= 0 and (depth := self._depths[at]) > 0:
            opening = count - self._backwards.index(depth - 1, count - at)
            yield opening
            at = opening - 1

    def _opens_frame(self, at: int) -> bool:
        """A class such as "menu-open" may be that of a box around the whole page."""
        sources, name = self.document.tag_sources, self._roles[at].name
        if name not in ASIDE_TAGS and name != "header" and not _is_named_frame(sources[at]):
            return False
        end = end_of(at, self._roles, self._depths)
        is_small = name in ASIDE_TAGS or end - at < len(sources) / 2
        return is_small and _MAIN_TAGS.isdisjoint([role.name for role in self._roles[at:end]])


class FrameJudge:
    def __init__(self, old: Document, new: Document, kind: type[PageFrame]) -> None:
        self._old, self._new, self._kind = old, new, kind
        self._applies = _has_frame(old) and _has_frame(new)

    def is_in_frame(self, change: Change) -> bool:
        """Of a change of content. The old page is judged only where a removal's neighbours leave a doubt."""
        place = change.place
        if not self._applies:
            return False
        if place.new_index is not None:
            return self._now.holds(self._new.blocks[place.new_index])
        if place.old_index is None:
            return False
        if self._kind is JudgedFrame and isinstance(self._now, JudgedFrame):
            around = {self._now.verdicts.get(text) for text in (place.before, place.after) if text}
            if around == {False} or (around == {True} and not is_prose(change.old or "")):
                return True in around
        return self._was.holds(self._old.blocks[place.old_index])

    @cached_property
    def _was(self) -> PageFrame:
        return self._kind(self._old)

    @cached_property
    def _now(self) -> PageFrame:
        return self._kind(self._new)


def _is_named_frame(tag: str) -> bool:
    if " " not in tag:
        return False
    attributes = attributes_of(tag)
    names = attributes.get("class"), attributes.get("id")
    return attributes.get("role") in FRAME_ROLES or any(map(regions_named, names))


def _has_frame(document: Document) -> bool:
    """What was selected was asked for, and main content has lost its frame already."""
    scope = document.scope
    is_whole = not (scope.select or scope.main_content or scope.filters)
    return is_whole and document.format == "html" and len(document.tag_sources) <= _MAX_TAGS
