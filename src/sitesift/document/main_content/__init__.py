"""Tell a page's main content from the site's frame around it.

`layout` says where each block stands, `model` how likely it is to be main content, and `rules` which to keep.
"""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import compress
from operator import mul

from propcache import cached_property

from sitesift.document.html.blocks import BlockBuilder, Passage
from sitesift.document.html.tokens import Tokens, tokenize
from sitesift.document.main_content.body import Body
from sitesift.document.main_content.judging import DOUBTFUL, FRAME, HEADING, judge
from sitesift.document.main_content.markup import beside_the_content, frame_elements
from sitesift.document.main_content.titles import own_title
from sitesift.document.memo import TextCache
from sitesift.document.parsed import ParsedPage
from sitesift.document.segments import Block, Frame

_COMMENT = "!--"  # A tag that `Tokens.markup` leaves out.


class MainContent:
    def __init__(self, tokens: Tokens, cache: TextCache, address: str, shared: Container[str] = ()) -> None:
        """A version with the same texts as one that `cache` knows is divided as that one was."""
        self._tokens = tokens
        self._body = body = Body(tokens, cache)
        if shared or body.digest not in cache.verdicts:
            cache.verdicts[body.digest] = judge(body, shared)
        self._verdicts = verdicts = cache.verdicts[body.digest]
        self._address = address

        self._texts = bytearray(len(tokens.tags))  # For each tag, whether main text follows it.
        self._images: set[int] = set()
        for (start, end, _, marked, _), verdict in zip(body.passages, verdicts, strict=True):
            if verdict != FRAME and marked:
                self._texts[start:end] = b"\1" * (end - start)
            elif verdict != FRAME:
                self._images.add(start)

    @cached_property
    def title(self) -> str:
        """The page's own heading, or else its title element without the site's name."""
        if HEADING in self._verdicts:
            return self._body.passages[self._verdicts.index(HEADING)].text
        return own_title(self._body.head, self._address, self._lines)

    def blocks(self, part: BlockBuilder | None = None, *, is_selected: bool = False) -> list[Block]:
        """The page's main blocks, or those among the blocks of a part of it.

        A selected part that is all frame was still asked for, and is given whole.
        """
        if part:
            passages = part.passages()
            return part.blocks(list(self._main_among(passages)) or passages * is_selected)
        return self._body.builder.blocks(self._passages)

    def holds(self, block: Block | Passage) -> bool:
        """Whether a block of the whole page is main content."""
        return 1 in self._texts[block.start : block.end] if block.marked else block.start in self._images

    def text_blocks(self) -> list[Block]:
        """The main blocks of the body, without its images."""
        return self._body.builder.blocks([each for each in self._passages if self._body.is_text(each)])

    @cached_property
    def frame(self) -> Frame:
        body = self._body
        kept = {passage.start for passage in self._passages}
        left_out = Counter(compress(body.sightings, [passage.start not in kept for passage in body.passages]))
        doubtful = {passage.text for passage in compress(body.passages, map(DOUBTFUL.__eq__, self._verdicts))}
        return Frame(left_out, body.concealed, doubtful, {body.digest: self._verdicts})

    def without_frame(self, tags: Sequence[str]) -> list[str]:
        """The page's tags, with those of the frame empty."""
        kept = list(tags)
        for start, stop in self._frame_spans:
            kept[start:stop] = [""] * (stop - start)
        return kept

    def markup(self) -> str:
        """The page without its frame."""
        texts = list(self._tokens.texts)
        for start, end, *_ in self._left_out:
            texts[start + 1 : end + 1] = map(mul, texts[start + 1 : end + 1], self._texts[start:end])
        for start, stop in self._frame_spans:
            texts[start + 1 : stop] = [""] * (stop - start - 1)
        return Tokens(texts, [tag or _COMMENT for tag in self.without_frame(self._tokens.tags)]).markup()

    @cached_property
    def _lines(self) -> set[str]:
        judged = zip(self._body.passages, self._verdicts, strict=True)
        return {passage.text.lower() for passage, verdict in judged if verdict != FRAME}

    @cached_property
    def _passages(self) -> list[Passage]:
        return list(self._main_among(self._body.passages))

    @cached_property
    def _left_out(self) -> list[Passage]:
        judged = zip(self._body.passages, self._verdicts, strict=True)
        return [
            passage
            for passage, verdict in judged
            if verdict == FRAME and passage.start != self._body.title_tag
        ]

    @cached_property
    def _frame_spans(self) -> list[tuple[int, int]]:
        outline, content = self._body.outline, self._texts.copy()
        for image in self._images:
            content[image] = 1
        return [
            *((aid, outline.ends[aid] + 1) for aid in self._body.aids),
            *frame_elements(outline, self._left_out, content),
            *(beside_the_content(outline, content) if len(self._verdicts.replace(FRAME, "")) > 1 else ()),
        ]

    @property
    def _needs_title(self) -> bool:
        """The title element is written for search engines, so it counts only if the text has no title."""
        return HEADING not in self._verdicts and self.title.lower() not in self._lines and bool(self.title)

    def _main_among(self, passages: Sequence[Passage]) -> Iterator[Passage]:
        for passage in passages:
            if self.holds(passage):
                yield passage
            elif passage.marked and passage.start == self._body.title_tag and self._needs_title:
                yield passage._replace(text=self.title, marked=self.title)


def main_content(page: ParsedPage, shared: Container[str] = ()) -> MainContent:
    """Of a whole page of HTML."""
    return MainContent(tokenize(page.dom), page.text_cache, page.page.address, shared)
