"""What every format is read into: blocks that a reader sees, and tags that stand between them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from sitesift.document.text import normalise
from sitesift.model.changes import Kind

# The field of a tag that holds each kind.
ASPECTS = {Kind.STRUCTURAL: "structure", Kind.COSMETIC: "look", Kind.BEHAVIORAL: "behavior"}
_SHAPES = ("", *"1234567")
# In `Block.marked`, these stand where a link, a formatting element or a table cell begins or ends.
LINK_EDGE, FORMAT_EDGE, CELL_EDGE = "\x01", "\x02", "\x03"
_MAX_EDIT_OF_A_SHEET = 2000  # Characters. A person adds a few rules at a time.


class TextStyle(StrEnum):
    """What a class or a style sheet does to text. Unlike `Block.hidden`, this may be wrong."""

    CONCEALED = "concealed"
    FOLDED = "folded"  # Concealed until a click, as a tab is.
    STRUCK = "struck"


OUT_OF_SIGHT = (TextStyle.CONCEALED, TextStyle.FOLDED)


class StyledSpan(NamedTuple):
    start: int
    stop: int
    style: TextStyle


class Block(NamedTuple):
    """A paragraph, heading, list item, table row, image or value."""

    text: str
    heading: str | None = None  # The heading that it stands under.
    item: bool = False  # It is (part of) a list item, a table row, a feed entry or a record.
    ordered: bool = False  # Its position means something, as in a numbered list.
    hidden: bool = False  # It is folded away.
    record_key: str | None = None  # What it is a value of. Under another, the same text is another value.
    field_key: str = ""  # Which of its record's values it is, such as a JSON key.
    marked: str = ""  # The text with the edges above.
    start: int = 0  # It lies between the tags with these indexes.
    end: int = 0
    record_digest: str = ""  # A digest of its record's values, where no name tells that record from the next.
    styles: tuple[StyledSpan, ...] = ()

    def text_without(self, styles: Collection[TextStyle]) -> str:
        """Its text, less what has any of these styles."""
        pieces, done = [], 0
        for start, stop, _ in sorted(span for span in self.styles if span.style in styles):
            pieces.append(self.text[done:start])
            done = max(done, stop)
        return normalise(" ".join([*pieces, self.text[done:]])) if pieces else self.text


def without_edges(marked: str) -> str:
    """Less those of links and formatting."""
    return marked.replace(LINK_EDGE, "").replace(FORMAT_EDGE, "")


def cells_of(marked: str) -> list[str]:
    return [normalise(cell) for cell in without_edges(marked).split(CELL_EDGE)[1:]]


def with_record_digest(blocks: Iterable[Block], record_key: str | None) -> list[Block]:
    """Tie together the blocks of a record that has no name, so that values which swap records show."""
    blocks = list(blocks)
    own = {block for block in blocks if block.record_key == record_key and not block.record_digest}
    texts = sorted(block.text for block in blocks if block in own)
    digest = sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:16]
    return [block._replace(record_digest=digest) if block in own else block for block in blocks]


@dataclass(slots=True)
class Tag:
    """What a tag means for each kind of change but content, spelled one way. Pages share these."""

    name: str = ""  # With a slash in front for an end tag.
    structure: str = ""
    look: str = ""
    behavior: str = ""
    code: str = ""  # A script or style sheet as written. `behavior` or `look` holds its digest.
    is_shown: bool = True
    shape: str = field(init=False)  # One character for which of the three it has.
    signature: str = field(init=False)  # All three.

    def __post_init__(self) -> None:
        self.shape = _SHAPES[bool(self.structure) + 2 * bool(self.look) + 4 * bool(self.behavior)]
        self.signature = self.structure + self.look + self.behavior

    def text(self, kind: Kind) -> str:
        """As a change shows it."""
        aspect: str = getattr(self, ASPECTS[kind])
        if self.code and self.name in ("script", "style"):
            return normalise(f"{aspect.rpartition('>')[0]}> {self.code}")
        return aspect

    @property
    def closes(self) -> bool:
        return self.name.startswith("/")


def aspects(tags: Iterable[Tag], aspect: str) -> list[str]:
    """One field of each tag, where that is not empty."""
    return list(filter(None, map(attrgetter(aspect), tags)))


class StyleSource(NamedTuple):
    """What said which of a page's text is concealed or struck out."""

    is_computed: bool = False  # A browser, which read every sheet.
    inline_length: int = 0  # Otherwise the page's inline sheets, which have this many characters.

    def was_rearranged(self, earlier: "StyleSource") -> bool:
        """Whether rules went into linked files or came out of them, as with a cache that inlines them."""
        less, more = sorted((self.inline_length, earlier.inline_length))
        return more > 2 * less + _MAX_EDIT_OF_A_SHEET


Sighting: TypeAlias = tuple[str, bool]  # A text, and whether it is out of sight.


class Frame(NamedTuple):
    """What was left out to give the main content."""

    sightings: Counter[Sighting]  # How often the frame has each.
    concealed: Set[int]  # The first tags of the blocks that a style hides.
    doubtful: Set[str]  # Texts that were kept, and might as well be frame.
    verdicts: dict[str, str]  # The page's entry of `TextCache.verdicts`.

    def sighting(self, block: Block) -> Sighting:
        return block.text, block.hidden or block.start in self.concealed


@dataclass(slots=True)
class Segments:
    blocks: Iterable[Block]  # May be read only once.
    tag_sources: Sequence[str] = ()  # The markup of each tag. Most checks need the meaning of few or none.
    title: str | None = None
    matched: bool = True  # False when the selectors found nothing.
    parse_tag: Callable[[str], Tag] = Tag
    styles: StyleSource = field(default_factory=StyleSource)
    frame: Frame | None = None
    format: str = "text"
