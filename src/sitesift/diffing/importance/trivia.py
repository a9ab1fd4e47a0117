"""Recognise the changes that leave what a page says as it was. In doubt, a change is none of them."""

import re
import unicodedata

from propcache import cached_property

from sitesift import lexicon
from sitesift.diffing.importance.cues import words_of
from sitesift.diffing.importance.dates import is_in_a_stamp, is_month, is_of_a_date, is_stamp
from sitesift.diffing.importance.edits import Edit
from sitesift.document import Document
from sitesift.model.changes import Change, Op, Trivium

# Marks that say nothing. One between digits, or before one as its sign or decimal point, does.
_PUNCTUATION = re.compile(
    r"""["'`´‘’‚“”„«»‹›「」『』()\[\]!?¡¿;…·•、。_]"""
    r"|(?<!\d)[\s,:]|[\s,:](?!\d)"
    r"|[.\-‐–—](?!\d)|(?<=[^\W\d])[.\-‐–—]"
)
_DASHES = str.maketrans("‐–—−", "----")
# "7.", "(b)", "iv)" or "10.2". The last may as well be an amount.
_NUMBERING = re.compile(
    r"(?:§ ?)?(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)、](?!\d)"
    r"|(?P<bare>\d{1,2}(?:\.\d{1,2})+) ) ?(?=[^\W\d]|[\"“])"
)
_REFERENCE = re.compile(r"\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]+")
_NEAR = 40  # Characters on each side of an edit.


class TriviaFinder:
    def __init__(self, new: Document) -> None:
        self._new = new

    def of_block(self, change: Change) -> Trivium | None:
        """What the whole of a change amounts to, if that shows without looking at its edits."""
        old, new = change.old or "", change.new or ""
        if all(text.startswith("[image]") for text in (old, new) if text):
            return Trivium.IMAGE
        if change.op is Op.CHANGED:
            if plain(old) == plain(new):
                return Trivium.TYPOGRAPHY
            return Trivium.NUMBERING if self._was_renumbered(old, new) else None
        text = new or old
        words = words_of(text) if len(text) < 2 * _NEAR else []
        if words and not change.item and is_stamp(text):
            return Trivium.DATE_STAMP
        return Trivium.COUNTER if len(words) == 2 and _counts(words[0], words[1]) else None

    def of_edit(self, edit: Edit, *, is_item: bool) -> Trivium | None:
        if plain(edit.old_near(1)) == plain(edit.new_near(1)):
            return Trivium.TYPOGRAPHY
        if len(edit.before) < _NEAR and self._was_renumbered(edit.old_near(_NEAR), edit.new_near(_NEAR)):
            return Trivium.NUMBERING
        was, now = words_of(edit.was), words_of(edit.now)
        if not (was and now):
            return None
        if is_of_a_date(edit):
            return Trivium.DATE_STAMP if is_in_a_stamp(edit, is_item=is_item) else None
        before, after = words_of(edit.before[-_NEAR:])[-1:], words_of(edit.after[:_NEAR])[:1]
        if len(was) == len(now) == 1 and after and _counts(was[0], after[0]) and _counts(now[0], after[0]):
            return Trivium.COUNTER
        is_reference = before and before[0] in lexicon.words("clause.reference")
        return Trivium.NUMBERING if is_reference and all(map(_REFERENCE.fullmatch, was + now)) else None

    def _was_renumbered(self, old: str, new: str) -> bool:
        was, now = _NUMBERING.match(old), _NUMBERING.match(new)
        if not (was or now):
            return False
        old, new = old[was.end() if was else 0 :], new[now.end() if now else 0 :]
        if plain(old) != plain(new) or any(map(is_month, words_of(new)[:1])):  # As in "3. März".
            return False
        return not (now and now["bare"]) or self._is_in_a_series(now["bare"])

    def _is_in_a_series(self, number: str) -> bool:
        """Whether "10.2" is a clause's number, as the page's "10.1" or "10.3" shows."""
        parent, _, last = number.rpartition(".")
        siblings = {f"{parent}.{int(last) + step}" for step in (-1, 1)}
        return last[0] != "0" and not siblings.isdisjoint(self._numbers)

    @cached_property
    def _numbers(self) -> set[str]:
        return {found[0].strip(". ") for block in self._new.blocks if (found := _NUMBERING.match(block.text))}


def plain(text: str) -> str:
    """The text less its typography: letter case, spaces, quotation marks and other punctuation."""
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", text).casefold()).translate(_DASHES)


def _counts(figure: str, noun: str) -> bool:
    return figure[0].isdigit() and noun in lexicon.words("clause.counted")
