"""The separate edits within one changed block, and a pattern that would cut one of them out."""

import re
from itertools import groupby
from typing import NamedTuple

from sitesift.model.changes import Change

_CONTEXT_CHARACTERS = 40
_NUMBER = r"\d+(?:[.,:]\d+)*"


class WordEdit(NamedTuple):
    old: str
    new: str
    before: str  # The text that both versions have on each side of it.
    after: str
    starts_block: bool  # Nothing stands in front of `before`.
    ends_block: bool

    @property
    def in_place(self) -> str:
        return f"{self.before[-_CONTEXT_CHARACTERS:]}[…]{self.after[:_CONTEXT_CHARACTERS]}"

    @property
    def pattern(self) -> str:
        """A regex for this edit, whatever the numbers near it. If a number changed, it matches only one."""
        lead, tail = self.before[-_CONTEXT_CHARACTERS:], self.after[:_CONTEXT_CHARACTERS]
        start = "^" * (self.starts_block and lead == self.before) + _loosely(lead)
        end = _loosely(tail) + "$" * (self.ends_block and tail == self.after)
        is_number = all(re.fullmatch(_NUMBER, text) for text in (self.old, self.new))
        return f"(?<={start}){_NUMBER if is_number else '.*?'}(?={end})"


def edits_in(change: Change, pointed_at: str = "") -> list[WordEdit]:
    """The change's edits in order, except that the one with the words `pointed_at` comes first."""
    runs = [list(spans) for _, spans in groupby(change.words or (), lambda span: span[0] == "kept")]

    def text(at: int, wanted: str) -> str:
        return "".join(piece for op, piece in runs[at] if op == wanted) if 0 <= at < len(runs) else ""

    edits = [
        WordEdit(
            text(at, "removed"),
            text(at, "added"),
            text(at - 1, "kept"),
            text(at + 1, "kept"),
            at <= 1,
            at >= len(runs) - 2,
        )
        for at, run in enumerate(runs)
        if run[0][0] != "kept"
    ]
    if not (words := pointed_at.strip()):
        return edits
    return sorted(
        edits,
        key=lambda edit: (
            words not in (edit.old.strip(), edit.new.strip()),
            words not in edit.old + edit.new,
        ),
    )


def _loosely(text: str) -> str:
    return _NUMBER.join(re.escape(piece).replace(r"\ ", " ") for piece in re.split(_NUMBER, text))
