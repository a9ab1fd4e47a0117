"""Cut a change into the edits that a reader would name one by one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitesift.model.changes import Change, Span, sides_of

# After a full stop, but not that of a number, an initial or a short form such as "Inc." or "e.g.".
_SENTENCE_END = re.compile(
    r' (?<=[.!?”"] )(?![a-z])'  # The quick test, which settles most spaces.
    r'(?:(?<=[^\W\dA-Z]{3}[.!?] )|(?<=[A-Z]{3}[.!?] )|(?<=[)”"][.!?] )|(?<=\.[”"] )|(?<=^\. ))'
)
_UNSPACED_SENTENCE_END = re.compile(f"{_SENTENCE_END.pattern}|(?<=[。！？])")
_CONTEXT = 200  # Characters.
_MAX_SPANS_AFTER = 8
_MAX_GAP = 12  # Characters. Two edits with no more between them are one.
_MAX_PHRASE = 70  # Characters. A longer side of an edit is weighed sentence by sentence.


class Edit(NamedTuple):
    """`was` became `now`. One of them may be empty. The text around them is that of the new block."""

    before: str
    was: str
    now: str
    after: str
    is_rewrite: bool = False  # It is one side of a replacement that is too long to quote.
    opens_block: bool = False

    def old_near(self, characters: int) -> str:
        return f"{self.before[-characters:]}{self.was}{self.after[:characters]}"

    def new_near(self, characters: int) -> str:
        return f"{self.before[-characters:]}{self.now}{self.after[:characters]}"

    def in_sentence(self) -> "Edit":
        """With no more text around it than the rest of its sentence."""
        text = self.now or self.was
        before = sentences(self.before + text[:1])[-1][:-1] if self.before else ""
        ends_it = len(sentences(text + self.after[:2])) > len(sentences(text))
        is_ordinal = text.isdigit() and len(text) <= 2  # The full stop of "3. März" ends nothing.
        after = sentences(text + self.after)[0][len(text) :] if is_ordinal else sentences(self.after)[0]
        return self._replace(before=before, after="" if ends_it else after)

    @property
    def spans(self) -> tuple[Span, ...]:
        return ("kept", self.before), ("removed", self.was), ("added", self.now), ("kept", self.after)


def sentences(text: str) -> list[str]:
    return (_UNSPACED_SENTENCE_END if "。" in text else _SENTENCE_END).split(text)


def edits_of(change: Change) -> Iterator[Edit]:
    whole = [Edit("", change.old or "", change.new or "", "")]
    for edit in _replacements(change.words) if change.words else whole:
        if edit.was and edit.now and max(len(edit.was), len(edit.now)) <= _MAX_PHRASE:
            yield edit
        else:
            yield from _by_sentence(edit)


def _replacements(words: Sequence[Span]) -> Iterator[Edit]:
    before, start = "", 0
    for at, (op, text) in enumerate(words):
        is_bridge = start < at < len(words) - 1 and len(text) <= _MAX_GAP
        if op != "kept" or is_bridge:
            continue
        was, now = sides_of(words[start:at])
        if was or now:
            _, following = sides_of(words[at : at + _MAX_SPANS_AFTER])
            yield Edit(before, was, now, following[:_CONTEXT])
        before, start = (before + now + text)[-_CONTEXT:], at + 1
    if words[start:]:
        yield Edit(before, *sides_of(words[start:]), "")


def _by_sentence(edit: Edit) -> Iterator[Edit]:
    is_rewrite = bool(edit.was.strip() and edit.now.strip())
    for text, is_new in ((edit.now, True), (edit.was, False)):
        parts = list(filter(str.strip, sentences(text)))
        for at, part in enumerate(parts):
            before = f"{parts[at - 1]} " if at else edit.before
            after = f" {parts[at + 1]}" if at + 1 < len(parts) else edit.after
            yield Edit(before, "" if is_new else part, part if is_new else "", after, is_rewrite, not before)
