"""Noise that was learned by fetching a page several times in a row."""

from dataclasses import dataclass

from sitesift.model.changes import Kind


@dataclass(frozen=True, slots=True, kw_only=True)
class Mask:
    """A span that varies by itself, known by the text on each side of it."""

    id: str  # Short, and derived from the kind and the place, so users can name the mask.
    kind: Kind
    before: str
    after: str
    values: tuple[str, ...]  # Those seen so far.
    volatile: bool = False  # New at every fetch. Otherwise `values` are its variants, and no other is masked.
    disabled: bool = False  # The user undid it, so it is not learned again.
