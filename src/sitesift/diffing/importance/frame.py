"""Tell which changes are in the site's frame, for a watch that follows the whole page."""

from typing import TYPE_CHECKING

from propcache import cached_property

from sitesift.document import Block, Document
from sitesift.document.html.blocks import is_prose
from sitesift.model.changes import Change

if TYPE_CHECKING:  # Imported on first use, since most checks judge no frame.
    from sitesift.document.main_content import MainContent

_MAX_TAGS = 50_000  # Judging a larger page would take longer than the rest of its check.


class PageFrame:
    """One page's frame, as `--main-content` finds it. It is judged when the first block is asked about."""

    def __init__(self, document: Document) -> None:
        self.document = document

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


class FrameJudge:
    def __init__(self, old: Document, new: Document) -> None:
        self._old, self._new = old, new
        self._was, self._now = PageFrame(old), PageFrame(new)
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
        around = {self._now.verdicts.get(text) for text in (place.before, place.after) if text}
        if around == {False} or (around == {True} and not is_prose(change.old or "")):
            return True in around
        return self._was.holds(self._old.blocks[place.old_index])


def _has_frame(document: Document) -> bool:
    """What was selected was asked for, and main content has lost its frame already."""
    scope = document.scope
    is_whole = not (scope.selects or scope.main_content or scope.filters)
    return is_whole and document.format == "html" and len(document.tag_sources) <= _MAX_TAGS
