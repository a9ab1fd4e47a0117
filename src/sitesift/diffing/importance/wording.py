"""Weigh an edit of a page's wording."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import chain, pairwise
from string import punctuation
from typing import NamedTuple, TypeAlias

from propcache import cached_property

from sitesift.diffing.importance.cues import Cue, cues_in, is_period_in_words, values_in, words_of
from sitesift.diffing.importance.dates import is_in_a_statement, is_of_a_date, is_of_effect, is_stamp
from sitesift.diffing.importance.edits import Edit
from sitesift.diffing.importance.numbering import differ_in_number
from sitesift.diffing.importance.weights import EditWeights as Weights
from sitesift.document.text import count_words
from sitesift.lexicon.folding import lacks_word_edges
from sitesift.model.changes import Change

Phrase: TypeAlias = bytes | tuple[bytes, bytes]  # A word, or two in a row.

_CLAUSE_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})+")
_WITHOUT_PUNCTUATION = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
_MAX_STAMP_WORDS = 8  # Spares looking for a date in every sentence.
_NEAR = 24  # Characters on each side of an edit, in which a phrase or a value may begin or end.
_FORCES = {
    Cue.PROHIBITION: Weights.prohibition,
    Cue.OBLIGATION: Weights.obligation,
    Cue.PERMISSION: Weights.permission,
}


class Weight(NamedTuple):
    is_major: bool
    amount: float


class Scales:
    """Knows the text of all the changes, since words that went in one and came in another are no news."""

    def __init__(self, changes: Sequence[Change]) -> None:
        self._changes = changes

    @cached_property
    def _old(self) -> Set[Phrase]:
        return _phrases_of(change.old for change in self._changes)

    @cached_property
    def _new(self) -> Set[Phrase]:
        return _phrases_of(change.new for change in self._changes)

    def weigh(self, edit: Edit, inherited: Counter[Cue]) -> Weight:
        """`inherited` are the cues of the line that opens the block's list."""
        if edit.was and edit.now:
            return self._of_phrase(edit)
        words = words_of(edit.now or edit.was)
        if len(words) < Weights.min_clause and (edit.before or edit.after):
            return self._of_phrase(edit)
        is_major, amount = self._of_clause(edit, words, inherited)
        share = 1 if edit.now else Weights.replaced if edit.is_rewrite else Weights.removal
        return Weight(is_major, amount * share)

    def _of_clause(self, edit: Edit, words: list[str], inherited: Counter[Cue]) -> Weight:
        text = edit.now or edit.was
        if len(words) <= _MAX_STAMP_WORDS and is_stamp(text):
            return Weight(False, 0)
        novelty = _novelty(text, self._old if edit.now else self._new)
        amount = _size(novelty * len(words))
        is_label = len(words) < Weights.min_clause
        if novelty < Weights.min_novelty or (is_label and not inherited):
            return Weight(False, amount)
        cues = cues_in(text) + inherited
        force = _force_of(cues) + Weights.period * bool(values_in(text))
        said = (
            force
            + Weights.opening * edit.opens_block * amount / Weights.size
            + Weights.stake * min(cues[Cue.STAKE], Weights.max_stakes)
        )
        if not force and (edit.before or edit.after) and _force_of(cues_in(f"{edit.before} {edit.after}")):
            said += Weights.in_clause
        return Weight(force > 0, (amount + said * novelty) * (Weights.capitals if text.isupper() else 1))

    def _of_phrase(self, edit: Edit) -> Weight:
        was, now = words_of(edit.was), words_of(edit.now)
        old, new = edit.old_near(_NEAR), edit.new_near(_NEAR)
        amount = _size(max(len(set(now) - set(was)), Weights.removal * len(set(was) - set(now))))
        length = len(words_of(edit.new_near(2 * _NEAR)))
        if was and now and is_of_a_date(edit):
            return _of_date(edit)
        if sorted(values_in(old)) != sorted(values_in(new)) or _is_of_a_period_in_words(edit, was, now):
            return Weight(True, amount + (Weights.new_value if was and now else Weights.period))
        if _may_be_trivial(edit, was, now):
            return Weight(False, 0)
        had, has = cues_in(old), cues_in(new)
        differing = (had - has) + (has - had)
        if length >= Weights.min_clause and (force := _force_of(differing) or _denial(differing, was, now)):
            return Weight(True, amount + force)
        if was and now and all(any(word[0].isdigit() for word in side) for side in (was, now)):
            amount += Weights.figure
        is_in_clause = _force_of(cues_in(edit.before + edit.now + edit.after)) > 0
        return Weight(
            False, amount + Weights.in_clause * is_in_clause + Weights.stake * bool(differing[Cue.STAKE])
        )


def _of_date(edit: Edit) -> Weight:
    if not is_in_a_statement(edit):
        return Weight(False, 0)
    return Weight(True, Weights.date_of_effect if is_of_effect(edit) else Weights.new_date)


def _is_of_a_period_in_words(edit: Edit, was: list[str], now: list[str]) -> bool:
    sides = (side + edit.after[:_NEAR] for side in (edit.was, edit.now))
    return len(was) == len(now) == 1 and any(map(is_period_in_words, sides))


def _may_be_trivial(edit: Edit, was: list[str], now: list[str]) -> bool:
    """Too unsure to call it so: a sign may be a rule or a tick, and "1.7.1" a clause or a release."""
    opens_prose = not edit.before.strip() and count_words(edit.after) >= 2 * Weights.min_clause
    is_number = opens_prose and all(map(_CLAUSE_NUMBER.fullmatch, set(was) ^ set(now)))
    old, new = edit.before + edit.was + edit.after, edit.before + edit.now + edit.after
    return not (was or now) or is_number or differ_in_number(old, new) or is_stamp(new)


def _phrases_of(texts: Iterable[str | None]) -> set[Phrase]:
    pieces = list(chain.from_iterable(map(_pieces, filter(None, texts))))
    return {*pieces, *pairwise(pieces)}


def _pieces(text: str) -> list[bytes]:
    """Rougher than `words_of`, and far quicker over the whole of a rewritten page."""
    if lacks_word_edges(text):
        text = " ".join(words_of(text))
    for mark in "" if text.isascii() else "‘’“”–—":
        text = text.replace(mark, " ")
    return text.lower().encode(errors="replace").translate(_WITHOUT_PUNCTUATION).split()


def _novelty(text: str, known: Set[Phrase]) -> float:
    pieces = _pieces(text)
    phrases: set[Phrase] = {*pairwise(pieces)} or {*pieces}
    return len(phrases - known) / len(phrases) if phrases else 0


def _size(words: float) -> float:
    return Weights.size * min(words / Weights.full_size, 1)


def _force_of(cues: Counter[Cue]) -> float:
    return max((force for cue, force in _FORCES.items() if cues[cue]), default=0)


def _denial(differing: Counter[Cue], was: list[str], now: list[str]) -> float:
    """In a longer edit, a "not" may have come with a new way to say the same."""
    return Weights.negation * bool(differing[Cue.NEGATION] and len(set(was) ^ set(now)) <= Weights.max_denial)
