"""A page's passages, ready to be judged."""

from hashlib import sha256

from propcache import cached_property

from sitesift.document.html.blocks import BlockBuilder, Passage
from sitesift.document.html.head import Head
from sitesift.document.html.tags import role_of
from sitesift.document.html.tokens import Tokens
from sitesift.document.main_content.aids import aids
from sitesift.document.main_content.layout import Layout
from sitesift.document.main_content.outline import Outline
from sitesift.document.memo import TextCache
from sitesift.document.segments import Sighting, TextStyle


class Body:
    def __init__(self, tokens: Tokens, cache: TextCache) -> None:
        """This empties the texts of the aids in `tokens`, and leaves the rest as it is."""
        roles = list(map(role_of, tokens.tags))
        self.head, self.outline = Head.of(tokens), Outline(tokens, roles)
        self.title_tag = tokens.tags.index("/title") - 1 if self.head.title else None
        self.aids = list(aids(tokens, self.outline))
        for aid in self.aids:
            end = self.outline.ends[aid]
            tokens.texts[aid + 1 : end + 1] = [""] * (end - aid)
        self.builder = BlockBuilder(Tokens(list(tokens.texts), tokens.tags), roles, cache)
        self.passages = self.builder.passages()

    @cached_property
    def concealed(self) -> set[int]:
        """The first tags of the passages that a style hides, in whole or in part."""
        outline, mask = self.outline, bytearray(len(self.outline.tags))
        for element in [at for at, role in enumerate(outline.roles) if role.style is TextStyle.CONCEALED]:
            if not mask[element]:
                mask[element : outline.ends[element]] = b"\1" * (outline.ends[element] - element)
        if 1 not in mask:
            return set()
        return {each.start for each in self.passages if 1 in mask[each.start : each.end]}

    @cached_property
    def sightings(self) -> list[Sighting]:
        concealed = self.concealed
        return [(each.text, each.hidden or each.start in concealed) for each in self.passages]

    @cached_property
    def digest(self) -> str:
        """Of the texts, and of which are out of sight."""
        texts, unseen = zip(*self.sightings, strict=True) if self.passages else ((), ())
        return sha256("\n".join(texts).encode(errors="replace") + bytes(unseen)).hexdigest()[:24]

    @cached_property
    def judged(self) -> list[int]:
        """The indexes of the passages that the model judges."""
        return [at for at, passage in enumerate(self.passages) if self.is_text(passage)]

    @cached_property
    def layout(self) -> Layout | None:
        passages = [self.passages[at] for at in self.judged]
        return Layout(self.outline, passages, self.head) if passages else None

    def is_text(self, passage: Passage) -> bool:
        """Whether it is neither an image nor the title of the page or of a drawing."""
        return bool(passage.marked) and self.outline.roles[passage.start].name != "title"
