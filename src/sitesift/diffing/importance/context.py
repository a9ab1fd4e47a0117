"""What the blocks around a change say of it: its section, its list's opening line, a value's name."""

import re
from bisect import bisect_left
from operator import attrgetter

from propcache import cached_property

from sitesift.diffing.importance.dates import is_stamp
from sitesift.diffing.importance.edits import sentences
from sitesift.diffing.titles import COLONS, heading_level, is_caption, list_depth_change
from sitesift.document import Block, Document
from sitesift.document.segments import FORMAT_EDGE

_MAX_BLOCKS_BACK = 50  # Further down, a block is only known to be under its heading.
_MAX_TITLE_CHARACTERS = 70
_MIN_SENTENCE_WORDS = 6
_MIN_PROSE_CHARACTERS = 100
_NOT_AFTER_A_TITLE = (*COLONS, *",;。，；")
_NUMBERED_TITLE = re.compile(r"(?:\d{1,2}|[IVX]{1,5})\. ?[^\W\d][^.:;,]*")
_RUN_IN_TITLE = re.compile(
    rf"[\d.() ]*{FORMAT_EDGE}+([^{FORMAT_EDGE}.:]+)(?:[.:] ?{FORMAT_EDGE}|{FORMAT_EDGE}+ ?[-–.:])"
)


class BlockContext:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._sections: dict[int, str | None] = {}
        self._lead_ins: dict[int, str] = {}

    def section(self, index: int) -> str | None:
        """The nearest title above a block. A title is in its own section."""
        blocks = self.document.blocks
        passed: list[int] = []
        title = blocks[index].heading
        for at in range(index, max(index - _MAX_BLOCKS_BACK, -1), -1):
            if at in self._sections or self._is_title(at):
                title = self._sections.get(at, blocks[at].text)
                self._sections |= dict.fromkeys([*passed, at], title)
                break
            passed.append(at)
        return self._sections.setdefault(index, title)

    def label(self, index: int) -> str:
        """What a block is about. The page's own title would only repeat the watch's name."""
        block = self.document.blocks[index]
        names = [self._name_of_value(index), self.section(index), _run_in_title(block)]
        return next((name for name in names if name not in (None, block.text, self._page_title)), None) or ""

    def lead_in(self, index: int) -> str:
        """The sentence that opens an item's list, such as "You may not:"."""
        return self._lead_ins.setdefault(index, self._find_lead_in(index))

    def _find_lead_in(self, index: int) -> str:
        blocks, depth = self.document.blocks, 0
        for at in range(index - 1, max(index - _MAX_BLOCKS_BACK, -1), -1):
            if not blocks[at + 1].item:
                break
            depth -= list_depth_change(self.document, blocks[at].end, blocks[at + 1].start + 1)
            if depth < 0:
                return sentences(blocks[at].text)[-1] if blocks[at].text.endswith(COLONS) else ""
            if depth == 0 and at in self._lead_ins:  # An item of the same list.
                return self._lead_ins[at]
        return ""

    def _name_of_value(self, index: int) -> str | None:
        block = self.document.blocks[index]
        if block.field_key or _is_name(block.text) or len(block.text) > _MAX_TITLE_CHARACTERS:
            return None
        opening = "".join(self.document.tag_sources[block.start : block.start + 1])
        is_entry = block.item and opening.partition(" ")[0] in ("", "li", "tr")  # The one before is its peer.
        before = self.document.blocks[index - 1].text if index and not is_entry else None
        names = (name for name in (block.record_key, before) if name and len(name) <= _MAX_TITLE_CHARACTERS)
        return next((name for name in names if _is_name(name) and not name.startswith("[image]")), None)

    def _is_title(self, index: int) -> bool:
        """Unlike a label such as "Address:", a price in bold, or a date stamp."""
        block, *following = self.document.blocks[index : index + 2]
        text = block.text
        if block.heading is None and heading_level(block, self.document):
            return not is_stamp(text)
        if len(text) > _MAX_TITLE_CHARACTERS or text.endswith(_NOT_AFTER_A_TITLE) or block.field_key:
            return False
        if text.endswith(".") and text.count(" ") >= _MIN_SENTENCE_WORDS:
            return False
        is_bold = block.marked.startswith(FORMAT_EDGE) and FORMAT_EDGE not in block.marked.strip(FORMAT_EDGE)
        stands_out = (
            (is_bold and block.marked.endswith(FORMAT_EDGE))
            or text.isupper()
            or _NUMBERED_TITLE.fullmatch(text)
        )
        heads_prose = any(len(each.text) >= _MIN_PROSE_CHARACTERS for each in following)
        is_title = (stands_out and heads_prose) or is_caption(block, self.document)
        return is_title and _is_name(text) and not is_stamp(text)

    @cached_property
    def _page_title(self) -> str | None:
        """The first heading of the first level."""
        sources, blocks = self.document.tag_sources, self.document.blocks
        if "/h1" in sources:  # Spares looking at the blocks before it.
            blocks = blocks[max(bisect_left(blocks, sources.index("/h1"), key=attrgetter("start")) - 2, 0) :]
        elif sources:
            return None
        return next((block.text for block in blocks if heading_level(block, self.document) == 1), None)


def _run_in_title(block: Block) -> str | None:
    """The words in bold that open a clause."""
    found = _RUN_IN_TITLE.match(block.marked)
    return (
        found[1].strip()
        if found and found[1].isprintable() and len(found[1]) <= _MAX_TITLE_CHARACTERS
        else None
    )


def _is_name(text: str) -> bool:
    """Whether it is mostly letters, unlike a price or a date."""
    return sum(map(str.isalpha, text)) > len(text) / 2
