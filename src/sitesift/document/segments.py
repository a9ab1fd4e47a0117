"""What every format is read into: blocks that a reader sees, and tags that stand between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from sitesift.document.text import normalise
from sitesift.model.changes import Kind

# The field of a tag that holds each kind.
ASPECTS = {Kind.STRUCTURAL: "structure", Kind.COSMETIC: "look", Kind.BEHAVIORAL: "behavior"}
_SHAPES = ("", *"1234567")
# In `Block.marked`, these stand where a link, a formatting element or a table cell begins or ends.
LINK_EDGE, FORMAT_EDGE, CELL_EDGE = "\x01", "\x02", "\x03"


class Block(NamedTuple):
    """A paragraph, heading, list item, table row, image or value."""

    text: str
    heading: str | None = None  # The heading that it stands under.
    item: bool = False  # It is (part of) a list item, a table row, a feed entry or a record.
    ordered: bool = False  # Its position means something, as in a numbered list.
    hidden: bool = False  # It is folded away.
    record_key: str | None = (
        None  # What it is a value of. Under another owner, the same text is another value.
    )
    field_key: str = ""  # Which of its owner's values it is, such as a JSON key.
    marked: str = ""
    start: int = 0  # It lies between the tags with these indexes.
    end: int = 0
    record_digest: str = ""  # A digest of its record's values, where no name tells that record from the next.


def kept_together(blocks: Iterable[Block], owner: str | None) -> list[Block]:
    """The blocks of a record that only its values tell from others, so that a swap of values shows."""
    blocks = list(blocks)
    texts = sorted(block.text for block in blocks if block.record_key == owner and not block.record_digest)
    record_digest = sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:16]
    return [
        block._replace(record_digest=record_digest)
        if block.record_key == owner and not block.record_digest
        else block
        for block in blocks
    ]


@dataclass(slots=True)
class Tag:
    """What a tag means for each kind of change but content, spelled one way. Pages share their tags."""

    name: str = ""  # With a slash in front for an end tag.
    structure: str = ""
    look: str = ""
    behavior: str = ""
    code: str = ""  # A script or style sheet as written. `behavior` or `look` holds its digest.
    shape: str = field(init=False)  # One character for which of the three it has.

    def __post_init__(self) -> None:
        self.shape = _SHAPES[bool(self.structure) + 2 * bool(self.look) + 4 * bool(self.behavior)]

    @property
    def outline(self) -> str:
        return self.structure + self.look + self.behavior

    def text(self, kind: Kind) -> str:
        """As a change shows it."""
        aspect: str = getattr(self, ASPECTS[kind])
        if self.code and self.name in ("script", "style"):
            return normalise(f"{aspect.rpartition('>')[0]}> {self.code}")
        return aspect

    @property
    def is_shown(self) -> bool:
        return True

    @property
    def closes(self) -> bool:
        return self.name.startswith("/")


@dataclass(slots=True)
class Segments:
    blocks: list[Block]
    tags: Sequence[Tag] = field(default_factory=list)
    title: str | None = None
    matched: bool = True  # False when the selectors found nothing.
