"""Tell a page's main content from the site's frame around it.

`layout` says where each block stands, `model` how likely it is to be main content, and `verdicts` decides.
"""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import compress

from propcache import cached_property

from sitesift.document.html.blocks import BlockBuilder, Passage
from sitesift.document.html.tokens import Tokens, tokenize
from sitesift.document.main_content.body import Body
from sitesift.document.main_content.images import is_main_image
from sitesift.document.main_content.markup import frame_spans
from sitesift.document.main_content.model import shipped_model
from sitesift.document.main_content.titles import own_title
from sitesift.document.main_content.verdicts import verdicts
from sitesift.document.main_content.weights import ContentWeights
from sitesift.document.memo import TextCache
from sitesift.document.parsed import ParsedPage
from sitesift.document.segments import Block, Frame


class MainContent:
    def __init__(self, tokens: Tokens, cache: TextCache, address: str, shared: Container[str] = ()) -> None:
        """`shared` are texts that the site's other pages have too. They are frame, unless surely not."""
        self._tokens, self._body = tokens, Body(tokens, cache)
        self._mask = bytearray(len(tokens.tags))  # For each tag, whether the text after it is main content.
        self._is_main: list[bool] = []
        self.heading = ""
        self.doubtful: set[str] = set()  # The texts that were kept, and might as well be frame.
        if layout := self._body.layout:
            chances = shipped_model().chances(layout)
            self._is_main = verdicts(layout, chances)
            for at in compress(range(len(chances)), self._is_main):
                (start, end, text, _, _), is_doubtful = (
                    layout.passages[at],
                    chances[at] <= ContentWeights.sure,
                )
                if is_doubtful and text in shared and at != layout.title:
                    self._is_main[at] = False
                else:
                    self._mask[start:end] = b"\1" * (end - start)
                    self.doubtful.update([text] * is_doubtful)
            self.heading = "" if layout.title is None else layout.texts[layout.title]
        images = (start for start, _, _, marked, _ in self._body.passages if not marked)
        self._images = {at for at in images if not layout or is_main_image(at, layout, self._is_main)}
        self.title = own_title(self._body.head, self.heading, address)

    def blocks(self, part: BlockBuilder | None = None) -> list[Block]:
        """The page's main blocks, or those among the blocks of a part of it."""
        if part:
            return part.blocks(list(self._main_among(part.passages())))
        return self._body.builder.blocks(self._passages)

    def text_blocks(self) -> list[Block]:
        """The main blocks of the body, without its images."""
        roles = self._body.outline.roles
        return [block for block in self.blocks() if block.marked and roles[block.start].name != "title"]

    @cached_property
    def frame(self) -> Frame:
        texts = Counter([passage[2] for passage in self._body.passages])
        texts.subtract([passage[2] for passage in self._passages])
        return Frame(+texts, self.doubtful)

    def without_frame(self, tags: Sequence[str]) -> list[str]:
        """The page's tags, with those of the frame empty."""
        kept = list(tags)
        for start, stop in self._frame_spans:
            kept[start:stop] = [""] * (stop - start)
        return kept

    def markup(self) -> str:
        """The page without its frame."""
        texts, tags = list(self._tokens.texts), self.without_frame(self._tokens.tags)
        layout = self._body.layout
        for start, end, *_ in layout.passages if layout else ():
            texts[start + 1 : end + 1] = map(str.__mul__, texts[start + 1 : end + 1], self._mask[start:end])
        for start, stop in self._frame_spans:
            texts[start + 1 : stop] = [""] * (stop - start - 1)
        return Tokens(texts, [tag or "!--" for tag in tags]).markup()

    @cached_property
    def _passages(self) -> list[Passage]:
        return list(self._main_among(self._body.passages))

    @cached_property
    def _frame_spans(self) -> list[tuple[int, int]]:
        spans = frame_spans(self._body, self._mask, self._images)
        return [(start, stop) for start, stop in spans if start < stop]

    def _main_among(self, passages: Sequence[Passage]) -> Iterator[Passage]:
        roles, mask = self._body.outline.roles, self._mask
        for passage in passages:
            start, end, _, marked, hidden = passage
            if not marked:
                if start in self._images:
                    yield passage
            elif 1 in mask[start:end]:
                yield passage
            elif roles[start].name == "title" and self.title:
                yield start, end, self.title, self.title, hidden


def main_content(page: ParsedPage, shared: Container[str] = ()) -> MainContent:
    """Of a whole page of HTML."""
    return MainContent(tokenize(page.dom), page.text_cache, page.page.address, shared)
