"""Noise that was learned by fetching a page several times in a row."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Self

from sitesift.model.changes import Kind


@dataclass(frozen=True, slots=True, kw_only=True)
class Mask:
    """A span that varies by itself, known by the text on each side of it."""

    kind: Kind
    before: str
    after: str
    nth: int = 0  # Which span, where several have the same text around them.
    reach: int  # The most characters that the span may have.
    values: tuple[str, ...]  # Those seen so far, long ones cut short.
    volatile: bool = False  # New at every fetch. Otherwise `values` are its variants, and no other is masked.
    shuffled: bool = False  # The same blocks come in any order, so only their moves are masked.
    outgrown: bool = False  # It has come to cover text that stands still, so it hides nothing more.
    disabled: bool = False  # The user undid it, so it is not learned again.
    proven_at: int = 0  # When it last varied between back-to-back fetches, in Unix time.
    unproven_uses: int = 0  # Checks since then in which it hid something.
    doubted: bool = False  # It stood still all through its last test.
    told: str | None = None  # The value that the user knows, where the baseline has another.

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "kind": Kind(data["kind"]), "values": tuple(data["values"])})

    @property
    def id(self) -> str:
        return sha256(ascii((self.kind.value, self.before, self.after, self.nth)).encode()).hexdigest()[:6]

    @property
    def place(self) -> str:
        """The text around the span, on one line."""
        # Context is cut by length, so its outer words may be partial.
        before, after = re.sub(r"^\w+ ", "", self.before[-40:]), re.sub(r" \w+$", "", self.after[:40])
        around = f"{before}[…]{after}".strip("\x02\x03\n ")
        return around.replace("\n", " ¶ ")

    @property
    def reason(self) -> str:
        if self.shuffled:
            return "comes in another order at every fetch"
        shown = ", ".join(repr(" ".join(value.split())[:40]) for value in self.values[:4])
        return f"is new at every fetch: {shown}" if self.volatile else f"switches between {shown}"
