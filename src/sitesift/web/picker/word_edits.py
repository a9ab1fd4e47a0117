"""The edits within one change of text, and a pattern for each."""

import re
from itertools import groupby
from typing import NamedTuple

from sitesift.lexicon.values import FIGURE
from sitesift.model.changes import Change

_CONTEXT_CHARACTERS = 40


def in_place(before: str, after: str) -> str:
    """The words around something that is left out."""
    return f"{before[-_CONTEXT_CHARACTERS:]}[…]{after[:_CONTEXT_CHARACTERS]}"


class WordEdit(NamedTuple):
    old: str
    new: str
    before: str  # The text that both versions have on each side of it.
    after: str
    starts_block: bool  # Nothing stands in front of `before`.
    ends_block: bool

    @property
    def is_number(self) -> bool:
        return all(re.fullmatch(FIGURE, text) for text in (self.old, self.new))

    @property
    def pattern(self) -> str:
        """A regex for this edit, whatever the numbers near it. If a number changed, it matches only one."""
        lead, tail = self.before[-_CONTEXT_CHARACTERS:], self.after[:_CONTEXT_CHARACTERS]
        start = "^" * (self.starts_block and lead == self.before) + _loosely(lead)
        end = _loosely(tail) + "$" * (self.ends_block and tail == self.after)
        return f"(?<={start}){FIGURE if self.is_number else '.*?'}(?={end})"


def edits_in(change: Change, pointed_at: str = "") -> list[WordEdit]:
    """The change's edits in order, except that the one with the words `pointed_at` comes first."""
    runs = [list(spans) for _, spans in groupby(change.words or (), lambda span: span[0] == "kept")]

    def text(at: int, wanted: str) -> str:
        return "".join(piece for op, piece in runs[at] if op == wanted) if 0 <= at < len(runs) else ""

    def edit_at(at: int) -> WordEdit:
        before, after = text(at - 1, "kept"), text(at + 1, "kept")
        return WordEdit(text(at, "removed"), text(at, "added"), before, after, at <= 1, at >= len(runs) - 2)

    edits = [edit_at(at) for at, run in enumerate(runs) if run[0][0] != "kept"]
    if words := pointed_at.strip():
        edits.sort(key=lambda edit: words not in edit.old + edit.new)
        edits.sort(key=lambda edit: words not in (edit.old.strip(), edit.new.strip()))
    return edits


def _loosely(text: str) -> str:
    return FIGURE.join(re.escape(piece).replace(r"\ ", " ") for piece in re.split(FIGURE, text))
