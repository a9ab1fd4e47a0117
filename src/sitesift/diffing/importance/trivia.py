"""Recognise the changes that leave what a page says as it was. In doubt, a change is none of them."""

import re

from sitesift import lexicon
from sitesift.diffing.importance.cues import values_in, words_of
from sitesift.diffing.importance.dates import (
    is_in_a_revision_stamp,
    is_month,
    is_of_a_date,
    is_revision_stamp,
)
from sitesift.diffing.importance.edits import Edit
from sitesift.diffing.importance.numbering import Numbering, differ_in_number, number_of
from sitesift.diffing.importance.typography import differ_in_typography
from sitesift.document import Document
from sitesift.lexicon.values import parse_number
from sitesift.model.changes import Change, Op, Trivium

_REFERENCE = re.compile(r"\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]+")
_LAST_WORD = re.compile(r" ?(\w+)(?:$| ?[|·•)\]]| \d)")  # No sentence goes on, or ends, after it.
_NEAR = 40  # Characters on each side of an edit.


class TriviaFinder:
    def __init__(self, old: Document, new: Document) -> None:
        self._old_numbering, self._new_numbering = Numbering(old), Numbering(new)

    def of_block(self, change: Change) -> Trivium | None:
        """What the whole of a change amounts to, if that shows without looking at its edits."""
        old, new = change.old or "", change.new or ""
        if all(text.startswith("[image]") for text in (old, new) if text):
            return Trivium.IMAGE
        if change.op is Op.CHANGED:
            if differ_in_typography(old, new):
                return Trivium.TYPOGRAPHY
            return Trivium.NUMBERING if self._was_renumbered(old, new) else None
        text = new or old
        words = words_of(text) if len(text) < 2 * _NEAR else []
        if words and not change.item and is_revision_stamp(text):
            return Trivium.DATE_STAMP
        return (
            Trivium.COUNTER if len(words) == 2 and words[0][0].isdigit() and _is_counted(words[1]) else None
        )

    def of_edit(self, edit: Edit, *, is_item: bool) -> Trivium | None:
        old, new = edit.old_near(_NEAR), edit.new_near(_NEAR)
        if differ_in_typography(old, new):
            return Trivium.TYPOGRAPHY
        if len(edit.before) < _NEAR and self._was_renumbered(old, new):
            return Trivium.NUMBERING
        was, now = words_of(edit.was), words_of(edit.now)
        if not (was and now):
            return None
        if is_of_a_date(edit):
            return Trivium.DATE_STAMP if is_in_a_revision_stamp(edit, is_item=is_item) else None
        if len(was) == len(now) == 1 and _counts_up(was[0], now[0], edit.after):
            return Trivium.COUNTER
        before = words_of(edit.before[-_NEAR:])[-1:]
        is_reference = before and before[0] in lexicon.words("clause.reference")
        if is_reference and all(map(_REFERENCE.fullmatch, was + now)) and values_in(old) == values_in(new):
            return Trivium.NUMBERING
        return None

    def _was_renumbered(self, old: str, new: str) -> bool:
        if not differ_in_number(old, new) or values_in(old[:_NEAR]) != values_in(new[:_NEAR]):
            return False
        if any(map(is_month, words_of(new[:_NEAR])[1:2])):  # As in "3. März".
            return False
        if number := number_of(new):
            return self._new_numbering.includes(number)
        return self._old_numbering.includes(number_of(old))


def _counts_up(was: str, now: str, after: str) -> bool:
    """Unlike an allowance, which may fall, or stand in a sentence: "500 views a month"."""
    noun = _LAST_WORD.match(after)
    if not (noun and _is_counted(noun[1].lower())):
        return False
    old, new = parse_number(was), parse_number(now)
    return old is not None and new is not None and old < new


def _is_counted(noun: str) -> bool:
    return noun in lexicon.words("clause.counted")
